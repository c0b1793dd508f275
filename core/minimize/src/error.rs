use std::fmt;

use orrery_logic::Exhausted;

/// Why there is no minimum. Only [`orrery_finite::Error::Request`] is the user's mistake.
#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    Exhausted(Exhausted),
    Instance(orrery_finite::Error),
    /// There is no initial state at these sizes.
    Vacuous,
    TooLarge(String),
    /// The independent check disagreed with the result, which is therefore withheld.
    Unconfirmed(String),
}

impl Error {
    pub(crate) fn is_too_large(&self) -> bool {
        matches!(
            self,
            Self::Exhausted(Exhausted::Memory)
                | Self::TooLarge(_)
                | Self::Instance(orrery_finite::Error::Limit(_))
        )
    }
}

impl From<Exhausted> for Error {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl From<orrery_finite::Error> for Error {
    fn from(error: orrery_finite::Error) -> Self {
        match error {
            orrery_finite::Error::Exhausted(exhausted) => Self::Exhausted(exhausted),
            other => Self::Instance(other),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exhausted(exhausted) => exhausted.fmt(f),
            Self::Instance(error) => error.fmt(f),
            Self::Vacuous => f.write_str("there is no initial state at these sizes"),
            Self::TooLarge(why) => f.write_str(why),
            Self::Unconfirmed(why) => write!(f, "R_min failed its own check: {why}"),
        }
    }
}

impl std::error::Error for Error {}
