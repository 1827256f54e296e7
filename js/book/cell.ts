/** A cell that runs in the page: its editor, its verdict, and perhaps a pad and a stepper. */
import { button, choice, html } from "../lib/dom";
import { Editor } from "./editor";
import { Pad, type PadData } from "./pad";
import { ask, type Reply, stop } from "./python";
import { Steps } from "./steps";

/** What book/live_cells.py says about a cell's code. */
export interface Code {
  source: string;
  earlier: string[];
  function?: string | null;
  worked?: string | null;
}

const INPUTS = {
  failure: "on the case that it fails",
  drawing: "on the drawing",
  example: "on an example",
};

export class Cell {
  readonly editor: Editor;
  private readonly status = html("span", { class: "ts-help", role: "status" });
  private readonly stopButton = button("Stop", stop);
  private readonly output = html("div", { class: "live-output", "aria-live": "polite" });
  private readonly steps = new Steps();
  private readonly pad: Pad | null;
  private showsWorked = false;
  /** The text that last failed a case, and the text that last had to be stopped. */
  private failing: string | null = null;
  private endless: string | null = null;

  /** `exercise` is the cell that this one times, whose code runs first. */
  constructor(
    root: HTMLElement,
    private readonly name: string,
    private readonly code: Code,
    padData?: PadData | null,
    private readonly exercise?: Cell,
  ) {
    this.editor = new Editor(root, name, code.source, () => this.run());
    const runButton = button("Run", () => this.run());
    runButton.classList.add("live-run");
    this.stopButton.hidden = true;
    const bar = html(
      "div",
      { class: "trajseg ts-row live-bar" },
      runButton,
      Boolean(code.function) && button("Step through", () => this.step(this.likelyInput())),
      this.stopButton,
      this.status,
      button("Reset", () => this.editor.reset()),
    );
    root.append(bar, this.output);
    this.pad = padData ? new Pad(root, name, padData, () => this.follow()) : null;
    root.append(this.steps.element);
    if (code.worked) {
      const options: [string, string][] = [
        ["own", "your function"],
        ["worked", "the worked answer"],
      ];
      const chooser = choice("Show", options, "own", (chosen) => {
        this.showsWorked = chosen === "worked";
        this.pad?.refresh();
      });
      this.pad?.sketchpad.bar.firstChild?.after(chooser);
    }
  }

  private request(action: string, source: string, more: object = {}): object {
    const earlier = [...this.code.earlier, ...(this.exercise ? [this.exercise.editor.text] : [])];
    return { action, source, earlier, name: this.name, function: this.code.function, ...more };
  }

  /** The code that the pad and the stepper show. */
  private get shownSource(): string {
    return (this.showsWorked && this.code.worked) || this.editor.text;
  }

  private async askWithStatus(request: object): Promise<Reply> {
    const reply = await ask(request, (status) => {
      this.status.textContent = status;
      this.stopButton.hidden = false;
    });
    this.status.textContent = "";
    this.stopButton.hidden = true;
    return reply;
  }

  private async run(): Promise<void> {
    if (!this.stopButton.hidden) return;
    const source = this.editor.text;
    this.output.replaceChildren();
    this.steps.element.hidden = true;
    const { verdict, text, printed, error, isStopped } = await this.askWithStatus(
      this.request("run", source),
    );
    this.failing = verdict?.hasCase ? source : null;
    this.endless = isStopped ? source : null;
    const box = (status: string, ...words: (Node | string)[]) =>
      this.output.append(html("div", { class: `live-verdict live-${status}` }, ...words));
    if (printed || text) this.output.append(html("pre", {}, printed ?? "", text ?? ""));
    if (error) box("wrong", error);
    if (verdict) box(verdict.status, html("b", {}, verdict.headline), ` ${verdict.message}`);
    this.pad?.refresh();
  }

  private likelyInput(): keyof typeof INPUTS {
    if (this.failing === this.shownSource) return "failure";
    return this.pad ? "drawing" : "example";
  }

  private async step(input: keyof typeof INPUTS, isFollowing = false): Promise<void> {
    const request = this.request("step", this.shownSource, { input, drawing: this.pad?.drawing });
    const title = `${this.showsWorked ? "The worked answer" : "Your function"}, ${INPUTS[input]}`;
    const reply = await (isFollowing ? ask(request, () => {}) : this.askWithStatus(request));
    this.steps.show(title, reply, isFollowing);
  }

  /** Brings the pad, and the stepper if it is open, up to date with the drawing. */
  private async follow(): Promise<void> {
    const [pad, source] = [this.pad as Pad, this.shownSource];
    if (source === this.endless) {
      pad.show({ caption: "Your function had to be stopped. Step through it to see why." });
      return;
    }
    const reply = await ask(this.request("draw", source, { drawing: pad.drawing }), pad.onStatus);
    if (reply.isStopped) this.endless = source;
    pad.show(reply);
    if (!this.steps.element.hidden && !reply.isStopped) await this.step("drawing", true);
  }
}
