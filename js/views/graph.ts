/** The state-graph editor: the picture, and beside it the form of the selected state. */
import "./graph/graph.css";
import { html, svg, swatch } from "../lib/dom";
import { type InUse, patchChildren } from "../lib/patch";
import { historyKey, Requests } from "../lib/requests";
import { isTypedIn } from "../lib/textbox";
import { defineView } from "../lib/view";
import { action, findKeyed, menu } from "./graph/controls";
import { ignoreRepeatedRemovals, onPictureInput } from "./graph/input";
import { statePanel } from "./graph/panel";
import { counted, countUsage, picture } from "./graph/picture";
import type { Traits } from "./graph/scene";
import { Session } from "./graph/session";

const POINTER_HELP = "Drag a state to move it, or its knob to a state to allow a transition.";
const HELP =
  "Bolder arrows are taken more often. Keys: arrows move a state, Enter edits it, " +
  "T starts a transition, and Delete removes a state or an arrow.";

export default defineView<Traits>(({ model, el, link, signal, watch }) => {
  const toolbar = html("div", { class: "ts-row ts-graph-tools" });
  const canvas = svg("svg", { role: "group", "aria-label": "State graph" });
  const board = html("div", { class: "ts-graph-board" }, canvas);
  const message = html("div", { class: "ts-graph-message", "aria-live": "polite" });
  const notes = html("div", { class: "ts-graph-notes" });
  const form = html("div", {});
  const side = html("div", { class: "ts-graph-side" }, form);
  const body = html("div", { class: "ts-graph-body" }, toolbar, board, message, side);
  const root = html("div", { class: "ts-graph" }, body);
  el.append(root);

  const session = new Session(model, new Requests(model, root), redraw, board);
  const inUse: InUse = (field) => isTypedIn(field) || session.isWaiting;

  function redraw(): void {
    if (!session.scene) return;
    const hadFocus = root.contains(document.activeElement);
    const { segments, problem } = link;
    const { states, alone } = session.scene;
    // While a solve is running, the problem is still that of the rules before.
    const activity = model.get("_activity");
    const isOurs = states.some(({ name }) => segments?.stateNames.includes(name));
    const usage = segments && isOurs && !problem ? countUsage(segments) : null;
    const total = usage && segments ? counted(segments.states.length, "segment") : "";
    const { width, height } = session.frame;
    // The explorer has no room below the picture, and shows a problem with the rules itself.
    const holder = alone ? body : side;
    if (notes.parentElement !== holder) holder.append(notes);
    canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
    board.classList.toggle("ts-graph-drawing", session.drawing !== null);
    patchChildren(canvas, picture(session, usage), inUse);
    patchChildren(toolbar, tools(session, activity || total), inUse);
    patchChildren(message, [advice(session)], inUse);
    patchChildren(notes, remarks(session, alone && !activity ? problem : ""), inUse);
    patchChildren(form, [statePanel(session)], inUse);
    if (hadFocus) moveFocus(root, session);
  }

  onPictureInput(board, session);
  ignoreRepeatedRemovals(root);
  const resizing = new ResizeObserver(redraw);
  resizing.observe(board);
  signal.addEventListener("abort", () => resizing.disconnect());
  root.addEventListener("pointerdown", () => session.dismissRefusal());
  root.addEventListener("keydown", (event) => onShortcut(event, session));
  link.on(["segments", "problem"], redraw);
  watch(["_scene", "_activity", "_answered", "_refusal"], redraw);
});

/** Go where the last edit leads. If the focused element is gone, stay within the editor. */
function moveFocus(root: HTMLElement, session: Session): void {
  const keys = session.takeFocusKeys();
  const { activeElement } = document;
  if (!root.contains(activeElement) || activeElement?.matches(":disabled")) {
    keys.push(`state ${session.selected}`);
  }
  const found = keys.map((key) => findKeyed(root, key)).find(Boolean);
  const element = found?.querySelector<HTMLElement>("input[type=text]") ?? found;
  element?.focus();
  if (element instanceof HTMLInputElement) element.select();
}

function onShortcut(event: KeyboardEvent, session: Session): void {
  const step = historyKey(event);
  if (event.key === "Escape") {
    session.dismissRefusal();
    session.focusNext(`state ${session.selected}`);
    session.finishDrawing(null);
  } else if (step) session.ask(step);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function tools(session: Session, status: string): HTMLElement[] {
  const { alone, allAllowed } = session.scene;
  const ask = (edit: string) => () => session.ask(edit);
  const edits = [
    action("add", "+ State", () => session.addState()),
    action("allow all", "Allow all transitions", ask("allow_all"), { disabled: allAllowed }),
  ];
  if (!alone) return edits;
  const { presets, canUndo, canRedo } = alone;
  const choices = ["", ...presets].map((name): [string, string] => [name, name || "Presets…"]);
  return [
    menu("preset", "Preset", choices, "", (name) => name && session.ask("preset", { name })),
    ...edits,
    action("undo", "↶ Undo", ask("undo"), { description: "Undo (Ctrl+Z)", disabled: !canUndo }),
    action("redo", "↷ Redo", ask("redo"), { description: "Redo (Ctrl+Y)", disabled: !canRedo }),
    html("span", { class: "ts-graph-status ts-title", role: "status" }, status),
  ];
}

/** The one line below the picture: the most pressing thing to say about it. */
function advice(session: Session): HTMLElement {
  const { states } = session.scene;
  const source = session.drawing && states[session.drawing.from];
  const hint = states.find((state) => state.hint)?.hint;
  if (source) {
    const prompt = `Pick the state that may follow ${source.name}: click it, or Tab and Enter.`;
    return html("div", { class: "ts-title" }, prompt);
  }
  if (session.refusal) return html("div", { class: "ts-problem", role: "alert" }, session.refusal);
  return html("div", { class: hint ? "ts-problem" : "ts-help" }, hint ?? POINTER_HELP);
}

function remarks(session: Session, problem: string): HTMLElement[] {
  const rules = session.scene.states.map(({ name, colour, description }) =>
    html("div", {}, swatch(colour), html("b", {}, name), ` ${description}`),
  );
  const alerts = problem ? [html("div", { class: "ts-problem", role: "alert" }, problem)] : [];
  return [...alerts, ...rules, html("div", { class: "ts-help" }, HELP)];
}
