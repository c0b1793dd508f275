//! Why a step that some process, or the environment, is ready for cannot be taken.

use super::{CRASHED, Event, System};
use crate::interpreter::{Role, Stimulus};
use crate::{Message, StateId, Stop};
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocked {
    /// A consensus is given without values.
    pub event: Event,
    pub process: usize,
    pub hindrance: Hindrance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    CannotReceive,
    FindsNoReceiver,
    /// It is a participant, but is not at a handler for the agreement.
    Absent,
    NoProposal,
}

impl System<'_> {
    /// At most one entry for each action and agreement that has no step at all.
    pub fn blocked(&self, before: &[StateId], enabled: &[Event]) -> Result<Vec<Blocked>, Stop> {
        let program = self.model.program;
        let live = (0..before.len()).filter(|&process| before[process] != CRASHED).collect_vec();
        let inputs =
            program.actions.iter().enumerate().filter(|(_, action)| action.env && action.broadcast);
        let mut offers = inputs
            .map(|(action, a)| (Message { action, payload: *a.payloads().start() }, None))
            .collect_vec();
        for &process in &live {
            let moves = self.moves(before, process, Stimulus::Own)?;
            offers.extend(
                moves.iter().filter_map(|(send, _)| Some((send.as_ref()?.message, Some(process)))),
            );
        }
        let mut blocked = Vec::new();
        for (message, sender) in offers.into_iter().unique_by(|(message, _)| message.action) {
            if !enabled
                .iter()
                .any(|event| matches!(event, Event::Message(sent) if sent.action == message.action))
            {
                blocked.extend(self.unheard(before, &live, message, sender)?);
            }
        }
        let held = |id| {
            enabled.iter().any(
                |event| matches!(event, Event::Partition(i) | Event::Consensus(i, _) if *i == id),
            )
        };
        blocked.extend(
            (0..program.instances.len())
                .filter(|&id| !held(id))
                .filter_map(|id| self.held_up(before, id)),
        );
        Ok(blocked)
    }

    fn unheard(
        &self,
        before: &[StateId],
        live: &[usize],
        message: Message,
        sender: Option<usize>,
    ) -> Result<Option<Blocked>, Stop> {
        let (program, event) = (self.model.program, Event::Message(message));
        if !program.actions[message.action].broadcast {
            return Ok(sender.map(|process| Blocked {
                event,
                process,
                hindrance: Hindrance::FindsNoReceiver,
            }));
        }
        let stimulus =
            Stimulus::Receive(message, sender.map_or(0, |sender| program.identity(sender)));
        for &process in live.iter().filter(|&&process| Some(process) != sender) {
            if self.moves(before, process, stimulus.clone())?.is_empty() {
                return Ok(Some(Blocked { event, process, hindrance: Hindrance::CannotReceive }));
            }
        }
        Ok(None)
    }

    fn held_up(&self, before: &[StateId], instance: usize) -> Option<Blocked> {
        let states = self.states(before);
        let groups = self.model.groups(instance, &states.iter().map(Option::as_ref).collect_vec());
        let is_ready = |role: &Role| matches!(role, Role::Ready { .. });
        let (roles, ready) =
            groups.iter().find_map(|roles| Some((roles, roles.iter().position(is_ready)?)))?;
        let absent = roles.iter().position(|&role| role == Role::Absent);
        let (process, hindrance) =
            absent.map_or((ready, Hindrance::NoProposal), |process| (process, Hindrance::Absent));
        let event = if self.model.program.instances[instance].partition {
            Event::Partition(instance)
        } else {
            Event::Consensus(instance, Default::default())
        };
        Some(Blocked { event, process, hindrance })
    }
}
