/** What widgets/graph_editor.py and display/criterion_form.py send. */

/** Across and down, from 0 to 1. */
export type Position = [number, number];

export interface NumberField {
  text: string;
  unit: string;
  /** Of the slider's knob, from 0 to 1. */
  position: number;
  steps: number;
}

export type Field = {
  name: string;
  label: string;
  help: string;
  optional: boolean;
  changed: boolean;
} & (NumberField | { choices: string[]; chosen: number });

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
  prefer: "longest" | "shortest";
  fewest: boolean;
  description: string;
  form: Group;
  /** For each state that might come next; null where that is forbidden. */
  penalties: (NumberField | null)[];
}

export interface Scene {
  states: MovementState[];
  allAllowed: boolean;
  presets: string[];
  /** The preset that the graph equals, if any. */
  preset: string;
  clauseMenu: [string, string][];
  palette: string[];
  canUndo: boolean;
  canRedo: boolean;
  /** The serial number of the last edit that this scene includes. */
  answered: number;
  /** Why that edit was not made, if it wasn't. */
  refusal: string;
}

/** `action` and `details` name a method of `Edits` in display/graph_edits.py, and its arguments. */
export interface Edit {
  serial: number;
  action: string;
  details: object;
  gesture: string | null;
}

export interface Traits {
  _scene: Scene | null;
  _edits: Edit[];
  _activity: string;
}
