/** A state's criterion as nested groups of clauses. */
import { html } from "../../lib/dom";
import { action, keyed, menu, numberControl } from "./controls";
import type { Clause, Field, Form, Group } from "./scene";
import type { Session } from "./session";

/** Where a form is: in which state, and at which part of each group on the way down. */
interface Place {
  state: number;
  path: number[];
}

const JUNCTIONS: [string, string][] = [
  ["And", "all of (AND)"],
  ["Or", "any of (OR)"],
];

const MONOTONICITY = {
  decreasing: ["decreasing", "If it holds for a segment, it holds for every part of it"],
  increasing: ["increasing", "If it holds for a segment, it holds for every longer one around it"],
  neither: ["not monotone", "It may fail on a part of a valid segment, and on a longer one"],
};

const keyOf = ({ state, path }: Place) => [state, ...path].join(".");

export function groupForm(session: Session, group: Group, place: Place): HTMLElement {
  const key = keyOf(place);
  const add = (asGroup: boolean) => () => {
    const { parts } = place.path.reduce(
      (form, part) => form.parts[part] as Group,
      session.scene.states[place.state].form,
    );
    session.ask("add_part", { ...place, group: asGroup });
    session.focusNext(`type ${key}.${parts.length}`, `add ${key}`);
  };
  const parts = group.parts.map((part, position) => {
    const below = { state: place.state, path: [...place.path, position] };
    return "parts" in part ? groupForm(session, part, below) : clauseForm(session, part, below);
  });
  const heading = formHeading(session, group, place, "Group", JUNCTIONS, [
    action(`add ${key}`, "+ Condition", add(false)),
    action(`add group ${key}`, "+ Group", add(true)),
  ]);
  return html(
    "div",
    { class: "ts-graph-group", role: "group", "data-key": `group ${key}` },
    heading,
    html("div", { class: "ts-graph-parts", "data-key": "parts" }, ...parts),
  );
}

function clauseForm(session: Session, clause: Clause, place: Place): HTMLElement {
  const key = keyOf(place);
  const options = clause.fields.filter((field) => field.optional);
  const open = session.opened.get(key) ?? false;
  const toggle = () => {
    session.opened.set(key, !session.opened.get(key));
    session.edited.clear();
    session.redraw();
  };
  const { clauseMenu } = session.scene;
  const kinds: [string, string][] = clauseMenu.some(([name]) => name === clause.type)
    ? clauseMenu
    : [...clauseMenu, [clause.type, clause.type]];
  const [monotonicity, meaning] = MONOTONICITY[clause.monotonicity];
  const heading = formHeading(session, clause, place, "Condition", kinds, [
    html("span", { class: "ts-help", title: meaning }, monotonicity),
    options.length > 0 && action(`options ${key}`, "Options", toggle, { pressed: open }),
  ]);
  // An option that is in use shows even when the rest are folded away.
  const shown = clause.fields.filter(
    (field) => open || field.changed || session.edited.has(`${key} ${field.name}`),
  );
  return html(
    "div",
    {
      class: "ts-graph-clause",
      role: "group",
      "aria-label": clause.description,
      "data-key": `clause ${key}`,
    },
    heading,
    clause.fields.length === 0 && html("div", { class: "ts-help" }, clause.description),
    ...shown.map((field) => fieldRow(session, field, place)),
  );
}

function formHeading(
  session: Session,
  form: Form,
  place: Place,
  noun: string,
  kinds: [string, string][],
  extras: (HTMLElement | false)[],
): HTMLElement {
  const key = keyOf(place);
  const remove = () => {
    if (!session.remove("remove_part", place)) return;
    session.focusNext(
      `add ${keyOf({ ...place, path: place.path.slice(0, -1) })}`,
      `add ${place.state}`,
    );
  };
  const negate = () => session.ask("negate", place);
  const retype = (name: string) => session.choose(key, "retype", { ...place, name });
  const removal = { description: `Remove ${noun.toLowerCase()}` };
  return html(
    "div",
    { class: "ts-graph-heading", "data-key": "heading" },
    action(`not ${key}`, "NOT", negate, { pressed: form.negated }),
    menu(`type ${key}`, noun, kinds, form.type, retype),
    html("span", { class: "ts-graph-spring", "data-key": "spring" }),
    ...extras,
    place.path.length > 0 && action(`remove ${key}`, "✕", remove, removal),
  );
}

function fieldRow(session: Session, field: Field, place: Place): HTMLElement {
  const clause = keyOf(place);
  const key = `${clause} ${field.name}`;
  const details = { ...place, name: field.name };
  const controls =
    "choices" in field
      ? [
          menu(
            key,
            field.label,
            field.choices.map((text, number) => [String(number), text]),
            String(field.chosen),
            (number) => session.choose(clause, "enter", { ...details, entry: Number(number) }),
          ),
        ]
      : [numberControl(session, key, field.label, field.quantity, "enter", details)];
  const label = html("span", { class: "ts-graph-label", title: field.help }, field.label);
  // A number entered before the kernel has answered would be read in the unit that it had before.
  const inert = "quantity" in field && session.isOutdated(clause);
  return keyed(`row ${key}`, html("div", { class: "ts-graph-field", inert }, label, ...controls));
}
