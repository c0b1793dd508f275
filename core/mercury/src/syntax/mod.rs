//! Text to a syntax tree. Parsing resumes at the next handler or declaration after an error.

pub(crate) mod ast;
mod declarations;
mod expressions;
mod lexer;
mod parser;
mod statements;

pub use lexer::{CONTEXTUAL, RESERVED, Token, TokenKind, tokens};

use orrery_logic::{Diagnostic, Span, limits::SOURCE_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Process,
    Variable,
    Action,
    Instance,
    /// In a `passive` list: an action or an instance.
    Event,
    Location,
    Property,
    Hole,
}

/// One occurrence of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub span: Span,
    pub kind: NameKind,
    pub declares: bool,
}

#[derive(Default)]
pub(crate) struct Parsed<'a> {
    pub tree: ast::Program<'a>,
    pub diagnostics: Vec<Diagnostic>,
    pub mentions: Vec<Mention>,
}

pub(crate) fn parse(source: &str) -> Parsed<'_> {
    if source.len() > SOURCE_BYTES {
        let message = format!("the text is longer than the limit of {} MB", SOURCE_BYTES >> 20);
        let diagnostics = vec![Diagnostic::error(Span::default(), message)];
        return Parsed { diagnostics, ..Parsed::default() };
    }
    let mut parser = parser::Parser::new(source);
    parser.program();
    parser.parsed
}
