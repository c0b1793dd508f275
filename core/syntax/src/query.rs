//! One more formula, read against a parsed file.

use orrery_logic::limits::SOURCE_BYTES;
use orrery_logic::{Diagnostic, Expr, Span};

use crate::check::{Context, Setting};
use crate::lower::{expand, symbols_in};
use crate::parser::Parser;
use crate::report::{Attempt, Report};
use crate::{Parsed, too_long};

impl Parsed {
    /// A closed one-state formula over the symbols of [`Self::protocol`]. Capitals are closed by
    /// a `forall`, as in an invariant. The spans of the diagnostics are into `text`.
    pub fn formula(&self, text: &str) -> Result<Expr, Vec<Diagnostic>> {
        if text.len() > SOURCE_BYTES {
            return Err(too_long(self.dialect.language()).report.diagnostics());
        }
        let mut parser = Parser::new(text, self.dialect, Report::new(text));
        let term = parser.term().and_then(|term| {
            if parser.at_end() {
                Ok(term)
            } else {
                Err(parser.unexpected("the end of the formula"))
            }
        });
        let mut context = self.context.clone();
        context.report = parser.report;
        context.draft.work = 0;
        let formula = term.and_then(|term| {
            let formula = context.closed_formula(Setting::default(), &term)?;
            self.over_protocol(&mut context, &formula, term.span)
        });
        formula
            .ok()
            .filter(|_| !context.report.has_errors())
            .ok_or_else(|| context.report.diagnostics())
    }

    fn over_protocol(&self, context: &mut Context, formula: &Expr, span: Span) -> Attempt<Expr> {
        if self.protocol.is_none() {
            return Err(context.report.error(span, "fix the errors in the protocol first"));
        }
        let Some(formula) = expand(formula, &context.draft.signature) else {
            return Err(context
                .report
                .error(span, "this is too large once its definitions are expanded"));
        };
        if let Some(stray) =
            symbols_in(&formula).find(|symbol| !self.renumbering.contains_key(symbol))
        {
            let name = &context.draft.signature[stray].name;
            return Err(context
                .report
                .error(span, format!("the protocol never mentions `{name}`")));
        }
        Ok(formula.rename_symbols(&mut |symbol| self.renumbering[&symbol]))
    }
}
