//! Filling a sketch's holes. Each candidate that is judged gives a clause: the few holes on which
//! its verdict rests. No other completion that agrees on them is tried.

mod clauses;

use crate::program::{Claim, HoleSet};
use crate::{Model, Options, Outcome, Program, Stop, Verifier};
use clauses::{Clause, Clauses};
use itertools::Itertools;
use num_bigint::BigUint;
use orrery_logic::{Budget, Ordered};

/// What is known so far.
#[derive(Clone, Debug, Default)]
pub struct Synthesis {
    /// The first solutions, each as an alternative for every hole.
    pub listed: Vec<Vec<usize>>,
    pub solutions: BigUint,
    /// The completions that were given to the verifier.
    pub candidates: usize,
    /// Why some candidate was neither accepted nor refuted.
    pub undecided: Option<Stop>,
    /// Why the search ended early.
    pub stopped: Option<Stop>,
}

/// With `all`, counts every solution and lists that many. Otherwise stops at the first.
pub fn synthesize(
    program: &Program,
    options: Options,
    all: Option<usize>,
    budget: &Budget,
    progress: &mut dyn FnMut(&Synthesis),
) -> Synthesis {
    let (model, clauses) = (Model::new(program, options), Clauses::new(program.holes.len()));
    let choices = Vec::new();
    let mut search =
        Search { model, all, budget, progress, clauses, choices, result: Synthesis::default() };
    match search.descend() {
        Ok(Some(Clause { accepts: true, .. })) => search.accept(),
        Ok(_) => {}
        Err(stop) => search.result.stopped = Some(stop),
    }
    search.result
}

struct Search<'a> {
    /// With every hole open.
    model: Model<'a>,
    all: Option<usize>,
    budget: &'a Budget,
    progress: &'a mut dyn FnMut(&Synthesis),
    clauses: Clauses,
    /// For the first holes.
    choices: Vec<usize>,
    result: Synthesis,
}

impl<'a> Search<'a> {
    /// Goes through the completions of the choices. If all have one verdict, gives a clause that
    /// says so, and leaves any solutions for the caller to record.
    fn descend(&mut self) -> Result<Option<Clause>, Stop> {
        if let Some(known) = self.clauses.matching(&self.choices, self.budget)? {
            return Ok(Some(known));
        }
        let hole = self.choices.len();
        let clause =
            if hole == self.model.choices.len() { Some(self.judge()?) } else { self.branch(hole)? };
        if let Some(clause) = clause {
            self.clauses.learn(clause, &self.choices, self.budget)?;
        }
        Ok(clause)
    }

    fn branch(&mut self, hole: usize) -> Result<Option<Clause>, Stop> {
        let mut reasons = Some(0);
        for choice in 0..self.model.program.holes[hole].alternatives.len() {
            self.choices.push(choice);
            let below = self.descend()?;
            let irrelevant = below.is_some_and(|clause| clause.holes >> hole == 0);
            if below.is_some_and(|clause| clause.accepts) && !irrelevant {
                self.accept();
            }
            self.choices.pop();
            if irrelevant {
                return Ok(below);
            }
            if self.all.is_none() && !self.result.listed.is_empty() {
                return Ok(None);
            }
            reasons = reasons
                .zip(below.filter(|clause| !clause.accepts))
                .map(|(holes, clause)| holes | clause.holes);
        }
        Ok(reasons.map(|holes| Clause { holes: holes & !(1 << hole), accepts: false }))
    }

    /// Records that every completion of the choices is a solution.
    fn accept(&mut self) {
        let rest = self.model.program.holes[self.choices.len()..]
            .iter()
            .map(|hole| hole.alternatives.len());
        self.result.solutions += self.all.map_or(1u8.into(), |_| rest.clone().product::<BigUint>());
        let room = self.all.unwrap_or(1) - self.result.listed.len();
        let endings = rest.map(|count| 0..count).multi_cartesian_product().take(room);
        self.result.listed.extend(endings.map(|ending| [&self.choices[..], &ending].concat()));
    }

    /// The candidate with only these of its holes filled.
    fn keeping(&self, holes: HoleSet) -> Model<'a> {
        let choices = self
            .choices
            .iter()
            .enumerate()
            .map(|(hole, &choice)| (holes >> hole & 1 == 1).then_some(choice));
        Model { choices: choices.collect(), ..self.model }
    }

    fn judge(&mut self) -> Result<Clause, Stop> {
        self.result.candidates += 1;
        (self.progress)(&self.result);
        let every = (0..self.choices.len()).fold(0, |holes, hole| holes | 1 << hole);
        let verifier = Verifier::hasty(&self.keeping(every), self.budget);
        let judged = if self.model.properties().is_empty() { 0 } else { every };
        let used = || verifier.holes().unwrap_or(judged);
        let mut undecided = None;
        for property in self.model.properties().iter().ordered_by_key(|property| property.goal) {
            let holes = match (verifier.check(&property.claim), property.goal) {
                (Outcome::Unsafe(trace), false) => {
                    trace.steps.iter().fold(0, |holes, step| holes | step.holes)
                }
                (Outcome::Safe(_), true) => self.cause_of_unmet(&property.claim, used())?,
                (Outcome::Unknown { why: why @ (Stop::Budget(_) | Stop::Internal(_)), .. }, _) => {
                    return Err(why);
                }
                (Outcome::Unknown { why, .. }, _) => {
                    undecided = Some(why);
                    continue;
                }
                _ => continue,
            };
            return Ok(Clause { holes, accepts: false });
        }
        self.result.undecided = self.result.undecided.or(undecided);
        Ok(Clause { holes: used(), accepts: undecided.is_none() })
    }

    /// Opens each hole in turn for as long as the goal stays out of reach. An open hole has the
    /// runs of all its alternatives, so none of them would have helped.
    fn cause_of_unmet(&self, goal: &Claim, mut holes: HoleSet) -> Result<HoleSet, Stop> {
        for hole in (0..self.choices.len()).rev() {
            let fewer = holes & !(1 << hole);
            if fewer != holes
                && Verifier::hasty(&self.keeping(fewer), self.budget).proves_briefly(goal)?
            {
                holes = fewer;
            }
        }
        Ok(holes)
    }
}
