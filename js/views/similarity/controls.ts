/** What to compare, by which metric, and that metric's options. */
import { choice, html, rebuild } from "../../lib/dom";
import { save } from "../../lib/model";
import { QuantityField } from "../../lib/quantity";
import type { Options, State } from "./data";
import type { Shared } from "./shared";

const FEATURES = ["position", "orientation", "speed"];
const SUBJECTS = ["tracks", "segments", "trips"];
const RESAMPLED_FIXES = 100;
/** Longer tracks cross themselves so often that each area can take a second. */
const MOST_AREA_FIXES = 1000;

/** Matching every fix with every other takes seconds once a set has more than this. */
const MOST_MATCHED_FIXES = 100_000;
const MATCHED_FIXES = 1000;

const isElastic = (name: string) => ["frechet", "dtw"].includes(name);
const isConventional = (name: string) => !/^hmm_|_histogram$/.test(name);

/** The number of fixes to resample tracks of these sizes to, if the metric can't take them. */
function neededResampling(name: string, sizes: number[]): number | null {
  if (isElastic(name)) {
    const total = sizes.reduce((sum, size) => sum + size, 0);
    return total > Math.max(MOST_MATCHED_FIXES, MATCHED_FIXES * sizes.length)
      ? MATCHED_FIXES
      : null;
  }
  const needed =
    name === "area"
      ? sizes.some((size) => size > MOST_AREA_FIXES)
      : isConventional(name) && new Set(sizes).size > 1;
  return needed ? RESAMPLED_FIXES : null;
}

/** The usual values, and the current one if Python has set another. */
function offer(values: (string | number)[], current: string | number): [string, string][] {
  return [...new Set([...values, current].map(String))].map((value) => [value, value]);
}

export function controls(shared: Shared): HTMLElement {
  const { model, watch } = shared.view;
  const set = (changes: Partial<Options>) =>
    save(model, { _options: { ...model.get("_options"), ...changes } });
  const main = html("div");
  const fields = html("div");

  const chooseMetric = (name: string) => {
    const needed = neededResampling(name, shared.scene?.fixes ?? []);
    set({ name, resample: model.get("_options").resample ?? needed });
  };

  const printedField = (checked: boolean) => {
    const onchange = () => set({ as_printed: !checked });
    const title = "Eq. 11 to 13 as they stand in the paper, on each track's own model.";
    const box = html("input", { type: "checkbox", "aria-label": "As printed", checked, onchange });
    return html("label", { class: "ts-field", title }, box, "As printed");
  };

  const statesField = (states: Options["states"]) =>
    choice("States", offer(["auto", 1, 2, 3, 4, 5, 6, 8], states), `${states}`, (value) =>
      set({ states: Number(value) || "auto" }),
    );

  const hmmFields = ({ name, states, mixtures, covariance, as_printed }: Options) => [
    // The model of a histogram of headings always has one state.
    ...(name === "hmm_orientation_histogram" ? [] : [statesField(states)]),
    choice("Gaussians", offer([1, 2, 3, 4, 5], mixtures), `${mixtures}`, (value) =>
      set({ mixtures: Number(value) }),
    ),
    choice("Covariance", offer(["full", "diagonal"], covariance), covariance, (value) =>
      set({ covariance: value }),
    ),
    printedField(as_printed),
  ];

  const conventionalFields = ({ name, norm, resample }: Options) => {
    const fixes = resample ?? "no";
    const resampling = choice(
      "Resample",
      offer(["no", 30, 100, 300, 1000], fixes),
      `${fixes}`,
      (value) => set({ resample: Number(value) || null }),
    );
    const norms = choice("L-norm", offer([1, 2, "inf"], norm), norm, (value) =>
      set({ norm: value }),
    );
    return name === "area" || isElastic(name) ? [resampling] : [norms, resampling];
  };

  // These inputs outlive each change, so that neither typing nor a drag is cut short.
  const error = new QuantityField(model.get("_error_box"), {
    label: "Location error",
    enter: (value) => set({ location_error: value ?? 0 }),
  });
  watch(["_error_box"], () => error.show(model.get("_error_box")));
  const errorField = html(
    "div",
    { class: "ts-field ts-sim-error", title: "No Gaussian of position is narrower than this." },
    "Location error",
    error.element,
  );
  const weights = (): number[] => sliders.map(({ input }) => input.valueAsNumber);
  const showShares = (): void => {
    const total = weights().reduce((sum, weight) => sum + weight) || 1;
    for (const { input, share } of sliders) {
      share.value = `${Math.round((100 * input.valueAsNumber) / total)}%`;
    }
  };
  const sliders = FEATURES.map((feature, place) => {
    // A drag is one change, so that one undo takes it back.
    const onchange = (): void =>
      set({
        weights: model
          .get("_options")
          .weights.map((weight, at) => (at === place ? input.valueAsNumber : weight)),
      });
    const range = { type: "range", min: 0, max: 1, step: 0.01, "aria-label": feature };
    const input: HTMLInputElement = html("input", { ...range, oninput: showShares, onchange });
    const share = html("output");
    return { input, share, field: html("label", { class: "ts-field" }, feature, input, share) };
  });
  const mix = html("div", { class: "ts-sim-mix" }, ...sliders.map(({ field }) => field));

  watch(["compare", "query", "_scene"], () => {
    const { names = [], labels = [] } = shared.scene ?? {};
    const query = model.get("query") ?? "";
    const queries = offer(names, query).map(([name], at): [string, string] => [
      name,
      labels[at] ?? name,
    ]);
    rebuild(
      main,
      choice("Compare", offer(SUBJECTS, "tracks"), model.get("compare"), (value) =>
        save(model, { compare: value as State["compare"] }),
      ),
      choice("Query", queries, query, (value) => save(model, { query: value })),
    );
  });

  let shown = "";
  watch(["_options", "_metrics"], () => {
    const options = model.get("_options");
    const { name, weights } = options;
    mix.hidden = name !== "hmm_mixed";
    sliders.forEach(({ input }, place) => {
      input.max = String(Math.max(Number(input.max), ...weights));
      input.valueAsNumber = weights[place];
    });
    showShares();
    errorField.hidden = !["hmm_position", "hmm_mixed"].includes(name);
    const wanted = JSON.stringify([
      { ...options, weights: null, location_error: null },
      model.get("_metrics"),
    ]);
    if (wanted === shown) return;
    shown = wanted;
    rebuild(
      fields,
      choice("Metric", model.get("_metrics"), name, chooseMetric),
      ...(name.startsWith("hmm_") ? hmmFields(options) : []),
      ...(isConventional(name) ? conventionalFields(options) : []),
    );
  });

  return html("div", { class: "ts-row ts-sim-controls" }, main, fields, errorField, mix);
}
