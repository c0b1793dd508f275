//! The automaton of a negated property, built on demand. A state is a set of formulas that the rest
//! of the run must satisfy. A cycle is accepting if no until is postponed on all of its edges.

use std::rc::Rc;

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Reorder};
use rustc_hash::FxHashMap;

use super::{Letter, Ltl};
use crate::{Cond, Interner, Property, Var};

/// Negation normal form, with shared subformulas.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Layer(usize, bool),
    Predicate(usize, bool),
    And(Vec<usize>),
    Or(Vec<usize>),
    Next(usize),
    Until(usize, usize),
    Release(usize, usize),
}

/// What an automaton state asks of one position.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Demand {
    /// Holds exactly where the state has a transition.
    pub condition: Cond<Var>,
    /// The predicates on which its transitions depend.
    pub reads: Letter,
}

#[derive(Clone, Copy)]
pub struct Transition {
    pub to: usize,
    /// A bit for each until that is put off.
    pub postponed: u64,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    /// In order.
    next: Vec<usize>,
    postponed: u64,
}

pub struct Buchi<'a> {
    property: &'a Property,
    nodes: Interner<Node>,
    untils: Interner<usize>,
    states: Interner<Vec<usize>>,
    transitions: FxHashMap<(usize, usize, Letter), Rc<[Transition]>>,
}

impl<'a> Buchi<'a> {
    pub const START: usize = 0;

    pub fn for_negation(property: &'a Property) -> Self {
        let (nodes, untils, states, transitions) = Default::default();
        let mut automaton = Self { property, nodes, untils, states, transitions };
        let root = automaton.normalise(&property.formula, false);
        automaton.states.insert(vec![root]);
        automaton
    }

    /// From such a state, every continuation breaks the property.
    pub fn is_decided(&self, state: usize) -> bool {
        self.states[state].is_empty()
    }

    /// The predicates that the formula names.
    pub fn predicates(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Predicate(index, _) => Some(*index),
            _ => None,
        })
    }

    fn normalise(&mut self, formula: &Ltl, sign: bool) -> usize {
        let junction = |is_and, parts| if is_and { Node::And(parts) } else { Node::Or(parts) };
        let binary =
            |is_until, a, b| if is_until { Node::Until(a, b) } else { Node::Release(a, b) };
        let mut of = |formula: &Ltl, sign| self.normalise(formula, sign);
        let node = match formula {
            Ltl::Constant(value) => junction(*value == sign, Vec::new()),
            Ltl::Layer(layer) => Node::Layer(*layer, sign),
            Ltl::Predicate(index) => Node::Predicate(*index, sign),
            Ltl::Not(a) => return of(a, !sign),
            Ltl::And(parts) => junction(sign, parts.iter().map(|part| of(part, sign)).collect()),
            Ltl::Or(parts) => junction(!sign, parts.iter().map(|part| of(part, sign)).collect()),
            Ltl::Implies(a, b) => junction(!sign, vec![of(a, !sign), of(b, sign)]),
            Ltl::Next(a) => Node::Next(of(a, sign)),
            Ltl::Eventually(a) => binary(sign, of(&Ltl::Constant(true), sign), of(a, sign)),
            Ltl::Always(a) => binary(!sign, of(&Ltl::Constant(false), sign), of(a, sign)),
            Ltl::Until(a, b) => binary(sign, of(a, sign), of(b, sign)),
        };
        let is_until = matches!(node, Node::Until(..));
        let id = self.nodes.insert_full(node).0;
        if is_until {
            self.untils.insert(id);
        }
        id
    }

    pub fn demand(&self, state: usize, layer: usize) -> Demand {
        let mut reads = 0;
        let parts = self.states[state].iter().map(|&id| self.now(id, layer, &mut reads));
        Demand { condition: Cond::all(parts.collect_vec()), reads }
    }

    fn now(&self, id: usize, layer: usize, reads: &mut Letter) -> Cond<Var> {
        let mut each =
            |ids: &[usize]| ids.iter().map(|&id| self.now(id, layer, reads)).collect_vec();
        match self.nodes[id] {
            Node::Layer(wanted, sign) => Cond::constant((wanted == layer) == sign),
            Node::Predicate(index, sign) if self.property.predicates[index].layer == layer => {
                *reads |= 1 << index;
                self.property.predicates[index].condition.is(sign)
            }
            Node::Predicate(_, sign) => Cond::constant(!sign),
            Node::And(ref parts) => Cond::all(each(parts)),
            Node::Or(ref parts) => Cond::any(each(parts)),
            Node::Next(_) => Cond::constant(true),
            Node::Until(a, b) => Cond::any(each(&[a, b])),
            Node::Release(a, b) => each(&[a, b]).swap_remove(1),
        }
    }

    pub fn step(
        &mut self,
        state: usize,
        (layer, letter): (usize, Letter),
        budget: &Budget,
    ) -> Result<Rc<[Transition]>, Exhausted> {
        if let Some(known) = self.transitions.get(&(state, layer, letter)) {
            return Ok(known.clone());
        }
        let expansion = Expansion { automaton: self, layer, letter, budget };
        let branches = expansion.all(&self.states[state])?;
        let transitions = branches.into_iter().map(|Branch { next, postponed }| Transition {
            to: self.states.insert_full(next).0,
            postponed,
        });
        let transitions: Rc<[_]> = transitions.collect();
        self.transitions.insert((state, layer, letter), transitions.clone());
        Ok(transitions)
    }
}

/// The ways to satisfy formulas at a position whose layer and letter are known.
struct Expansion<'a> {
    automaton: &'a Buchi<'a>,
    layer: usize,
    letter: Letter,
    budget: &'a Budget,
}

impl Expansion<'_> {
    fn one(&self, id: usize) -> Result<Vec<Branch>, Exhausted> {
        let only_if = |holds: bool| Ok(vec![Branch::default(); holds.into()]);
        let again = |postponed| Branch { next: vec![id], postponed };
        match self.automaton.nodes[id] {
            Node::Layer(layer, sign) => only_if((layer == self.layer) == sign),
            Node::Predicate(index, sign) => only_if((self.letter >> index & 1 == 1) == sign),
            Node::And(ref parts) => self.all(parts),
            Node::Or(ref parts) => {
                self.weakest(parts.iter().map(|&part| self.one(part)).flatten_ok().try_collect()?)
            }
            Node::Next(a) => Ok(vec![Branch { next: vec![a], postponed: 0 }]),
            Node::Until(a, b) => {
                let bit = self.automaton.untils.get_index_of(&id).expect("every until has a bit");
                let later = self.both(&self.one(a)?, &[again(1 << bit)])?;
                self.weakest([self.one(b)?, later].concat())
            }
            Node::Release(a, b) => {
                self.both(&self.one(b)?, &[self.one(a)?, vec![again(0)]].concat())
            }
        }
    }

    fn all(&self, ids: &[usize]) -> Result<Vec<Branch>, Exhausted> {
        ids.iter()
            .try_fold(vec![Branch::default()], |so_far, &id| self.both(&so_far, &self.one(id)?))
    }

    fn both(&self, left: &[Branch], right: &[Branch]) -> Result<Vec<Branch>, Exhausted> {
        const BYTES_PER_BRANCH: usize = 200;
        self.budget.fits(left.len().saturating_mul(right.len() * BYTES_PER_BRANCH))?;
        let joined = left.iter().cartesian_product(right).map(|(a, b)| {
            self.budget.spend((10 + a.next.len() + b.next.len()) as u64)?;
            let next = a.next.iter().merge(&b.next).dedup().copied().collect();
            Ok(Branch { next, postponed: a.postponed | b.postponed })
        });
        self.weakest(joined.try_collect()?)
    }

    /// Drops each branch that asks for everything that another does.
    fn weakest(&self, mut branches: Vec<Branch>) -> Result<Vec<Branch>, Exhausted> {
        branches.order_by_key(|branch| (branch.next.len(), branch.postponed.count_ones()));
        let mut kept: Vec<Branch> = Vec::new();
        for branch in branches {
            self.budget.spend(1 + kept.len() as u64)?;
            let includes = |other: &Branch| {
                other.postponed & !branch.postponed == 0
                    && other.next.iter().all(|id| branch.next.binary_search(id).is_ok())
            };
            if !kept.iter().any(includes) {
                kept.push(branch);
            }
        }
        Ok(kept)
    }
}
