/** One view's dealings with the kernel, and what only that view knows: selection and focus. */
import type { Model } from "../../lib/model";
import type { Requests } from "../../lib/requests";
import { Frame } from "./geometry";
import type { Position, Scene, Traits } from "./scene";

export class Session {
  /** The transition picked in the picture: the selected state's, to this state. */
  target: number | null = null;
  /** The state from which a transition is being drawn, and the pointer if that is a drag. */
  drawing: { from: number; to: Position | null } | null = null;
  /** A state that was moved here, until the kernel's scene has it there too. */
  moved: { state: number; position: Position; held: boolean } | null = null;
  /** The options that were edited here, which stay in view even if they are switched off again. */
  readonly edited = new Set<string>();
  /** The clauses whose options were opened or closed by hand. */
  readonly opened = new Map<string, boolean>();
  /** The unit that each number is shown in. */
  readonly units = new Map<string, { unit?: string }>();

  private chosen = 0;
  /** The serial number of the request whose refusal the user has moved on from. */
  private dismissed = 0;
  private nextFocus: string[] = [];
  /** The clauses whose numbers on screen belong to the kind or attribute that they had before. */
  private readonly outdated = new Set<string>();

  constructor(
    private readonly model: Model<Traits>,
    readonly requests: Requests,
    readonly redraw: () => void,
    private readonly board: Element,
  ) {}

  get frame(): Frame {
    return new Frame(this.scene.states.length, this.board);
  }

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

  get isWaiting(): boolean {
    return this.requests.unanswered.length > 0;
  }

  get refusal(): string {
    return this.dismissed === this.model.get("_answered") ? "" : this.model.get("_refusal");
  }

  dismissRefusal(): void {
    if (!this.refusal) return;
    this.dismissed = this.model.get("_answered");
    this.redraw();
  }

  ask(action: string, details: object = {}, gesture: string | null = null): void {
    this.requests.ask(action, details, gesture);
  }

  /** Asks for a choice from one of a clause's menus, which may give its numbers other units. */
  choose(clause: string, action: string, details: object): void {
    this.ask(action, details);
    this.outdated.add(clause);
    this.redraw();
  }

  isOutdated(clause: string): boolean {
    if (!this.isWaiting) this.outdated.clear();
    return this.outdated.has(clause);
  }

  /** Focus the first of these elements that there is, once the kernel has answered. */
  focusNext(...keys: string[]): void {
    this.nextFocus = keys;
  }

  takeFocusKeys(): string[] {
    return this.isWaiting ? [] : this.nextFocus.splice(0);
  }

  addState(position: Position | null = null): void {
    const added = this.scene.states.length;
    this.ask("add_state", { position });
    this.focusNext(`name ${added}`);
    [this.chosen, this.target] = [added, null];
  }

  /** Parts go by their numbers, so a second removal sent before the first is done hits another. */
  remove(action: "delete_state" | "remove_part", details: object): boolean {
    const isFree = !this.requests.unanswered.some((request) => request.action === action);
    if (isFree) this.ask(action, details);
    return isFree;
  }

  deleteState(state: number): void {
    if (!this.remove("delete_state", { state })) return;
    this.focusNext(`state ${Math.max(state - 1, 0)}`);
    [this.chosen, this.target] = [Math.max(state - 1, 0), null];
  }

  moveState(state: number, position: Position): void {
    this.moved = { state, position, held: false };
    this.ask("move_state", { state, position }, this.requests.gesture(`state ${state}`));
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
    if (!this.moved?.held && !this.isWaiting) this.moved = null;
    return this.moved?.state === state ? this.moved.position : this.scene.states[state].position;
  }
}
