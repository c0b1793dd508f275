//! The input file, with invariants added.

use orrery_logic::{Expr, Signature, Span};

use super::{Notation, print_formula};
use crate::lower::{applied, parameters_of};
use crate::{Dialect, Language, Parsed};

#[derive(Clone, Debug, PartialEq)]
pub struct NewInvariant {
    pub formula: Expr,
    /// An index into the automaton's phases, or `None` for the top level.
    pub phase: Option<usize>,
}

impl Parsed {
    /// The text with `invariants` added in its own dialect, and every byte of it kept.
    /// A text with errors comes back as it is.
    pub fn emit(&self, invariants: &[NewInvariant]) -> String {
        let Some(protocol) = &self.protocol else { return self.text.clone() };
        let newline =
            ["\r\n", "\n", "\r"].into_iter().find(|end| self.text.contains(end)).unwrap_or("\n");
        let lines = |phase: Option<usize>| {
            let wanted = invariants.iter().filter(move |invariant| invariant.phase == phase);
            wanted.map(|invariant| self.declaration(&invariant.formula, &protocol.signature))
        };
        let (mut text, mut copied) = (String::new(), 0);
        let phases = protocol.automaton.iter().flat_map(|automaton| &automaton.phases);
        for (number, phase) in phases.enumerate() {
            let (end, indent) = (self.end_of_section(phase.span), self.indent_of(phase.span));
            text += &self.text[copied..end];
            text.extend(lines(Some(number)).map(|line| format!("{newline}{indent}  {line}")));
            copied = end;
        }
        text += &self.text[copied..];
        for (position, line) in lines(None).enumerate() {
            if position == 0 {
                text += &newline.repeat(if text.ends_with(newline) { 1 } else { 2 });
            }
            text.extend([&line, newline]);
        }
        text
    }

    /// Past a comment that ends the section's last line, so that it stays with what it is about.
    fn end_of_section(&self, section: Span) -> usize {
        let rest = self.text[section.end..].split(['\n', '\r']).next().unwrap_or_default();
        let is_trivia = rest.trim().is_empty() || rest.trim_start().starts_with('#');
        section.end + if is_trivia { rest.len() } else { 0 }
    }

    fn indent_of(&self, section: Span) -> &str {
        let line = self.text[..section.start].rsplit(['\n', '\r']).next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn declaration(&self, formula: &Expr, signature: &Signature) -> String {
        let keyword = if self.dialect == Dialect::Ivy16 { "conjecture" } else { "invariant" };
        let padding = self.mention_of_mutable(formula, signature);
        let formula = padding.map_or(formula.clone(), |padding| {
            orrery_logic::ExprKind::And(vec![formula.clone(), padding]).into()
        });
        format!("{keyword} {}", print_formula(&formula, signature, Notation::Source(self.dialect)))
    }

    /// mypyvy rejects an invariant that mentions no mutable symbol, so such a one gets a
    /// tautology that does.
    fn mention_of_mutable(&self, formula: &Expr, signature: &Signature) -> Option<Expr> {
        let twins = self.context.twins.keys();
        let mutable: Vec<_> =
            twins.filter_map(|symbol| self.renumbering.get(symbol).copied()).collect();
        let is_needed = self.dialect.language() == Language::Mypyvy
            && !signature.symbols_read([formula]).iter().any(|symbol| mutable.contains(symbol));
        let symbol =
            signature.state_symbols().find(|symbol| is_needed && mutable.contains(symbol))?;
        let parameters = parameters_of(signature, symbol);
        let value = applied(symbol, &parameters);
        Some(Expr::forall(parameters, Expr::equal(value.clone(), value)))
    }
}
