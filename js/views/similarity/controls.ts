/** What to compare, by which metric, and that metric's options. */
import { choice, html, rebuild } from "../../lib/dom";
import { save } from "../../lib/model";
import type { Options, State } from "./data";
import type { Shared } from "./shared";

const FEATURES = ["position", "orientation", "speed"];
const RESAMPLED_FIXES = 100;
/** Longer tracks cross themselves so often that each area can take a second. */
const MOST_AREA_FIXES = 1000;

const isConventional = (name: string) => !/^hmm_|_histogram$/.test(name);

/** The usual values, and the current one if Python has set another. */
function offer(values: (string | number)[], current: string | number): [string, string][] {
  return [...new Set([...values, current].map(String))].map((value) => [value, value]);
}

export function controls(shared: Shared, status: HTMLElement): HTMLElement[] {
  const { model, watch } = shared.view;
  const set = (changes: Partial<Options>) =>
    save(model, { _options: { ...model.get("_options"), ...changes } });
  const main = html("div", { class: "ts-row" });
  const fields = html("div", { class: "ts-row" });

  const chooseMetric = (name: string) => {
    const sizes = shared.results?.scene.fixes ?? [];
    const needed =
      name === "area"
        ? sizes.some((size) => size > MOST_AREA_FIXES)
        : isConventional(name) && new Set(sizes).size > 1;
    set({ name, resample: model.get("_options").resample ?? (needed ? RESAMPLED_FIXES : null) });
  };

  const hmmFields = ({ states, mixtures, covariance }: Options) => [
    choice("States", offer(["auto", 1, 2, 3, 4, 5, 6, 8], states), `${states}`, (value) =>
      set({ states: Number(value) || "auto" }),
    ),
    choice("Gaussians", offer([1, 2, 3, 4, 5], mixtures), `${mixtures}`, (value) =>
      set({ mixtures: Number(value) }),
    ),
    choice("Covariance", offer(["full", "diagonal"], covariance), covariance, (value) =>
      set({ covariance: value }),
    ),
  ];

  const conventionalFields = ({ name, norm, resample }: Options) => {
    const fixes = resample ?? "no";
    const resampling = choice("Resample", offer(["no", 30, 100, 300], fixes), `${fixes}`, (value) =>
      set({ resample: Number(value) || null }),
    );
    const norms = choice("L-norm", offer([1, 2, "inf"], norm), norm, (value) =>
      set({ norm: value }),
    );
    return name === "area" ? [resampling] : [norms, resampling];
  };

  // These inputs outlive each change, so that neither typing nor a drag is cut short.
  const onchange = () => set({ location_error: error.valueAsNumber || 0 });
  const error = html("input", {
    type: "number",
    min: 0,
    step: "any",
    "aria-label": "Location error",
    onchange,
  });
  // JupyterLab cancels Enter, which would otherwise commit the field.
  error.addEventListener("keydown", (event) => event.key === "Enter" && onchange());
  const errorUnit = html("span");
  const errorField = html(
    "label",
    { class: "ts-field ts-sim-error", title: "No Gaussian of position is narrower than this." },
    "Location error",
    error,
    errorUnit,
  );
  const sliders = FEATURES.map((feature, place) => {
    const oninput = () =>
      set({
        weights: model
          .get("_options")
          .weights.map((weight, at) => (at === place ? input.valueAsNumber : weight)),
      });
    const limits = { min: 0, max: 1, step: 0.01 };
    const input = html("input", { type: "range", ...limits, "aria-label": feature, oninput });
    const share = html("output");
    return { input, share, field: html("label", { class: "ts-field" }, feature, input, share) };
  });
  const mix = html("div", { class: "ts-row ts-sim-mix" }, ...sliders.map(({ field }) => field));

  watch(["compare", "query", "_scene"], () => {
    const { names = [], labels = [] } = model.get("_scene") ?? {};
    const query = model.get("query") ?? "";
    const queries = offer(names, query).map(([name], at): [string, string] => [
      name,
      labels[at] ?? name,
    ]);
    rebuild(
      main,
      choice("Compare", offer(["tracks", "segments"], "tracks"), model.get("compare"), (value) =>
        save(model, { compare: value as State["compare"] }),
      ),
      choice("Query", queries, query, (value) => save(model, { query: value })),
    );
  });

  let shown = "";
  watch(["_options", "_metrics", "_scene"], () => {
    const options = model.get("_options");
    const { name, weights } = options;
    const total = weights.reduce((sum, weight) => sum + weight) || 1;
    mix.hidden = name !== "hmm_mixed";
    sliders.forEach(({ input, share }, place) => {
      input.max = String(Math.max(Number(input.max), ...weights));
      input.valueAsNumber = weights[place];
      share.value = `${Math.round((100 * weights[place]) / total)}%`;
    });
    errorField.hidden = !["hmm_position", "hmm_mixed"].includes(name);
    if (document.activeElement !== error) error.valueAsNumber = options.location_error;
    errorUnit.textContent = model.get("_scene")?.lengthUnit ?? "";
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

  return [
    html("div", { class: "ts-row ts-sim-head" }, main, status),
    html("div", { class: "ts-row" }, fields, errorField),
    mix,
  ];
}
