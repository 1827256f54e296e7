/** Mouse, pen and touch input in an element's own pixels. */
export interface Point {
  x: number;
  y: number;
}

export interface Gestures {
  /** The pointer moves with no button down; null when it leaves. */
  hover?(at: Point | null): void;
  click?(at: Point): void;
  doubleClick?(): void;
  drag?(at: Point, from: Point, previous: Point): void;
  drop?(at: Point, from: Point): void;
  /** The wheel turns, once the element has focus or with Ctrl, so the page still scrolls past. */
  zoom?(at: Point, factor: number): void;
}

const CLICK_SLACK = 4;

export function locate(element: Element, event: MouseEvent): Point {
  const box = element.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

export function onGestures(element: HTMLElement, gestures: Gestures): void {
  let press: { from: Point; previous: Point; dragging: boolean } | null = null;
  element.tabIndex = 0;
  element.style.touchAction = "pan-y";
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const from = locate(element, event);
    press = { from, previous: from, dragging: false };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const at = locate(element, event);
    if (!press) return gestures.hover?.(at);
    press.dragging ||= Math.hypot(at.x - press.from.x, at.y - press.from.y) > CLICK_SLACK;
    if (!press.dragging) return;
    gestures.drag?.(at, press.from, press.previous);
    press.previous = at;
  });
  element.addEventListener("pointerup", (event) => {
    const at = locate(element, event);
    if (press?.dragging) gestures.drop?.(at, press.from);
    else if (press) gestures.click?.(at);
  });
  element.addEventListener("lostpointercapture", () => {
    press = null;
  });
  element.addEventListener("pointerleave", () => gestures.hover?.(null));
  element.addEventListener("dblclick", () => gestures.doubleClick?.());
  element.addEventListener(
    "wheel",
    (event) => {
      if (!gestures.zoom || !(event.ctrlKey || element.contains(document.activeElement))) return;
      event.preventDefault();
      gestures.zoom(locate(element, event), Math.exp(event.deltaY / 400));
    },
    { passive: false },
  );
}

/** Notebook 7 and JupyterLab would take a widget's keys as their own shortcuts. */
export function keepKey(event: KeyboardEvent): void {
  const runsCell = event.key === "Enter" && event.shiftKey;
  if (!event.ctrlKey && !event.metaKey && !runsCell) event.stopPropagation();
}

/** Runs the action named for a key, as in `{ ArrowLeft: back }`, unless a field takes the key. */
export function onKeys(element: HTMLElement, actions: Record<string, () => void>): void {
  element.addEventListener("keydown", (event) => {
    const target = event.target as Element;
    const taken = target.matches(event.key === " " ? "input, select, button" : "input, select");
    if (taken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  });
}
