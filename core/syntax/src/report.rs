//! The diagnostics of one text, and the lines that name its unlabelled claims.

use orrery_logic::{Claim, Diagnostic, Expr, Reorder, Span};

/// Past this many of either severity, more would only bury the first ones.
const MOST_SHOWN: usize = 50;

/// Proof that an error is in the report already, so that whoever gets it only has to give up.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Attempt<T> = Result<T, Reported>;

#[derive(Clone, Debug)]
pub struct Report {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    line_starts: Vec<usize>,
}

impl Report {
    pub fn new(text: &str) -> Self {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = breaks.filter(|&at| !text[at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self { errors: Vec::new(), warnings: Vec::new(), line_starts }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) -> Reported {
        let list = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        // One place gets one message, however often its module is instantiated.
        if list.len() < MOST_SHOWN && list.iter().all(|other| other.span != diagnostic.span) {
            list.push(diagnostic);
        }
        Reported
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.add(Diagnostic::error(span, message))
    }

    pub fn hinted(
        &mut self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Reported {
        self.add(Diagnostic::error(span, message).hint(hint))
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.add(Diagnostic::warning(span, message).hint(hint));
    }

    /// Names a feature of the real language that is outside Orrery's subset.
    pub fn refuse(&mut self, span: Span, feature: &str) -> Reported {
        self.error(span, format!("Orrery does not support {feature}"))
    }

    pub fn past_limit(&mut self, span: Span, what: &str, limit: usize) -> Reported {
        self.error(span, format!("{what} is past the limit of {limit}"))
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= MOST_SHOWN
    }

    /// Counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn claim(&self, label: Option<&str>, formula: Expr, span: Span) -> Claim {
        let name = label.map_or_else(|| format!("line {}", self.line(span.start)), str::to_owned);
        Claim { name, formula, span }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = [&self.errors[..], &self.warnings].concat();
        all.order_by_key(|diagnostic| diagnostic.span.start);
        all
    }
}

/// `1 argument`, `2 arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
