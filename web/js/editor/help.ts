// Hover, completion and go to definition, each answered by the engine.

import { type CompletionSource, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { isInComment } from "./analysis";
import { type Ask, type Place, query } from "./host";

const NAME = /[\w.]*/;

export function reveal(view: EditorView, place: Place): void {
  const clamp = (offset: number) => Math.min(offset, view.state.doc.length);
  view.dispatch({
    selection: { anchor: clamp(place.from), head: clamp(place.to) },
    effects: EditorView.scrollIntoView(clamp(place.from), { y: "center" }),
  });
  view.focus();
}

function hover(ask: Ask): Extension {
  return hoverTooltip(
    async (view, offset) => {
      const { doc } = view.state;
      const answer = await query(ask, "Hover", offset);
      if (!answer || view.state.doc !== doc) return null;
      const dom = Object.assign(document.createElement("div"), {
        className: "editor-hover",
        textContent: answer.text,
      });
      return { pos: answer.location.from, end: answer.location.to, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
}

function completion(ask: Ask): Extension {
  const source: CompletionSource = async (context) => {
    const typed = context.matchBefore(NAME)!;
    const unwanted = typed.text.length < 2 || isInComment(context.state, context.pos);
    if (unwanted && !context.explicit) return null;
    const items = (await query(ask, "Completions", context.pos)) ?? [];
    // After a word that is already whole, Enter should start a new line.
    if (!context.explicit && items.some((item) => item.label === typed.text)) return null;
    const options = items.map(({ label, detail, class: type }) => ({ label, detail, type }));
    return { from: typed.from, options };
  };
  return [
    autocompletion({ override: [source], icons: false }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
  ];
}

function definition(ask: Ask): Extension {
  const go = (view: EditorView, offset: number) => {
    void query(ask, "Definition", offset).then((place) => place && reveal(view, place));
    return true;
  };
  return [
    keymap.of([{ key: "F12", run: (view) => go(view, view.state.selection.main.head) }]),
    EditorView.domEventHandlers({
      mousedown: (event, view) =>
        (event.ctrlKey || event.metaKey) && go(view, view.posAtCoords(event, false)),
    }),
  ];
}

export function help(ask: Ask): Extension {
  return [hover(ask), completion(ask), definition(ask)];
}
