//! Quantified symmetric minimisation: the cheapest formula, R_min, whose models are the reachable
//! states of a protocol.
//!
//! [`minimize`] finds it at one size. The states become a [`Sample`], its primes are gathered into
//! orbits, each orbit yields quantified patterns, and a cheapest cover is chosen among those.
//! [`find_cutoff`] repeats that at growing sizes and proves the result for all of them.

mod approximate;
mod atoms;
mod background;
mod candidates;
mod cover;
mod cutoff;
mod effort;
mod error;
mod exclusion;
mod hitting;
mod lift;
mod minimum;
mod pattern;
mod primes;
mod reach;
mod sample;

pub use approximate::{quantify, true_clauses};
pub use atoms::GroundLiteral;
pub use cutoff::{Invariant, Judgement, Row, Search, Status, find_cutoff};
pub use error::Error;
pub use exclusion::{Exclusion, exclusion};
pub use minimum::{Clause, Minimum, Pipeline, PrimeOrbit, minimize};
pub use pattern::cost;
pub use sample::Sample;
