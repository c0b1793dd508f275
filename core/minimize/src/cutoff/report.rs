//! What the cutoff search reports.

use num_bigint::BigUint;
use orrery_finite::Sizes;
use orrery_logic::{Failure, Trace, Verdict};

use crate::{Clause, Minimum};

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub rows: Vec<Row>,
    pub invariant: Option<Invariant>,
    /// One for each property of the protocol.
    pub properties: Vec<Judgement>,
    /// For all obligations together, if there are any.
    pub obligations: Option<Judgement>,
    /// No size has an initial state.
    pub is_vacuous: bool,
    /// Why the search stopped short of a proved R_min.
    pub note: Option<String>,
}

/// One size that the search visited.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub sizes: Sizes,
    /// Zero if a violation cut the exploration short.
    pub states: BigUint,
    /// Absent where a candidate was only tested.
    pub minimum: Option<Minimum>,
    /// Whether the next size that was minimised has a solution with the same text.
    pub same_as_next: Option<bool>,
    pub status: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// There is no initial state, so this size is no evidence.
    Empty,
    Explored,
    /// Its R_min is not the reachable set at that larger size.
    Differs(Sizes),
    /// Its R_min is exact at the larger sizes too, but the proof for all sizes failed.
    NotInductive,
    Cutoff,
    /// The R_min of the cutoff is exact here.
    Confirms,
    Violated,
}

/// R_min at the cutoff, or else an over-approximation.
#[derive(Clone, Debug, PartialEq)]
pub struct Invariant {
    /// The cutoff, or the largest size that an over-approximation was read from.
    pub sizes: Sizes,
    pub clauses: Vec<Clause>,
    pub cost: usize,
    /// How many minima tie at the cutoff.
    pub solutions: usize,
    /// Where its models are exactly the reachable states. Empty for an over-approximation.
    pub exact_at: Vec<Sizes>,
    /// Where it is true of every reachable state.
    pub true_at: Vec<Sizes>,
    /// Whether all the clauses together are inductive at every size, if that was decided.
    pub inductive: Option<bool>,
    /// The clauses that together are a proved inductive invariant.
    pub proved: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Judgement {
    /// These clauses of the invariant are inductive and imply the property.
    Proved {
        clauses: Vec<usize>,
    },
    /// The trace has been replayed.
    Violated {
        sizes: Sizes,
        trace: Trace,
        failure: Failure,
    },
    Vacuous,
    Unknown(String),
}

impl Judgement {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Proved { .. } => Verdict::Proved,
            Self::Violated { .. } => Verdict::Violated,
            Self::Vacuous => Verdict::Vacuous,
            Self::Unknown(_) => Verdict::Unknown,
        }
    }
}

impl Search {
    pub fn verdict(&self) -> Verdict {
        let own = match self.invariant {
            _ if self.is_vacuous => Verdict::Vacuous,
            None => Verdict::Unknown,
            Some(_) => Verdict::Ok,
        };
        let judgements = self.properties.iter().chain(&self.obligations);
        Verdict::overall(judgements.map(Judgement::verdict).chain([own]))
    }

    /// Whether one R_min was exact at a size and at the next larger ones.
    pub fn converged(&self) -> bool {
        self.invariant.as_ref().is_some_and(|invariant| !invariant.exact_at.is_empty())
    }
}
