//! Breadth-first search of the reachable orbits.

mod compile;
mod crew;
mod exploration;
mod program;
mod search;
mod stabilisers;
mod traces;
mod worker;

use num_bigint::BigUint;
use orrery_logic::{Budget, Exhausted, Failure, Trace};

pub use exploration::{Exploration, Level};

use crate::{Error, Instance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Keep only the states within this many steps of an initial one.
    pub depth: Option<usize>,
    /// Stop at the first violation.
    pub first: bool,
    /// Judge the properties and obligations.
    pub check: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { depth: None, first: false, check: true }
    }
}

/// Events come at the same points in every run, whatever the number of threads.
pub enum Event<'a> {
    Progress { orbits: usize, states: &'a BigUint, depth: usize },
    Violation(&'a Violation),
}

/// A shortest way to make one property or obligation fail. It has been replayed.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub failure: Failure,
    pub trace: Trace,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Every reachable orbit was found.
    Complete,
    /// There are more states past the depth bound.
    Depth,
    /// It was asked to stop at the first violation.
    Violation,
    Exhausted(Exhausted),
}

/// Running out of budget is no error: the result holds what was found until then.
pub fn explore(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
    on_event: &mut dyn FnMut(Event),
) -> Result<Exploration, Error> {
    search::Search::new(instance, *options, budget, on_event).finish()
}
