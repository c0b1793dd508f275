//! The search: rational and integer solving, enumeration, and the conflicts behind a refutation.

use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Ordered};
use orrery_sat::{Answer, Lit};

use super::encoder::Encoder;
use super::simplex::Multiples;
use super::{Conflict, Unknown};
use crate::{Cond, Linear};

/// Branch and bound need not end, so one call makes no more branches than this.
const MOST_BRANCHES: usize = 150;
const WORK_PER_CONFLICT_ATOM: u64 = 30;

pub enum Solution<V> {
    /// Variables that no atom mentions are left out.
    Found(BTreeMap<V, i64>),
    Refuted,
    Undecided,
}

/// A finished enumeration, kept so that a second solver can confirm that it missed nothing.
struct Enumeration {
    switch: Lit,
    assumptions: Vec<Lit>,
    exclusions: Vec<Vec<Lit>>,
}

pub struct Solver<V> {
    encoder: Encoder<V>,
    asserted: Vec<Lit>,
    branches: Vec<Lit>,
    conflicts: Vec<Multiples>,
    enumerations: Vec<Enumeration>,
}

fn forbidding(conflict: &Multiples) -> impl Iterator<Item = Lit> {
    conflict.iter().map(|part| !part.0)
}

impl<V: Unknown> Solver<V> {
    pub fn new() -> Self {
        let (asserted, branches, conflicts, enumerations) = Default::default();
        Self { encoder: Encoder::new(), asserted, branches, conflicts, enumerations }
    }

    pub fn literal(&mut self, condition: &Cond<V>) -> Lit {
        self.encoder.literal(condition)
    }

    pub fn assert(&mut self, condition: &Cond<V>) {
        let lit = self.literal(condition);
        self.encoder.add_clause(&[lit]);
        self.asserted.push(lit);
    }

    /// Solves over the rationals. False means that there is no integer solution either.
    pub fn is_feasible(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Exhausted> {
        self.search(assumptions, &[], budget)
    }

    /// In a solution, each `decided` literal or its tightened negation holds.
    fn search(
        &mut self,
        assumptions: &[Lit],
        decided: &[Lit],
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        while self.encoder.sat.solve(assumptions, budget)? == Answer::Sat {
            let decided = decided.iter().map(|&lit| lit.is(self.encoder.sat.value(lit)));
            let goals = self.asserted.iter().chain(assumptions).copied().chain(decided);
            let bounds = self.encoder.needed_bounds(goals.collect());
            let Some(mut conflict) = self.encoder.simplex.check(bounds, budget)? else {
                return Ok(true);
            };
            conflict.retain(|part| part.0 != Lit::TRUE);
            assert!(self.encoder.conflict(&conflict).is_valid(), "a Farkas certificate is wrong");
            budget.spend(conflict.len() as u64 * WORK_PER_CONFLICT_ATOM)?;
            self.encoder.sat.add_clause(forbidding(&conflict));
            self.conflicts.push(conflict);
        }
        Ok(false)
    }

    /// Solves over the integers. A branch is a new atom that the SAT solver must decide.
    pub fn solve(
        &mut self,
        assumptions: &[Lit],
        budget: &Budget,
    ) -> Result<Solution<V>, Exhausted> {
        for _ in 0..MOST_BRANCHES {
            if !self.search(assumptions, &self.branches.clone(), budget)? {
                return Ok(Solution::Refuted);
            }
            let values = self.encoder.unknowns.iter();
            let values =
                values.map(|(&var, &variable)| (var, self.encoder.simplex.value(variable)));
            let Some((var, value)) = values.clone().find(|(_, value)| !value.is_integer()) else {
                let whole = values.map(|(var, value)| Some((var, value.floor()?)));
                return Ok(whole
                    .collect::<Option<_>>()
                    .map_or(Solution::Undecided, Solution::Found));
            };
            let Some(floor) = value.floor().filter(|&floor| floor < i64::MAX) else { break };
            let branch = self.literal(&Linear::new([(var, -1)], floor).at_least_zero());
            self.branches.push(branch);
        }
        Ok(Solution::Undecided)
    }

    /// Lowers `sum` from its value in the solution `best`, by bisection. The bound that it reaches
    /// joins the assumptions.
    pub fn minimise(
        &mut self,
        sum: &Linear<V>,
        assumptions: &mut Vec<Lit>,
        mut best: BTreeMap<V, i64>,
        budget: &Budget,
    ) -> Result<BTreeMap<V, i64>, Exhausted> {
        let value = |values: &BTreeMap<V, i64>| {
            let sum = sum.value(|var| values.get(&var).map_or(0, |&value| value.into()));
            sum.min((i64::MAX - 1).into()) as i64
        };
        let at_most = |bound| sum.times(-1).plus(bound).at_least_zero();
        let mut least = 0;
        while least < value(&best) {
            let middle = least.midpoint(value(&best) - 1);
            let bounded = [&assumptions[..], &[self.literal(&at_most(middle))]].concat();
            match self.solve(&bounded, budget)? {
                Solution::Found(values) => best = values,
                Solution::Refuted | Solution::Undecided => least = middle + 1,
            }
        }
        assumptions.push(self.literal(&at_most(value(&best))));
        Ok(best)
    }

    /// Every combination of values that `outputs` take in rational solutions.
    pub fn enumerate(
        &mut self,
        assumptions: Vec<Lit>,
        outputs: &[Lit],
        budget: &Budget,
    ) -> Result<Vec<Vec<bool>>, Exhausted> {
        let switch = self.encoder.switch();
        let switched = [&[switch], &assumptions[..]].concat();
        let (mut found, mut exclusions) = (Vec::new(), Vec::new());
        while self.search(&switched, outputs, budget)? {
            let values = outputs.iter().map(|&lit| self.encoder.sat.value(lit)).collect_vec();
            let differences = outputs.iter().zip(&values).map(|(lit, &value)| lit.is(!value));
            let exclusion = differences.chain([!switch]).collect_vec();
            self.encoder.sat.add_clause(exclusion.iter().copied());
            exclusions.push(exclusion);
            found.push(values);
        }
        self.encoder.sat.add_clause([!switch]);
        self.enumerations.push(Enumeration { switch, assumptions, exclusions });
        Ok(found)
    }

    /// Leaves the enumerations so far out of [`Self::confirm_enumerations`].
    pub fn forget_enumerations(&mut self) {
        self.enumerations.clear();
    }

    /// Asks a second SAT solver whether the checked conflicts leave no further combination.
    pub fn confirm_enumerations(&self, budget: &Budget) -> Result<bool, Exhausted> {
        let mut cnf = self.encoder.structure.clone();
        self.conflicts.iter().for_each(|conflict| cnf.add(forbidding(conflict)));
        for Enumeration { switch, assumptions, exclusions } in &self.enumerations {
            assumptions.iter().for_each(|&assumption| cnf.add([!*switch, assumption]));
            exclusions.iter().for_each(|exclusion| cnf.add(exclusion.iter().copied()));
        }
        cnf.add(self.enumerations.iter().map(|enumeration| enumeration.switch));
        cnf.confirm_unsat(&[], budget)
    }

    /// Once the assertions are refuted: conflicts that refute them, none of which can be spared.
    pub fn refutation(&self, budget: &Budget) -> Result<Vec<Conflict<'_, V>>, Exhausted> {
        let mut sat = orrery_sat::Solver::new();
        while sat.var_count() < self.encoder.sat.var_count() {
            sat.new_lit();
        }
        self.encoder.structure.clauses().for_each(|clause| sat.add_clause(clause.iter().copied()));
        let mut selected = BTreeMap::new();
        for conflict in &self.conflicts {
            let selector = sat.new_lit();
            sat.add_clause(forbidding(conflict).chain([!selector]));
            selected.insert(selector, conflict);
        }
        // Long conflicts are tried for removal first: they give the most particular interpolants.
        let mut candidates =
            selected.keys().copied().ordered_by_key(|s| selected[s].len()).collect_vec();
        let mut needed = Vec::new();
        while let Some(candidate) = candidates.pop() {
            match sat.solve(&[&needed[..], &candidates].concat(), budget)? {
                Answer::Sat => needed.push(candidate),
                Answer::Unsat => {
                    let core = sat.core().ordered().collect_vec();
                    candidates.retain(|selector| core.binary_search(selector).is_ok());
                }
            }
        }
        Ok(needed.iter().map(|selector| self.encoder.conflict(selected[selector])).collect())
    }
}
