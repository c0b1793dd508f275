//! Errors and warnings, each under the line that it is about.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use orrery_engine::Lines;
use orrery_engine::api::{Message, Severity};

pub fn diagnostics(messages: &[Message], path: &str, source: &str) -> String {
    if messages.is_empty() {
        return String::new();
    }
    let lines = Lines::new(source);
    let render = |message: &Message| {
        let level = match message.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let snippet = message.location.map(|at| {
            let bytes = lines.byte_at_utf16(at.from)..lines.byte_at_utf16(at.to);
            Snippet::source(source).path(path).annotation(AnnotationKind::Primary.span(bytes))
        });
        let group = Group::with_title(level.primary_title(&message.message))
            .elements(snippet)
            .elements(message.hints.iter().map(|hint| Level::HELP.message(hint)));
        Renderer::styled().render(&[group]) + "\n"
    };
    messages.iter().map(render).collect()
}
