/** The browser's side of widgets/files/export_panel.py. */
import { button, choice, html } from "../lib/dom";
import { formatNumber } from "../lib/format";
import { save } from "../lib/model";
import { type Quantity, QuantityField } from "../lib/quantity";
import { defineView } from "../lib/view";
import { Status } from "./download/status";
import { Transfers } from "./download/transfer";
import "./download/export.css";

type Formats = [suffix: string, title: string][];

interface Offers {
  individual: string;
  individuals: number;
  hasResult: boolean;
  rows: { name: string; help: string; formats: Formats; enabled: boolean }[];
  figures: string[];
  /** The figures that are cut to a view which the user has zoomed. */
  zoomed: string[];
  figureFormats: Formats;
}

interface Outcome {
  summary: string;
  /** A sentence on the individuals that have no result, if there are any. */
  leftOut: string;
  rows: [name: string, text: string, failed: boolean][];
}

interface State {
  everyone: boolean;
  _offers: Offers | null;
  _outcome: Outcome | null;
  _progress: [done: number, total: number] | null;
  _shortest_trip: Record<string, Quantity> | null;
  _activity: string;
  _warnings: string[];
  _revision: number;
}

const LIMITS = { min_distance: "distance", min_duration: "duration" };

export default defineView<State>(({ model, el, signal, watch }) => {
  const transfers = new Transfers(model, signal);
  const status = new Status();
  const cancel = button("Cancel", () => model.send({ type: "cancel" }));
  const [offers, outcome] = [html("section"), html("section")];
  let figure = "";
  let working = false;
  cancel.hidden = true;
  status.line.append(cancel);
  el.classList.add("ts-files");
  const warnings = html("div", { role: "status" });
  status.element.append(warnings);
  status.element.classList.add("ts-export-status");
  el.append(offers, status.element, outcome);

  // Requests take turns, so that three quick clicks give three files.
  let queue = Promise.resolve();
  const enqueue = (work: () => Promise<string>) => {
    queue = queue.then(async () => {
      [working, cancel.hidden] = [true, false];
      status.busy("Working…");
      await work().then(
        (result) => status.rest(result),
        (error) => status.fail(error),
      );
      [working, cancel.hidden] = [false, true];
    });
  };
  const download = (type: string, name = "", suffix = "") => {
    const content = { type, name, suffix };
    const progress = (share: number) => status.busy("Downloading…", share);
    enqueue(async () => `Saved ${await transfers.download(content, progress)}.`);
  };
  const applyToAll = () => enqueue(() => transfers.ask({ type: "apply" }).then(() => ""));

  const scope = ({ individual, individuals }: Offers) => {
    const option = (text: string, everyone: boolean) => {
      const element = button(text, () => {
        save(model, { everyone });
        if (everyone) applyToAll();
      });
      element.ariaPressed = String(model.get("everyone") === everyone);
      return element;
    };
    return html(
      "div",
      { class: "ts-row ts-export-scope" },
      html("span", { class: "ts-title" }, "Results of"),
      option(individual || "This individual", false),
      option(`All ${formatNumber(individuals)} individuals`, true),
    );
  };

  const row = (
    name: string,
    help: Node | string,
    formats: Formats,
    enabled: boolean,
    onclick: (suffix: string) => void,
  ) => {
    const buttons = formats.map(([suffix, title]) => {
      const element = button(title, () => onclick(suffix), `${name} as ${title}`);
      element.disabled = !enabled;
      return element;
    });
    const note = typeof help === "string" ? html("span", { class: "ts-help" }, help) : help;
    return html(
      "div",
      { class: "ts-export-row" },
      html("div", { class: "ts-row" }, html("span", { class: "ts-title" }, name), note),
      html("div", { class: "ts-row" }, ...buttons),
    );
  };

  const figureRow = ({ figures, zoomed, figureFormats, hasResult }: Offers) => {
    figure = figures.includes(figure) ? figure : figures[0];
    const options = figures.map((name): [string, string] => [
      name,
      zoomed.includes(name) ? `${name}, as zoomed` : name,
    ]);
    const picker = choice("", options, figure, (name) => {
      figure = name;
    });
    picker.firstElementChild?.setAttribute("aria-label", "Figure");
    return row("Figure", picker, figureFormats, hasResult, (suffix) =>
      download("export", figure, suffix),
    );
  };

  const limits = html(
    "div",
    { class: "ts-row" },
    html("span", { class: "ts-title" }, "Shortest trip"),
  );
  const limitsRow = html("div", { class: "ts-export-row ts-export-limits" }, limits);
  const fields = new Map<string, QuantityField>();
  watch(["_shortest_trip"], () => {
    for (const [name, label] of Object.entries(LIMITS)) {
      const quantity = model.get("_shortest_trip")?.[name];
      if (!quantity) return;
      if (!fields.has(name)) {
        const enter = (value: number | null) => model.send({ type: "shortest_trip", name, value });
        const field = new QuantityField(quantity, { label: `Shortest trip's ${label}`, enter });
        fields.set(name, field);
        limits.append(html("span", { class: "ts-help" }, label), field.element);
      }
      fields.get(name)?.show(quantity);
    }
  });

  watch(["_offers", "everyone"], () => {
    const all = model.get("_offers");
    if (!all) {
      offers.replaceChildren(html("span", { class: "ts-help" }, "Nothing to save yet."));
      return;
    }
    const controls = () => [...offers.querySelectorAll("button")];
    const focused = controls().indexOf(document.activeElement as HTMLButtonElement);
    const rows = all.rows.map(({ name, help, formats, enabled }) =>
      row(name, help, formats, enabled && all.hasResult, (suffix) =>
        download("export", name, suffix),
      ),
    );
    const lastOfTrips = all.rows.findIndex(({ name }) => name === "Round trips");
    const hasTrips = all.rows.some(({ name, enabled }) => enabled && name === "Trips");
    // A limit may be the very reason that there are no trips, so it must stay within reach.
    const hasLimit = Object.values(model.get("_shortest_trip") ?? {}).some(({ value }) => value);
    if (hasTrips || (hasLimit && lastOfTrips >= 0)) rows.splice(lastOfTrips + 1, 0, limitsRow);
    const settings = row("Settings", "to repeat this analysis", [["json", "JSON"]], true, () =>
      download("settings"),
    );
    offers.replaceChildren(
      all.individuals > 1 ? scope(all) : "",
      html("div", {}, ...rows, all.figures.length > 0 && figureRow(all), settings),
    );
    controls()[focused]?.focus();
  });

  watch(["_outcome", "everyone", "_offers"], () => {
    const result = model.get("_outcome");
    outcome.hidden = !model.get("everyone") || (model.get("_offers")?.individuals ?? 0) < 2;
    if (!result) {
      outcome.replaceChildren(html("div", {}, button("Apply these settings to all", applyToAll)));
      return;
    }
    const rows = result.rows.map(([name, text, failed]) =>
      html("tr", { class: failed && "ts-failed" }, html("th", {}, name), html("td", {}, text)),
    );
    outcome.replaceChildren(
      html("div", { class: "ts-title" }, result.summary),
      html("div", { class: "ts-listing" }, html("table", {}, ...rows)),
    );
  });

  watch(["_revision"], () => working || status.rest());
  watch(["_warnings", "_outcome"], () => {
    const leftOut = model.get("_outcome")?.leftOut;
    const texts = [
      ...(leftOut ? [`${leftOut} The list below says why.`] : []),
      ...model.get("_warnings"),
    ];
    warnings.replaceChildren(
      ...texts.map((text) => html("span", { class: "ts-export-warning" }, text)),
    );
  });

  watch(["_progress", "_activity"], () => {
    const [progress, activity] = [model.get("_progress"), model.get("_activity")];
    if (!working) return;
    if (progress) status.busy(`Segmented ${progress.join(" of ")}…`, progress[0] / progress[1]);
    else if (activity) status.busy(activity);
  });
});
