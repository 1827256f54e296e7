/** The current row as Tables 3.2 and 3.1 have it, and its size in both. */
import { type Child, html, swatch } from "../../lib/dom";
import { formatNumber } from "../../lib/format";
import { type Pointed, pointedEntry, type Started, type Step, type Summary } from "./data";

const TENTHS = { minimumFractionDigits: 1, maximumFractionDigits: 1 };

export function formatInformation(value: number): string {
  return Math.abs(value) < 1e8 ? value.toLocaleString("en-US", TENTHS) : formatNumber(value);
}

export function formatInterval({ low, high }: { low: number; high: number }): string {
  const digits = [3, 4, 5].find((n) => formatNumber(low, n) !== formatNumber(high, n)) ?? 6;
  return `${formatNumber(low, digits)} – ${formatNumber(high, digits)}`;
}

class Listing {
  readonly element: HTMLElement;
  readonly body = html("tbody");
  private readonly size = html("span", { class: "ts-help" });
  private readonly bar = html("div");

  constructor(title: string, name: string, headings: string[]) {
    const head = html("thead", {}, html("tr", {}, ...headings.map((text) => html("th", {}, text))));
    this.element = html(
      "div",
      { class: `ts-inspector-listing ts-inspector-${name}` },
      html("div", { class: "ts-row" }, html("span", { class: "ts-title" }, title), this.size),
      html("div", { class: "ts-inspector-bar" }, this.bar),
      html("div", { class: "ts-inspector-scroll" }, html("table", {}, head, this.body)),
    );
  }

  show(lines: HTMLElement[], size: string, share: number): void {
    this.body.replaceChildren(...lines);
    this.size.textContent = size;
    this.bar.style.width = `${100 * Math.min(1, share)}%`;
  }
}

export class RowTables {
  private readonly compressed = new Listing("Compressed", "compressed", [
    "variances",
    "start",
    "at best",
    "step",
  ]);
  private readonly plain = new Listing("Uncompressed", "plain", [
    "variance",
    "start",
    "information",
  ]);
  readonly elements = [this.compressed.element, this.plain.element];

  constructor(private readonly onPoint: (pointed: Pointed | null) => void) {
    for (const { body } of [this.compressed, this.plain]) {
      body.addEventListener("pointerleave", () => onPoint(null));
    }
  }

  show(summary: Summary, step: Step): void {
    const { best, entries } = step;
    const line = (start: number, variance: number, ...cells: (Child | Child[])[]) => {
      const onpointerenter = () => this.onPoint(pointedEntry(step, variance));
      const parts = cells.map((cell) => html("td", {}, ...[cell].flat()));
      return html("tr", { "data-start": start, onpointerenter }, ...parts);
    };
    const named = ({ start, colour }: Started) => [formatNumber(start, 9), swatch(colour)];
    const least = Math.min(...entries.map((entry) => entry.least));
    const intervals = entries.map((entry) => {
      const { start, high, fate } = entry;
      const cells = [formatInterval(entry), named(entry), formatInformation(entry.least), fate];
      const element = line(start, high, ...cells);
      element.classList.toggle("ts-title", start === best?.start && entry.least === least);
      return element;
    });
    const samples = step.runs.flatMap((run) => {
      const { start, variance, information, size } = run;
      const lines = [
        line(start, variance, formatNumber(variance), named(run), formatInformation(information)),
      ];
      if (size > 1) lines.push(line(start, variance, `${size - 1} more`, named(run), "⋮"));
      lines[1]?.classList.add("ts-inspector-more");
      return lines;
    });
    const most = Math.max(summary.samples, entries.length);
    const count = `w = ${entries.length} interval${entries.length === 1 ? "" : "s"}`;
    this.compressed.show(intervals, count, entries.length / most);
    this.plain.show(samples, `|V| = ${summary.samples} entries`, summary.samples / most);
  }

  light(start: number | null): void {
    for (const line of [...this.compressed.body.rows, ...this.plain.body.rows]) {
      line.classList.toggle("ts-inspector-lit", line.dataset.start === String(start));
    }
  }
}
