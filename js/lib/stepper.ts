/** Back, play, forward and a scrubber, for stepping through an algorithm. */
import { button, html } from "./dom";
import { onKeys } from "./pointer";
import { clamp } from "./search";

const PLAY_INTERVAL = 450;

export class Stepper {
  readonly element: HTMLElement;
  private readonly scrubber: HTMLInputElement;
  private readonly playButton = button("▶", () => this.play(!this.timer), "Play or pause");
  private timer = 0;

  /** `onStep` hears the user's moves. Arrow keys, Home, End and Space work anywhere in `scope`. */
  constructor(
    label: string,
    private readonly onStep: (step: number) => void,
    scope: HTMLElement,
    signal: AbortSignal,
  ) {
    const oninput = () => onStep(this.step);
    this.scrubber = html("input", { type: "range", "aria-label": label, oninput });
    const back = () => this.goTo(this.step - 1);
    const forward = () => this.goTo(this.step + 1);
    this.element = html(
      "div",
      { class: "ts-row ts-stepper" },
      button("‹", back, "Step back"),
      this.playButton,
      button("›", forward, "Step forward"),
      this.scrubber,
    );
    onKeys(scope, {
      ArrowLeft: back,
      ArrowRight: forward,
      Home: () => this.goTo(-Infinity),
      End: () => this.goTo(Infinity),
      " ": () => this.play(!this.timer),
    });
    signal.addEventListener("abort", () => this.play(false));
  }

  get step(): number {
    return this.scrubber.valueAsNumber;
  }

  /** Shows a step and the limits, without calling `onStep`. */
  show(step: number, first: number, last: number): void {
    Object.assign(this.scrubber, { min: first, max: last, value: step });
  }

  goTo(step: number): void {
    this.scrubber.valueAsNumber = clamp(step, Number(this.scrubber.min), Number(this.scrubber.max));
    this.onStep(this.step);
  }

  play(playing: boolean): void {
    clearInterval(this.timer);
    const atEnd = () => this.step >= Number(this.scrubber.max);
    if (playing && atEnd()) this.goTo(-Infinity);
    const advance = () => (atEnd() ? this.play(false) : this.goTo(this.step + 1));
    this.timer = playing ? setInterval(advance, PLAY_INTERVAL) : 0;
    this.playButton.textContent = playing ? "❚❚" : "▶";
  }
}
