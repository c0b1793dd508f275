//! Phase compatibility: whatever one process does, the others in its phase can keep up.

use super::{Advisor, GlobalEvent};
use crate::gsp::Origin;
use crate::{StateId, Stop};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use orrery_logic::Diagnostic;
use std::collections::BTreeMap;

impl GlobalEvent {
    fn is_heard_in(&self, state: StateId) -> bool {
        self.reacting.domain.binary_search(&state).is_ok()
    }

    /// One that nobody acts on is the environment's, which can always start it.
    fn is_initiable_in(&self, mut states: impl Iterator<Item = StateId>) -> bool {
        self.acting.domain.is_empty()
            || states.any(|state| self.acting.domain.binary_search(&state).is_ok())
    }
}

/// The first complaint about each location and event.
type Hints = BTreeMap<(usize, Origin), Diagnostic>;

impl Advisor<'_> {
    /// Where the protocol is not phase-compatible, and how to repair it.
    pub fn incompatibilities(&self) -> Result<Vec<Diagnostic>, Stop> {
        let mut hints = Hints::new();
        for event in &self.events {
            let prepared = self.leading_to(&event.reacting.domain)?;
            self.actors_react(event, &mut hints);
            self.phases_keep_up(event, &prepared, &mut hints);
            for earlier in &self.events {
                self.budget.spend(
                    1 + 4 * (earlier.acting.domain.len() + earlier.reacting.domain.len()) as u64,
                )?;
                self.reactors_keep_up(earlier, event, &prepared, &mut hints);
            }
        }
        Ok(hints.into_values().collect())
    }

    fn complain(
        &self,
        state: StateId,
        event: &GlobalEvent,
        hints: &mut Hints,
        fault: impl FnOnce() -> String,
    ) {
        let (location, name) = (self.location(state), self.name(event.origin));
        hints.entry((location, event.origin)).or_insert_with(|| {
            let at = &self.program.locations[location];
            let parked = self.gsp.states[state as usize].parked.is_some();
            let repair = if parked { "add" } else { "add a handler for it, or" };
            Diagnostic::warning(at.span, format!("`{}` {}", at.name, fault()))
                .hint(format!("{repair} `passive {name}`"))
        });
    }

    /// A state that acts on an event also reacts to it.
    fn actors_react(&self, event: &GlobalEvent, hints: &mut Hints) {
        for &state in event.acting.domain.iter().filter(|&&state| !event.is_heard_in(state)) {
            self.complain(state, event, hints, || {
                format!("sends `{}` but cannot receive it", self.name(event.origin))
            });
        }
    }

    /// If a local move prepares one process for an event, its whole phase can prepare too.
    fn phases_keep_up(&self, event: &GlobalEvent, prepared: &FixedBitSet, hints: &mut Hints) {
        let phase = |state: StateId| self.phase_of[state as usize];
        let initiable: FixedBitSet =
            event.acting.domain.iter().map(|&state| phase(state)).collect();
        let entered = self.local.pairs().filter(|&(from, to)| from != to && event.is_heard_in(to));
        let entered: BTreeMap<_, _> = entered.map(|(_, to)| (phase(to), to)).collect();
        for state in prepared.zeroes().map(|state| state as StateId) {
            if let Some(&ready) = entered.get(&phase(state))
                && (event.acting.domain.is_empty() || initiable.contains(phase(state)))
            {
                self.complain(state, event, hints, || {
                    let ready = &self.program.locations[self.location(ready)].name;
                    format!("cannot get to `{}`, for which a process of its phase can wait in `{ready}`", self.name(event.origin))
                });
            }
        }
    }

    /// If acting on `earlier` prepares a process for `event`, so does every other part in it.
    fn reactors_keep_up(
        &self,
        earlier: &GlobalEvent,
        event: &GlobalEvent,
        prepared: &FixedBitSet,
        hints: &mut Hints,
    ) {
        let [acted, reacted] = [&earlier.acting, &earlier.reacting]
            .map(|moves| moves.pairs().map(|(_, to)| to).collect_vec());
        if !acted.iter().any(|&state| event.is_heard_in(state))
            || !event.is_initiable_in(acted.iter().chain(&reacted).copied())
        {
            return;
        }
        let unready = acted.iter().filter(|&&state| !event.is_heard_in(state));
        for &state in
            unready.chain(reacted.iter().filter(|&&state| !prepared.contains(state as usize)))
        {
            self.complain(state, event, hints, || {
                format!(
                    "follows `{}` but is not ready for `{}`, which can come next",
                    self.name(earlier.origin),
                    self.name(event.origin)
                )
            });
        }
    }
}
