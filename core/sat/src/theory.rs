//! The hook through which a theory watches the search and rejects assignments.

use crate::Lit;
use crate::solver::truth_of;

pub trait Theory {
    /// Called whenever propagation has come to rest, and again with `complete` once every variable
    /// has a value. Returns a conflict, if there is one: a clause that the theory implies and the
    /// trail makes false, with at least one literal other than [`Lit::FALSE`].
    fn check(&mut self, trail: &Trail, complete: bool) -> Option<Vec<Lit>>;

    /// The search is about to decide. Every literal on the trail has been through `check`.
    fn push_level(&mut self);

    /// Takes back the last `count` levels. A search ends by taking back all of them, so keep a
    /// model when `check` accepts it.
    fn pop_levels(&mut self, count: usize);
}

/// The true literals, in the order in which they were assigned. Those below the first level stay
/// from one search to the next.
pub struct Trail<'a, 'b>(&'a batsat::TheoryArg<'b>);

impl Trail<'_, '_> {
    pub fn since(&self, position: usize) -> impl ExactSizeIterator<Item = Lit> {
        self.0.model()[position..].iter().map(|&lit| Lit::from_batsat(lit))
    }

    pub fn value(&self, lit: Lit) -> Option<bool> {
        truth_of(self.0.value(lit.to_batsat().var())).map(|value| value == lit.is_positive())
    }
}

pub(crate) struct Adapter<'a, T> {
    theory: &'a mut T,
    levels: usize,
}

impl<'a, T: Theory> Adapter<'a, T> {
    pub fn new(theory: &'a mut T) -> Self {
        Self { theory, levels: 0 }
    }

    fn check(&mut self, search: &mut batsat::TheoryArg, complete: bool) {
        if let Some(conflict) = self.theory.check(&Trail(search), complete) {
            // batsat asserts a unit conflict without seeing whether it is false for good.
            let padded = conflict.into_iter().chain([Lit::FALSE]).map(Lit::to_batsat);
            search.raise_conflict(&padded.collect::<Vec<_>>(), false);
        }
    }
}

impl<T: Theory> batsat::Theory for Adapter<'_, T> {
    fn partial_check(&mut self, search: &mut batsat::TheoryArg) {
        self.check(search, false);
    }

    fn final_check(&mut self, search: &mut batsat::TheoryArg) {
        self.check(search, true);
    }

    fn create_level(&mut self) {
        self.levels += 1;
        self.theory.push_level();
    }

    fn pop_levels(&mut self, count: usize) {
        self.levels -= count;
        self.theory.pop_levels(count);
    }

    fn n_levels(&self) -> usize {
        self.levels
    }

    fn explain_propagation(&mut self, _: batsat::Lit) -> &[batsat::Lit] {
        unreachable!("a theory only raises conflicts")
    }
}
