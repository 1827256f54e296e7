/** The forms' controls. Each has a key, by which it survives redraws (see patch.ts). */
import { button, type Child, choice, html } from "../../lib/dom";
import { type Quantity, QuantityField } from "../../lib/quantity";
import type { Session } from "./session";

export function keyed<Target extends Element>(key: string, element: Target): Target {
  element.setAttribute("data-key", key);
  return element;
}

export function findKeyed(root: Element, key: string): HTMLElement | null {
  return root.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
}

interface ButtonState {
  description?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export function action(key: string, label: string, onclick: () => void, state: ButtonState = {}) {
  const element = keyed(key, button(label, onclick, state.description));
  element.disabled = state.disabled ?? false;
  if (state.pressed !== undefined) element.setAttribute("aria-pressed", String(state.pressed));
  return element;
}

/** A drop-down whose label only a screen reader gives. */
export function menu(key: string, ...[label, ...rest]: Parameters<typeof choice>): HTMLElement {
  const field = choice(label, ...rest);
  field.firstChild?.remove();
  keyed(key, field.firstElementChild as Element);
  return field;
}

export function tickBox(
  key: string,
  checked: boolean,
  onchange: (checked: boolean) => void,
  ...label: Child[]
): HTMLElement {
  const box: HTMLInputElement = html("input", {
    type: "checkbox",
    checked,
    onchange: () => onchange(box.checked),
  });
  return html("label", { class: "ts-graph-tick" }, keyed(key, box), ...label);
}

/** A slider, a box and a unit. The edit's `entry` is the value, in the unit of code. */
export function numberControl(
  session: Session,
  key: string,
  label: string,
  quantity: Quantity,
  edit: string,
  details: object,
): HTMLElement {
  const enter = (entry: number | null, dragged: boolean) => {
    session.ask(edit, { ...details, entry }, dragged ? session.requests.gesture(key) : null);
    session.edited.add(key);
  };
  const memory = session.units.get(key) ?? {};
  session.units.set(key, memory);
  return keyed(`number ${key}`, new QuantityField(quantity, { label, enter, memory }).element);
}
