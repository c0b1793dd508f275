//! The verdict for every number of processes.

use crate::cover::{Found, Pairs, Proof, Search};
use crate::limits::attempt;
use crate::program::{Claim, HoleSet};
use crate::{Gsp, Model, Options, Overflow, Stop, System, Trace};
use orrery_logic::{Budget, Span};
use std::cell::OnceCell;

/// Work for the search by cubes alone, whose proofs are the easiest to read.
const BRIEF: u64 = 100_000;
/// Work for a method that is tried before one that may run without end.
const FAIR: u64 = 2_000_000;
/// Work for the small sizes, when they are the best hope of an answer.
const AMPLE: u64 = 30_000_000;

/// For a `reachable` goal, `Safe` means unmet and `Unsafe` means met.
#[derive(Clone, Debug)]
pub enum Outcome {
    Safe(Proof),
    /// At the smallest n.
    Unsafe(Trace),
    /// The claim holds for each n up to `checked`.
    Unknown {
        why: Stop,
        checked: usize,
    },
}

pub struct Verifier<'p> {
    model: Model<'p>,
    budget: Budget,
    hasty: bool,
    gsp: OnceCell<Gsp>,
    pairs: OnceCell<Option<Pairs>>,
}

impl<'p> Verifier<'p> {
    pub fn new(model: &Model<'p>, budget: &Budget) -> Self {
        Self {
            model: model.clone(),
            budget: budget.clone(),
            hasty: false,
            gsp: OnceCell::new(),
            pairs: OnceCell::new(),
        }
    }

    /// For checking many models: it does not look for readable proofs, and gives up sooner.
    pub fn hasty(model: &Model<'p>, budget: &Budget) -> Self {
        Self { hasty: true, ..Self::new(model, budget) }
    }

    /// The protocol, if a check has got as far as lowering it.
    pub fn gsp(&self) -> Option<&Gsp> {
        self.gsp.get()
    }

    pub fn check(&self, claim: &Claim) -> Outcome {
        let mut sweep = Sweep { model: &self.model, claim, checked: 0 };
        self.decide(&mut sweep)
            .unwrap_or_else(|why| Outcome::Unknown { why, checked: sweep.checked })
    }

    fn decide(&self, sweep: &mut Sweep) -> Result<Outcome, Stop> {
        let (claim, budget) = (sweep.claim, &self.budget);
        let limit = self.model.program.process_limit();
        if self.model.program.is_named() {
            return sweep
                .within(AMPLE, limit, budget)?
                .map(Outcome::Unsafe)
                .ok_or(Stop::Identities);
        }
        let found = match self.search_briefly(claim)? {
            Some(found) => found,
            None => match sweep.within(FAIR, limit, budget)? {
                Some(trace) => return Ok(Outcome::Unsafe(trace)),
                None => self.search(budget)?.run(claim)?,
            },
        };
        match found {
            Found::Proof(proof) => Ok(Outcome::Safe(proof)),
            Found::Candidate { processes, waypoints } => {
                sweep.checked = sweep.checked.max(processes - 1);
                if !self.model.options.crashes {
                    return self.without_crashes(sweep, processes);
                }
                // Surplus processes can crash, so the candidate is real. Its cubes show the way
                // if the search for a shortest run is too dear.
                let trace = match sweep.within(FAIR, processes, budget)? {
                    Some(trace) => trace,
                    None => {
                        System::new(&self.model, processes, budget)?.guided(&waypoints, claim)?
                    }
                };
                Ok(Outcome::Unsafe(trace))
            }
        }
    }

    fn without_crashes(&self, sweep: &mut Sweep, candidate: usize) -> Result<Outcome, Stop> {
        let last = self.model.program.process_limit().min(candidate + 2);
        if let Some(trace) = sweep.within(AMPLE, last, &self.budget)? {
            return Ok(Outcome::Unsafe(trace));
        }
        let work = if self.hasty { AMPLE } else { u64::MAX };
        let found = attempt(&self.budget, work, |budget| {
            Search { guarded: true, ..self.search(budget)? }.run(sweep.claim)
        })?;
        match found.ok_or(Stop::Incomplete)? {
            Found::Proof(proof) => Ok(Outcome::Safe(proof)),
            Found::Candidate { processes, .. } => {
                sweep.checked = sweep.checked.max(processes - 1);
                sweep
                    .up_to(processes.max(last), &self.budget)?
                    .map(Outcome::Unsafe)
                    .ok_or(Stop::Incomplete)
            }
        }
    }

    /// The plain search, if it ends soon.
    fn search_briefly(&self, claim: &Claim) -> Result<Option<Found>, Stop> {
        if !self.hasty {
            let alone = attempt(&self.budget, BRIEF, |budget| {
                Search { gsp: self.lowered(budget)?, pairs: None, guarded: false, budget }
                    .run(claim)
            })?;
            if alone.is_some() {
                return Ok(alone);
            }
        }
        attempt(&self.budget, FAIR, |budget| self.search(budget)?.run(claim))
    }

    fn lowered(&self, budget: &Budget) -> Result<&Gsp, Stop> {
        once(&self.gsp, || Gsp::lower(&self.model, budget))
    }

    fn search<'a>(&'a self, budget: &'a Budget) -> Result<Search<'a>, Stop> {
        let gsp = self.lowered(budget)?;
        let pairs = once(&self.pairs, || Pairs::of(gsp, budget))?.as_ref();
        Ok(Search { gsp, pairs, guarded: false, budget })
    }

    /// Whether a short search shows that the claim holds, even with crashes.
    pub(crate) fn proves_briefly(&self, claim: &Claim) -> Result<bool, Stop> {
        match self.search_briefly(claim) {
            Err(Stop::Identities | Stop::Processes(_)) => Ok(false),
            found => Ok(matches!(found?, Some(Found::Proof(_)))),
        }
    }

    /// A run that breaks the claim once processes may crash, if a short search finds one.
    pub fn failure_with_crashes(&self, claim: &Claim) -> Option<Trace> {
        let model = Model {
            options: Options { crashes: true, ..self.model.options },
            ..self.model.clone()
        };
        match Verifier::hasty(&model, &self.budget.slice(AMPLE)).check(claim) {
            Outcome::Unsafe(trace) => Some(trace),
            _ => None,
        }
    }

    /// The statements whose value may be out of range, unless a short search shows that none is.
    pub fn overflows(&self) -> Result<&[Span], Stop> {
        let Some(gsp) = self.gsp().filter(|gsp| !gsp.overflows.is_empty()) else { return Ok(&[]) };
        let options = Options { overflow: Overflow::Error, ..self.model.options };
        let strict = Model { options, ..self.model.clone() };
        let range = &strict.properties()[strict.properties().len() - 1].claim;
        Ok(if Verifier::hasty(&strict, &self.budget).proves_briefly(range)? {
            &[]
        } else {
            &gsp.overflows
        })
    }

    /// Completions that agree on these holes behave alike.
    pub(crate) fn holes(&self) -> Option<HoleSet> {
        self.gsp().map(|gsp| gsp.holes)
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

/// The fixed-n checker at growing n.
struct Sweep<'a> {
    model: &'a Model<'a>,
    claim: &'a Claim,
    checked: usize,
}

impl Sweep<'_> {
    fn up_to(&mut self, last: usize, budget: &Budget) -> Result<Option<Trace>, Stop> {
        while self.checked < last {
            if let Some(trace) =
                System::new(self.model, self.checked + 1, budget)?.violation(self.claim)?
            {
                return Ok(Some(trace));
            }
            self.checked += 1;
        }
        Ok(None)
    }

    fn within(&mut self, work: u64, last: usize, budget: &Budget) -> Result<Option<Trace>, Stop> {
        Ok(attempt(budget, work, |budget| self.up_to(last, budget))?.flatten())
    }
}
