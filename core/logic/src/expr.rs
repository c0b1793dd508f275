//! Well-sorted first-order terms. A formula is a term of sort `bool`.

use std::sync::Arc;

use crate::{Element, SortId, SymbolId};

/// Refers to the innermost binder of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    pub name: Arc<str>,
    pub sort: SortId,
}

impl Var {
    pub fn new(name: impl Into<Arc<str>>, sort: SortId) -> Self {
        Self { name: name.into(), sort }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Quantifier {
    Forall,
    Exists,
}

/// Cheap to clone. Walks treat it as a tree, so anything large that is used twice belongs in an
/// auxiliary symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(Arc<ExprKind>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ExprKind {
    Bool(bool),
    /// A member of an enumerated sort.
    Enumerated(SortId, Element),
    Var(Var),
    Apply(SymbolId, Vec<Expr>),
    /// Between two formulas, this is "if and only if".
    Equal(Expr, Expr),
    Not(Expr),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Implies(Expr, Expr),
    /// Of any sort.
    Ite(Expr, Expr, Expr),
    Quantified(Quantifier, Vec<Var>, Expr),
}

/// Builds the term exactly as given. The named constructors also fold `true` and `false`.
impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Self(Arc::new(kind))
    }
}

impl From<&Var> for Expr {
    fn from(var: &Var) -> Self {
        ExprKind::Var(var.clone()).into()
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self.kind() {
            ExprKind::Bool(value) => Self::bool(!value),
            ExprKind::Not(inner) => inner.clone(),
            _ => ExprKind::Not(self).into(),
        }
    }
}

impl Expr {
    pub fn kind(&self) -> &ExprKind {
        &self.0
    }

    pub fn bool(value: bool) -> Self {
        ExprKind::Bool(value).into()
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let ExprKind::Bool(value) = self.kind() { Some(*value) } else { None }
    }

    pub fn apply(symbol: SymbolId, arguments: impl IntoIterator<Item = Self>) -> Self {
        ExprKind::Apply(symbol, arguments.into_iter().collect()).into()
    }

    pub fn equal(left: Self, right: Self) -> Self {
        match (left.as_bool(), right.as_bool()) {
            (Some(true), _) => right,
            (Some(false), _) => !right,
            (_, Some(true)) => left,
            (_, Some(false)) => !left,
            _ => ExprKind::Equal(left, right).into(),
        }
    }

    pub fn and(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(true, parts)
    }

    pub fn or(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(false, parts)
    }

    fn junction(neutral: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part.kind(), neutral) {
                (ExprKind::Bool(value), _) if *value == neutral => {}
                (ExprKind::Bool(_), _) => return part,
                (ExprKind::And(inner), true) | (ExprKind::Or(inner), false) => {
                    flat.extend_from_slice(inner);
                }
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 => Self::bool(neutral),
            1 => flat.remove(0),
            _ if neutral => ExprKind::And(flat).into(),
            _ => ExprKind::Or(flat).into(),
        }
    }

    pub fn implies(premise: Self, conclusion: Self) -> Self {
        if premise.as_bool().or(conclusion.as_bool()).is_some() {
            Self::or([!premise, conclusion])
        } else {
            ExprKind::Implies(premise, conclusion).into()
        }
    }

    pub fn ite(condition: Self, then: Self, otherwise: Self) -> Self {
        match (condition.as_bool(), then.as_bool(), otherwise.as_bool()) {
            (Some(true), ..) => then,
            (Some(false), ..) => otherwise,
            (_, Some(true), _) => Self::or([condition, otherwise]),
            (_, Some(false), _) => Self::and([!condition, otherwise]),
            (.., Some(true)) => Self::or([!condition, then]),
            (.., Some(false)) => Self::and([condition, then]),
            _ => ExprKind::Ite(condition, then, otherwise).into(),
        }
    }

    pub fn quantified(quantifier: Quantifier, vars: Vec<Var>, body: Self) -> Self {
        // No sort is empty, so a quantifier over a constant is that constant.
        if vars.is_empty() || body.as_bool().is_some() {
            body
        } else {
            ExprKind::Quantified(quantifier, vars, body).into()
        }
    }

    pub fn forall(vars: Vec<Var>, body: Self) -> Self {
        Self::quantified(Quantifier::Forall, vars, body)
    }

    pub fn exists(vars: Vec<Var>, body: Self) -> Self {
        Self::quantified(Quantifier::Exists, vars, body)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (few, many): ([Option<&Self>; 3], &[Self]) = match self.kind() {
            ExprKind::Bool(_) | ExprKind::Enumerated(..) | ExprKind::Var(_) => ([None; 3], &[]),
            ExprKind::Apply(_, all) | ExprKind::And(all) | ExprKind::Or(all) => ([None; 3], all),
            ExprKind::Not(a) | ExprKind::Quantified(_, _, a) => ([Some(a), None, None], &[]),
            ExprKind::Equal(a, b) | ExprKind::Implies(a, b) => ([Some(a), Some(b), None], &[]),
            ExprKind::Ite(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
        };
        few.into_iter().flatten().chain(many)
    }

    pub fn conjuncts(&self) -> &[Self] {
        if let ExprKind::And(parts) = self.kind() { parts } else { std::slice::from_ref(self) }
    }
}
