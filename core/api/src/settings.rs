//! What is being asked about: a text, and the sizes and options to read it with.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Language;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Told from the text when absent.
    pub language: Option<Language>,
    pub text: String,
}

impl Document {
    pub fn language(&self) -> Language {
        self.language.unwrap_or_else(|| Language::detect(&self.text))
    }
}

/// With every line ending as `\n`.
pub fn with_plain_line_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Any size left out gets a default.
    pub sizes: Sizes,
    pub depth: Option<usize>,
    /// Open-ended, so that a stored link outlives the list of options. See [`option`].
    pub options: BTreeMap<String, String>,
}

/// The keys of [`Settings::options`]. A switch is `on` or `off`.
pub mod option {
    /// `auto`, `explicit` or `symbolic`.
    pub const ENGINE: &str = "engine";
    /// A switch: stop at the first violation.
    pub const FIRST: &str = "first";
    /// A switch: ignore mypyvy's `invariant` lines.
    pub const SAFETY_ONLY: &str = "safety-only";
    /// A switch, on by default: Mercury's processes may crash.
    pub const CRASHES: &str = "crashes";
    /// `saturate`, `wrap` or `error`.
    pub const OVERFLOW: &str = "overflow";
}

impl Settings {
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.option(key) == Some("on")
    }
}

/// Sizes of sorts, or values of parameters. Written `node=3,quorum=majority`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sizes(pub IndexMap<String, Size>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Majority,
    #[serde(untagged)]
    Count(usize),
}

impl Sizes {
    /// "at node=3", or nothing much for a protocol without sorts.
    pub fn place(&self) -> String {
        if self.0.is_empty() { "in the only instance".into() } else { format!("at {self}") }
    }
}

impl<Name: Into<String>> FromIterator<(Name, Size)> for Sizes {
    fn from_iter<I: IntoIterator<Item = (Name, Size)>>(sizes: I) -> Self {
        Self(sizes.into_iter().map(|(name, size)| (name.into(), size)).collect())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Majority => f.write_str("majority"),
            Self::Count(count) => count.fmt(f),
        }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = self.0.iter().map(|(name, size)| format!("{name}={size}")).collect();
        f.write_str(&parts.join(", "))
    }
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut sizes = Self::default();
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let malformed = || format!("`{part}` should look like `node=3` or `quorum=majority`");
            let (name, size) = part.split_once('=').ok_or_else(malformed)?;
            let size = match size.trim() {
                "majority" => Size::Majority,
                count => Size::Count(count.parse().map_err(|_| malformed())?),
            };
            if sizes.0.insert(name.trim().into(), size).is_some() {
                return Err(format!("`{}` is given two sizes", name.trim()));
            }
        }
        Ok(sizes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_back_as_written() {
        let sizes: Sizes = "node=3,quorum = majority".parse().unwrap();
        assert_eq!(sizes.to_string(), "node=3, quorum=majority");
        assert_eq!(sizes.to_string().parse(), Ok(sizes));
    }

    #[test]
    fn malformed_sizes_are_named() {
        for text in ["node", "node=-1", "node=three", "node=1,node=2"] {
            assert!(text.parse::<Sizes>().unwrap_err().contains("`node"), "{text}");
        }
    }
}
