//! Mercury's own limits, and the reasons for which a search ends without an answer.

use orrery_logic::Exhausted;
use std::fmt;

pub const PROCESSES: usize = orrery_logic::limits::SORT_SIZE;
/// Programs that use identities are reduced by trying permutations of their processes.
pub const NAMED_PROCESSES: usize = 6;
/// The environment may send any value of a payload's range, so each one is tried.
pub const PAYLOAD_VALUES: i64 = 1024;
pub const HOLES: usize = crate::program::HoleSet::BITS as usize;
pub const ALTERNATIVES: usize = 255;
/// The bytes of text that a sketch's holes stand for, over all their uses.
pub const SKETCH_BYTES: usize = 2 * orrery_logic::limits::SOURCE_BYTES;
/// A text with this many errors is not read further.
pub const DIAGNOSTICS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Budget(Exhausted),
    /// More processes than this limit were asked for, or needed.
    Processes(usize),
    /// The program uses identities, which the search for every n cannot follow.
    Identities,
    /// Without crashes, the searches found neither a proof nor a run.
    Incomplete,
    /// A result failed its second check. This is a fault in Orrery, never in the program.
    Internal(&'static str),
}

impl Stop {
    pub(crate) const SLICE_ENDED: Self = Self::Budget(Exhausted::Work);
}

impl From<Exhausted> for Stop {
    fn from(exhausted: Exhausted) -> Self {
        Self::Budget(exhausted)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Budget(exhausted) => exhausted.fmt(f),
            Self::Processes(limit) => write!(f, "the limit of {limit} processes was reached"),
            Self::Identities => f.write_str(
                "the program tells processes apart (`self`, `sID` or `idSet`), so it can only be \
                 checked one size at a time",
            ),
            Self::Incomplete => f.write_str(
                "without crashes the search for every n is incomplete, and here it found neither \
                 a proof nor a run",
            ),
            Self::Internal(what) => write!(f, "internal error: {what}"),
        }
    }
}

impl std::error::Error for Stop {}

/// Runs `work` on a slice of the budget. `None` says that the slice alone ran out.
pub(crate) fn attempt<T>(
    budget: &orrery_logic::Budget,
    units: u64,
    work: impl FnOnce(&orrery_logic::Budget) -> Result<T, Stop>,
) -> Result<Option<T>, Stop> {
    match work(&budget.slice(units)) {
        Err(Stop::SLICE_ENDED) => Ok(budget.check().map(|()| None)?),
        other => other.map(Some),
    }
}
