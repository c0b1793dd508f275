//! Linear conditions over variables that are natural numbers.

use itertools::Itertools;
use num_integer::Integer;
use orrery_logic::Ordered;

/// The greatest magnitude of a coefficient or a constant, so that evaluation cannot overflow.
pub(crate) const GREATEST_NUMBER: i64 = 1_000_000_000;

/// A sum of multiples of distinct variables, in order, plus a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear<V> {
    terms: Vec<(V, i64)>,
    constant: i64,
}

/// `linear >= 0`, with coprime coefficients. Rounding the constant after dividing by their common
/// factor is called tightening, and does most of the integer reasoning.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom<V>(Linear<V>);

/// A condition in negation normal form. An empty `All` is true and an empty `Any` is false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cond<V> {
    Atom(Atom<V>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl<V: Copy + Ord> Linear<V> {
    pub(crate) fn new(terms: impl IntoIterator<Item = (V, i64)>, constant: i64) -> Self {
        let terms = (terms.into_iter().ordered_by_key(|term| term.0))
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) })
            .filter(|term| term.1 != 0);
        Self { terms: terms.collect(), constant }
    }

    pub(crate) fn sum(parts: &[Self]) -> Self {
        let terms = parts.iter().flat_map(|part| part.terms.iter().copied());
        Self::new(terms, parts.iter().map(|part| part.constant).sum())
    }

    pub fn terms(&self) -> &[(V, i64)] {
        &self.terms
    }

    pub fn constant(&self) -> i64 {
        self.constant
    }

    pub(crate) fn times(&self, factor: i64) -> Self {
        Self::new(self.terms.iter().map(|&(var, c)| (var, c * factor)), self.constant * factor)
    }

    pub(crate) fn plus(mut self, constant: i64) -> Self {
        self.constant += constant;
        self
    }

    pub(crate) fn is_in_range(&self) -> bool {
        let mut numbers = self.terms.iter().map(|term| term.1).chain([self.constant]);
        numbers.all(|number| number.unsigned_abs() <= GREATEST_NUMBER.unsigned_abs())
    }

    pub(crate) fn value(&self, value_of: impl Fn(V) -> i128) -> i128 {
        let products = self.terms.iter().map(|&(var, c)| i128::from(c) * value_of(var));
        products.sum::<i128>() + i128::from(self.constant)
    }

    pub(crate) fn at_least_zero(mut self) -> Cond<V> {
        let holds_at_zero = self.constant >= 0;
        if self.terms.iter().all(|term| (term.1 > 0) == holds_at_zero) {
            return Cond::constant(holds_at_zero);
        }
        let factor = self.terms.iter().fold(0, |factor, term| term.1.gcd(&factor));
        self.terms.iter_mut().for_each(|term| term.1 /= factor);
        self.constant = self.constant.div_euclid(factor);
        Cond::Atom(Atom(self))
    }

    pub(crate) fn equals_zero(self) -> Cond<V> {
        Cond::all([self.times(-1).at_least_zero(), self.at_least_zero()])
    }
}

impl<V: Copy + Ord> Atom<V> {
    pub fn linear(&self) -> &Linear<V> {
        &self.0
    }

    pub fn negated(&self) -> Self {
        Self(self.0.times(-1).plus(-1))
    }

    /// The atom or its negation, whichever starts with a positive coefficient, and whether that is
    /// the atom itself.
    pub(crate) fn canonical(&self) -> (Self, bool) {
        if self.0.terms[0].1 > 0 { (self.clone(), true) } else { (self.negated(), false) }
    }

    pub(crate) fn vars(&self) -> impl Iterator<Item = V> {
        self.0.terms.iter().map(|term| term.0)
    }

    pub(crate) fn rename<W: Copy + Ord>(&self, rename: impl Fn(V) -> W) -> Cond<W> {
        let terms = self.0.terms.iter().map(|&(var, c)| (rename(var), c));
        Linear::new(terms, self.0.constant).at_least_zero()
    }
}

impl<V: Copy + Ord> Cond<V> {
    pub fn constant(value: bool) -> Self {
        if value { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(true, parts)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(false, parts)
    }

    fn join(is_all: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Vec::new();
        for part in parts {
            match (part, is_all) {
                (Self::All(inner), true) | (Self::Any(inner), false) => joined.extend(inner),
                (Self::All(inner) | Self::Any(inner), _) if inner.is_empty() => {
                    return Self::constant(!is_all);
                }
                (part, _) => joined.push(part),
            }
        }
        match <[Self; 1]>::try_from(joined) {
            Ok([only]) => only,
            Err(joined) if is_all => Self::All(joined),
            Err(joined) => Self::Any(joined),
        }
    }

    /// This condition if `value` is true, and otherwise its negation.
    pub(crate) fn is(&self, value: bool) -> Self {
        match self {
            _ if value => self.clone(),
            Self::Atom(atom) => Self::Atom(atom.negated()),
            Self::All(parts) => Self::any(parts.iter().map(|part| part.is(false))),
            Self::Any(parts) => Self::all(parts.iter().map(|part| part.is(false))),
        }
    }

    pub(crate) fn replace<W: Copy + Ord>(&self, by: &impl Fn(&Atom<V>) -> Cond<W>) -> Cond<W> {
        match self {
            Self::Atom(atom) => by(atom),
            Self::All(parts) => Cond::all(parts.iter().map(|part| part.replace(by))),
            Self::Any(parts) => Cond::any(parts.iter().map(|part| part.replace(by))),
        }
    }

    pub(crate) fn atoms(&self) -> Vec<&Atom<V>> {
        match self {
            Self::Atom(atom) => vec![atom],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    pub(crate) fn holds_where(&self, is_true: &impl Fn(&Atom<V>) -> bool) -> bool {
        match self {
            Self::Atom(atom) => is_true(atom),
            Self::All(parts) => parts.iter().all(|part| part.holds_where(is_true)),
            Self::Any(parts) => parts.iter().any(|part| part.holds_where(is_true)),
        }
    }

    pub fn holds(&self, value_of: impl Fn(V) -> i128) -> bool {
        self.holds_where(&|atom| atom.0.value(&value_of) >= 0)
    }
}
