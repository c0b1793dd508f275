//! LTL, its Büchi automaton, and the search for a counterexample in a product with it.

mod buchi;
mod lasso;
mod ltl;
mod product;
#[cfg(test)]
mod tests;

pub(crate) use buchi::{Buchi, Demand};
pub(crate) use lasso::component_numbers;
pub use ltl::Ltl;
pub(crate) use product::{Hop, Move, Path, Product, System};

/// Bit `i` is set if the property's predicate `i` holds.
pub(crate) type Letter = u64;

pub(crate) fn bits(set: u64) -> impl Iterator<Item = usize> {
    (0..u64::BITS as usize).filter(move |bit| set >> bit & 1 == 1)
}
