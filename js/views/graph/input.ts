/** The pointer and the keys on the picture. */
import { onGestures, onKeys, type Point } from "../../lib/pointer";
import { inside } from "./geometry";
import { stateAt } from "./picture";
import type { Position } from "./scene";
import type { Session } from "./session";

const KEY_STEP = 0.05;

/** The state, or the transition from it, that an element of the picture belongs to. */
function partOf(element: EventTarget | null) {
  const part = (element as Element | null)?.closest<SVGElement>("[data-state]");
  if (!part) return null;
  const { state, target } = part.dataset;
  return { state: Number(state), target: target === undefined ? null : Number(target) };
}

/** Once something is removed the next one takes its place, where a repeat would remove that too. */
export function ignoreRepeatedRemovals(root: HTMLElement): void {
  let hasRemoved = false;
  const onClick = (event: MouseEvent) => {
    if (event.detail > 1 && hasRemoved) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      hasRemoved = (event.target as Element).matches('[data-key="delete"], [data-key^="remove"]');
    }
  };
  const onKey = (event: KeyboardEvent) => {
    const isRemoval = event.key === "Delete" || event.key === "Backspace";
    if (event.repeat && isRemoval && partOf(event.target)) event.stopPropagation();
  };
  root.addEventListener("click", onClick, { capture: true });
  root.addEventListener("keydown", onKey, { capture: true });
}

export function onPictureInput(board: HTMLElement, session: Session): void {
  onPointer(board, session);
  onKeyboard(board, session);
  board.tabIndex = -1;
}

function onPointer(board: HTMLElement, session: Session): void {
  let grip: { state: number; start: Position; draws: boolean } | null = null;
  let onEmptySpace: Point | null = null;
  const scaled = ({ x, y }: Point): Point => {
    const { scale } = session.frame;
    return { x: x / scale, y: y / scale };
  };
  const positionAt = (point: Point) => session.frame.position(scaled(point));

  board.addEventListener("pointerdown", (event) => {
    const part = partOf(event.target);
    grip = null;
    if (session.drawing) return session.finishDrawing(part?.target === null ? part.state : null);
    session.select(part?.state ?? session.selected, part?.target);
    if (part?.target !== null) return;
    const draws = (event.target as Element).closest(".ts-graph-knob") !== null;
    grip = { state: part.state, start: session.positionOf(part.state), draws };
  });
  board.addEventListener("pointercancel", () => {
    session.moved = null;
    session.finishDrawing(null);
  });
  onGestures(board, {
    click(at) {
      onEmptySpace = grip || session.target !== null ? null : at;
      if (!grip?.draws) return;
      session.drawing = { from: grip.state, to: null };
      session.redraw();
    },
    doubleClick() {
      if (onEmptySpace) return session.addState(inside(positionAt(onEmptySpace)));
      openForm(session, session.selected, session.target);
    },
    drag(at, from) {
      if (!grip) return;
      const [now, then] = [at, from].map(positionAt);
      const { state, start, draws } = grip;
      const position = inside([start[0] + now[0] - then[0], start[1] + now[1] - then[1]]);
      if (draws) session.drawing = { from: state, to: now };
      else session.moved = { state, position, held: true };
      session.redraw();
    },
    drop(at) {
      if (grip?.draws) session.finishDrawing(stateAt(session, scaled(at)));
      else if (session.moved) session.moveState(session.moved.state, session.moved.position);
    },
  });
  board.style.touchAction = "pinch-zoom";
}

function openForm(session: Session, state: number, target: number | null): void {
  session.focusNext(target === null ? `name ${state}` : `number penalty ${state} ${target}`);
  session.select(state, target);
}

function onKeyboard(board: HTMLElement, session: Session): void {
  type Action = (state: number, target: number | null) => void;
  const onFocused = (act: Action) => () => {
    const part = partOf(document.activeElement);
    if (part) act(part.state, part.target);
  };
  const nudge = (across: number, down: number) =>
    onFocused((state, target) => {
      const [x, y] = session.positionOf(state);
      if (target !== null) return;
      session.moveState(state, inside([x + across * KEY_STEP, y + down * KEY_STEP]));
    });
  const remove = onFocused((state, target) => {
    if (target === null) return session.deleteState(state);
    session.ask("allow", { state, target, allowed: false });
    session.focusNext(`state ${state}`);
  });
  const draw = onFocused((state) => {
    session.drawing = { from: state, to: null };
    session.select(state);
  });
  const choose = (otherwise: Action) =>
    onFocused((state, target) =>
      session.drawing ? session.finishDrawing(state) : otherwise(state, target),
    );
  onKeys(board, {
    ArrowLeft: nudge(-1, 0),
    ArrowRight: nudge(1, 0),
    ArrowUp: nudge(0, -1),
    ArrowDown: nudge(0, 1),
    Delete: remove,
    Backspace: remove,
    t: draw,
    T: draw,
    Enter: choose((state, target) => openForm(session, state, target)),
    " ": choose((state, target) => session.select(state, target)),
  });
}
