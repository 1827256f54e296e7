/** The browser's side of widgets/similarity/view.py. */
import { html } from "../lib/dom";
import { save } from "../lib/model";
import { defineView } from "../lib/view";
import { controls } from "./similarity/controls";
import type { State } from "./similarity/data";
import { mapPanel } from "./similarity/map";
import { matrixPanel } from "./similarity/matrix";
import { pairPanel } from "./similarity/pair";
import { rankingPanel } from "./similarity/ranking";
import { Shared } from "./similarity/shared";
import "./similarity/similarity.css";

export default defineView<State>((view) => {
  const { model, el, link, signal, watch } = view;
  const shared = new Shared(view);
  const status = html("span", { class: "ts-help", role: "status" });
  const problem = html("div", { class: "ts-problem", role: "alert" });
  const panels = html(
    "div",
    { class: "ts-sim-panels" },
    html("div", { class: "ts-sim-upper" }, mapPanel(shared), rankingPanel(shared)),
    html("div", { class: "ts-sim-lower" }, matrixPanel(shared), pairPanel(shared)),
  );
  el.classList.add("ts-sim");
  el.append(...controls(shared, status), problem, panels);

  const showState = () => {
    const inherited = model.get("compare") === "segments" ? link.problem : "";
    problem.textContent = inherited || model.get("problem");
    problem.hidden = !problem.textContent;
    status.textContent = model.get("_ranking_activity");
    panels.hidden = !shared.results;
    panels.inert = !problem.hidden;
    panels.classList.toggle("ts-stale", !problem.hidden);
    panels.classList.toggle("ts-sim-waiting", problem.hidden && status.textContent !== "");
  };
  watch(["problem", "compare", "_ranking", "_ranking_activity"], showState);
  link.on(["problem"], showState);

  // A view in a hidden tab has no width, and the kernel computes nothing until it gets one.
  const sight = new ResizeObserver(() => {
    if (el.clientWidth && !model.get("_shown")) save(model, { _shown: true });
  });
  sight.observe(el);
  signal.addEventListener("abort", () => sight.disconnect());
});
