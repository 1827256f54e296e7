/** A line that says what a panel is busy with, or what went wrong. */
import { html } from "../../lib/dom";
import "./panel.css";

export class Status {
  private readonly text = html("span", { role: "status" });
  private readonly bar = html("progress", { hidden: true });
  private readonly problem = html("div", { class: "ts-problem", role: "alert", hidden: true });
  readonly line = html("div", { class: "ts-row" }, this.bar, this.text);
  readonly element = html("div", { class: "ts-status" }, this.line, this.problem);

  /** With no `share`, the bar only shows that something is going on. */
  busy(text: string, share?: number): void {
    this.rest(text);
    this.bar.hidden = false;
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  rest(text = ""): void {
    this.text.textContent = text;
    this.bar.hidden = this.problem.hidden = true;
  }

  fail({ message }: Error): void {
    this.rest(message ? "" : "Cancelled.");
    this.problem.textContent = message;
    this.problem.hidden = !message;
  }
}
