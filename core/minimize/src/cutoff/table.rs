//! The sizes visited so far, each explored once.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_finite::{Instance, Size, Sizes, Violation};
use orrery_logic::{Budget, Expr, SortId};

use super::{Row, Status};
use crate::lift::Vocabulary;
use crate::reach::{Outcome, Reach};
use crate::{Error, Minimum, minimum};

/// How far the other sorts may grow to give a size an initial state.
const MOST_PADDING: usize = 3;

pub(super) struct Table<'a> {
    /// An instance of the protocol with its guards lifted, at the default sizes.
    pub usual: Instance,
    pub vocabulary: Vocabulary<'a>,
    /// The sorts whose size is a number. A majority grows with its nodes.
    pub growing: Vec<SortId>,
    pub rows: Vec<Row>,
    /// By row, where the exploration was complete.
    pub reaches: BTreeMap<usize, Reach>,
    /// Once there are any, no further size is explored.
    pub violations: Vec<Violation>,
    pub violated_at: Sizes,
    on_row: &'a mut dyn FnMut(usize, &Row),
}

impl<'a> Table<'a> {
    pub fn new(
        usual: Instance,
        vocabulary: Vocabulary<'a>,
        on_row: &'a mut dyn FnMut(usize, &Row),
    ) -> Self {
        let sizes = usual.request().0.into_iter();
        let growing = sizes.filter(|&(_, size)| size != Size::Majority).map(|(sort, _)| sort);
        Self {
            growing: growing.collect(),
            rows: Vec::new(),
            reaches: BTreeMap::new(),
            violations: Vec::new(),
            violated_at: Sizes::default(),
            usual,
            vocabulary,
            on_row,
        }
    }

    /// Leaves the majorities out, so that each size gets them only if its axioms allow.
    pub fn sizes(&self, count_of: impl Fn(SortId) -> usize) -> Sizes {
        Sizes(self.growing.iter().map(|&sort| (sort, Size::Count(count_of(sort)))).collect())
    }

    pub fn count(&self, row: usize, sort: SortId) -> usize {
        self.reaches[&row].instance.size(sort)
    }

    pub fn update(&mut self, row: usize, change: impl FnOnce(&mut Row)) {
        change(&mut self.rows[row]);
        (self.on_row)(row, &self.rows[row]);
    }

    /// The row for these sizes, unless they have no initial state or something is violated.
    pub fn visit(&mut self, sizes: &Sizes, budget: &Budget) -> Result<Option<usize>, Error> {
        if !self.violations.is_empty() {
            return Ok(None);
        }
        let instance = Instance::new(self.usual.protocol(), sizes, budget)?;
        let sizes = instance.request();
        if let Some(row) = self.rows.iter().position(|row| row.sizes == sizes) {
            return Ok(self.reaches.contains_key(&row).then_some(row));
        }
        let at = self.rows.len();
        let (status, states) = match Reach::explore(&instance, true, budget)? {
            Outcome::Violated(violations) => {
                (self.violations, self.violated_at) = (violations, sizes.clone());
                (Status::Violated, BigUint::ZERO)
            }
            Outcome::Complete(reach) if reach.states == BigUint::ZERO => {
                (Status::Empty, reach.states)
            }
            Outcome::Complete(reach) => {
                (Status::Explored, self.reaches.entry(at).or_insert(*reach).states.clone())
            }
        };
        self.rows.push(Row { sizes, states, minimum: None, same_as_next: None, status });
        self.update(at, |_| {});
        Ok(self.reaches.contains_key(&at).then_some(at))
    }

    /// Like [`Self::visit`], but if there is no initial state, sorts other than `pinned` grow
    /// until there is one.
    pub fn visit_padded(
        &mut self,
        sizes: &Sizes,
        pinned: Option<SortId>,
        budget: &Budget,
    ) -> Result<Option<usize>, Error> {
        if let Some(row) = self.visit(sizes, budget)? {
            return Ok(Some(row));
        }
        let free = self.growing.iter().copied().filter(|&sort| Some(sort) != pinned).collect_vec();
        let one_more = |mut sizes: Sizes, sort: &SortId| {
            if let Some(Size::Count(count)) = sizes.0.get_mut(sort) {
                *count += 1;
            }
            sizes
        };
        for sorts in (1..=MOST_PADDING).flat_map(|n| free.iter().combinations_with_replacement(n)) {
            let padded = sorts.into_iter().fold(sizes.clone(), one_more);
            if Instance::new(self.usual.protocol(), &padded, budget)?.has_initial_state(budget)? {
                return self.visit(&padded, budget);
            }
        }
        Ok(None)
    }

    pub fn reach(&mut self, row: usize) -> &mut Reach {
        self.reaches.get_mut(&row).expect("a row that was explored completely")
    }

    pub fn minimum(&mut self, row: usize, budget: &Budget) -> Result<Minimum, Error> {
        if let Some(known) = &self.rows[row].minimum {
            return Ok(known.clone());
        }
        let vocabulary = self.vocabulary;
        let found = minimum::of_reach(self.reach(row), vocabulary, budget)?;
        self.update(row, |row| row.minimum = Some(found.clone()));
        Ok(found)
    }

    /// Minimises at `next`, and notes on `row` whether that gives `formulas` again.
    pub fn compare(
        &mut self,
        row: usize,
        formulas: &[Expr],
        next: usize,
        budget: &Budget,
    ) -> Result<(), Error> {
        let minimum = self.minimum(next, budget)?;
        let is_same = (0..minimum.solutions.len()).any(|at| minimum.formulas(at) == formulas);
        self.update(row, |row| row.same_as_next = Some(is_same));
        Ok(())
    }
}
