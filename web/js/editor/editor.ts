// CodeMirror, as web/app/src/frame/editor.rs drives it. It knows nothing of any language.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { show, tokens } from "./analysis";
import { help, reveal } from "./help";
import type { Ask } from "./host";
import { setMarks, verdictGutter } from "./marks";

// Tab is left to move the focus. Mod-Enter is the page's Run, and dropped files are its to open.
const basics: Extension = [
  lineNumbers(),
  verdictGutter,
  tokens,
  history(),
  bracketMatching(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  highlightSpecialChars(),
  indentUnit.of("    "),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Protocol source", tabindex: "0" }),
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  keymap.of([
    ...defaultKeymap.filter((binding) => binding.key !== "Mod-Enter"),
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
];

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly comments = new Compartment();

  /** `onEdit` gets the new text, and whether nothing is left of the old one. */
  constructor(parent: Element, onEdit: (text: string, isWhole: boolean) => void, ask: Ask) {
    const tell = ({ changes, state, startState, transactions }: ViewUpdate) => {
      if (changes.empty || transactions.some((it) => it.annotation(Transaction.remote))) return;
      let kept = startState.doc.length;
      changes.iterChangedRanges((from, to) => (kept -= to - from));
      onEdit(state.doc.toString(), kept === 0);
    };
    this.extensions = [basics, help(ask), this.comments.of([]), EditorView.updateListener.of(tell)];
    this.view = new EditorView({ parent });
  }

  /** Another document, with a history of its own. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** An edit made by the page. Only what differs is replaced, and it is scrolled into view. */
  replace(text: string): void {
    const old = this.view.state.doc.toString();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    while (from < shorter && old[from] === text[from]) from++;
    let tail = 0;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
      selection: { anchor: text.length - tail },
      scrollIntoView: true,
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
  }

  showAnalysis(json: string): void {
    this.view.dispatch(...show(this.view.state, JSON.parse(json)));
  }

  showMarks(json: string): void {
    this.view.dispatch({ effects: setMarks.of(JSON.parse(json)) });
  }

  setCommentToken(line: string): void {
    const data = EditorState.languageData.of(() => [{ commentTokens: { line } }]);
    this.view.dispatch({ effects: this.comments.reconfigure(data) });
  }

  reveal(from: number, to: number): void {
    reveal(this.view, { from, to });
  }
}
