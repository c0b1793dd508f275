//! Shares the budget among the routes, in rounds that grow.

use orrery_logic::{Budget, Exhausted, Protocol, Verdict};

use crate::conclude::conclude_updr;
use crate::refute::{briefly, by_unrolling};
use crate::system::System;
use crate::team::{Team, refuting_share};
use crate::updr::Updr;
use crate::{Inference, Lemma, Method};

/// Each route's work in the first round. It doubles from round to round.
const FIRST_TURN: u64 = 1 << 22;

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
    let plain = System::plain(protocol);
    let has_claims = !plain.goals.is_empty() || !plain.demands.is_empty();
    if systems.is_empty() || method == Method::Auto && has_claims {
        systems.push(plain);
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
        if let Some(found) = briefly(protocol, refuting_share(round, turn), budget) {
            return Ok(found);
        }
        budget.check()?;
        round += 1;
    }
}
