//! Counterexample-guided refinement of the guard automaton.
//!
//! A proof rests only on the abstraction and the solver's refutations, and a violation only on its
//! replay. A poor interpolant costs time, never soundness.

mod abstraction;
mod encode;
mod population;
#[cfg(test)]
mod tests;
mod unroll;

use std::fmt;

use abstraction::Abstraction;
use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Ordered};
pub(crate) use population::is_unbounded;
use unroll::{Realisation, realise};

use crate::temporal::{Path, Product};
use crate::{Atom, Cond, Model, Property, ReplayError, Run, Var};

const MOST_REFINEMENTS: usize = 25;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Exhausted(Exhausted),
    OpenLoop,
    Integers,
    NoNewPredicate,
    TooManyRefinements,
    Unconfirmed,
    Replay(ReplayError),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Exhausted(exhausted) => return exhausted.fmt(f),
            Self::OpenLoop => {
                "a loop of the abstraction can be neither refuted nor closed: \
                 it can be repeated, but perhaps not for ever"
            }
            Self::Integers => "the search for integer values gave up",
            Self::NoNewPredicate => "a spurious counterexample gave no new predicate",
            Self::TooManyRefinements => {
                return write!(f, "{MOST_REFINEMENTS} refinements were not enough");
            }
            Self::Unconfirmed => "the second SAT solver did not confirm the abstraction",
            Self::Replay(error) => return write!(f, "a counterexample did not replay: {error}"),
        })
    }
}

/// A state of the guard automaton.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AbstractNode {
    pub layer: usize,
    /// The truth of each predicate of the layer. The first node has none: it stands for any start.
    pub valuation: Option<Vec<bool>>,
}

/// A counterexample in the guard automaton: its nodes, and where the last one leads back to.
#[derive(Clone, Debug)]
pub struct AbstractPath {
    pub nodes: Vec<usize>,
    pub loop_start: Option<usize>,
}

/// The part of the guard automaton that the last search met.
#[derive(Clone, Debug, Default)]
pub struct GuardAutomaton {
    /// By layer.
    pub predicates: Vec<Vec<Atom<Var>>>,
    pub nodes: Vec<AbstractNode>,
    pub edges: Vec<(usize, usize)>,
    pub counterexample: Option<AbstractPath>,
}

#[derive(Clone, Debug)]
pub struct Refinement {
    /// The steps of the spurious counterexample, and where its loop begins.
    pub steps: usize,
    pub loop_start: Option<usize>,
    /// The new predicates, with their layers.
    pub predicates: Vec<(usize, Atom<Var>)>,
}

pub(crate) struct Problem<'a> {
    model: &'a Model,
    property: &'a Property,
    relation: Cond<Var>,
    steady: Vec<Cond<Var>>,
}

impl<'a> Problem<'a> {
    /// Is the property true at all parameters that satisfy both the relation and `restriction`?
    pub fn new(model: &'a Model, property: &'a Property, restriction: Cond<Var>) -> Self {
        let relation = Cond::all([model.relation.clone(), restriction]);
        Self { model, property, relation, steady: encode::steadiness(model) }
    }

    fn relation_decides(&self, atom: &Atom<Var>) -> bool {
        let conjuncts = match &self.relation {
            Cond::All(conjuncts) => conjuncts,
            only => std::slice::from_ref(only),
        };
        conjuncts.iter().any(|conjunct| matches!(conjunct, Cond::Atom(stated) if stated.as_threshold() == atom.as_threshold()))
    }
}

/// After running out of budget, the loop can go on with the predicates that it has.
pub(crate) struct Cegar<'a> {
    problem: &'a Problem<'a>,
    abstraction: Option<Abstraction<'a>>,
    pub refinements: Vec<Refinement>,
    pub automaton: GuardAutomaton,
}

impl From<Exhausted> for Reason {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl<'a> Cegar<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (refinements, automaton) = Default::default();
        Self { problem, abstraction: None, refinements, automaton }
    }

    /// A counterexample, or `None` if the property holds for all parameters.
    pub fn run(&mut self, budget: &Budget) -> Result<Option<Run>, Reason> {
        let abstraction = match &mut self.abstraction {
            Some(abstraction) => abstraction,
            none => none.insert(Abstraction::new(self.problem, budget)?),
        };
        abstraction.budget = budget.clone();
        loop {
            abstraction.restart();
            let mut product = Product::new(abstraction, self.problem.property, budget);
            let path = product.search()?;
            let edges = product.links().ordered().dedup().collect();
            self.automaton = snapshot(abstraction, edges, path.as_ref());
            let Some(path) = path else {
                return if abstraction.confirm()? { Ok(None) } else { Err(Reason::Unconfirmed) };
            };
            let mut predicates = match realise(self.problem, &path, budget)? {
                Realisation::Real(run) => return Ok(Some(run)),
                Realisation::Open(reason) => return Err(reason),
                Realisation::Spurious(predicates) => predicates,
            };
            if self.refinements.len() == MOST_REFINEMENTS {
                return Err(Reason::TooManyRefinements);
            }
            predicates.retain(|(layer, atom)| abstraction.add_predicate(*layer, atom));
            predicates.iter_mut().for_each(|(_, atom)| *atom = atom.as_threshold());
            if predicates.is_empty() {
                return Err(Reason::NoNewPredicate);
            }
            let (steps, loop_start) = (path.hops.len(), path.loop_start);
            self.refinements.push(Refinement { steps, loop_start, predicates });
        }
    }
}

fn snapshot(
    abstraction: &Abstraction,
    edges: Vec<(usize, usize)>,
    path: Option<&Path>,
) -> GuardAutomaton {
    let predicates = abstraction.predicates.iter().map(|atoms| atoms.iter().cloned().collect());
    GuardAutomaton {
        predicates: predicates.collect(),
        nodes: abstraction.nodes.iter().cloned().collect(),
        edges,
        counterexample: path.map(|path| AbstractPath {
            nodes: path.hops.iter().map(|hop| hop.from).collect(),
            loop_start: path.loop_start,
        }),
    }
}
