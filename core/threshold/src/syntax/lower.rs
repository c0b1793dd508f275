//! Checks the sort of each expression, and lowers it to a term, a condition or a formula.

use std::sync::Arc;

use orrery_logic::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Token;
use super::ast::{Expr, ExprKind};
use super::scope::{Checked, Scope};
use crate::linear::GREATEST_NUMBER;
use crate::{Cond, Layer, Linear, Ltl, Predicate, Var};

/// The automaton keeps a set of predicates, and a set of untils, in one word each.
const MOST_IN_A_PROPERTY: usize = u64::BITS as usize;

/// Where a condition stands, which decides what it may mention.
#[derive(Clone, Copy)]
pub enum Place {
    Relation,
    Guard(usize),
    Predicate(usize),
}

pub struct Conditions<'s, 'a> {
    pub scope: &'s mut Scope<'a>,
    pub layers: &'s [Layer],
    pub place: Place,
}

impl Conditions<'_, '_> {
    pub fn condition(&mut self, expr: &Expr) -> Checked<Cond<Var>> {
        use ExprKind::*;
        Ok(match &expr.kind {
            Leaf(token @ (Token::True | Token::False), _) => Cond::constant(*token == Token::True),
            Prefix(Token::Not, a) => self.condition(a)?.is(false),
            Chain(Token::And, parts) => Cond::all(self.each(parts, Self::condition)?),
            Chain(Token::Or, parts) => Cond::any(self.each(parts, Self::condition)?),
            Binary(Token::Implies, a, b) => {
                Cond::any([self.condition(a)?.is(false), self.condition(b)?])
            }
            Binary(comparison, a, b) => {
                let excess = Linear::sum(&[self.term(a)?, self.term(b)?.times(-1)]);
                compare(in_range(excess, expr.span)?, *comparison)
            }
            _ => {
                let error = Diagnostic::error(expr.span, "expected a condition, found a number");
                self.term(expr)?;
                return Err(error.hint("compare it with something, as in `… > 0`"));
            }
        })
    }

    fn each<T>(
        &mut self,
        parts: &[Expr],
        lower: fn(&mut Self, &Expr) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        parts.iter().map(|part| lower(self, part)).collect()
    }

    fn term(&mut self, expr: &Expr) -> Checked<Linear<Var>> {
        use ExprKind::*;
        let variable = |var| Linear::new([(var, 1)], 0);
        let term = match expr.kind {
            Leaf(Token::Number, span) => {
                Linear::new([], self.scope.text(span).parse().unwrap_or(i64::MAX))
            }
            Leaf(Token::Identifier, span) => variable(Var::Parameter(self.scope.parameter(span)?)),
            Leaf(Token::Name, span) => variable(Var::State(self.own_state(span)?)),
            Edge(from, to) => variable(Var::Edge(self.edge(expr.span, from, to)?)),
            Prefix(Token::Minus, ref a) => self.term(a)?.times(-1),
            Chain(Token::Plus, ref parts) => Linear::sum(&self.each(parts, Self::term)?),
            Chain(Token::Times, ref parts) => product(self.each(parts, Self::term)?, expr.span)?,
            _ => return Err(Diagnostic::error(expr.span, "expected a number, found a condition")),
        };
        in_range(term, expr.span)
    }

    fn own_state(&mut self, span: Span) -> Checked<usize> {
        let (layer, index) = self.scope.state(span)?;
        let (what, own) = match self.place {
            Place::Guard(own) | Place::Predicate(own) if own == layer => return Ok(index),
            Place::Guard(own) => ("guard", own),
            Place::Predicate(own) => ("predicate", own),
            Place::Relation => {
                return Err(Diagnostic::error(span, "the relation can mention only parameters"));
            }
        };
        let (name, own) = (self.scope.text(span), &self.layers[own].name);
        let message = format!("a {what} of layer `{own}` cannot mention `{name}`");
        Err(Diagnostic::error(span, message).hint("it reads the counters of its own layer only"))
    }

    fn edge(&mut self, span: Span, from: Span, to: Span) -> Checked<usize> {
        let Place::Predicate(own) = self.place else {
            return Err(Diagnostic::error(
                span,
                "only a predicate in a WITH block can mention EDGE",
            ));
        };
        let (source, (layer, target)) = (self.own_state(from)?, self.scope.state(to)?);
        let edges = &self.layers[own].edges;
        let edge = edges.binary_search_by_key(&(source, target), |edge| (edge.from, edge.to));
        edge.ok().filter(|_| layer == self.layers[own].next).ok_or_else(|| {
            let (from, to) = (self.scope.text(from), self.scope.text(to));
            Diagnostic::error(span, format!("no rule leads from `{from}` to `{to}`"))
        })
    }
}

/// `a ? b`, given `a - b`.
fn compare(excess: Linear<Var>, comparison: Token) -> Cond<Var> {
    match comparison {
        Token::AtLeast => excess.at_least_zero(),
        Token::Greater => excess.plus(-1).at_least_zero(),
        Token::AtMost => excess.times(-1).at_least_zero(),
        Token::Less => excess.at_least_zero().is(false),
        Token::Equal => excess.equals_zero(),
        Token::Unequal => excess.equals_zero().is(false),
        _ => unreachable!("`U` is an operator only in a property"),
    }
}

fn product(factors: Vec<Linear<Var>>, span: Span) -> Checked<Linear<Var>> {
    let (constants, mut others): (Vec<_>, Vec<_>) =
        factors.into_iter().partition(|factor| factor.terms().is_empty());
    if others.len() > 1 {
        let error = Diagnostic::error(span, "one side of a product must be a constant");
        return Err(error.hint("only linear arithmetic can be checked"));
    }
    let constant = constants.iter().try_fold(Linear::new([], 1), |product, factor| {
        in_range(product.times(factor.constant()), span)
    })?;
    Ok(others.pop().map_or(constant.clone(), |other| other.times(constant.constant())))
}

fn in_range(term: Linear<Var>, span: Span) -> Checked<Linear<Var>> {
    if term.is_in_range() {
        return Ok(term);
    }
    Err(Diagnostic::error(span, format!("numbers are limited to {GREATEST_NUMBER}")))
}

pub struct Formulas<'s, 'a> {
    pub scope: &'s mut Scope<'a>,
    /// By the span of their condition.
    pub defined: &'s FxHashMap<Span, Arc<Predicate>>,
    pub used: Vec<Arc<Predicate>>,
    pub temporal_operators: usize,
}

impl Formulas<'_, '_> {
    pub fn formula(&mut self, expr: &Expr) -> Checked<Ltl> {
        use ExprKind::*;
        if let Prefix(Token::Eventually | Token::Always, _) | Binary(Token::Until, ..) = expr.kind {
            self.temporal_operators += 1;
            within_limit(self.temporal_operators, "uses of F, G and U", expr.span)?;
        }
        let mut of = |expr| self.formula(expr);
        Ok(match &expr.kind {
            Leaf(token @ (Token::True | Token::False), _) => Ltl::Constant(*token == Token::True),
            Leaf(Token::Identifier, span) => Ltl::Layer(self.layer(*span)?),
            Leaf(Token::Name, span) => Ltl::Predicate(self.predicate(*span)?),
            Prefix(Token::Not, a) => Ltl::Not(of(a)?.into()),
            Prefix(Token::Next, a) => Ltl::Next(of(a)?.into()),
            Prefix(Token::Eventually, a) => Ltl::Eventually(of(a)?.into()),
            Prefix(Token::Always, a) => Ltl::Always(of(a)?.into()),
            Binary(Token::Until, a, b) => Ltl::Until(of(a)?.into(), of(b)?.into()),
            Binary(Token::Implies, a, b) => Ltl::Implies(of(a)?.into(), of(b)?.into()),
            Chain(Token::And, parts) => Ltl::And(parts.iter().map(of).collect::<Checked<_>>()?),
            Chain(Token::Or, parts) => Ltl::Or(parts.iter().map(of).collect::<Checked<_>>()?),
            _ => {
                let error = Diagnostic::error(expr.span, "a property cannot contain arithmetic");
                return Err(error.hint("give the condition a name in a WITH block, and use that"));
            }
        })
    }

    fn layer(&mut self, span: Span) -> Checked<usize> {
        let is_run_together = self.scope.text(span).chars().all(|c| "FGX".contains(c));
        self.scope.layer(span).map_err(|error| match is_run_together {
            true => error.hint("put a space between temporal operators, as in `G F`"),
            false => error,
        })
    }

    fn predicate(&mut self, span: Span) -> Checked<usize> {
        let predicate = &self.defined[&self.scope.predicate(span)?];
        if let Some(index) = self.used.iter().position(|used| Arc::ptr_eq(used, predicate)) {
            return Ok(index);
        }
        self.used.push(predicate.clone());
        within_limit(self.used.len(), "predicates", span)?;
        Ok(self.used.len() - 1)
    }
}

fn within_limit(count: usize, what: &str, span: Span) -> Checked<()> {
    if count <= MOST_IN_A_PROPERTY {
        return Ok(());
    }
    Err(Diagnostic::error(span, format!("a property is limited to {MOST_IN_A_PROPERTY} {what}")))
}
