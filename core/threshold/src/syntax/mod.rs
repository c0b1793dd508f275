//! Text to [`Model`], with located errors and what an editor needs to know about names.

mod ast;
mod declare;
mod lexer;
mod lower;
mod parser;
mod query;
mod scope;
mod slips;

pub use lexer::{Token, one_line, tokens};
use orrery_logic::{Diagnostic, Reorder, Span, limits};
pub use query::{Query, query};
pub use scope::{Symbol, SymbolKind};

use crate::Model;

/// Further errors are mostly echoes of the first.
const MOST_ERRORS: usize = 30;

#[derive(Debug, Default)]
pub struct Analysis {
    /// `None` if there is an error.
    pub model: Option<Model>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the text declares, as far as it can be read.
    pub symbols: Vec<Symbol>,
    /// Each occurrence of a name, with an index into `symbols`.
    pub mentions: Vec<(Span, usize)>,
}

pub fn analyse(source: &str) -> Analysis {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("the text is longer than {} MB", limits::SOURCE_BYTES >> 20);
        let diagnostics = vec![Diagnostic::error(Span::default(), message)];
        return Analysis { diagnostics, ..Analysis::default() };
    }
    let (items, syntax_errors) = parser::parse(source);
    let mut analysis = declare::declare(source, &items);
    // Names that an unreadable item declares would be reported as unknown.
    if !syntax_errors.is_empty() {
        analysis.diagnostics = syntax_errors;
    }
    analysis.diagnostics.truncate(MOST_ERRORS);
    analysis.diagnostics.order_by_key(|diagnostic| diagnostic.span);
    analysis.model.take_if(|_| analysis.diagnostics.iter().any(Diagnostic::is_error));
    analysis
}

impl Analysis {
    pub fn symbol_at(&self, offset: usize) -> Option<(Span, &Symbol)> {
        let mention =
            self.mentions.iter().find(|(span, _)| (span.start..=span.end).contains(&offset));
        mention.map(|&(span, symbol)| (span, &self.symbols[symbol]))
    }
}
