//! The text as written. A name is its span.

use orrery_logic::Span;

use super::Token;

pub enum Item {
    Parameters(Vec<Span>),
    Relation(Expr),
    Layers(Vec<Span>),
    States(Vec<Span>),
    /// Sources, then each guard with its target.
    Case(Vec<Span>, Vec<(Expr, Span)>),
    With(Vec<(Span, Expr)>),
    Verify {
        head: Span,
        name: Option<Span>,
        formula: Expr,
    },
}

/// A term, a condition or a formula: `(` may open any of them, so sorts are checked afterwards.
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    /// A number, an identifier, a name, `TRUE` or `FALSE`.
    Leaf(Token, Span),
    Edge(Span, Span),
    /// `!`, `F`, `G` or `X`; or `-`, on a subtracted operand of a sum.
    Prefix(Token, Box<Expr>),
    /// A comparison, `->` or `U`.
    Binary(Token, Box<Expr>, Box<Expr>),
    /// Operands of `+`, `*`, `&` or `|`, in a flat list however many they are.
    Chain(Token, Vec<Expr>),
}
