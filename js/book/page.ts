/** The browser's side of book/live_cells.py. */
import { Cell, type Code } from "./cell";
import { Pad, type PadData } from "./pad";
import { ask } from "./python";
import "./page.css";

type CellData =
  | { kind: "sketch"; name: string; pad: PadData }
  | { kind: "exercise"; name: string; code: Code; pad: PadData | null }
  | { kind: "timing"; name: string; code: Code };

let exercise: Cell | undefined;
for (const root of document.querySelectorAll<HTMLElement>(".live-cell")) {
  const data: CellData = JSON.parse(root.dataset.cell ?? "");
  const { name } = data;
  root.classList.add("mathjax_ignore");
  root.dataset.name = name;
  if (data.kind === "exercise") {
    exercise = new Cell(root, name, data.code, data.pad);
  } else if (data.kind === "timing") {
    new Cell(root, name, data.code, null, exercise);
  } else {
    const pad: Pad = new Pad(root, name, data.pad, async () => {
      pad.show(await ask({ action: "draw", name, drawing: pad.drawing }, pad.onStatus));
    });
  }
}
