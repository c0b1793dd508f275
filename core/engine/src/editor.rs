//! Editor queries, with offsets turned from UTF-16 to bytes and back.

use orrery_api::{Analysis, EditorAnswer, EditorQuery, Hover, Language};

use crate::{Context, Model, Outline};

pub fn answer(
    query: &EditorQuery,
    language: Language,
    model: &dyn Model,
    context: &Context,
) -> EditorAnswer {
    let lines = context.lines;
    match *query {
        EditorQuery::Analyse => {
            let Outline { tokens, sizes, options } = model.outline();
            let tokens = tokens.into_iter().map(|(span, class)| {
                (lines.utf16_at_byte(span.start), lines.utf16_at_byte(span.end), class)
            });
            EditorAnswer::Analysis(Analysis {
                language,
                tokens: tokens.collect(),
                diagnostics: model.diagnostics().iter().map(|d| lines.message(d)).collect(),
                sizes,
                options,
                has_diagram: model.has_diagram(),
                is_sketch: model.is_sketch(),
            })
        }
        EditorQuery::Hover { offset } => EditorAnswer::Hover(
            (model.hover(lines.byte_at_utf16(offset)))
                .map(|(span, text)| Hover { location: lines.locate(span), text }),
        ),
        EditorQuery::Complete { offset } => {
            EditorAnswer::Completions(model.completions(lines.byte_at_utf16(offset)))
        }
        EditorQuery::Definition { offset } => EditorAnswer::Definition(
            model.definition(lines.byte_at_utf16(offset)).map(|span| lines.locate(span)),
        ),
    }
}
