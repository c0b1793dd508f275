// Colours and errors. Both move with edits until the engine has read the new text.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type EditorState, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Analysis } from "./host";

const setTokens = StateEffect.define<DecorationSet>();

export const tokens = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setTokens))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const styles = new Map<string, Decoration>();

function style(kind: string): Decoration {
  if (!styles.has(kind)) styles.set(kind, Decoration.mark({ class: `token-${kind}` }));
  return styles.get(kind)!;
}

export function isInComment(state: EditorState, offset: number): boolean {
  let found = false;
  state.field(tokens).between(offset - 1, offset, (from, _to, value) => {
    found ||= from < offset && value === style("comment");
  });
  return found;
}

export function show(state: EditorState, analysis: Analysis): TransactionSpec[] {
  // A key may have been pressed since. Its own analysis follows, so this one need only fit.
  const end = state.doc.length;
  const ranges = analysis.tokens
    .filter(([from, to]) => from < to && to <= end)
    .map(([from, to, kind]) => style(kind).range(from, to));
  const diagnostics = analysis.diagnostics.map(
    ({ from = 0, to = 0, severity, message, hints = [] }): Diagnostic => ({
      from: Math.min(from, end),
      to: Math.min(to, end),
      severity,
      message: [message, ...hints.map((hint) => `Hint: ${hint}`)].join("\n"),
    }),
  );
  return [{ effects: setTokens.of(Decoration.set(ranges, true)) }, setDiagnostics(state, diagnostics)];
}
