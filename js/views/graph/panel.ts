/** The form of the selected state: its name, colour, criterion, transitions and ties. */
import { type Child, html, swatch } from "../../lib/dom";
import { textBox } from "../../lib/textbox";
import { action, keyed, menu, numberControl, tickBox } from "./controls";
import { groupForm } from "./criterion";
import type { Session } from "./session";

const COLOUR_NAMES = ["orange", "blue", "green", "pink", "vermilion", "sky", "olive", "violet"];
const PREFERENCES: [string, string][] = [
  ["longest", "as long as possible"],
  ["shortest", "as short as possible"],
  ["most time", "as much time as possible"],
];

export function statePanel(session: Session): HTMLElement {
  const state = session.selected;
  const { name, form, colour } = session.scene.states[state];
  const panel = html(
    "div",
    { class: "ts-graph-panel", role: "group", "aria-label": `State ${name}` },
    identity(session, state),
    section("A segment in this state meets", groupForm(session, form, { state, path: [] })),
    section("It may be followed by, at a penalty", ...transitions(session, state)),
    section("Where segmentations tie", ties(session, state)),
  );
  panel.style.setProperty("--ts-state", colour);
  return keyed(`panel ${state}`, panel);
}

function section(title: string, ...children: Child[]): HTMLElement {
  return html("section", {}, html("div", { class: "ts-title" }, title), ...children);
}

function identity(session: Session, state: number): HTMLElement {
  const { states, palette } = session.scene;
  const dots = palette.map((colour, number) => {
    const dot = action(`colour ${colour}`, "", () => session.ask("colour", { state, colour }), {
      description: `Colour ${COLOUR_NAMES[number] ?? colour}`,
      pressed: colour === states[state].colour,
    });
    dot.className = "ts-graph-dot";
    dot.style.background = colour;
    return dot;
  });
  const picker: HTMLInputElement = html("input", {
    type: "color",
    class: "ts-graph-dot",
    value: /^#\w{6}$/.test(states[state].colour) && states[state].colour,
    title: "Another colour",
    "aria-label": "Another colour",
    oninput: () =>
      session.ask("colour", { state, colour: picker.value }, session.requests.gesture("colour")),
  });
  const rename = (name: string) => session.ask("rename_state", { state, name });
  return html(
    "div",
    { class: "ts-row ts-graph-identity" },
    textBox(`name ${state}`, "Name", states[state].name, rename),
    html("span", { class: "ts-graph-dots" }, ...dots, keyed("picker", picker)),
    html("span", { class: "ts-graph-spring" }),
    action("delete", "Delete", () => session.deleteState(state), {
      description: "Delete state",
      disabled: states.length === 1,
    }),
  );
}

function transitions(session: Session, state: number): HTMLElement[] {
  const { states } = session.scene;
  return states.map(({ name, colour }, target) => {
    const key = `penalty ${state} ${target}`;
    const penalty = states[state].penalties[target];
    const allow = (allowed: boolean) => session.ask("allow", { state, target, allowed });
    const label = `Penalty from ${states[state].name} to ${name}`;
    const control = penalty
      ? numberControl(session, key, label, penalty, "penalty", { state, target })
      : html("em", { class: "ts-help" }, "forbidden");
    return html(
      "div",
      { class: "ts-graph-field", "data-key": key, "data-picked": session.target === target },
      tickBox(`allow ${key}`, penalty !== null, allow, swatch(colour), html("span", {}, name)),
      control,
    );
  });
}

function ties(session: Session, state: number): HTMLElement {
  const { states } = session.scene;
  const choose = (prefer: string) => session.ask("prefer", { state, prefer });
  const spare = (wanted: boolean) => session.ask("fewest", { state, wanted });
  const shift = (word: string, arrow: string, by: number) =>
    action(`${word} ${state}`, arrow, () => session.reorderState(state, state + by), {
      description: `Move ${word} in the order of preference`,
      disabled: !states[state + by],
    });
  return html(
    "div",
    { class: "ts-row ts-graph-ties" },
    menu("prefer", "Prefer segments", PREFERENCES, states[state].prefer, choose),
    tickBox("fewest", states[state].fewest, spare, "as few as possible"),
    html("span", { class: "ts-graph-spring" }),
    html("span", { class: "ts-graph-label" }, `rank ${state + 1}`),
    shift("earlier", "↑", -1),
    shift("later", "↓", 1),
  );
}
