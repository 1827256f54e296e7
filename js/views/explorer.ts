/** The browser's side of widgets/explorer/form.py. It also brings the explorer's layout. */
import { watchConnection } from "../lib/connection";
import { button, choice, html, swatch } from "../lib/dom";
import { patchChildren } from "../lib/patch";
import { type Quantity, QuantityField } from "../lib/quantity";
import { historyKey, Requests, type RequestTraits } from "../lib/requests";
import { isTypedIn, textBox } from "../lib/textbox";
import { defineView } from "../lib/view";
import "./explorer/controls.css";
import "./explorer/layout.css";

type Control = { key: string } & (
  | { kind: "row"; parts: Control[] }
  | { kind: "note"; text: string; colour: string | null }
  | { kind: "button"; label: string; tooltip: string; enabled: boolean; pressed: boolean | null }
  | { kind: "menu"; options: string[]; chosen: string }
  | { kind: "number"; quantity: Quantity; parts: Control[] }
  | { kind: "text"; text: string }
  | { kind: "table"; rows: string[][] }
  | { kind: "full screen" }
);

interface State extends RequestTraits {
  _style: string;
  _controls: Control[];
  /** Changes with the file, whose numbers may call for other units. */
  _subject: string;
}

const NARROW = 700;
const REPEATABLE = ["Undo", "Redo"];

export default defineView<State>(({ model, el, signal, watch }) => {
  const requests = new Requests(model, el);
  const explorer = () => el.closest(".ts-explorer");
  const units = new Map<string, { unit?: string }>();

  const toggleFullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : explorer()?.requestFullscreen();

  const revealDiagram = () =>
    explorer()?.querySelector(".ts-stability")?.scrollIntoView({ block: "nearest" });

  function draw(control: Control): HTMLElement {
    const { key } = control;
    const ask = (value?: unknown) => requests.ask(key, { value });
    switch (control.kind) {
      case "row":
        return html("div", { class: `ts-line ts-${key}` }, ...control.parts.map(keyed));
      case "note": {
        const attributes = { class: `ts-note ts-${key}`, role: key === "problem" && "alert" };
        const mark = control.colour !== null && swatch(control.colour);
        return html("div", { ...attributes, title: control.text }, mark, control.text);
      }
      case "button": {
        const press = (event?: MouseEvent) => {
          // The first click of a double click may have put another button under the pointer.
          if (event && event.detail > 1 && !REPEATABLE.includes(key)) return;
          ask();
          if (element.matches(".ts-slider > *")) revealDiagram();
        };
        const element = button(control.label, press, key);
        element.title = control.tooltip;
        element.disabled = !control.enabled;
        if (control.pressed !== null) element.ariaPressed = String(control.pressed);
        return element;
      }
      case "menu": {
        const options = control.options.map((text): [string, string] => [text, text]);
        const field = choice(key, options, control.chosen, ask);
        field.firstChild?.replaceWith(html("span", {}, key));
        field.title = control.chosen;
        return field;
      }
      case "number": {
        const memory = units.get(key) ?? {};
        units.set(key, memory);
        const enter = (value: number | null, dragged: boolean) =>
          requests.ask(key, { value }, dragged ? requests.gesture(key) : null);
        // A unit that the kernel keeps, for the stability diagram to share, is a part of its own.
        const [unitMenu] = control.parts;
        if (unitMenu && !requests.unanswered.length) memory.unit = control.quantity.unit;
        const chooseUnit = (value: string) => unitMenu && requests.ask(unitMenu.key, { value });
        const options = { label: key, enter, chooseUnit, memory };
        return new QuantityField(control.quantity, options).element;
      }
      case "text":
        return textBox(key, key, control.text, ask);
      case "table": {
        const rows = control.rows.map((cells, down) =>
          html(
            "tr",
            {},
            ...cells.map((text, across) => html(down * across ? "td" : "th", {}, text)),
          ),
        );
        return html("table", {}, ...rows);
      }
      case "full screen":
        return button(key, toggleFullScreen);
    }
  }

  function keyed(control: Control): HTMLElement {
    const element = draw(control);
    const inner = control.kind === "row" ? control.parts.at(-1)?.key : "";
    element.dataset.key = `${control.key} ${inner}`;
    return element;
  }

  el.classList.add("ts-form", `ts-${model.get("_style")}`);
  watch(["_subject"], () => {
    units.clear();
    el.replaceChildren();
  });
  watch(["_controls", "_answered", "_refusal", "_subject"], () => {
    const text = model.get("_refusal");
    const refusal: Control[] = text ? [{ kind: "note", key: "problem", text, colour: null }] : [];
    // An answer to an earlier request would take back what the user has done since.
    const inUse = (field: Element) => isTypedIn(field) || requests.unanswered.length > 0;
    patchChildren(el, [...model.get("_controls"), ...refusal].map(keyed), inUse);
  });

  if (model.get("_style") !== "toolbar") return;
  // A container query can't change the container's own layout.
  const sizes = new ResizeObserver(([{ contentRect }]) => {
    // A change of theme hides the page for a moment, and a hidden explorer is not a narrow one.
    const { width } = contentRect;
    if (width) requestAnimationFrame(() => el.classList.toggle("ts-narrow", width < NARROW));
  });
  sizes.observe(el);
  signal.addEventListener("abort", () => sizes.disconnect());
  watchConnection(model, signal, (problem) => {
    el.dataset.lost = problem;
  });
  // The explorer isn't around `el` yet, and the notebook listens one level above the body.
  const onKey = (event: KeyboardEvent) => {
    const step = historyKey(event);
    if (!step || !explorer()?.contains(event.target as Node)) return;
    event.preventDefault();
    event.stopPropagation();
    requests.ask(step === "undo" ? "Undo" : "Redo");
  };
  document.body.addEventListener("keydown", onKey, { signal });
});
