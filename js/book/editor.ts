/** An editor for one cell of Python. */
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { Saved } from "./saved";

export class Editor {
  private readonly view: EditorView;

  /** It opens with the student's saved text, or else with `original`. */
  constructor(
    parent: HTMLElement,
    name: string,
    private readonly original: string,
    onRun: () => void,
  ) {
    const saved = new Saved<string>(`code ${name}`);
    const run = () => {
      onRun();
      return true;
    };
    this.view = new EditorView({
      parent,
      doc: saved.value ?? original,
      extensions: [
        pythonLanguage,
        syntaxHighlighting(classHighlighter),
        indentUnit.of("    "),
        lineNumbers(),
        bracketMatching(),
        history(),
        keymap.of([
          { key: "Shift-Enter", run },
          { key: "Mod-Enter", run },
          indentWithTab,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.contentAttributes.of({
          "aria-label": `Code of ${name}. Shift+Enter runs it. Escape, then Tab, leaves it.`,
        }),
        EditorView.updateListener.of(({ docChanged }) => {
          if (docChanged) saved.value = this.text === original ? null : this.text;
        }),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Brings back the original text, as an edit that can be undone. */
  reset(): void {
    this.view.dispatch({ changes: { from: 0, to: this.text.length, insert: this.original } });
    this.view.focus();
  }
}
