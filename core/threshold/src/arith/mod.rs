//! Exact linear arithmetic over the natural numbers, on top of the SAT layer.
//!
//! The SAT solver proposes truth values, and the simplex checks those that matter. Each conflict
//! comes with a Farkas certificate, which is checked before the SAT solver hears of it.

mod conflict;
mod encoder;
mod rational;
mod simplex;
mod solver;
#[cfg(test)]
mod tests;

pub use conflict::Conflict;
pub use solver::{Solution, Solver};

/// A variable of a problem. The solver branches on the least first.
pub trait Unknown: Copy + Ord + std::hash::Hash {}

impl<V: Copy + Ord + std::hash::Hash> Unknown for V {}
