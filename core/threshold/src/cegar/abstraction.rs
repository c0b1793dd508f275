//! The guard automaton. Its states are valuations of each layer's predicates, and a solver finds
//! its transitions over the rationals, which can only add some: it has every run of the model.

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Ordered};
use orrery_sat::Lit;
use rustc_hash::FxHashMap;

use super::encode::{Slot, at, step};
use super::{AbstractNode, Problem};
use crate::arith::Solver;
use crate::temporal::{Buchi, Demand, Move, System, bits};
use crate::{Atom, Cond, Interner, Var};

/// One step from a layer, in a solver that keeps what it learns from round to round.
struct OneStep {
    solver: Solver<Slot>,
    /// The predicates of this layer before the step, and those of the next layer after it.
    before: Vec<Lit>,
    after: Vec<Lit>,
}

pub struct Abstraction<'a> {
    problem: &'a Problem<'a>,
    pub budget: Budget,
    /// By layer. Each is a lower bound, so that an atom and its negation are one predicate.
    pub predicates: Vec<Interner<Atom<Var>>>,
    pub nodes: Interner<AbstractNode>,
    steps: Vec<OneStep>,
    /// By the node, and the literal and the reads of the demand. In order.
    steady_moves: FxHashMap<(usize, Lit, u64), Vec<Move>>,
    demands: FxHashMap<(usize, Demand), Lit>,
}

impl<'a> Abstraction<'a> {
    /// Starts with the atoms of the guards, and of the predicates that the property names.
    pub fn new(problem: &'a Problem, budget: &Budget) -> Result<Self, Exhausted> {
        let Problem { model, property, .. } = problem;
        let (predicates, nodes, steps, steady_moves, demands) = Default::default();
        let budget = budget.clone();
        let mut this = Self { problem, budget, predicates, nodes, steps, steady_moves, demands };
        for (index, layer) in model.layers.iter().enumerate() {
            this.budget.spend(200 * layer.edges.len() as u64)?;
            let mut solver = Solver::new();
            solver.assert(&at(0, &problem.relation));
            solver.assert(&step(model, index, 0));
            this.steps.push(OneStep { solver, before: Vec::new(), after: Vec::new() });
            this.predicates.push(Interner::default());
        }
        let guards =
            model.layers.iter().enumerate().flat_map(|(index, layer)| {
                layer.edges.iter().map(move |edge| (index, &edge.guard))
            });
        let named = Buchi::for_negation(property).predicates().collect_vec().into_iter();
        let named = named.map(|index| &property.predicates[index]).map(|p| (p.layer, &p.condition));
        for (layer, condition) in guards.chain(named) {
            for atom in condition.atoms().into_iter().filter(|atom| !atom.vars().any(Var::is_edge))
            {
                this.budget.spend(20)?;
                this.add_predicate(layer, atom);
            }
        }
        Ok(this)
    }

    /// Returns whether it is new. Nodes from before are void until [`Self::restart`].
    pub fn add_predicate(&mut self, layer: usize, atom: &Atom<Var>) -> bool {
        let atom = atom.as_threshold();
        if !self.predicates[layer].insert(atom.clone()) {
            return false;
        }
        let condition = Cond::Atom(atom);
        for (index, step) in self.steps.iter_mut().enumerate() {
            if index == layer {
                step.before.push(step.solver.literal(&at(0, &condition)));
            }
            if self.problem.model.layers[index].next == layer {
                step.after.push(step.solver.literal(&at(1, &condition)));
            }
        }
        true
    }

    pub fn restart(&mut self) {
        self.nodes.clear();
        self.steady_moves.clear();
        self.steps.iter_mut().for_each(|step| step.solver.forget_enumerations());
    }

    /// Whether a second SAT solver agrees that no transition was missed since the restart.
    pub fn confirm(&self) -> Result<bool, Exhausted> {
        let mut answers =
            self.steps.iter().map(|step| step.solver.confirm_enumerations(&self.budget));
        answers.try_fold(true, |all, answer| Ok(all && answer?))
    }

    fn literal_for(&mut self, layer: usize, demand: &Demand) -> Lit {
        let solver = &mut self.steps[layer].solver;
        let known = self.demands.entry((layer, demand.clone()));
        *known.or_insert_with(|| solver.literal(&at(0, &demand.condition)))
    }

    fn enumerate(
        &mut self,
        from: usize,
        demand: &Demand,
        steady: bool,
    ) -> Result<Vec<Move>, Exhausted> {
        let layer = self.layer(from);
        let mut assumptions = vec![self.literal_for(layer, demand)];
        let OneStep { solver, before, after } = &mut self.steps[layer];
        let valuation = self.nodes[from].valuation.iter().flatten();
        assumptions.extend(before.iter().zip(valuation).map(|(lit, &value)| lit.is(value)));
        assumptions.extend(steady.then(|| solver.literal(&at(0, &self.problem.steady[layer]))));
        let read =
            bits(demand.reads).map(|index| &self.problem.property.predicates[index].condition);
        let read = read.map(|condition| solver.literal(&at(0, condition))).collect_vec();
        let found = solver.enumerate(assumptions, &[&read[..], after].concat(), &self.budget)?;
        let layer = self.problem.model.layers[layer].next;
        let moves = found.into_iter().map(|mut values| {
            let next = AbstractNode { layer, valuation: Some(values.split_off(read.len())) };
            let letter = bits(demand.reads).zip(values).map(|(bit, v)| u64::from(v) << bit).sum();
            Move { letter, to: self.nodes.insert_full(next).0 }
        });
        Ok(moves.ordered().collect())
    }
}

impl System for Abstraction<'_> {
    fn initial(&mut self, _: &Demand) -> Result<Vec<usize>, Exhausted> {
        Ok(vec![self.nodes.insert_full(AbstractNode { layer: 0, valuation: None }).0])
    }

    fn layer(&self, node: usize) -> usize {
        self.nodes[node].layer
    }

    fn moves(&mut self, from: usize, demand: &Demand) -> Result<Vec<Move>, Exhausted> {
        self.enumerate(from, demand, false)
    }

    fn can_recur(&mut self, from: usize, demand: &Demand, by: Move) -> Result<bool, Exhausted> {
        self.budget.spend(100)?;
        let key = (from, self.literal_for(self.layer(from), demand), demand.reads);
        if !self.steady_moves.contains_key(&key) {
            let moves = self.enumerate(from, demand, true)?;
            self.steady_moves.insert(key, moves);
        }
        Ok(self.steady_moves[&key].binary_search(&by).is_ok())
    }
}
