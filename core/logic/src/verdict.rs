//! The words in which every engine answers.

use serde::{Deserialize, Serialize};

/// Ordered by precedence: the verdict of a whole run is the least of its parts'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Error,
    Violated,
    Vacuous,
    NotInductive,
    Unmet,
    Unknown,
    Bounded,
    Holds,
    Proved,
    Reachable,
    #[default]
    Ok,
}

impl Verdict {
    pub fn overall(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().min().unwrap_or(Self::Ok)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Violated => "violated",
            Self::Vacuous => "vacuous",
            Self::NotInductive => "not-inductive",
            Self::Unmet => "unmet",
            Self::Unknown => "unknown",
            Self::Bounded => "bounded",
            Self::Holds => "holds",
            Self::Proved => "proved",
            Self::Reachable => "reachable",
            Self::Ok => "ok",
        }
    }
}
