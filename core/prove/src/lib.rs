//! Proofs for every size.
//!
//! [`verify`], [`check_invariant`] and [`bmc`] split their work into [`Check`]s. Each is one
//! first-order query, which is either refuted or has a finite model. A refutation is rebuilt and
//! confirmed by a second SAT solver, and a model is replayed on the plain evaluator, before either
//! becomes an [`Outcome`]. [`Session`] offers the same search incrementally, without those checks.

mod bmc;
mod certificate;
mod check;
mod cycle;
mod example;
mod normal;
mod outcome;
mod phases;
mod prover;
mod query;
mod report;
mod search;
mod session;
mod sizes;
mod smtlib;
mod subset;
mod tuples;
mod turns;

pub use bmc::{Bmc, bmc};
pub use check::Check;
pub use cycle::Alternation;
pub use normal::{Fact, State};
pub use orrery_sat::Answer;
pub use outcome::{Cell, Example, Outcome, Reason, Unknown};
pub use prover::Prover;
pub use report::{Report, check_invariant, verify};
pub use session::Session;
pub use smtlib::smtlib;
pub use subset::{Subset, sufficient_subset};
