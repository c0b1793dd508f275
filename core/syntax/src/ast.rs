//! Terms as they are written, in either language.

use orrery_logic::{Quantifier, Span};

/// In Ivy it may be dotted.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Binder {
    pub name: Name,
    pub sort: Option<Name>,
}

/// `(n: node, v: value)`, or nothing if there are none.
pub fn describe(binders: &[Binder]) -> String {
    let one = |Binder { name, sort }: &Binder| match sort {
        Some(sort) => format!("{}: {}", name.text, sort.text),
        None => name.text.clone(),
    };
    let all: Vec<_> = binders.iter().map(one).collect();
    if all.is_empty() { String::new() } else { format!("({})", all.join(", ")) }
}

/// `[label] formula`. The span starts at the keyword before it.
#[derive(Debug)]
pub struct Labelled {
    pub label: Option<Name>,
    pub formula: Term,
    pub span: Span,
}

#[derive(Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
    pub height: usize,
}

#[derive(Debug)]
pub enum TermKind {
    Bool(bool),
    Numeral(String),
    /// A variable, a constant, an application or a call. A prime does not cover the arguments.
    Apply {
        name: Name,
        arguments: Vec<Term>,
        primed: bool,
    },
    Ascribe(Box<Term>, Name),
    Not(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    Binary(Operator, Box<[Term; 2]>),
    /// The condition, then the two branches.
    Ite(Box<[Term; 3]>),
    Quantified(Quantifier, Vec<Binder>, Box<Term>),
    /// The value, then the body.
    Let(Binder, Box<[Term; 2]>),
    Distinct(Vec<Term>),
    /// `new(..)` or `old(..)`, whichever the dialect has.
    OtherState(Box<Term>),
    /// Stands in for what did not parse, so that the declaration around it survives.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Implies,
    Iff,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Term {
    pub fn new(kind: TermKind, span: Span) -> Self {
        let below = kind.children().iter().map(|child| child.height).max();
        Self { kind, span, height: below.map_or(0, |height| height + 1) }
    }

    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            TermKind::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}

impl TermKind {
    fn children(&self) -> &[Term] {
        match self {
            Self::Bool(_) | Self::Numeral(_) | Self::Broken => &[],
            Self::Apply { arguments: all, .. }
            | Self::And(all)
            | Self::Or(all)
            | Self::Distinct(all) => all,
            Self::Ascribe(one, _)
            | Self::Not(one)
            | Self::Quantified(_, _, one)
            | Self::OtherState(one) => std::slice::from_ref(one),
            Self::Binary(_, two) | Self::Let(_, two) => &two[..],
            Self::Ite(three) => &three[..],
        }
    }
}
