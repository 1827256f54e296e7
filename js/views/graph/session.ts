/** One view's dealings with the kernel, and what only that view knows: selection and focus. */
import { type Model, save } from "../../lib/model";
import type { Edit, Position, Scene, Traits } from "./scene";

export class Session {
  /** The transition picked in the picture: the selected state's, to this state. */
  target: number | null = null;
  /** The state from which a transition is being drawn, and the pointer if that is a drag. */
  drawing: { from: number; to: Position | null } | null = null;
  /** A state that was moved here, until the kernel's scene has it there too. */
  moved: { state: number; position: Position; held: boolean } | null = null;
  /** The slider in use. Its knob stays where the user put it, wherever the value rounds to. */
  sliding: string | null = null;
  /** The clauses whose options were opened or closed by hand. */
  readonly opened = new Map<string, boolean>();

  private chosen = 0;
  private gestures = 0;
  private nextFocus: string[] = [];

  constructor(
    private readonly model: Model<Traits>,
    readonly redraw: () => void,
  ) {}

  get scene(): Scene {
    return this.model.get("_scene") as Scene;
  }

  get selected(): number {
    return Math.min(this.chosen, this.scene.states.length - 1);
  }

  select(state: number, target: number | null = null): void {
    [this.chosen, this.target] = [state, target];
    this.redraw();
  }

  get unanswered(): Edit[] {
    return this.model.get("_edits").filter((edit) => edit.serial > this.scene.answered);
  }

  /** Edits that share a `gesture` make one undo step, and only the newest of them need be made. */
  ask(action: string, details: object = {}, gesture: string | null = null): void {
    const edits = this.unanswered;
    const serial = (edits.at(-1)?.serial ?? this.scene.answered) + 1;
    if (gesture !== null && edits.at(-1)?.gesture === gesture) edits.pop();
    if (gesture === null) this.sliding = null;
    save(this.model, { _edits: [...edits, { serial, action, details, gesture }] });
  }

  /** The name of the gesture on `key`, which lasts until the next `beginGesture`. */
  gesture(key: string): string {
    return `${key} ${this.gestures}`;
  }

  beginGesture(): void {
    this.gestures += 1;
  }

  /** Focus the first of these elements that there is, once the kernel has answered. */
  focusNext(...keys: string[]): void {
    this.nextFocus = keys;
  }

  takeFocusKeys(): string[] {
    return this.unanswered.length ? [] : this.nextFocus.splice(0);
  }

  addState(position: Position | null = null): void {
    const added = this.scene.states.length;
    this.ask("add_state", { position });
    this.focusNext(`name ${added}`);
    [this.chosen, this.target] = [added, null];
  }

  deleteState(state: number): void {
    this.ask("delete_state", { state });
    this.focusNext(`state ${Math.max(state - 1, 0)}`);
    [this.chosen, this.target] = [Math.max(state - 1, 0), null];
  }

  moveState(state: number, position: Position): void {
    this.moved = { state, position, held: false };
    this.ask("move_state", { state, position }, this.gesture(`state ${state}`));
    this.redraw();
  }

  reorderState(state: number, place: number): void {
    this.ask("reorder_state", { state, place });
    this.focusNext(`${place < state ? "earlier" : "later"} ${place}`, `state ${place}`);
    [this.chosen, this.target] = [place, null];
  }

  finishDrawing(target: number | null): void {
    const state = this.drawing?.from;
    this.drawing = null;
    if (state !== undefined && target !== null) {
      this.ask("allow", { state, target, allowed: true });
      [this.chosen, this.target] = [state, target];
    }
    this.redraw();
  }

  positionOf(state: number): Position {
    if (!this.moved?.held && !this.unanswered.length) this.moved = null;
    return this.moved?.state === state ? this.moved.position : this.scene.states[state].position;
  }
}
