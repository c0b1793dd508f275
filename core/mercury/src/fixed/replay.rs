//! The judge of runs. It checks given steps against the semantics, on plain local states, and uses
//! nothing of the code that enumerates them.

use super::agreements::proposals;
use super::{Event, Part, Step, System};
use crate::interpreter::{Move, Role, Stimulus};
use crate::program::{Claim, HoleSet, InstanceId};
use crate::{Breach, LocalState, Message, Model, Stop};
use itertools::{Itertools, izip};

const REFUSED: Stop = Stop::Internal("a run does not replay");

/// A run from the initial configuration that has been replayed, and that ends in a breach.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    pub processes: usize,
    pub steps: Vec<TraceStep>,
    pub breach: Breach,
}

#[derive(Clone, Debug)]
pub struct TraceStep {
    pub event: Event,
    pub lanes: Vec<Lane>,
    /// Every completion that agrees on these holes has this step.
    pub(crate) holes: HoleSet,
}

/// One process in one step.
#[derive(Clone, Debug)]
pub struct Lane {
    pub part: Part,
    /// After the step. `None` once it has crashed.
    pub state: Option<LocalState>,
    /// What it sent to the environment.
    pub outputs: Vec<Message>,
    /// Whether the same part in the same event could have led it elsewhere.
    pub chose: bool,
}

impl System<'_> {
    pub(super) fn counterexample(&self, steps: &[Step], claim: &Claim) -> Result<Trace, Stop> {
        let mut current = vec![Some(self.model.program.initial_state()); self.processes];
        let mut replayed = Vec::new();
        for step in steps {
            let step = self.replay(&current, step)?;
            current = step.lanes.iter().map(|lane| lane.state.clone()).collect();
            replayed.push(step);
        }
        let breach =
            claim.breach(&current.iter().map(Option::as_ref).collect_vec()).ok_or(REFUSED)?;
        Ok(Trace { processes: self.processes, steps: replayed, breach })
    }

    /// Checks one step, and finds what each process sent to the environment in it.
    pub fn replay(&self, before: &[Option<LocalState>], step: &Step) -> Result<TraceStep, Stop> {
        let Step { event, parts, .. } = step;
        let before = before.iter().map(Option::as_ref).collect_vec();
        let mut holes = self.model.allows(event, parts, &before).ok_or(REFUSED)?;
        let mut lanes = Vec::new();
        for (process, &part, state) in izip!(0.., parts, self.states(&step.after)) {
            let (outputs, chose) = match (before[process], self.stimulus(event, parts, part)) {
                (Some(from), Some(stimulus)) => {
                    let own = self.model.program.identity(process);
                    let moves = self.model.react(from, own, &stimulus, &self.budget)?.moves;
                    let moves = moves.into_iter().filter(|each| self.sends_as(each, step, part));
                    let (fitting, others): (Vec<_>, Vec<_>) =
                        moves.partition(|each| Some(&each.to) == state.as_ref());
                    let taken = fitting
                        .into_iter()
                        .min_by_key(|taken| taken.holes.count_ones())
                        .ok_or(REFUSED)?;
                    holes |= taken.holes;
                    (taken.outputs, !others.is_empty())
                }
                (Some(_), None) if part == Part::Crashes && state.is_none() => (Vec::new(), false),
                (from, _) if part == Part::None && from == state.as_ref() => (Vec::new(), false),
                _ => return Err(REFUSED),
            };
            lanes.push(Lane { part, state, outputs, chose });
        }
        Ok(TraceStep { event: event.clone(), lanes, holes })
    }

    fn stimulus(&self, event: &Event, parts: &[Part], part: Part) -> Option<Stimulus> {
        let sender = parts.iter().position(|&part| part == Part::Sends);
        Some(match (event, part) {
            (Event::Internal, Part::Acts) | (Event::Message(_), Part::Sends) => Stimulus::Own,
            (&Event::Message(message), Part::Receives) => Stimulus::Receive(
                message,
                sender.map_or(0, |sender| self.model.program.identity(sender)),
            ),
            (&Event::Partition(instance), Part::Wins) => Stimulus::Win(instance),
            (&Event::Partition(instance), Part::Loses) => Stimulus::Lose(instance),
            (&Event::Partition(instance), Part::None) => Stimulus::Aside(instance),
            (Event::Consensus(instance, values), Part::Decides) => {
                Stimulus::Decide(*instance, values.clone())
            }
            _ => return None,
        })
    }

    /// Whether the move sends just what its part in the step says, to whom the step says.
    fn sends_as(&self, taken: &Move, step: &Step, part: Part) -> bool {
        let Some(send) = taken.send else { return part != Part::Sends };
        let receiver = step.parts.iter().position(|&part| part == Part::Receives);
        let receiver = receiver.map(|receiver| self.model.program.identity(receiver));
        step.event == Event::Message(send.message)
            && send.target.is_none_or(|target| Some(target) == receiver)
    }
}

impl Model<'_> {
    /// Whether the right processes take part. If so, the holes that this depends on.
    fn allows(
        &self,
        event: &Event,
        parts: &[Part],
        before: &[Option<&LocalState>],
    ) -> Option<HoleSet> {
        let count = |wanted| parts.iter().filter(|&&part| part == wanted).count();
        let allowed = match *event {
            Event::Internal => count(Part::Acts) == 1 && count(Part::Crashes) == 0,
            Event::Crash => count(Part::Crashes) == 1 && self.options.crashes,
            Event::Message(Message { action, payload }) => {
                let action = &self.program.actions[action];
                let (senders, live) = (usize::from(!action.env), before.iter().flatten().count());
                let receivers = if action.broadcast { live.checked_sub(senders)? } else { 1 };
                action.payloads().contains(&payload)
                    && [Part::Sends, Part::Receives, Part::Crashes].map(count)
                        == [senders, receivers, 0]
            }
            Event::Partition(instance) | Event::Consensus(instance, _) => {
                let groups = self.groups(instance, before);
                let allowed = groups.iter().any(|roles| self.agrees(instance, event, parts, roles));
                return (allowed && count(Part::Crashes) == 0)
                    .then(|| self.program.instances[instance].cardinality.holes());
            }
        };
        allowed.then_some(0)
    }

    fn agrees(&self, instance: InstanceId, event: &Event, parts: &[Part], roles: &[Role]) -> bool {
        let (chosen, candidates) = match event {
            Event::Consensus(_, decided) => {
                let proposals = proposals(roles);
                if !decided.is_sorted_by(|a, b| a < b)
                    || !decided.iter().all(|value| proposals.contains(value))
                {
                    return false;
                }
                (decided.len(), proposals.len())
            }
            _ => (
                parts.iter().filter(|&&part| part == Part::Wins).count(),
                parts.iter().filter(|&&part| part != Part::None).count(),
            ),
        };
        let cardinalities = self.values(&self.program.instances[instance].cardinality);
        let in_role = |(&role, &part)| {
            role != Role::Absent && (role == Role::Outside) == (part == Part::None)
        };
        chosen > 0
            && cardinalities.iter().any(|&k| chosen == k.min(candidates))
            && roles.iter().zip(parts).all(in_role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, analyse};
    use orrery_logic::Budget;

    #[test]
    fn a_step_that_is_tampered_with_is_refused() {
        let source = "process P initial location A on Partition<p>(All,1) win: goto B lose: goto C
                      location B location C";
        let program = analyse(source).program.unwrap();
        let system =
            System::new(&Model::new(&program, Options::default()), 3, &Budget::unlimited())
                .unwrap();
        let start = system.initial();
        let step = system.find_step(&start, |_| Ok(true)).unwrap().unwrap();
        let replays = |step: &Step| system.replay(&system.states(&start), step).is_ok();
        assert!(replays(&step));
        for (part, state) in
            [(Part::Wins, step.after[0]), (Part::Loses, step.after[0]), (Part::None, start[0])]
        {
            let mut forged = step.clone();
            (forged.parts[2], forged.after[2]) = (part, state);
            assert!(!replays(&forged), "{part:?}");
        }
    }
}
