//! One formula, with the brackets that its dialect needs and those that a reader does.

use std::sync::Arc;

use orrery_logic::{Expr, ExprKind, Quantifier, Signature, SortId, Var};
use rustc_hash::FxHashSet;

use crate::lower::{expand, symbols_in};
use crate::parser::precedence::{self, Level};
use crate::{Dialect, Language};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Source(Dialect),
    /// With ∀ ∃ ¬ ∧ ∨ → ↔ ≠.
    Typeset,
}

/// Auxiliary symbols are replaced by their definitions, unless that would fill pages.
pub fn print_formula(formula: &Expr, signature: &Signature, notation: Notation) -> String {
    let expanded = expand(formula, signature);
    print_as_is(expanded.as_ref().unwrap_or(formula), signature, notation)
}

pub fn print_as_is(formula: &Expr, signature: &Signature, notation: Notation) -> String {
    let taken = symbols_in(formula).map(|symbol| signature[symbol].name.as_str()).collect();
    let mut printer =
        Printer { signature, notation, taken, scope: Vec::new(), text: String::new() };
    printer.scope = formula
        .free_vars()
        .into_iter()
        .map(|var| (var.name.clone(), var.name.to_string()))
        .collect();
    printer.term(formula, Position::ALONE);
    printer.text
}

#[derive(Clone, Copy)]
struct Position {
    /// An operator that binds less tightly needs brackets here.
    loosest: Level,
    /// Whether nothing follows, so that a quantifier may run to the end.
    is_last: bool,
}

impl Position {
    const ALONE: Self = Self { loosest: Level::LOOSEST, is_last: true };
    const OPERAND: Self = Self { loosest: Level::Operand, is_last: false };
}

struct Printer<'a> {
    signature: &'a Signature,
    notation: Notation,
    /// The symbols of the formula, which no variable may hide.
    taken: FxHashSet<&'a str>,
    /// Each variable in scope, and how it is spelt.
    scope: Vec<(Arc<str>, String)>,
    text: String,
}

impl Printer<'_> {
    fn dialect(&self) -> Option<Dialect> {
        if let Notation::Source(dialect) = self.notation { Some(dialect) } else { None }
    }

    fn is_ivy(&self) -> bool {
        self.dialect().is_some_and(|dialect| dialect.language() == Language::Ivy)
    }

    fn spelt(&self, [ivy, mypyvy, typeset]: [&'static str; 3]) -> &'static str {
        match self.dialect().map(Dialect::language) {
            Some(Language::Ivy) => ivy,
            Some(Language::Mypyvy) => mypyvy,
            None => typeset,
        }
    }

    fn is_formula(&self, term: &Expr) -> bool {
        self.signature.sort_of(term) == SortId::BOOL
    }

    fn is_order(&self, term: &Expr) -> bool {
        matches!(term.kind(), ExprKind::Apply(symbol, _) if self.signature[*symbol].name.ends_with('<'))
    }

    /// `None` for a form that runs as far to the right as it can.
    fn level(&self, term: &Expr) -> Option<Level> {
        Some(match term.kind() {
            ExprKind::Quantified(..) => return None,
            // Ivy's conditional binds so tightly that it always reads better in brackets.
            ExprKind::Ite(..) if self.is_ivy() => Level::Iff,
            ExprKind::Ite(..) => return None,
            ExprKind::Implies(..) => Level::Implies,
            ExprKind::Equal(a, _) if self.is_formula(a) => Level::Implies,
            ExprKind::Equal(..) => Level::Comparison,
            ExprKind::Not(inner)
                if self.level(inner) == Some(Level::Comparison) && !self.is_order(inner) =>
            {
                Level::Comparison
            }
            ExprKind::Not(_) => self.dialect().map_or(Level::Operand, precedence::negation),
            ExprKind::Or(parts) if !parts.is_empty() => Level::Or,
            ExprKind::And(parts) if !parts.is_empty() => Level::And,
            _ if self.is_order(term) => Level::Comparison,
            _ => Level::Operand,
        })
    }

    fn term(&mut self, term: &Expr, position: Position) {
        if self.level(term).map_or(position.is_last, |level| level >= position.loosest) {
            self.bare(term, position.is_last);
        } else {
            self.text.push('(');
            self.bare(term, true);
            self.text.push(')');
        }
    }

    fn bare(&mut self, term: &Expr, is_last: bool) {
        let within = |loosest| Position { loosest, is_last };
        match term.kind() {
            ExprKind::Bool(value) => self.text += &value.to_string(),
            ExprKind::Enumerated(sort, element) => {
                self.text += &self.signature.element_name(*sort, *element)
            }
            ExprKind::Var(var) => {
                let spelling = self.scope.iter().rfind(|(name, _)| *name == var.name);
                self.text += spelling.map_or(&*var.name, |(_, spelling)| spelling);
            }
            ExprKind::Apply(_, sides) if self.is_order(term) => {
                self.joined(sides, "<", Position::OPERAND)
            }
            ExprKind::Apply(symbol, arguments) => {
                self.text += &self.signature[*symbol].name;
                self.arguments(arguments);
            }
            // The versions of Ivy and mypyvy each group a chain of arrows in their own way.
            ExprKind::Implies(a, b) => {
                self.joined([a, b], self.spelt(["->", "->", "→"]), within(Level::Or))
            }
            ExprKind::Equal(a, b) if self.is_formula(a) => {
                self.joined([a, b], self.spelt(["<->", "<->", "↔"]), within(Level::Or));
            }
            ExprKind::Equal(a, b) => self.joined([a, b], "=", Position::OPERAND),
            ExprKind::Not(inner) => match inner.kind() {
                ExprKind::Equal(a, b) if !self.is_formula(a) => {
                    self.joined([a, b], self.spelt(["~=", "!=", "≠"]), Position::OPERAND);
                }
                _ => {
                    self.text += self.spelt(["~", "!", "¬"]);
                    self.term(inner, Position::OPERAND);
                }
            },
            ExprKind::And(parts) if parts.is_empty() => self.text += "true",
            ExprKind::Or(parts) if parts.is_empty() => self.text += "false",
            ExprKind::And(parts) => {
                self.joined(parts, self.spelt(["&", "&", "∧"]), within(Level::IvyNot))
            }
            ExprKind::Or(parts) => {
                self.joined(parts, self.spelt(["|", "|", "∨"]), within(Level::IvyNot))
            }
            ExprKind::Ite(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise)
            }
            ExprKind::Quantified(quantifier, vars, body) => {
                self.quantified(*quantifier, vars, body)
            }
        }
    }

    fn arguments(&mut self, arguments: &[Expr]) {
        for (index, argument) in arguments.iter().enumerate() {
            self.text += if index == 0 { "(" } else { ", " };
            self.term(argument, Position::ALONE);
        }
        if !arguments.is_empty() {
            self.text.push(')');
        }
    }

    fn joined<'e>(
        &mut self,
        parts: impl IntoIterator<Item = &'e Expr>,
        operator: &str,
        position: Position,
    ) {
        let mut parts = parts.into_iter().peekable();
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            self.term(part, Position { is_last: is_last && position.is_last, ..position });
            if !is_last {
                self.text.extend([" ", operator, " "]);
            }
        }
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) {
        let inner = Position { loosest: Level::Implies, is_last: false };
        let parts = match self.is_ivy() {
            true => [
                ("", then, Position::OPERAND),
                (" if ", condition, inner),
                (" else ", otherwise, Position::OPERAND),
            ],
            false => [
                ("if ", condition, inner),
                (" then ", then, inner),
                (" else ", otherwise, Position::ALONE),
            ],
        };
        for (word, part, position) in parts {
            self.text += word;
            self.term(part, position);
        }
    }

    fn quantified(&mut self, quantifier: Quantifier, vars: &[Var], body: &Expr) {
        self.text += match quantifier {
            Quantifier::Forall => self.spelt(["forall ", "forall ", "∀"]),
            Quantifier::Exists => self.spelt(["exists ", "exists ", "∃"]),
        };
        let outer = self.scope.len();
        let mut binders = Vec::new();
        for var in vars {
            let spelling = self.spelling(&var.name);
            binders.push(format!("{spelling}:{}", self.signature[var.sort].name));
            self.scope.push((var.name.clone(), spelling));
        }
        let binders = binders.join(", ");
        // Ivy would take the dot of `ring.node` for the end of the variables.
        let is_bracketed = self.is_ivy() && binders.contains('.');
        self.text += &if is_bracketed { format!("({binders}) ") } else { format!("{binders}. ") };
        self.term(body, Position::ALONE);
        self.scope.truncate(outer);
    }

    /// A name that the dialect reads as a variable, and that hides nothing.
    fn spelling(&self, name: &str) -> String {
        let mut base = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !base.starts_with(|c: char| c.is_ascii_alphabetic()) {
            base.insert(0, 'X');
        }
        if self.is_ivy() || self.dialect().is_some_and(|dialect| dialect.is_keyword(&base)) {
            base[..1].make_ascii_uppercase();
        }
        let is_free = |spelling: &String| {
            !self.taken.contains(spelling.as_str())
                && self.scope.iter().all(|(_, other)| other != spelling)
        };
        let numbered = (1..).map(|suffix| format!("{base}{suffix}"));
        [base.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}
