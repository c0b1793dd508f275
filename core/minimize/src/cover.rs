//! The cheapest sets of candidates that exclude every unreachable state.
//!
//! This is an implicit hitting set. The unreachable states are never listed. A SAT solver finds
//! one that the present choice lets through, and the candidates that exclude it become a row.

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Ordered};
use orrery_sat::{Answer, Lit};

use crate::atoms::Atoms;
use crate::background::Background;
use crate::candidates::Candidate;
use crate::hitting;
use crate::pattern::walk::Family;
use crate::primes::Primes;

pub(crate) struct Cover<'a> {
    primes: &'a Primes,
    candidates: &'a [Candidate],
    families: Vec<Family<'a>>,
    background: Background,
    budget: &'a Budget,
    /// Each forbids one orbit's primes.
    orbit_switches: Vec<Lit>,
    /// Each forbids one candidate's cubes. Few are ever grounded.
    candidate_switches: Vec<Option<Lit>>,
    rows: Vec<Vec<usize>>,
}

impl<'a> Cover<'a> {
    pub fn new(
        atoms: &'a Atoms,
        primes: &'a Primes,
        candidates: &'a [Candidate],
        budget: &'a Budget,
    ) -> Self {
        let mut background = Background::new(atoms);
        let (mut orbit_switches, mut holds_some_prime) = (Vec::new(), Vec::new());
        for orbit in &primes.orbits {
            let [switch, holds] = [(); 2].map(|()| background.solver.new_lit_preferring(false));
            orbit.iter().for_each(|cube| background.forbid(cube, switch));
            // Every question is symmetric, so one prime stands for its orbit.
            orbit[0].iter().for_each(|&literal| background.forbid(&[!literal], holds));
            orbit_switches.push(switch);
            holds_some_prime.push(holds);
        }
        background.solver.add_clause(holds_some_prime);
        Self {
            families: candidates.iter().map(|c| Family::new(&c.pattern, atoms)).collect(),
            candidate_switches: vec![None; candidates.len()],
            rows: Vec::new(),
            primes,
            candidates,
            background,
            budget,
            orbit_switches,
        }
    }

    /// Up to `limit` covers of least cost. There are none if all candidates together fall short.
    pub fn cheapest(&mut self, limit: usize) -> Result<Vec<Vec<usize>>, Exhausted> {
        let costs = self.candidates.iter().map(|candidate| candidate.cost).collect_vec();
        let mut wanted = 1;
        loop {
            let choices = hitting::cheapest(&self.rows, &costs, wanted, self.budget)?;
            let known = self.rows.len();
            for choice in &choices {
                let meets = |row: &Vec<usize>| row.iter().any(|item| choice.contains(item));
                if self.rows[known..].iter().all(meets) {
                    self.add_rows_missed_by(choice)?;
                }
            }
            if self.rows.len() == known {
                if wanted == limit {
                    return Ok(choices);
                }
                wanted = limit;
            }
        }
    }

    /// Each new row comes from a state that breaks other orbits than the ones before.
    fn add_rows_missed_by(&mut self, choice: &[usize]) -> Result<(), Exhausted> {
        let mut assumed: Vec<Lit> = choice.iter().map(|&at| self.switch(at)).try_collect()?;
        while self.background.solver.solve(&assumed, self.budget)? == Answer::Sat {
            let (state, broken) = self.nearly_reachable(&assumed)?;
            let mut row = Vec::new();
            for (at, (candidate, family)) in self.candidates.iter().zip(&self.families).enumerate()
            {
                if candidate.orbits.iter().any(|orbit| broken.contains(orbit))
                    || family.occurs_in(&state, self.budget)?
                {
                    row.push(at);
                }
            }
            let related = row.iter().flat_map(|&at| &self.candidates[at].orbits).chain(&broken);
            assumed.extend(related.ordered().dedup().map(|&orbit| self.orbit_switches[orbit]));
            self.rows.push(row);
        }
        Ok(())
    }

    /// Moves from the solver's model to a state that has primes of as few orbits as it can, and
    /// names those. Such a state makes a short row.
    fn nearly_reachable(&mut self, assumed: &[Lit]) -> Result<(Vec<bool>, Vec<usize>), Exhausted> {
        let mut assumed = assumed.to_vec();
        let mut open = (0..self.primes.orbits.len()).collect_vec();
        let mut broken = Vec::new();
        loop {
            let state = self.background.model();
            self.budget
                .spend(open.iter().map(|&at| self.primes.orbits[at].len() as u64 / 2).sum())?;
            let is_clean = |orbit: &mut usize| {
                !self.primes.orbits[*orbit].iter().any(|cube| cube.iter().all(|l| state[l.index()]))
            };
            assumed.extend(open.extract_if(.., is_clean).map(|orbit| self.orbit_switches[orbit]));
            loop {
                let Some(orbit) = open.pop() else { return Ok((state, broken)) };
                assumed.push(self.orbit_switches[orbit]);
                if self.background.solver.solve(&assumed, self.budget)? == Answer::Sat {
                    break;
                }
                assumed.pop();
                broken.push(orbit);
            }
        }
    }

    fn switch(&mut self, candidate: usize) -> Result<Lit, Exhausted> {
        if let Some(switch) = self.candidate_switches[candidate] {
            return Ok(switch);
        }
        let switch = self.background.exclude(&self.families[candidate], self.budget)?;
        self.candidate_switches[candidate] = Some(switch);
        Ok(switch)
    }
}
