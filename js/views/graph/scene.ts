/** What widgets/editor/graph_editor.py and forms.py send. */
import type { Quantity } from "../../lib/quantity";
import type { RequestTraits } from "../../lib/requests";

/** Across and down, from 0 to 1. */
export type Position = [number, number];

export type Field = {
  name: string;
  label: string;
  help: string;
  optional: boolean;
  changed: boolean;
} & ({ quantity: Quantity } | { choices: string[]; chosen: number });

export interface Group {
  type: "And" | "Or";
  negated: boolean;
  parts: Form[];
}

export interface Clause {
  type: string;
  negated: boolean;
  fields: Field[];
  description: string;
  monotonicity: "decreasing" | "increasing" | "neither";
}

export type Form = Group | Clause;

export interface MovementState {
  name: string;
  colour: string;
  position: Position;
  prefer: "longest" | "shortest" | "most time";
  fewest: boolean;
  description: string;
  /** What is amiss with its transitions, if anything is. */
  hint: string;
  form: Group;
  /** For each state that might come next; null where that is forbidden. */
  penalties: (Quantity | null)[];
}

export interface Scene {
  states: MovementState[];
  allAllowed: boolean;
  clauseMenu: [string, string][];
  palette: string[];
  /** What the editor offers itself, unless it is part of the explorer. */
  alone: { presets: string[]; canUndo: boolean; canRedo: boolean } | false;
}

/** A request's `action` and `details` name a method of `Edits` in edits.py, and its arguments. */
export interface Traits extends RequestTraits {
  _scene: Scene | null;
  _activity: string;
}
