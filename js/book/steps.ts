/** The widgets' code stepper, on a model that lives in the page alone. */
import { html } from "../lib/dom";
import type { Model } from "../lib/model";
import { type CodeState, startCodeStepper } from "../views/code/stepper";
import type { Reply } from "./python";

export class Steps {
  readonly element = html("div", { class: "trajseg live-steps", hidden: true });
  private readonly title = html("span", { class: "ts-title" });
  private readonly state: CodeState = {
    step: 1,
    line: 0,
    pane: "",
    _recordings: null,
    _message: "",
    _activity: "",
  };
  private readonly watchers: (() => void)[] = [];

  constructor() {
    const model = {
      get: (name) => this.state[name],
      set: (name, value) => {
        this.state[name] = value;
      },
      save_changes: () => this.update({}),
    } as Model<CodeState>;
    const watch = (_: unknown, watcher: () => void) => this.watchers.push(watcher);
    const [link, { signal }] = [{ on() {}, hover: null }, new AbortController()];
    startCodeStepper({ model, el: this.element, link, signal, watch }, this.title);
  }

  /** Shows a recording from its beginning, or from the place that the last one was at. */
  show(title: string, { recording, error }: Reply, keepsPlace: boolean): void {
    this.element.hidden = false;
    this.title.textContent = title;
    this.update({
      _recordings: recording ? { call: recording } : null,
      _message: error ?? "",
      ...(keepsPlace ? {} : { step: 1, line: 0 }),
    });
  }

  private update(changes: Partial<CodeState>): void {
    Object.assign(this.state, changes);
    for (const watcher of this.watchers) watcher();
  }
}
