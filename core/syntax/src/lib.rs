//! Ivy and mypyvy text to a [`Protocol`] and back.
//!
//! [`parse`] reads either language. Broken text is an ordinary input: the result then has
//! diagnostics and no protocol, and still answers an editor's questions.
//!
//! The languages share the lexer, the term grammar (`parser`), sort inference (`check`), the
//! solving and tidying of updates (`lower`) and the printer. `ivy` and `mypyvy` hold only their
//! declarations and what those mean.

mod ast;
mod check;
mod editor;
mod ivy;
mod language;
mod lexer;
mod limits;
mod lower;
mod mypyvy;
mod parser;
mod print;
mod query;
mod report;

use orrery_logic::limits::SOURCE_BYTES;
use orrery_logic::{Diagnostic, Protocol, Span};

use crate::check::Context;
pub use crate::editor::{Completion, Completions, Hover, TokenClass};
pub use crate::language::{Dialect, Language};
use crate::lower::Renumbering;
use crate::parser::Parser;
pub use crate::print::{Inexpressible, NewInvariant, Notation, print_formula, print_protocol};
use crate::report::Report;

#[derive(Clone, Debug)]
pub struct Parsed {
    /// `None` exactly if there is an error.
    pub protocol: Option<Protocol>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    pub dialect: Dialect,
    text: String,
    context: Context,
    renumbering: Renumbering,
}

pub fn parse(text: &str, language: Language) -> Parsed {
    let is_readable = text.len() <= SOURCE_BYTES;
    let (context, mut protocol) = match language {
        _ if !is_readable => (too_long(language), None),
        Language::Ivy => ivy::compile(text),
        Language::Mypyvy => mypyvy::compile(text),
    };
    protocol.take_if(|_| context.report.has_errors());
    let renumbering = protocol.as_mut().map(|protocol| {
        protocol.signature = context.draft.signature.clone();
        lower::tidy(protocol)
    });
    Parsed {
        protocol,
        diagnostics: context.report.diagnostics(),
        dialect: context.dialect,
        text: if is_readable { text.to_owned() } else { String::new() },
        context,
        renumbering: renumbering.unwrap_or_default(),
    }
}

/// The protocol of a text in whichever language it seems to be, or else its diagnostics.
pub fn protocol(text: &str) -> Result<Protocol, Vec<Diagnostic>> {
    let Parsed { protocol, diagnostics, .. } = parse(text, Language::detect(text));
    protocol.ok_or(diagnostics)
}

fn too_long(language: Language) -> Context {
    let mut report = Report::new("");
    report.error(Span::default(), "the text is past the limit of 1 MB");
    Context::new(Parser::new("", language.current_dialect(), report))
}
