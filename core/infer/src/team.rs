//! The routes that work on one system, and what each does with its turn.

use orrery_logic::{Budget, Exhausted};

use crate::conclude::{certify, conclude_updr};
use crate::features::memberships;
use crate::learn::Learner;
use crate::oracle::within;
use crate::refute::by_exploring;
use crate::samples::Samples;
use crate::system::{Statement, System};
use crate::updr::{Conclusion, Updr};
use crate::walk::Walker;
use crate::watch::Watched;
use crate::{Inference, Language, Lemma, Route};

const FIRST_WALKS: usize = 4;
/// No more samples are taken after this round, since each makes every search for a clause slower.
const LAST_SAMPLING_ROUND: u32 = 5;
/// A learner's turn is as long as this many searches for a clause may be.
const SEARCHES_A_TURN: u64 = 8;

/// What a search for a wrong claim gets in a round: less and less, as most faults are shallow.
pub fn refuting_share(round: u32, turn: u64) -> u64 {
    turn >> (2 + round / 3).min(4)
}

pub struct Team<'s> {
    system: &'s System<'s>,
    hints: Vec<Statement>,
    walker: Walker<'s>,
    samples: Vec<Samples>,
    /// A learner that has failed starts afresh in the next round, with more samples and patience.
    learners: Vec<(Language, Option<Learner<'s>>)>,
    updr: Option<Updr<'s>>,
    watched: Option<Watched<'s>>,
}

impl<'s> Team<'s> {
    pub fn new(system: &'s System<'s>, hints: &[Lemma]) -> Self {
        let signature = &system.protocol.signature;
        let languages = [
            Some(Language::Universal),
            memberships(signature).next().map(|_| Language::Quorums),
            signature
                .vocabulary()
                .find(|&id| !signature[id].is_state())
                .map(|_| Language::Definitions),
            Some(Language::Existential),
        ];
        Self {
            system,
            hints: system.statements(hints),
            walker: Walker::new(system),
            samples: vec![Samples::default(); system.phases],
            learners: languages.into_iter().flatten().map(|language| (language, None)).collect(),
            updr: Some(Updr::new(system)),
            watched: Watched::new(system),
        }
    }

    pub fn play(
        &mut self,
        round: u32,
        turn: u64,
        budget: &Budget,
        on_lemmas: &mut dyn FnMut(Vec<Lemma>),
    ) -> Result<Option<Inference>, Exhausted> {
        let system = self.system;
        if round <= LAST_SAMPLING_ROUND {
            self.sample(FIRST_WALKS << round, turn / 2, budget)?;
        }
        if let Some(sizes) = &self.walker.unsafe_at {
            return Ok(by_exploring(system.protocol, sizes, &budget.slice(turn)));
        }
        let mut show = |found| on_lemmas(system.lemmas(found));
        if let Some(found) = self.learn(turn, budget, &mut show)? {
            return Ok(Some(found));
        }
        let fault =
            self.watched.as_ref().and_then(|it| it.refute(refuting_share(round, turn), budget));
        fault.map_or_else(|| self.run_updr(turn, budget, &mut show), |fault| Ok(Some(fault)))
    }

    fn learn(
        &mut self,
        turn: u64,
        budget: &Budget,
        show: &mut dyn FnMut(Vec<Statement>),
    ) -> Result<Option<Inference>, Exhausted> {
        let system = self.system;
        for (language, slot) in &mut self.learners {
            slot.take_if(|learner| learner.is_outgrown(turn / SEARCHES_A_TURN));
            let learner = match slot {
                Some(learner) => learner,
                None => {
                    let fresh = slot.insert(Learner::new(system, *language, &self.hints));
                    fresh.observe(&self.samples, budget)?;
                    fresh
                }
            };
            learner.patience = turn / SEARCHES_A_TURN;
            let Some(is_proof) = within(budget, turn, |slice| learner.run(slice, show))? else {
                continue;
            };
            if is_proof {
                match certify(system, &mut learner.ledger, Route::Learning(*language), budget)? {
                    Inference::Undecided => {}
                    found => return Ok(Some(found)),
                }
            }
            *slot = None;
        }
        Ok(None)
    }

    fn run_updr(
        &mut self,
        turn: u64,
        budget: &Budget,
        show: &mut dyn FnMut(Vec<Statement>),
    ) -> Result<Option<Inference>, Exhausted> {
        let Some(updr) = &mut self.updr else { return Ok(None) };
        let Some(conclusion) = within(budget, turn, |slice| updr.run(slice, show))? else {
            return Ok(None);
        };
        self.updr = None;
        let work = if matches!(conclusion, Conclusion::Invariant(_)) { u64::MAX } else { turn };
        let found = within(budget, work, |slice| conclude_updr(self.system, conclusion, slice))?;
        Ok(found.filter(|it| !matches!(it, Inference::Undecided | Inference::NoUniversalInvariant)))
    }

    fn sample(&mut self, walks: usize, work: u64, budget: &Budget) -> Result<(), Exhausted> {
        let more = self.walker.sample(walks, &budget.slice(work));
        for learner in self.learners.iter_mut().filter_map(|(_, slot)| slot.as_mut()) {
            learner.observe(&more, budget)?;
        }
        self.samples.iter_mut().zip(more).for_each(|(own, more)| own.blocks.extend(more.blocks));
        budget.check()
    }
}
