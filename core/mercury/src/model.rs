//! A program together with the options that fix its meaning, and the truth of its properties.

use crate::LocalState;
use crate::evaluate::test;
use crate::program::{Choice, Claim, ClaimKind, Member, Program, Property};
use itertools::Itertools;
use orrery_logic::{Ordered, Span};

/// What happens to a value that is assigned or sent outside its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    #[default]
    Saturate,
    Wrap,
    /// The process goes to `RangeError`, which the added property `range` forbids.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub crashes: bool,
    pub overflow: Overflow,
}

impl Default for Options {
    fn default() -> Self {
        Self { crashes: true, overflow: Overflow::default() }
    }
}

#[derive(Clone)]
pub struct Model<'p> {
    pub program: &'p Program,
    pub options: Options,
    /// The alternative in each hole. An open hole takes any, afresh in each run of a handler, so
    /// the model has the runs of all its completions.
    pub choices: Vec<Option<usize>>,
}

/// The part of a claim that fails, and processes that together make it fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    pub span: Span,
    pub witnesses: Vec<usize>,
}

impl<'p> Model<'p> {
    /// With every hole open.
    pub fn new(program: &'p Program, options: Options) -> Self {
        Self { program, options, choices: vec![None; program.holes.len()] }
    }

    pub fn properties(&self) -> &'p [Property] {
        let all = &self.program.properties;
        &all[..all.len() - usize::from(self.options.overflow != Overflow::Error)]
    }

    pub(crate) fn values<'c>(&self, choice: &'c Choice) -> &'c [usize] {
        match *choice {
            Choice::Hole(hole, ref values) => {
                self.choices[hole].map_or(values, |chosen| &values[chosen..=chosen])
            }
            Choice::Fixed(_) => choice.values(),
        }
    }
}

impl LocalState {
    pub fn is_in(&self, set: &[Member]) -> bool {
        set.iter().any(|member| {
            member.location == self.location
                && member.test.as_ref().is_none_or(|expr| test(expr, self))
        })
    }
}

impl Claim {
    /// `processes` has `None` for one that has crashed.
    pub fn breach(&self, processes: &[Option<&LocalState>]) -> Option<Breach> {
        let within = |set| {
            let live =
                processes.iter().enumerate().filter_map(|(index, state)| Some((index, (*state)?)));
            live.filter(move |(_, state)| state.is_in(set))
        };
        let witnesses = match &self.kind {
            ClaimKind::AtMost(bound, set) => {
                within(set).nth(*bound)?;
                within(set).map(|(index, _)| index).collect()
            }
            ClaimKind::Agree(cell, set) => {
                let mut pairs = within(set).tuple_windows();
                let (one, other) =
                    pairs.find(|(one, other)| one.1.cells[*cell] != other.1.cells[*cell])?;
                vec![one.0, other.0]
            }
            ClaimKind::All(parts) => return parts.iter().find_map(|part| part.breach(processes)),
            ClaimKind::Any(parts) => {
                let breaches: Vec<_> =
                    parts.iter().map(|part| part.breach(processes)).collect::<Option<_>>()?;
                breaches.into_iter().flat_map(|breach| breach.witnesses).ordered().dedup().collect()
            }
        };
        Some(Breach { span: self.span, witnesses })
    }
}
