//! R_min at one size: states, primes, orbits, formulas, cover, and the check of the result.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_finite::{Instance, Sizes};
use orrery_logic::{Budget, Exhausted, Expr, Ordered, Reorder};
use orrery_symbolic::Found;

use crate::Error;
use crate::atoms::{GroundLiteral, Literal};
use crate::background::Background;
use crate::candidates::{Breadth, Candidate, Candidates};
use crate::cover::Cover;
use crate::lift::Vocabulary;
use crate::pattern::equivalence::{self, Equivalence};
use crate::pattern::walk::Evidence;
use crate::primes::{self, Primes, Scope};
use crate::reach::Reach;

const MOST_SOLUTIONS: usize = 64;

/// The cheapest formulas whose models are exactly the reachable states of one instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Minimum {
    pub sizes: Sizes,
    pub pipeline: Pipeline,
    /// Every clause of any solution, cheapest first.
    pub clauses: Vec<Clause>,
    /// At least one; the first is preferred. Each lists indices into `clauses`.
    pub solutions: Vec<Vec<usize>>,
    /// There are more ties than were listed.
    pub more_solutions: bool,
    pub cost: usize,
}

/// How many things each stage produced. Primes that contradict the background are not counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline {
    pub states: BigUint,
    pub state_orbits: BigUint,
    pub atoms: usize,
    pub primes: usize,
    pub prime_orbits: usize,
    pub super_orbits: usize,
    pub formulas: usize,
    pub cover: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub formula: Expr,
    pub cost: usize,
    /// What it forbids. Primes that mention a lifted guard are left out.
    pub primes: Vec<PrimeOrbit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrimeOrbit {
    pub cube: Vec<GroundLiteral>,
    /// How many primes the cube stands for.
    pub size: usize,
}

impl Minimum {
    pub fn best(&self) -> impl Iterator<Item = &Clause> {
        self.solution(0)
    }

    pub fn solution(&self, index: usize) -> impl Iterator<Item = &Clause> {
        self.solutions[index].iter().map(|&clause| &self.clauses[clause])
    }

    pub(crate) fn formulas(&self, solution: usize) -> Vec<Expr> {
        self.solution(solution).map(|clause| clause.formula.clone()).collect()
    }
}

/// R_min of an instance whose reachable states have been found.
pub fn minimize(instance: &Instance, found: Found, budget: &Budget) -> Result<Minimum, Error> {
    let mut reach = Reach::of(instance, found);
    if reach.states == BigUint::ZERO {
        return Err(Error::Vacuous);
    }
    of_reach(&mut reach, Vocabulary::plain(&instance.protocol().signature), budget)
}

pub(crate) fn of_reach(
    reach: &mut Reach,
    vocabulary: Vocabulary,
    budget: &Budget,
) -> Result<Minimum, Error> {
    let sample = reach.sample(budget)?;
    let evidence = Evidence { samples: &[&sample], budget };
    let harvest = Harvest::new(evidence, Scope { longest: usize::MAX, banned: Vec::new() })?;
    let mut minimum = match harvest.cover(Breadth::Usual, vocabulary)? {
        Some(minimum) => minimum,
        None => (harvest.cover(Breadth::Everything, vocabulary)?)
            .ok_or_else(|| Error::TooLarge("some unreachable states fit no pattern".into()))?,
    };
    for solution in 0..minimum.solutions.len() {
        if !reach.equals(&minimum.formulas(solution), budget)? {
            return Err(Error::Unconfirmed("its models are not the reachable states".into()));
        }
    }
    minimum.pipeline.states = reach.states.clone();
    minimum.pipeline.state_orbits = reach.orbits(budget)?;
    Ok(minimum)
}

/// The primes of a sample, and the equivalences that keep them few.
pub(crate) struct Harvest<'a> {
    evidence: Evidence<'a>,
    pub primes: Primes,
    equivalences: Vec<Equivalence>,
}

impl<'a> Harvest<'a> {
    pub fn new(evidence: Evidence<'a>, mut scope: Scope) -> Result<Self, Exhausted> {
        let (atoms, budget) = (evidence.atoms(), evidence.budget);
        let mut equivalences = equivalence::find(evidence)?;
        equivalences.retain(|e| !scope.banned.contains(&Literal::new(e.dropped, true)));
        let dropped = equivalences.iter().map(|e| Literal::new(e.dropped, true));
        scope.banned.extend(dropped.flat_map(|literal| [literal, !literal]));
        let mut background = Background::new(atoms);
        let mut primes = primes::find(evidence.samples[0], &mut background, &scope, budget)?;
        for cube in equivalences.iter().flat_map(|equivalence| &equivalence.cubes) {
            if primes.orbit_of(cube).is_none() && background.admits(cube, budget)? {
                primes.add(cube.clone(), atoms, budget)?;
            }
        }
        Ok(Self { evidence, primes, equivalences })
    }

    /// The candidates, and the number of super orbits.
    pub fn candidates(
        &self,
        breadth: Breadth,
        vocabulary: Vocabulary,
    ) -> Result<(Vec<Candidate>, usize), Exhausted> {
        let mut candidates = Candidates::new(&self.primes, self.evidence, vocabulary);
        for Equivalence { cubes, pattern, .. } in &self.equivalences {
            if let Some(orbit) = cubes.iter().find_map(|cube| self.primes.orbit_of(cube)) {
                candidates.offer([pattern.clone()], orbit)?;
            }
        }
        let super_orbits = candidates.infer(breadth)?;
        Ok((candidates.finish(), super_orbits))
    }

    fn cover(
        &self,
        breadth: Breadth,
        vocabulary: Vocabulary,
    ) -> Result<Option<Minimum>, Exhausted> {
        let (atoms, primes) = (self.evidence.atoms(), &self.primes);
        let (candidates, super_orbits) = self.candidates(breadth, vocabulary)?;
        let mut cover = Cover::new(atoms, primes, &candidates, self.evidence.budget);
        let mut covers = cover.cheapest(MOST_SOLUTIONS + 1)?;
        let more_solutions = covers.len() > MOST_SOLUTIONS;
        covers.order_by_key(|cover| {
            let members = cover.iter().map(|&at| &candidates[at]);
            let strangeness: usize = members.clone().map(|member| member.strangeness(atoms)).sum();
            (strangeness, members.map(|member| member.cost).max(), cover.clone())
        });
        covers.truncate(MOST_SOLUTIONS);
        let Some(best) = covers.first() else { return Ok(None) };
        let used = covers.iter().flatten().copied().ordered().dedup().collect_vec();
        let renumber =
            |cover: &Vec<usize>| used.iter().positions(|at| cover.contains(at)).collect();
        Ok(Some(Minimum {
            sizes: atoms.instance.request(),
            pipeline: Pipeline {
                atoms: atoms.len(),
                primes: primes.len(),
                prime_orbits: primes.orbits.len(),
                super_orbits,
                formulas: candidates.len(),
                cover: best.len(),
                ..Pipeline::default()
            },
            clauses: used
                .iter()
                .map(|&at| candidates[at].clause(primes, atoms, vocabulary))
                .collect(),
            cost: best.iter().map(|&at| candidates[at].cost).sum(),
            solutions: covers.iter().map(renumber).collect(),
            more_solutions,
        }))
    }
}
