//! Shares the budget among the routes, in rounds that grow, and checks what they find.

use orrery_finite::Sizes;
use orrery_logic::{Budget, Exhausted, Protocol, Verdict};

use crate::features::memberships;
use crate::learn::Learner;
use crate::ledger::{Finding, Ledger};
use crate::oracle::within;
use crate::refute::{by_exploring, by_unrolling};
use crate::samples::Samples;
use crate::system::{Statement, System};
use crate::updr::{Conclusion, Updr};
use crate::walk::Walker;
use crate::{Inference, Language, Lemma, Method, Route};

/// Each route's work in the first round. It doubles from round to round.
const FIRST_TURN: u64 = 1 << 22;
const FIRST_WALKS: usize = 4;
/// No more samples are taken after this round, since each makes every search for a clause slower.
const LAST_SAMPLING_ROUND: u32 = 5;
/// A learner's turn is as long as this many searches for a clause may be.
const SEARCHES_A_TURN: u64 = 8;
const LEAST_PRUNING_WORK: u64 = 1 << 23;
const DEEPEST_UNROLLING: usize = 64;

/// Looks for lemmas that prove every property and obligation of `protocol`, or for a violation.
/// `hints` are tried, and never assumed. `on_lemmas` is shown candidates, which may yet be dropped.
pub fn infer(
    protocol: &Protocol,
    hints: &[Lemma],
    method: Method,
    budget: &Budget,
    on_lemmas: &mut dyn FnMut(Vec<Lemma>),
) -> Inference {
    let automaton = protocol.automaton.as_ref().filter(|_| method != Method::Updr);
    let mut systems = Vec::from_iter(automaton.map(|it| System::phased(protocol, it)));
    if systems.is_empty() || method == Method::Auto {
        systems.push(System::plain(protocol));
    }
    let outcome = match by_unrolling(protocol, 0, &budget.slice(FIRST_TURN)) {
        Some(found) => Ok(found),
        None if method == Method::Updr => updr_alone(&systems[0], budget, on_lemmas),
        None => {
            let teams = systems.iter().map(|system| Team::new(system, hints)).collect();
            take_turns(protocol, teams, budget, on_lemmas)
        }
    };
    outcome.unwrap_or_else(Inference::Exhausted)
}

fn updr_alone(
    system: &System,
    budget: &Budget,
    on_lemmas: &mut dyn FnMut(Vec<Lemma>),
) -> Result<Inference, Exhausted> {
    let conclusion = Updr::new(system).run(budget, &mut |found| on_lemmas(system.lemmas(found)));
    match conclusion {
        Ok(conclusion) => conclude_updr(system, conclusion, budget),
        Err(Exhausted::Work) => budget.check().map(|()| Inference::Undecided),
        Err(exhausted) => Err(exhausted),
    }
}

fn conclude_updr(
    system: &System,
    conclusion: Conclusion,
    budget: &Budget,
) -> Result<Inference, Exhausted> {
    let lemmas = match conclusion {
        Conclusion::Invariant(lemmas) => lemmas,
        Conclusion::AbstractRun { steps } => {
            let real = by_unrolling(system.protocol, steps, budget);
            return real
                .map_or_else(|| budget.check().map(|()| Inference::NoUniversalInvariant), Ok);
        }
    };
    let mut ledger = Ledger::new(system, &lemmas);
    loop {
        let needed = ledger.needed();
        let Some(duty) = ledger.open_duty(&needed) else { break };
        if !matches!(ledger.attempt(duty, &needed, u64::MAX, budget)?, Finding::Settled) {
            return Ok(Inference::Undecided);
        }
    }
    certify(system, &mut ledger, Route::Updr, budget)
}

/// Shortens a finished proof, and has it checked.
fn certify(
    system: &System,
    ledger: &mut Ledger,
    route: Route,
    budget: &Budget,
) -> Result<Inference, Exhausted> {
    within(budget, LEAST_PRUNING_WORK.max(budget.spent() / 8), |slice| ledger.prune(slice))?;
    let lemmas = ledger.lemmas();
    let check = system.check(&lemmas, budget);
    let verdict = check.automaton.unwrap_or(check.verdict);
    Ok(match check.verdict {
        Verdict::Vacuous => Inference::Vacuous,
        Verdict::Violated => {
            by_unrolling(system.protocol, 0, budget).unwrap_or(Inference::Undecided)
        }
        _ if verdict < Verdict::Proved => budget.check().map(|()| Inference::Undecided)?,
        _ => Inference::Inductive { lemmas: system.lemmas(lemmas), route, check },
    })
}

fn take_turns(
    protocol: &Protocol,
    mut teams: Vec<Team>,
    budget: &Budget,
    on_lemmas: &mut dyn FnMut(Vec<Lemma>),
) -> Result<Inference, Exhausted> {
    let mut round = 0;
    loop {
        let turn = FIRST_TURN << round.min(32);
        let mut at = 0;
        while at < teams.len() {
            match teams[at].play(round, turn, budget, on_lemmas)? {
                // The phases hold but leave a property open, which the other team may yet prove.
                Some(Inference::Inductive { check, .. })
                    if check.verdict < Verdict::Proved && at + 1 < teams.len() =>
                {
                    teams.remove(at);
                }
                Some(found) => return Ok(found),
                None => at += 1,
            }
        }
        let share = turn >> (2 + round / 3).min(4);
        let found = by_exploring(protocol, &Sizes::default(), &budget.slice(share))
            .or_else(|| by_unrolling(protocol, DEEPEST_UNROLLING, &budget.slice(share)));
        if let Some(found) = found {
            return Ok(found);
        }
        budget.check()?;
        round += 1;
    }
}

/// The routes that work on one system.
struct Team<'s> {
    system: &'s System<'s>,
    hints: Vec<Statement>,
    walker: Walker<'s>,
    samples: Vec<Samples>,
    /// A learner that has failed starts afresh in the next round, with more samples and patience.
    learners: Vec<(Language, Option<Learner<'s>>)>,
    updr: Option<Updr<'s>>,
}

impl<'s> Team<'s> {
    fn new(system: &'s System<'s>, hints: &[Lemma]) -> Self {
        let signature = &system.protocol.signature;
        let has_quorums = memberships(signature).next().is_some()
            || signature.vocabulary().any(|id| !signature[id].is_state());
        let languages = [Language::Universal, Language::Quorums, Language::Existential];
        let languages = languages.into_iter().filter(|&it| it != Language::Quorums || has_quorums);
        Self {
            system,
            hints: system.statements(hints),
            walker: Walker::new(system),
            samples: vec![Samples::default(); system.phases],
            learners: languages.map(|language| (language, None)).collect(),
            updr: Some(Updr::new(system)),
        }
    }

    fn play(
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
        for (language, slot) in &mut self.learners {
            let learner = match slot {
                Some(learner) => learner,
                None => {
                    let fresh = slot.insert(Learner::new(system, *language, &self.hints, 0));
                    fresh.observe(&self.samples, budget)?;
                    fresh
                }
            };
            learner.patience = turn / SEARCHES_A_TURN;
            let Some(is_proof) = within(budget, turn, |slice| learner.run(slice, &mut show))?
            else {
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
        let Some(updr) = &mut self.updr else { return Ok(None) };
        let Some(conclusion) = within(budget, turn, |slice| updr.run(slice, &mut show))? else {
            return Ok(None);
        };
        self.updr = None;
        let work = if matches!(conclusion, Conclusion::Invariant(_)) { u64::MAX } else { turn };
        let found = within(budget, work, |slice| conclude_updr(system, conclusion, slice))?;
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
