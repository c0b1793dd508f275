//! The search for a model with the fewest elements. It shrinks counterexamples, and beyond EPR it
//! finds the finite models that ever deeper terms would miss.

use std::collections::BTreeSet;

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Signature, SortId};
use orrery_sat::Answer;

use crate::normal::{Fact, Formulas, Node, Term};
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
    ///
    /// The names can be permuted freely, so the `i`th ground term of `facts` may as well be one of
    /// the first `i`. Without that, showing a sort too small is a pigeonhole problem.
    pub fn bounds(
        &mut self,
        formulas: &mut Formulas,
        sizes: &[usize],
        facts: &[Fact],
    ) -> Vec<Fact> {
        let mut terms = Vec::new();
        facts.iter().rev().for_each(|&fact| collect_arguments(formulas, fact, &mut terms));
        let bound = |(at, &size): (usize, &usize)| {
            let sort = self.sorts[at].0;
            let names = self.names(formulas, sort, size);
            let any = formulas.var(0, sort);
            let is_named = is_one_of(formulas, any, &names);
            let mut parts = vec![formulas.forall(&[any], is_named)];
            let of_sort = terms.iter().copied().filter(|&term| formulas.sort_of(term) == sort);
            for (rank, term) in of_sort.unique().take(size - 1).enumerate().collect_vec() {
                parts.push(is_one_of(formulas, term, &names[..=rank]));
            }
            formulas.and(parts)
        };
        sizes.iter().enumerate().map(bound).collect()
    }
}

fn is_one_of(formulas: &mut Formulas, term: Term, names: &[Term]) -> Fact {
    let choices: Vec<Fact> = names.iter().map(|&name| formulas.equal(term, name)).collect();
    formulas.or(choices)
}

/// The arguments of the atoms of a closed fact.
fn collect_arguments(formulas: &Formulas, fact: Fact, found: &mut Vec<Term>) {
    match &formulas[fact] {
        Node::And(parts) => parts.iter().for_each(|&part| collect_arguments(formulas, part, found)),
        Node::Atom(_, arguments) => found.extend(arguments),
        Node::Equal(a, b) => found.extend([a, b]),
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
                let bounds = elements.bounds(formulas, &sizes, facts);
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
