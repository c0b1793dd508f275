//! Layered threshold automata: round-based, fault-tolerant algorithms, checked against LTL.
//!
//! [`analyse`] turns text into a [`Model`]. An [`Instance`] checks it exactly at fixed parameters,
//! with no solver. [`verify`] checks it for all parameters, by abstraction and refinement; the
//! problem is undecidable, so it may answer [`Outcome::Unknown`]. Every counterexample is a [`Run`]
//! that has been replayed with plain integers.

mod arith;
mod cegar;
mod fixed;
mod linear;
mod model;
mod parameters;
mod run;
mod syntax;
mod temporal;
mod verify;

pub use cegar::{AbstractNode, AbstractPath, GuardAutomaton, Reason, Refinement};
pub use fixed::{Configuration, Exploration, Instance, InstanceError};
pub use linear::{Atom, Cond, Linear};
pub use model::{Count, Edge, Layer, Model, Predicate, Property, Rule, State, Var};
pub use parameters::small_parameters;
pub use run::{ReplayError, Run, Step};
pub use syntax::{Analysis, Query, Symbol, SymbolKind, Token, analyse, one_line, query, tokens};
pub use temporal::Ltl;
pub use verify::{Minimality, Outcome, Report, verify};

/// Numbers its members in order of insertion.
type Interner<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// How many random cases a test runs: `usual`, times `ORRERY_CASES` if that is set.
#[cfg(test)]
fn cases(usual: u64) -> u64 {
    usual * std::env::var("ORRERY_CASES").map_or(1, |factor| factor.parse().unwrap())
}
