//! An instance as a system whose configurations are vectors of counters.

use std::sync::Arc;

use orrery_logic::{Budget, Exhausted};

use super::flows::Flows;
use super::{Configuration, Instance};
use crate::temporal::{Demand, Hop, Letter, Move, System, bits};
use crate::{Atom, Cond, Count, Interner, Predicate, Step, Var};

const BYTES_PER_CONFIGURATION: usize = 100;
const WORK_PER_TEST: u64 = 12;
const WORK_PER_MOVE: u64 = 20;

pub struct Counters<'a> {
    instance: &'a Instance<'a>,
    predicates: &'a [Arc<Predicate>],
    budget: &'a Budget,
    configurations: Interner<Configuration>,
}

impl<'a> Counters<'a> {
    pub fn new(
        instance: &'a Instance,
        predicates: &'a [Arc<Predicate>],
        budget: &'a Budget,
    ) -> Self {
        Self { instance, predicates, budget, configurations: Interner::default() }
    }

    pub fn len(&self) -> usize {
        self.configurations.len()
    }

    pub fn into_configurations(self) -> Vec<Configuration> {
        self.configurations.into_iter().collect()
    }

    /// Up to `limit` first configurations in which the condition may hold.
    pub fn starts(&mut self, condition: &Cond<Var>, limit: usize) -> Result<Vec<usize>, Exhausted> {
        let states = self.instance.model.layers[0].states.len();
        let work = WORK_PER_TEST + condition.atoms().len() as u64;
        let mut partial = vec![(Vec::new(), self.instance.population)];
        let mut found = Vec::new();
        while let Some((counts, spare)) = partial.pop().filter(|_| found.len() < limit) {
            self.budget.spend(work)?;
            if !self.may_hold(condition, &counts, spare) {
                continue;
            }
            if counts.len() == states {
                found.push(self.number(0, counts)?);
            } else {
                let longer = (0..=spare).rev().map(|n| ([&counts[..], &[n]].concat(), spare - n));
                partial.extend(longer);
            }
        }
        Ok(found)
    }

    /// Some flows that make the hop.
    pub fn step(&self, hop: &Hop) -> Result<Step, Exhausted> {
        let mut steps = self.steps(hop.from, hop.reads)?.into_iter();
        let arrivals = Some(self.configurations[hop.by.to].counts.clone());
        let step = steps.find(|(step, letter)| {
            *letter == hop.by.letter && step.arrivals(self.instance.model) == arrivals
        });
        Ok(step.expect("a hop comes from a step").0)
    }

    /// A step for each combination of next counts and letter, with that letter.
    fn steps(&self, from: usize, reads: Letter) -> Result<Vec<(Step, Letter)>, Exhausted> {
        let Configuration { layer, ref counts } = self.configurations[from];
        let conditions = || bits(reads).map(|index| (index, &self.predicates[index].condition));
        let halting = Step::halting(self.instance.model, layer, counts.clone());
        let watched = conditions().flat_map(|(_, condition)| condition.atoms());
        let steps = Flows::new(self.instance, halting, watched).spread(self.budget)?;
        let conditions: Vec<_> = conditions().collect();
        self.budget.spend(steps.len() as u64 * (WORK_PER_MOVE + 5 * conditions.len() as u64))?;
        let with_letter = |step: Step| {
            let holding =
                conditions.iter().filter(|c| step.satisfies(c.1, &self.instance.parameters));
            let letter = holding.map(|(index, _)| 1 << index).sum();
            (step, letter)
        };
        Ok(steps.into_iter().map(with_letter).collect())
    }

    /// False only if the condition fails for all flows, and for all ways of putting up to `spare`
    /// more processes into the states that `counts` does not reach.
    fn may_hold(&self, condition: &Cond<Var>, counts: &[Count], spare: Count) -> bool {
        let at_most = |atom: &Atom<Var>| {
            let (mut known, mut per_spare) = (i128::from(atom.linear().constant()), 0);
            for &(var, coefficient) in atom.linear().terms() {
                let value = match var {
                    Var::Parameter(index) => self.instance.parameters[index],
                    Var::State(index) if index < counts.len() => counts[index],
                    Var::Edge(_) if coefficient > 0 => self.instance.population,
                    Var::Edge(_) => 0,
                    Var::State(_) => {
                        per_spare = per_spare.max(coefficient);
                        0
                    }
                };
                known += i128::from(coefficient * i64::from(value));
            }
            known + i128::from(per_spare * i64::from(spare))
        };
        condition.holds_where(&|atom| at_most(atom) >= 0)
    }

    fn number(&mut self, layer: usize, counts: Vec<Count>) -> Result<usize, Exhausted> {
        let bytes = BYTES_PER_CONFIGURATION + size_of_val(&counts[..]);
        self.budget.fits(self.len().saturating_mul(bytes))?;
        Ok(self.configurations.insert_full(Configuration { layer, counts }).0)
    }
}

impl System for Counters<'_> {
    fn initial(&mut self, demand: &Demand) -> Result<Vec<usize>, Exhausted> {
        self.starts(&demand.condition, usize::MAX)
    }

    fn layer(&self, configuration: usize) -> usize {
        self.configurations[configuration].layer
    }

    fn moves(&mut self, from: usize, demand: &Demand) -> Result<Vec<Move>, Exhausted> {
        self.budget.spend(WORK_PER_TEST)?;
        if !self.may_hold(&demand.condition, &self.configurations[from].counts, 0) {
            return Ok(Vec::new());
        }
        let model = self.instance.model;
        let mut moves = Vec::new();
        for (step, letter) in self.steps(from, demand.reads)? {
            if step.satisfies(&demand.condition, &self.instance.parameters) {
                let arrivals = step.arrivals(model).expect("the population is small");
                moves.push(Move {
                    letter,
                    to: self.number(model.layers[step.layer].next, arrivals)?,
                });
            }
        }
        moves.sort_unstable();
        moves.dedup();
        Ok(moves)
    }
}
