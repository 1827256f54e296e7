/** What every stepper has: a picture, panes beside it, controls, a sentence and the code. */
import "./stepper/stepper.css";
import type { FixRange } from "./data";
import { button, html, rebuild } from "./dom";
import type { Link } from "./link";
import { save } from "./model";
import { onKeys } from "./pointer";
import { clamp } from "./search";
import { Code } from "./stepper/code";
import { Pane } from "./stepper/pane";
import { paneOf, type Recording, type Step } from "./stepper/recording";
import type { ViewContext } from "./view";

const PLAY_INTERVAL = { line: 900, pass: 450 };

export interface StepperState<Cursor> {
  line: number;
  pane: string;
  _recordings: Record<string, Recording<Cursor>> | null;
  _message: string;
  _activity: string;
}

/** A stepper needs little of a link, so the book's pages can show one without a widget. */
export type StepperContext<State> = Omit<ViewContext<State>, "link"> & {
  link: Pick<Link, "on" | "hover">;
};

export interface StepperParts<Cursor, State> {
  /** The row above the pictures. */
  toolbar: (Node | string)[];
  /** The view's own picture. Without one, a step's first pane takes its place. */
  picture?: HTMLElement;
  /** The view's own panes, which come after a step's. */
  panes?: Record<string, HTMLElement>;
  /** The traits that `position` reads. */
  traits: (keyof State & string)[];
  /** The name of the run on show, if any, and the number of its current pass. */
  position(): [run: string | null, pass: number];
  /** The traits that make `pass` the current one. */
  moveTo(pass: number): Partial<State>;
  /** What to say while no run is on show. */
  silence?(): string;
  onStep?(step: Step<Cursor> | null): void;
}

export class Stepper<Cursor, State extends StepperState<Cursor>> {
  step: Step<Cursor> | null = null;
  private recording: Recording<Cursor> | null = null;
  private stride: keyof typeof PLAY_INTERVAL = "line";
  private timer = 0;
  private isLighting = false;

  private readonly scrubber = html("input", { type: "range" });
  private readonly playButton = button("▶", () => this.play(!this.timer), "Play or pause");
  private readonly passButtons = [
    button("«", () => this.move("pass", -1)),
    button("»", () => this.move("pass", 1)),
  ];
  private readonly place = html("span", { class: "ts-stepper-place" });
  private readonly controls = html(
    "div",
    { class: "ts-stepper-controls" },
    this.passButtons[0],
    button("‹", () => this.move("line", -1), "Previous line"),
    this.playButton,
    button("›", () => this.move("line", 1), "Next line"),
    this.passButtons[1],
    this.scrubber,
    this.place,
  );
  private readonly sentence = html("div", { class: "ts-stepper-sentence", "aria-live": "polite" });
  private readonly tabs = html("div", { class: "ts-stepper-tabs" });
  private readonly code: Code;
  private readonly main: Pane | null;
  private readonly beside: Pane;

  constructor(
    private readonly view: StepperContext<State>,
    private readonly parts: StepperParts<Cursor, State>,
  ) {
    const { el, signal } = view;
    this.code = new Code(signal);
    this.main = parts.picture ? null : new Pane((fixes) => this.light(fixes), signal);
    this.beside = new Pane((fixes) => this.light(fixes), signal);
    this.scrubber.oninput = () => this.goTo(this.scrubber.valueAsNumber, -1);
    el.classList.add("ts-stepper-view");
    onKeys(el, {
      ArrowLeft: () => this.move("pass", -1),
      ArrowRight: () => this.move("pass", 1),
      ArrowUp: () => this.move("line", -1),
      ArrowDown: () => this.move("line", 1),
      Home: () => this.goTo(-Infinity, 0),
      End: () => this.goTo(Infinity, -1),
      " ": () => this.play(!this.timer),
    });
    signal.addEventListener("abort", () => {
      this.play(false);
      this.light(null);
    });
  }

  /** Lays out the view, and follows the model from now on. */
  start(): void {
    const { model, el, link, watch } = this.view;
    const { toolbar, picture, panes, traits } = this.parts;
    const ownPanes = Object.values(panes ?? {});
    const side = html("div", { class: "ts-stepper-side" }, this.tabs, this.beside.element);
    side.append(...ownPanes);
    const message = html("div", { class: "ts-stepper-message" });
    const body = html(
      "div",
      { class: "ts-stepper-body" },
      html("div", { class: "ts-row" }, ...toolbar),
      html("div", { class: "ts-stepper-pictures" }, picture ?? this.main?.element ?? null, side),
      this.controls,
      this.sentence,
      this.code.element,
    );
    el.append(message, body);
    watch(["_message", "_activity", "_recordings"], () => {
      body.hidden = !model.get("_recordings");
      message.textContent = model.get("_message") || model.get("_activity");
      message.hidden = !body.hidden;
      body.classList.toggle("ts-stepper-busy", model.get("_activity") !== "");
    });
    watch(["_recordings", "line", "pane", ...traits], () => this.show());
    link.on(["track"], () => this.play(false));
  }

  /** The current pass, which the kernel may not have sent yet. */
  get pass(): number {
    return clamp(this.parts.position()[1], this.recording?.first ?? 0, this.recording?.last ?? 0);
  }

  private get steps(): Step<Cursor>[] | undefined {
    return this.recording?.passes[this.pass]?.steps;
  }

  private get line(): number {
    const [line, count] = [this.view.model.get("line"), this.steps?.length ?? 1];
    return clamp(line < 0 ? count + line : line, 0, count - 1);
  }

  private get isAtPassEnd(): boolean {
    return this.line === (this.steps?.length ?? 1) - 1;
  }

  goTo(pass: number, line: number): void {
    if (!this.recording) return;
    const { first, last } = this.recording;
    save(this.view.model, { ...this.parts.moveTo(clamp(pass, first, last)), line });
  }

  /** Moving by passes stops at their ends, where their results are. */
  private move(stride: "line" | "pass", by: 1 | -1): void {
    if (!this.recording) return;
    const { pass, line, isAtPassEnd } = this;
    const isAtEdge = pass === (by > 0 ? this.recording.last : this.recording.first);
    this.stride = stride;
    if (stride === "pass") {
      if (by > 0) this.goTo(isAtPassEnd ? pass + 1 : pass, -1);
      else this.goTo(pass - 1, isAtEdge ? 0 : -1);
    } else if (this.steps) {
      const leavesPass = by > 0 ? isAtPassEnd : line === 0;
      if (!leavesPass) this.goTo(pass, line + by);
      else if (!isAtEdge) this.goTo(pass + by, by > 0 ? 0 : -1);
    }
  }

  /** Plays by lines or by passes, whichever the last move was. */
  play(playing: boolean): void {
    clearInterval(this.timer);
    const isAtEnd = () => this.pass === this.recording?.last && this.isAtPassEnd;
    if (playing && isAtEnd()) this.goTo(-Infinity, 0);
    const advance = () => {
      if (isAtEnd() || !this.view.el.clientWidth) this.play(false);
      else this.move(this.stride, 1);
    };
    this.timer = playing ? setInterval(advance, PLAY_INTERVAL[this.stride]) : 0;
    this.playButton.textContent = playing ? "❚❚" : "▶";
  }

  /** Lights fixes in the linked views, or ends this view's lighting. */
  light(fixes: FixRange | null): void {
    if (fixes || this.isLighting) this.view.link.hover = fixes && { range: fixes };
    this.isLighting = fixes !== null;
  }

  private show(): void {
    const [name] = this.parts.position();
    const recording = (name !== null && this.view.model.get("_recordings")?.[name]) || null;
    this.recording = recording;
    this.controls.hidden = this.code.element.hidden = !recording;
    this.view.el.classList.toggle("ts-stepper-idle", !recording);
    if (recording) {
      const { passName, first, last } = recording;
      Object.assign(this.scrubber, { min: first, max: last, value: this.pass });
      this.scrubber.ariaLabel = passName;
      ["Previous", "Next"].forEach((word, side) => {
        this.passButtons[side].title = this.passButtons[side].ariaLabel = `${word} ${passName}`;
      });
      const pass = recording.passes[this.pass];
      if (!pass) return; // The last step stays until the kernel sends this one.
      this.step = pass.steps[this.line];
      this.place.textContent = `${pass.place} · step ${this.line + 1} of ${pass.steps.length}`;
      this.code.show(recording.listings[this.step.listing], this.step);
    } else {
      this.step = null;
      this.play(false);
    }
    this.sentence.textContent = this.step?.sentence ?? this.parts.silence?.() ?? "";
    this.showPanes();
    this.parts.onStep?.(this.step);
  }

  private showPanes(): void {
    const { model } = this.view;
    const { recording, main } = this;
    const places = this.step?.panes ?? [];
    if (main && recording) main.show(paneOf(recording, places[0][1]));
    const offered = new Map(places.slice(main ? 1 : 0));
    const own = this.parts.panes ?? {};
    const titles = [...offered.keys(), ...Object.keys(own)];
    const chosen = titles.includes(model.get("pane")) ? model.get("pane") : titles[0];
    const tabs = titles.map((pane) => {
      const tab = button(pane, () => save(model, { pane } as Partial<State>));
      tab.ariaPressed = String(pane === chosen);
      return tab;
    });
    rebuild(this.tabs, ...tabs);
    this.tabs.hidden = titles.length < 2;
    const place = offered.get(chosen);
    this.beside.element.hidden = place === undefined;
    if (recording && place !== undefined) this.beside.show(paneOf(recording, place));
    for (const [title, element] of Object.entries(own)) element.hidden = title !== chosen;
  }
}
