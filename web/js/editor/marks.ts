// The gutter that shows each property's verdict.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import type { Mark } from "./host";

class Marker extends GutterMarker {
  constructor(private readonly mark: Mark) {
    super();
  }

  override toDOM(): Node {
    const { tone, glyph, title } = this.mark;
    const element = document.createElement("span");
    return Object.assign(element, { className: `verdict-mark ${tone}`, textContent: glyph, title });
  }
}

/** The worst verdict comes first, since a line has room for one. */
export const setMarks = StateEffect.define<Mark[]>();

const markers = StateField.define<RangeSet<Marker>>({
  create: () => RangeSet.empty,
  update(old, { effects, changes, newDoc }) {
    const marks: Mark[] | undefined = effects.find((effect) => effect.is(setMarks))?.value;
    if (!marks) return old.map(changes);
    const lineStart = (mark: Mark) => newDoc.lineAt(Math.min(mark.from, newDoc.length)).from;
    const byLine = new Map(marks.toReversed().map((mark) => [lineStart(mark), mark]));
    return RangeSet.of([...byLine].map(([from, mark]) => new Marker(mark).range(from)), true);
  },
});

export const verdictGutter = [
  markers,
  gutter({ class: "verdict-gutter", markers: (view) => view.state.field(markers) }),
];
