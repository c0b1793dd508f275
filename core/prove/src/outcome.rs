//! What a check can come to.

use std::collections::BTreeMap;
use std::fmt;

use orrery_logic::{Exhausted, Failure, ReplayError, SymbolId, Table, Trace, Verdict};

use crate::{Alternation, Check};

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub check: Check,
    pub outcome: Outcome,
    /// Of this check alone, taking its hypotheses on trust.
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The query has no model of any size, given these of its hypotheses. This is certified.
    Refuted {
        used: Vec<usize>,
    },
    Found(Example),
    Unknown(Unknown),
}

/// A model of a query, which the plain evaluator has replayed.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub trace: Trace,
    /// The inputs that an obligation or a theorem reads in the last state.
    pub inputs: BTreeMap<SymbolId, Table>,
    /// The property or obligation of the protocol that fails in the last state, if one is asked about.
    pub failure: Option<Failure>,
    /// Whether every model is known to have at least as many elements.
    pub smallest: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub reason: Reason,
    /// Empty if the query is in EPR, where more time would decide it, or was never begun.
    pub cycle: Vec<Alternation>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Exhausted(Exhausted),
    /// A long search beyond EPR found neither a refutation nor a finite model.
    GaveUp,
    /// The search had an answer, and the independent check rejected it.
    Unconfirmed(String),
}

impl From<Exhausted> for Reason {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl From<ReplayError> for Reason {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Exhausted(exhausted) => exhausted.into(),
            ReplayError::Rejected(_) => Self::Unconfirmed(error.to_string()),
        }
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.reason {
            Reason::Exhausted(exhausted) => exhausted.fmt(f)?,
            Reason::GaveUp => f.write_str("the search found neither a proof nor a finite model")?,
            Reason::Unconfirmed(why) => f.write_str(why)?,
        }
        if !self.cycle.is_empty() {
            f.write_str("; a quantifier cycle puts this outside the decidable fragment")?;
        }
        Ok(())
    }
}
