/**
 * Brings the page in line with a freshly built tree, keeping the elements that are in both, so that
 * a redraw never interrupts a drag, a click or typing. An element that is kept also keeps its old
 * listeners, so those may depend on nothing but its `data-key`.
 */

/** Whether a field holds the user's newer input, which the scene must not overwrite. */
export type InUse = (field: HTMLInputElement | HTMLSelectElement) => boolean;

export function patchChildren(parent: Element, fresh: Node[], inUse: InUse): void {
  const unused = [...parent.childNodes];
  const wanted = fresh.map((node) => {
    const place = unused.findIndex((old) => alike(old, node));
    return place < 0 ? node : patch(unused.splice(place, 1)[0], node, inUse);
  });
  for (const old of unused) old.remove();
  wanted.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place]);
  });
}

function alike(old: Node, fresh: Node): boolean {
  const key = (node: Node) => (node instanceof Element ? node.getAttribute("data-key") : null);
  return old.nodeName === fresh.nodeName && key(old) === key(fresh);
}

function patch(old: Node, fresh: Node, inUse: InUse): Node {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  const isField = old instanceof HTMLInputElement || old instanceof HTMLSelectElement;
  const { value, checked } = fresh as HTMLInputElement;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, [...fresh.childNodes], inUse);
  if (isField && !inUse(old)) {
    if (old.value !== value) old.value = value;
    if (old instanceof HTMLInputElement) old.checked = checked;
  }
  return old;
}
