//! Tries to realise an abstract counterexample over the integers.

use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted};
use orrery_sat::Lit;

use super::encode::{Slot, at, step};
use super::{Problem, Reason};
use crate::arith::{Solution, Solver};
use crate::temporal::{Hop, Path, bits};
use crate::{Atom, Cond, Count, Linear, Run, Step, Var};

const MOST_LOOP_COPIES: usize = 3;

type Values = BTreeMap<Slot, i64>;

pub enum Realisation {
    Real(Run),
    /// With the predicates, by layer, that rule it out.
    Spurious(Vec<(usize, Atom<Var>)>),
    Open(Reason),
}

struct Unrolling<'a> {
    problem: &'a Problem<'a>,
    budget: &'a Budget,
    solver: Solver<Slot>,
    /// By position, the one after the last step included.
    layers: Vec<usize>,
    /// The positions at which a copy of the loop begins.
    loop_starts: Vec<usize>,
}

pub fn realise(problem: &Problem, path: &Path, budget: &Budget) -> Result<Realisation, Exhausted> {
    let (solver, loop_starts) = (Solver::new(), Vec::new());
    let mut unrolling = Unrolling { problem, budget, solver, layers: vec![0], loop_starts };
    unrolling.solver.assert(&at(0, &problem.relation));
    let (stem, cycle) = path.hops.split_at(path.loop_start.unwrap_or(path.hops.len()));
    if !unrolling.extend(stem, false)? {
        return unrolling.interpolate();
    }
    if cycle.is_empty() {
        return match unrolling.solver.solve(&[], budget)? {
            Solution::Found(values) => unrolling.witness(Vec::new(), values),
            Solution::Refuted => unrolling.interpolate(),
            Solution::Undecided => Ok(Realisation::Open(Reason::Integers)),
        };
    }
    for _ in 0..MOST_LOOP_COPIES {
        unrolling.loop_starts.push(unrolling.end());
        if !unrolling.extend(cycle, true)? {
            return unrolling.interpolate();
        }
        let closes =
            Cond::any(unrolling.loop_starts.iter().map(|&start| unrolling.closes_at(start)));
        let closes = vec![unrolling.solver.literal(&closes)];
        if let Solution::Found(values) = unrolling.solver.solve(&closes, budget)? {
            return unrolling.witness(closes, values);
        }
    }
    match unrolling.solver.solve(&[], budget)? {
        Solution::Refuted => unrolling.interpolate(),
        Solution::Found(_) => Ok(Realisation::Open(Reason::OpenLoop)),
        Solution::Undecided => Ok(Realisation::Open(Reason::Integers)),
    }
}

impl Unrolling<'_> {
    fn end(&self) -> usize {
        self.layers.len() - 1
    }

    /// Adds steps, and returns false as soon as they cannot be taken even over the rationals.
    fn extend(&mut self, hops: &[Hop], steady: bool) -> Result<bool, Exhausted> {
        let Problem { model, property, .. } = self.problem;
        for hop in hops {
            let (position, layer) = (self.end(), self.layers[self.end()]);
            let letter = bits(hop.reads)
                .map(|bit| property.predicates[bit].condition.is(hop.by.letter >> bit & 1 == 1));
            let steady = steady.then(|| self.problem.steady[layer].clone());
            self.solver.assert(&step(model, layer, position));
            self.solver.assert(&at(position, &Cond::all(letter.chain(steady))));
            self.layers.push(model.layers[layer].next);
            if !self.solver.is_feasible(&[], self.budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn closes_at(&self, start: usize) -> Cond<Slot> {
        let states = 0..self.problem.model.layers[self.layers[start]].states.len();
        Cond::all(states.map(Var::State).map(|var| {
            Linear::new([(Slot::new(start, var), 1), (Slot::new(self.end(), var), -1)], 0)
                .equals_zero()
        }))
    }

    /// Cuts each conflict of the refutation at each position.
    fn interpolate(&self) -> Result<Realisation, Exhausted> {
        let mut predicates = Vec::new();
        for conflict in self.solver.refutation(self.budget)? {
            for (cut, &layer) in self.layers.iter().enumerate().skip(1) {
                self.budget.spend(500)?;
                let interpolant =
                    conflict.interpolant(|slot| slot.position.is_some_and(|p| p < cut));
                // An atom over parameters alone may have come from either side of the cut.
                let shared =
                    conflict.atoms().filter(|atom| atom.vars().all(|s| s.position.is_none()));
                for atom in interpolant.iter().flat_map(Cond::atoms).chain(shared) {
                    if let Cond::Atom(atom) = atom.rename(|slot| slot.var)
                        && !self.problem.relation_decides(&atom)
                    {
                        predicates.push((layer, atom));
                    }
                }
            }
        }
        Ok(Realisation::Spurious(predicates))
    }

    /// The run of a solution, after lowering each parameter in turn and then the population.
    fn witness(
        mut self,
        mut assumptions: Vec<Lit>,
        mut values: Values,
    ) -> Result<Realisation, Exhausted> {
        let model = self.problem.model;
        let parameters = (0..model.parameters.len()).map(|index| vec![Var::Parameter(index)]);
        let population = (0..model.layers[0].states.len()).map(Var::State).collect();
        for vars in parameters.chain([population]) {
            let sum = Linear::new(vars.into_iter().map(|var| (Slot::new(0, var), 1)), 0);
            values = self.solver.minimise(&sum, &mut assumptions, values, self.budget)?;
        }
        Ok(match self.run(&values) {
            None => Realisation::Open(Reason::Integers),
            Some(run) => match run.replay(model, self.problem.property) {
                Ok(()) => Realisation::Real(run),
                Err(error) => Realisation::Open(Reason::Replay(error)),
            },
        })
    }

    /// `None` if a value is too great for a [`Count`].
    fn run(&self, values: &Values) -> Option<Run> {
        let model = self.problem.model;
        let value = |slot| values.get(&slot).copied().unwrap_or(0);
        let read = |position, var: fn(usize) -> Var, count: usize| {
            let values = (0..count).map(|index| value(Slot::new(position, var(index))));
            values.map(Count::try_from).try_collect().ok()
        };
        let steps = self.layers[..self.end()].iter().enumerate().map(|(position, &layer)| {
            let counts = read(position, Var::State, model.layers[layer].states.len())?;
            let flows = read(position, Var::Edge, model.layers[layer].edges.len())?;
            Some(Step { layer, counts, flows })
        });
        let closes = |&start: &usize| self.closes_at(start).holds(|slot| value(slot).into());
        let loop_start = self.loop_starts.iter().copied().find(closes);
        let parameters = read(0, Var::Parameter, model.parameters.len())?;
        Run::new(model, parameters, steps.collect::<Option<_>>()?, loop_start)
    }
}
