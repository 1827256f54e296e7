/** The browser's side of widgets/sketchpad.py. */
import { UNCOLOURED } from "../lib/data";
import { choice, html, rebuild } from "../lib/dom";
import { counted } from "../lib/format";
import { save } from "../lib/model";
import { type Extent, type Fix, Sketchpad } from "../lib/sketchpad";
import { defineView } from "../lib/view";

interface State {
  times: string;
  _fixes: Fix[];
  _paper: { extent: Extent; unit: string; mostFixes: number };
  _task: { text: string; guide: Fix[] } | null;
  _verdict: { isSolved: boolean; text: string } | null;
}

const TIMES: [string, string][] = [
  ["even", "even"],
  ["hand", "as drawn"],
];

export default defineView<State>(({ model, el, link, signal, watch }) => {
  const pad = new Sketchpad(el, {
    ...model.get("_paper"),
    signal,
    onChange: (_fixes) => save(model, { _fixes }),
    onHover(fix) {
      const isLinked = fix !== null && fix < (link.track?.x.length ?? 0);
      if (isLinked || link.hover) link.hover = isLinked ? { fix } : null;
    },
  });
  const times = html("span");
  const task = html("div", { class: "ts-sketch-task" });
  const status = html("div", { class: "ts-sketch-status", role: "status" });
  pad.bar.append(times);
  el.prepend(task);
  el.append(status);

  const mark = () => {
    const { segments, hover } = link;
    const colourOf = (code: number) => (code === UNCOLOURED ? "none" : segments?.palette[code]);
    pad.show({
      breakpoints: link.preview ?? segments?.breakpoints,
      colours: link.preview ? undefined : Array.from(segments?.colours ?? [], colourOf),
      lit: hover?.range ?? (hover?.fix === undefined ? link.selected : [hover.fix, hover.fix]),
      guide: model.get("_task")?.guide,
    });
  };
  const report = () => {
    const [verdict, { track, segments, problem }] = [model.get("_verdict"), link];
    const counts = [
      track && `${track.x.length} fixes`,
      segments && counted(segments.colours.length, "segment"),
    ];
    const judged = verdict && `${verdict.isSolved ? "Solved." : "Not yet."} ${verdict.text}`;
    status.textContent = status.title = problem || judged || counts.filter(Boolean).join(", ");
    status.classList.toggle("ts-problem", problem !== "");
    status.classList.toggle("ts-solved", Boolean(verdict?.isSolved));
  };

  watch(["_paper"], () => {
    const { extent, unit } = model.get("_paper");
    pad.load(model.get("_fixes"), extent, unit);
  });
  watch(["_fixes"], () => model.get("_fixes") !== pad.fixes && pad.load(model.get("_fixes")));
  watch(["times"], () => {
    const choose = (value: string) => save(model, { times: value });
    rebuild(times, choice("Times", TIMES, model.get("times"), choose));
  });
  watch(["_task"], () => {
    task.textContent = model.get("_task")?.text ?? "";
    times.hidden = model.get("_task") !== null;
    mark();
  });
  watch(["_verdict"], report);
  link.on(["segments", "preview", "hover", "selected"], mark);
  link.on(["track", "segments", "problem"], report);
});
