//! Farkas certificates, and the interpolants that they contain.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::Unknown;
use super::rational::Rational;
use crate::{Atom, Cond, Linear};

/// Atoms that no natural numbers satisfy together: with these positive multipliers they add up to
/// `sum >= 0`, where the sum has a negative constant and no positive coefficient.
pub struct Conflict<'a, V>(pub(super) Vec<(&'a Atom<V>, &'a Rational)>);

impl<V: Unknown> Conflict<'_, V> {
    pub fn atoms(&self) -> impl Iterator<Item = &Atom<V>> {
        self.0.iter().map(|part| part.0)
    }

    pub(super) fn is_valid(&self) -> bool {
        let (terms, constant) = self.sum(|_| true);
        self.0.iter().all(|part| part.1.is_positive())
            && constant < Rational::ZERO
            && !terms.values().any(Rational::is_positive)
    }

    /// A consequence of the atoms that mention an `early` variable. It contradicts the other atoms
    /// and mentions no such variable itself. `None` if its numbers are out of range.
    pub fn interpolant(&self, early: impl Fn(V) -> bool) -> Option<Cond<V>> {
        let (mut terms, constant) = self.sum(|atom| atom.vars().any(&early));
        // What is left of an early variable is negative, so the sum only grows without it.
        terms.retain(|&var, coefficient| {
            assert!(!(early(var) && coefficient.is_positive()), "a valid certificate");
            !early(var)
        });
        let numbers = terms.values().chain([&constant]);
        let scale = numbers.fold(BigInt::one(), |scale, number| scale.lcm(number.to_big().denom()));
        let whole = |number: &Rational| (number.to_big() * &scale).to_integer().to_i64();
        let terms = terms.iter().map(|(&var, coefficient)| Some((var, whole(coefficient)?)));
        let linear = Linear::new(terms.collect::<Option<Vec<_>>>()?, whole(&constant)?);
        linear.is_in_range().then(|| linear.at_least_zero())
    }

    fn sum(&self, included: impl Fn(&Atom<V>) -> bool) -> (BTreeMap<V, Rational>, Rational) {
        let (mut terms, mut constant) = (BTreeMap::new(), Rational::ZERO);
        for &(atom, multiplier) in self.0.iter().filter(|part| included(part.0)) {
            let add =
                |sum: &mut Rational, number: i64| *sum = &*sum + &(multiplier * &number.into());
            add(&mut constant, atom.linear().constant());
            for &(var, coefficient) in atom.linear().terms() {
                add(terms.entry(var).or_insert(Rational::ZERO), coefficient);
            }
        }
        (terms, constant)
    }
}
