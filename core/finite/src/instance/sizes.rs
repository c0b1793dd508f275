//! The sizes that a user asks for.

use std::collections::BTreeMap;
use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use itertools::Itertools;
use orrery_logic::{Signature, SortId, closest_name};

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Count(usize),
    /// For a quorum sort: all sets of just over half the nodes.
    Majority,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Majority => f.write_str("majority"),
        }
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().parse() {
            Ok(count) => Ok(Self::Count(count)),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(Self::Count(usize::MAX)),
            Err(_) if text.trim() == "majority" => Ok(Self::Majority),
            Err(_) => {
                Err(Error::Request(format!("a size is a number or `majority`, not `{text}`")))
            }
        }
    }
}

/// Sorts that are left out get default sizes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sizes(pub BTreeMap<SortId, Size>);

impl Sizes {
    /// Reads `node=3,quorum=majority`.
    pub fn parse(signature: &Signature, text: &str) -> Result<Self, Error> {
        let mut sizes = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let Some((name, size)) = item.split_once('=') else {
                return Err(Error::Request(format!("write a size as `sort=3`, not `{item}`")));
            };
            sizes.insert(signature, name.trim(), size.parse()?)?;
        }
        Ok(sizes)
    }

    /// Adds the size of the sort called `name`.
    pub fn insert(&mut self, signature: &Signature, name: &str, size: Size) -> Result<(), Error> {
        let sort = signature.sort_named(name).ok_or_else(|| unknown_sort(signature, name))?;
        match self.0.insert(sort, size) {
            Some(other) if other != size => {
                Err(Error::Request(format!("`{name}` is given two sizes, {other} and {size}")))
            }
            _ => Ok(()),
        }
    }

    pub fn describe(&self, signature: &Signature) -> String {
        self.0.iter().map(|(&sort, size)| format!("{}={size}", signature[sort].name)).join(",")
    }
}

fn unknown_sort(signature: &Signature, name: &str) -> Error {
    let names = || signature.uninterpreted_sorts().map(|sort| signature[sort].name.as_str());
    let hint = match closest_name(name, names()) {
        Some(closest) => format!("did you mean `{closest}`?"),
        None if names().next().is_none() => "this protocol has no sorts to size".into(),
        None => format!("the sorts are {}", names().map(|name| format!("`{name}`")).join(", ")),
    };
    Error::Request(format!("there is no sort called `{name}`; {hint}"))
}
