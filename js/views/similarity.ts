/** The browser's side of widgets/similarity/view.py. */
import { button, html } from "../lib/dom";
import { save } from "../lib/model";
import { defineView } from "../lib/view";
import { clustersPanel } from "./similarity/clusters";
import { controls } from "./similarity/controls";
import type { State } from "./similarity/data";
import { mapPanel } from "./similarity/map";
import { matrixPanel } from "./similarity/matrix";
import { pairPanel } from "./similarity/pair";
import { rankingPanel } from "./similarity/ranking";
import { Shared } from "./similarity/shared";
import "./similarity/similarity.css";

/** The ranking, the matrix and the clusters, which take turns where there is room for one. */
function results(shared: Shared): HTMLElement {
  const panels = {
    Ranking: rankingPanel(shared),
    Matrix: matrixPanel(shared),
    Clusters: clustersPanel(shared),
  };
  const open = (title: string) => {
    Object.entries(panels).forEach(([name, panel], place) => {
      panel.classList.toggle("ts-sim-closed", name !== title);
      tabs[place].ariaPressed = String(name === title);
    });
    shared.colourByCluster(title === "Clusters");
  };
  const tabs = Object.keys(panels).map((title) =>
    button(title, () => open(title), `Show the ${title.toLowerCase()}`),
  );
  open("Ranking");
  const bar = html("div", { class: "ts-sim-tabs" }, ...tabs);
  return html("div", { class: "ts-sim-results" }, bar, ...Object.values(panels));
}

export default defineView<State>((view) => {
  const { model, el, link, signal, watch } = view;
  const shared = new Shared(view);
  const status = html("div", { class: "ts-sim-notice", role: "status" });
  const problem = html("div", { class: "ts-problem", role: "alert" });
  const [map, ...answers] = [mapPanel(shared), results(shared), pairPanel(shared)];
  const panels = html("div", { class: "ts-sim-panels" }, map, ...answers);
  answers[1].append(status);
  el.classList.add("ts-sim", "ts-fills");
  el.append(controls(shared), problem, panels);

  const showState = () => {
    const inherited = model.get("compare") === "tracks" ? "" : link.problem;
    const failure = inherited || model.get("problem");
    problem.textContent = model.get("_refusal") || failure;
    problem.hidden = !problem.textContent;
    status.textContent = model.get("_ranking_activity");
    panels.hidden = !shared.scene;
    panels.inert = failure !== "";
    panels.classList.toggle("ts-stale", failure !== "");
    const isWaiting = !failure && status.textContent !== "" && shared.results !== null;
    for (const answer of answers) answer.classList.toggle("ts-sim-waiting", isWaiting);
  };
  watch(["problem", "_refusal", "compare", "_scene", "_ranking", "_ranking_activity"], showState);
  link.on(["problem"], showState);

  // A view in a hidden tab has no width, and the kernel computes nothing until it gets one.
  const sight = new ResizeObserver(() => {
    if (el.clientWidth && !model.get("_shown")) save(model, { _shown: true });
  });
  sight.observe(el);
  signal.addEventListener("abort", () => sight.disconnect());
});
