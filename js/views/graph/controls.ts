/** The forms' controls. Each has a key, by which it survives redraws (see patch.ts). */
import { button, type Child, choice, html } from "../../lib/dom";
import type { NumberField } from "./scene";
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

const typedIn = new WeakSet<Element>();

/** Whether a text box holds typing that hasn't been entered yet. */
export function isTypedIn(field: Element): boolean {
  return typedIn.has(field);
}

/** Enter or leaving the box enters its text, and Escape takes the typing back. */
export function textBox(key: string, label: string, value: string, enter: (text: string) => void) {
  const commit = () => typedIn.delete(box) && enter(box.value);
  const box: HTMLInputElement = html("input", {
    type: "text",
    value,
    spellcheck: "false",
    "aria-label": label,
    oninput: () => typedIn.add(box),
    onblur: commit,
    onkeydown: (event: KeyboardEvent) => {
      if (event.key === "Enter") commit();
      if (event.key === "Escape" && typedIn.delete(box)) {
        box.value = box.defaultValue;
        event.stopPropagation();
      }
    },
  });
  return html("span", { class: "ts-field" }, keyed(key, box));
}

/** A slider, a box and a unit. The edit's `entry` is the knob's position or the typed text. */
export function numberControls(
  session: Session,
  key: string,
  label: string,
  field: NumberField,
  edit: string,
  details: object,
): HTMLElement[] {
  const sliderKey = `slider ${key}`;
  const slider: HTMLInputElement = html("input", {
    type: "range",
    max: field.steps,
    value: Math.round(field.position * field.steps),
    "aria-label": label,
    "aria-valuetext": `${field.text} ${field.unit}`,
    oninput: () => {
      const entry = slider.valueAsNumber / Number(slider.max);
      session.sliding = sliderKey;
      session.ask(edit, { ...details, entry }, session.gesture(key));
    },
  });
  const enter = (text: string) => session.ask(edit, { ...details, entry: text.trim() });
  return [
    keyed(sliderKey, slider),
    textBox(`box ${key}`, field.unit ? `${label} (${field.unit})` : label, field.text, enter),
    html("span", { class: "ts-graph-unit" }, field.unit),
  ];
}
