//! From prime orbits to the formulas among which a cover chooses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use orrery_logic::{Exhausted, Expr, Ordered, Reorder, SymbolId};

use crate::atoms::Atoms;
use crate::lift::Vocabulary;
use crate::pattern::constraint::{self, Template};
use crate::pattern::walk::{Evidence, Family, Images};
use crate::pattern::{self, Diagram, Pattern, existential, merged};
use crate::primes::Primes;
use crate::{Clause, PrimeOrbit};

pub(crate) struct Candidate {
    pub pattern: Pattern,
    pub formula: Expr,
    pub cost: usize,
    /// The prime orbits among its cubes, in ascending order.
    pub orbits: Vec<usize>,
    /// The orbit that it was read from.
    source: usize,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Breadth {
    /// Universal formulas for one orbit at a time, with a variable for each of its elements.
    Plain,
    /// Also with further variables.
    Universal,
    /// Also merged and existential formulas.
    Usual,
    /// Also universal formulas with very many variables.
    Everything,
}

pub(crate) struct Candidates<'a> {
    primes: &'a Primes,
    evidence: Evidence<'a>,
    vocabulary: Vocabulary<'a>,
    all: Vec<Candidate>,
    /// For each orbit, the candidates that take it in.
    by_orbit: Vec<Vec<usize>>,
}

impl<'a> Candidates<'a> {
    pub fn new(primes: &'a Primes, evidence: Evidence<'a>, vocabulary: Vocabulary<'a>) -> Self {
        let by_orbit = vec![Vec::new(); primes.orbits.len()];
        Self { primes, evidence, vocabulary, all: Vec::new(), by_orbit }
    }

    /// Returns the number of super orbits.
    pub fn infer(&mut self, breadth: Breadth) -> Result<usize, Exhausted> {
        let atoms = self.evidence.atoms();
        let orbits = self.primes.orbits.iter();
        let diagrams = orbits.map(|orbit| Diagram::new(atoms, &orbit[0])).collect_vec();
        let mut super_orbits: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (orbit, diagram) in diagrams.iter().enumerate() {
            super_orbits
                .entry((diagram.tests.len(), merged::shape(diagram)))
                .or_default()
                .push(orbit);
        }
        let count = super_orbits.len();
        for mut members in super_orbits.into_values() {
            members.order_by_key(|&orbit| (Reverse(diagrams[orbit].sorts.len()), orbit));
            for &orbit in &members {
                self.infer_orbit(orbit, &diagrams[orbit], breadth)?;
            }
            if members.len() > 1 && breadth >= Breadth::Usual {
                let diagrams = members.iter().map(|&orbit| &diagrams[orbit]).collect_vec();
                if diagrams.iter().all(|diagram| diagram.is_small(atoms, None)) {
                    self.offer(merged::of_super_orbit(&diagrams, self.evidence)?, members[0])?;
                }
            }
        }
        Ok(count)
    }

    fn infer_orbit(
        &mut self,
        orbit: usize,
        diagram: &Diagram,
        breadth: Breadth,
    ) -> Result<(), Exhausted> {
        let evidence = self.evidence;
        evidence.budget.spend(100 * diagram.tests.len() as u64)?;
        if breadth >= Breadth::Usual {
            for pattern in existential::uniform(diagram, evidence.atoms()) {
                self.offer(Template::new(pattern, evidence).patterns(&diagram.values)?, orbit)?;
            }
        }
        let cheapest = self.by_orbit[orbit].iter().map(|&at| self.all[at].cost).min();
        let could_beat = |least_cost: usize| cheapest.is_none_or(|known| least_cost < known);
        if could_beat(diagram.sorts.len() + diagram.tests.len())
            && (breadth == Breadth::Everything || diagram.is_small(evidence.atoms(), None))
        {
            let mut patterns = constraint::universal(diagram, evidence)?;
            let is_unsettled = patterns.is_empty();
            if is_unsettled && breadth >= Breadth::Usual {
                for pattern in existential::adjacent(diagram, evidence.atoms()) {
                    patterns.extend(Template::new(pattern, evidence).patterns(&diagram.values)?);
                }
            }
            if is_unsettled && breadth > Breadth::Plain {
                patterns.extend(constraint::universal_with_bystanders(diagram, evidence)?);
            }
            self.offer(patterns, orbit)?;
        }
        let kinds = diagram.tests.iter().unique_by(|test| (test.symbol, test.holds)).count();
        if breadth >= Breadth::Usual && could_beat(1 + kinds) {
            self.offer(existential::mixed(diagram, evidence)?, orbit)?;
        }
        Ok(())
    }

    /// Takes patterns that no sampled state has, unless a known one does as well.
    pub fn offer(
        &mut self,
        patterns: impl IntoIterator<Item = Pattern>,
        source: usize,
    ) -> Result<(), Exhausted> {
        let (atoms, budget) = (self.evidence.atoms(), self.evidence.budget);
        for pattern in patterns {
            let (mut orbits, mut is_empty) = (Vec::new(), true);
            Family::new(&pattern, atoms).for_each(Images::Few, budget, |cube| {
                is_empty = false;
                orbits.extend(self.primes.orbit_of(cube));
            })?;
            orbits.sort_unstable();
            orbits.dedup();
            budget.spend(100 * pattern.factors.len() as u64)?;
            let formula = self.vocabulary.invariant(&pattern);
            let cost = pattern::cost(&formula, atoms.signature());
            let candidate = Candidate { pattern, formula, cost, orbits, source };
            if !is_empty
                && self.rivals(&candidate).all(|rival| !self.all[rival].replaces(&candidate))
            {
                candidate.orbits.iter().for_each(|&at| self.by_orbit[at].push(self.all.len()));
                self.all.push(candidate);
            }
        }
        Ok(())
    }

    fn rivals(&self, candidate: &Candidate) -> impl Iterator<Item = usize> {
        let sharing = candidate.orbits.first().map(|&orbit| self.by_orbit[orbit].clone());
        sharing.unwrap_or_else(|| (0..self.all.len()).collect()).into_iter()
    }

    /// Cheapest first, without those that another replaces.
    pub fn finish(self) -> Vec<Candidate> {
        let is_needed = |(at, candidate): (usize, &Candidate)| {
            self.rivals(candidate).all(|rival| rival == at || !self.all[rival].replaces(candidate))
        };
        let needed = self.all.iter().enumerate().map(is_needed).collect_vec();
        let kept = self.all.into_iter().zip(needed).filter(|&(_, is_needed)| is_needed);
        let mut kept = kept.map(|(candidate, _)| candidate).collect_vec();
        kept.order_by(|a, b| a.rank().cmp(&b.rank()));
        kept
    }
}

impl Candidate {
    /// Does not depend on the size, so that equal minima are listed alike.
    fn rank(&self) -> impl Ord {
        let symbols = self.pattern.tests().filter_map(|test| test.symbol).ordered().collect_vec();
        (self.cost, symbols, &self.formula)
    }

    fn replaces(&self, other: &Self) -> bool {
        if other.orbits.is_empty() {
            return self.formula == other.formula;
        }
        self.cost <= other.cost && other.orbits.iter().all(|o| self.orbits.binary_search(o).is_ok())
    }

    /// Breaks ties. Existentials and denied values are the usual accidents of a small size.
    pub fn strangeness(&self, atoms: &Atoms) -> usize {
        let is_function = |symbol: SymbolId| !atoms.signature()[symbol].is_relation();
        let denials =
            self.pattern.tests().filter(|t| !t.holds && t.symbol.is_some_and(is_function));
        denials.count() + self.pattern.inner.len()
    }

    pub fn clause(&self, primes: &Primes, atoms: &Atoms, vocabulary: Vocabulary) -> Clause {
        let describe = |&orbit: &usize| PrimeOrbit {
            cube: primes.orbits[orbit][0].iter().map(|&literal| atoms.describe(literal)).collect(),
            size: primes.orbits[orbit].len(),
        };
        let orbits = if self.orbits.is_empty() { &[self.source][..] } else { &self.orbits };
        let is_declared =
            |orbit: &PrimeOrbit| !orbit.cube.iter().any(|l| vocabulary.is_lifted(l.symbol));
        let primes = orbits.iter().map(describe).filter(is_declared).collect();
        Clause { formula: self.formula.clone(), cost: self.cost, primes }
    }
}
