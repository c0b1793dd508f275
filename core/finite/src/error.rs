use std::fmt;

use orrery_logic::{Exhausted, ReplayError};

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// The sizes or the structure that were given make no sense for this protocol.
    Request(String),
    /// The instance is past one of the stated limits.
    Limit(String),
    Exhausted(Exhausted),
    /// A trace did not replay. That is a fault of ours, and no answer may rest on it.
    Rejected(String),
}

impl From<Exhausted> for Error {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Exhausted(exhausted) => Self::Exhausted(exhausted),
            ReplayError::Rejected(_) => Self::Rejected(error.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Request(why) | Self::Limit(why) | Self::Rejected(why) => f.write_str(why),
            Self::Exhausted(exhausted) => exhausted.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
