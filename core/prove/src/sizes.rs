//! The search for a model with the fewest elements. It shrinks counterexamples, and beyond EPR it
//! finds the finite models that ever deeper terms would miss.

use std::collections::BTreeSet;

use orrery_logic::{Budget, Exhausted, Signature, SortId};
use orrery_sat::Answer;

use crate::normal::{Fact, Formulas, Term};
use crate::search::{Model, Search};

/// Constants that name the elements of each uninterpreted sort.
pub struct Elements {
    sorts: Vec<(SortId, Vec<Term>)>,
}

impl Elements {
    pub fn new(signature: &Signature) -> Self {
        Self { sorts: signature.uninterpreted_sorts().map(|sort| (sort, Vec::new())).collect() }
    }

    pub fn sizes(&self, model: &Model) -> Vec<usize> {
        self.sorts.iter().map(|(sort, _)| model.size(*sort)).collect()
    }

    pub fn names(&mut self, formulas: &mut Formulas, sort: SortId, count: usize) -> Vec<Term> {
        let Some((_, names)) = self.sorts.iter_mut().find(|entry| entry.0 == sort) else {
            return (0..count).map(|element| formulas.value(sort, element as u32)).collect();
        };
        names.resize_with(names.len().max(count), || formulas.fresh_constant(sort));
        names[..count].to_vec()
    }

    /// For each uninterpreted sort, that every element is one of its first so many names.
    pub fn bounds(&mut self, formulas: &mut Formulas, sizes: &[usize]) -> Vec<Fact> {
        let bound = |(at, &size): (usize, &usize)| {
            let sort = self.sorts[at].0;
            let any = formulas.var(0, sort);
            let names = self.names(formulas, sort, size);
            let choices: Vec<Fact> = names.iter().map(|&name| formulas.equal(any, name)).collect();
            let is_named = formulas.or(choices);
            formulas.forall(&[any], is_named)
        };
        sizes.iter().enumerate().map(bound).collect()
    }
}

pub enum Finding {
    Model,
    /// There is none at any size.
    Refutation,
    NothingSmaller,
}

/// Tries sizes in order of their sum. A core names the sorts of which one must grow.
pub struct SizeSearch {
    untried: BTreeSet<(usize, Vec<usize>)>,
    /// Bounds on some sorts, by position, that are known to be too tight together.
    too_small: Vec<Vec<(usize, usize)>>,
    total_limit: usize,
}

impl SizeSearch {
    /// Looks at sizes that add up to less than `total_limit`.
    pub fn new(elements: &Elements, total_limit: usize) -> Self {
        let count = elements.sorts.len();
        Self { untried: [(count, vec![1; count])].into(), too_small: Vec::new(), total_limit }
    }

    /// After running out, it can be called again and goes on.
    pub fn run(
        &mut self,
        search: &mut Search,
        elements: &mut Elements,
        formulas: &mut Formulas,
        facts: &[Fact],
        budget: &Budget,
    ) -> Result<Finding, Exhausted> {
        while let Some((total, sizes)) =
            self.untried.first().filter(|next| next.0 < self.total_limit).cloned()
        {
            budget.spend(10 + self.too_small.len() as u64)?;
            let applies = |bounds: &&Vec<_>| bounds.iter().all(|&(at, most)| sizes[at] <= most);
            let Some(culprits) = self.too_small.iter().filter(applies).min_by_key(|b| b.len())
            else {
                let bounds = elements.bounds(formulas, &sizes);
                if search.solve(formulas, &[facts, &bounds].concat(), budget)? == Answer::Sat {
                    return Ok(Finding::Model);
                }
                let core = search.core(&bounds);
                if core.is_empty() {
                    return Ok(Finding::Refutation);
                }
                let blamed = (0..sizes.len()).filter(|&at| core.contains(&bounds[at]));
                self.too_small.push(blamed.map(|at| (at, sizes[at])).collect());
                continue;
            };
            self.untried.pop_first();
            for &(at, most) in culprits {
                let mut larger = sizes.clone();
                larger[at] = most + 1;
                self.untried.insert((total + larger[at] - sizes[at], larger));
            }
        }
        Ok(Finding::NothingSmaller)
    }
}
