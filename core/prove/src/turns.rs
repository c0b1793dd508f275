//! A hard query gets three searches, which take ever longer turns.
//!
//! One instantiates freely, and is complete on EPR. One looks for a model at growing sizes, and
//! takes up a fact that breeds terms only once a model breaks it. The third is free too, but has
//! only the facts that the second has taken up, which are usually all that a proof needs.

use orrery_logic::{Budget, Exhausted, Span};
use orrery_sat::Answer;

use crate::cycle::shortest_cycle;
use crate::normal::{Fact, Formulas};
use crate::search::{Matcher, Search};
use crate::sizes::{Elements, Finding, SizeSearch};
use crate::{Reason, Session};

const FIRST_TURN: u64 = 1 << 19;

/// Beyond EPR, where a search need not end, no turn is longer than this.
const LONGEST_TURN: u64 = 1 << 27;

/// Within EPR the other searches are only short cuts, and their turns are this much shorter.
const SHORT_CUT_DIVISOR: u64 = 4;

pub enum Decision {
    Core(Vec<Fact>),
    Model { smallest: bool },
}

impl Session<'_> {
    /// Like [`Self::solve`] after a restart, but also finds the small models and shallow proofs
    /// that a quantifier cycle can hide from it.
    pub fn decide(&mut self, facts: &[Fact], budget: &Budget) -> Result<Answer, Exhausted> {
        match self.settle(facts, budget) {
            Ok(Decision::Model { .. }) => Ok(Answer::Sat),
            Ok(Decision::Core(_)) => Ok(Answer::Unsat),
            Err(Reason::Exhausted(exhausted)) => Err(exhausted),
            Err(_) => Err(Exhausted::Work),
        }
    }

    /// The search that settles the query is left in the session.
    pub(crate) fn settle(&mut self, facts: &[Fact], budget: &Budget) -> Result<Decision, Reason> {
        self.restart();
        match settled(self.solve(facts, &budget.slice(FIRST_TURN)), budget)? {
            Some(Answer::Sat) => Ok(Decision::Model { smallest: false }),
            Some(Answer::Unsat) => Ok(Decision::Core(self.core())),
            None => take_turns(self, facts, budget),
        }
    }
}

fn take_turns(session: &mut Session, facts: &[Fact], budget: &Budget) -> Result<Decision, Reason> {
    let Session { encoder, elements, search: free, .. } = session;
    let formulas = &mut encoder.formulas;
    let unplaced: Vec<_> = facts.iter().map(|&fact| (fact, Span::default())).collect();
    let is_decidable = shortest_cycle(formulas, &unplaced).is_empty();
    let (dormant, active) = facts.iter().partition(|&&fact| formulas.breeds_terms(fact));
    let sizes = SizeSearch::new(elements, usize::MAX);
    let mut bounded = Bounded { search: Search::default(), sizes, active, dormant };
    let mut focused = Focused::default();
    let mut turn = FIRST_TURN;
    while turn <= LONGEST_TURN || is_decidable {
        let share = if is_decidable { turn / SHORT_CUT_DIVISOR } else { turn };
        if let Some(decision) =
            settled(bounded.run(formulas, elements, &budget.slice(share)), budget)?
        {
            *free = bounded.search;
            return Ok(decision);
        }
        if !bounded.dormant.is_empty()
            && settled(focused.refutes(formulas, &bounded.active, &budget.slice(share)), budget)?
                == Some(true)
        {
            *free = focused.search;
            return Ok(Decision::Core(free.core(&bounded.active)));
        }
        turn = turn.checked_mul(2).ok_or(Exhausted::Memory)?;
        let share = if is_decidable { turn } else { turn / 2 };
        match settled(free.solve(formulas, facts, &budget.slice(share)), budget)? {
            Some(Answer::Sat) => return Ok(Decision::Model { smallest: false }),
            Some(Answer::Unsat) => return Ok(Decision::Core(free.core(facts))),
            None => {}
        }
    }
    Err(Reason::GaveUp)
}

/// A search that has used up its turn, or outgrown its room, leaves the others to go on.
fn settled<T>(result: Result<T, Exhausted>, budget: &Budget) -> Result<Option<T>, Exhausted> {
    result.map(Some).or_else(|_| budget.check().map(|()| None))
}

struct Bounded {
    search: Search,
    sizes: SizeSearch,
    active: Vec<Fact>,
    dormant: Vec<Fact>,
}

impl Bounded {
    fn run(
        &mut self,
        formulas: &mut Formulas,
        elements: &mut Elements,
        budget: &Budget,
    ) -> Result<Decision, Exhausted> {
        let Self { search, sizes, active, dormant } = self;
        'models: while let Finding::Model = sizes.run(search, elements, formulas, active, budget)? {
            let mut matcher = Matcher::new(formulas, &mut search.model, budget);
            for at in (0..dormant.len()).rev() {
                if !matcher.decides(dormant[at])? {
                    active.push(dormant.remove(at));
                    continue 'models;
                }
            }
            return Ok(Decision::Model { smallest: true });
        }
        Ok(Decision::Core(search.core(active)))
    }
}

#[derive(Default)]
struct Focused {
    search: Search,
    fact_count: usize,
}

impl Focused {
    /// Starts afresh when there are more facts: the terms bred for want of them are dead weight.
    fn refutes(
        &mut self,
        formulas: &Formulas,
        facts: &[Fact],
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        if self.fact_count != facts.len() {
            *self = Self { search: Search::default(), fact_count: facts.len() };
        }
        Ok(self.search.solve(formulas, facts, budget)? == Answer::Unsat)
    }
}
