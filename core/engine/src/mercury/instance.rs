//! A fixed number of processes, for the graph and the stepper.

use std::collections::HashSet;

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_api::{Breach, Facts, Figure, Move, Scene, Sizes, State};
use orrery_logic::Ordered;
use orrery_mercury::syntax::tokens;
use orrery_mercury::{
    self as mercury, Alike, Blocked, Hindrance, LocalState, Program, TraceStep, process_name,
};

use super::{lanes, picture, runs, sizes};
use crate::{Context, Disabled, Moves, Refusal, System, wording};

type States = Vec<Option<LocalState>>;

/// In a [`State`], stands for the location of a crashed process and the address of an unparked one.
const NONE: u32 = u32::MAX;

pub struct Instance<'a> {
    pub system: mercury::System<'a>,
    pub context: Context<'a>,
}

impl Instance<'_> {
    fn program(&self) -> &Program {
        self.system.model().program
    }

    /// For each process: its location, where it is parked, and its cells.
    fn encode(&self, states: &[Option<LocalState>]) -> State {
        let words = states.iter().flat_map(|state| match state {
            None => vec![NONE; 2 + self.program().cells],
            Some(LocalState { location, parked, cells }) => {
                let place = [*location as u32, parked.map_or(NONE, |address| address as u32)];
                place.into_iter().chain(cells.iter().map(|&cell| cell as u32)).collect()
            }
        });
        State(words.collect())
    }

    fn decode(&self, State(words): &State) -> Result<States, Refusal> {
        let (program, processes) = (self.program(), self.system.processes());
        let local = |words: &[u32]| {
            (words[0] != NONE).then(|| LocalState {
                location: words[0] as usize,
                parked: (words[1] != NONE).then_some(words[1] as usize),
                cells: words[2..].iter().map(|&word| word as i32).collect(),
            })
        };
        let states = words.chunks_exact(2 + program.cells).map(local).collect_vec();
        let whole = words.len() == processes * (2 + program.cells);
        if !whole || !states.iter().flatten().all(|state| program.admits(state, processes)) {
            return Err(Refusal::request("this state belongs to another text or size"));
        }
        Ok(states)
    }

    fn configuration(&self, state: &State) -> Result<mercury::Configuration, Refusal> {
        Ok(self.system.configuration(self.decode(state)?))
    }

    /// Replays each step from the state for as long as `visit` answers true.
    fn each_step(
        &self,
        state: &State,
        alike: Alike,
        mut visit: impl FnMut(Move, State, TraceStep) -> bool,
    ) -> Result<(), Refusal> {
        let before = self.decode(state)?;
        Ok(self.system.for_each_step(
            &self.system.configuration(before.clone()),
            alike,
            &mut |step| {
                self.context.budget.spend(100 * before.len() as u64)?;
                let replayed = self.system.replay(&before, step)?;
                let after = self.encode(&self.system.states(&step.after));
                Ok(visit(runs::to_move(self.program(), &replayed), after, replayed))
            },
        )?)
    }

    fn take(&self, state: &State, wanted: &Move) -> Result<Option<(State, TraceStep)>, Refusal> {
        let mut found = None;
        // The shorter list comes first: it has the steps of every counterexample.
        for alike in [Alike::One, Alike::All] {
            if found.is_none() {
                self.each_step(state, alike, |step, after, replayed| {
                    found = (step == *wanted).then_some((after, replayed));
                    found.is_none()
                })?;
            }
        }
        Ok(found)
    }

    fn listed(&self, state: &State, alike: Alike, limit: usize) -> Result<Moves, Refusal> {
        let mut moves = Moves::default();
        self.each_step(state, alike, |step, after, _| {
            moves.truncated = moves.enabled.len() == limit;
            moves.enabled.extend((!moves.truncated).then_some((step, after)));
            !moves.truncated
        })?;
        Ok(moves)
    }

    fn hindered(
        &self,
        Blocked { event, process, hindrance }: Blocked,
        states: &States,
    ) -> Option<Disabled> {
        let (action, state) =
            (runs::event_name(self.program(), &event).to_owned(), states[process].as_ref()?);
        let condition = match hindrance {
            Hindrance::CannotReceive => "every other live process can receive it",
            Hindrance::FindsNoReceiver => "some other process can receive it",
            Hindrance::Absent => "every participant is at a handler for it",
            Hindrance::NoProposal => "some participant proposes a value",
        };
        let guard = Breach {
            name: action.clone(),
            location: self.context.lines.locate(self.program().locations[state.location].span),
            conjunct: condition.into(),
            witnesses: [(process_name(process), self.program().describe(state))].into(),
            attempt: None,
        };
        Some(Disabled { step: Move { action, ..Move::default() }, guard })
    }
}

impl System for Instance<'_> {
    fn sizes(&self) -> Sizes {
        sizes(self.system.processes())
    }

    fn initial(&self, limit: usize) -> Result<Moves, Refusal> {
        let start = (runs::init(), self.encode(&self.system.states(&self.system.initial())));
        Ok(Moves { enabled: [start].into_iter().take(limit).collect(), truncated: limit == 0 })
    }

    /// If there are too many, those that only repeat another for an equal process are left out.
    fn successors(&self, state: &State, limit: usize) -> Result<Moves, Refusal> {
        let all = self.listed(state, Alike::All, limit)?;
        Ok(if all.truncated {
            Moves { truncated: true, ..self.listed(state, Alike::One, limit)? }
        } else {
            all
        })
    }

    fn apply(&self, from: Option<&State>, step: &Move) -> Result<Option<State>, Refusal> {
        Ok(match from {
            Some(state) => self.take(state, step)?.map(|(after, _)| after),
            None => self
                .initial(1)?
                .enabled
                .pop()
                .filter(|(init, _)| init == step)
                .map(|(_, start)| start),
        })
    }

    fn disabled(&self, state: &State) -> Result<Vec<Disabled>, Refusal> {
        let (configuration, states, mut enabled) =
            (self.configuration(state)?, self.decode(state)?, Vec::new());
        self.system.for_each_step(&configuration, Alike::One, &mut |step| {
            enabled.extend((enabled.last() != Some(&step.event)).then(|| step.event.clone()));
            Ok(true)
        })?;
        let blocked = self.system.blocked(&configuration, &enabled)?;
        Ok(blocked.into_iter().filter_map(|blocked| self.hindered(blocked, &states)).collect())
    }

    fn orbit(&self, state: &State) -> Result<(State, BigUint), Refusal> {
        let configuration = self.configuration(state)?;
        Ok((
            self.encode(&self.system.representative(&configuration)?),
            self.system.orbit_size(&configuration)?,
        ))
    }

    /// Found by swapping neighbours, so that the work is in step with the members listed.
    fn members(&self, state: &State, limit: usize) -> Result<Vec<(State, String)>, Refusal> {
        let states = self.decode(state)?;
        let (mut found, mut next) = (vec![(state.clone(), (0..states.len()).collect_vec())], 0);
        let mut seen = HashSet::from([state.clone()]);
        while next < found.len() && found.len() < limit {
            for place in 1..states.len() {
                self.context.budget.spend(10 * states.len() as u64)?;
                let mut order = found[next].1.clone();
                order.swap(place - 1, place);
                let member = self.encode(&self.system.renamed(&states, &order));
                found.extend(seen.insert(member.clone()).then_some((member, order)));
            }
            next += 1;
        }
        let in_words = |order: Vec<usize>| {
            let moved = order
                .into_iter()
                .enumerate()
                .filter(|(new, old)| new != old)
                .ordered_by_key(|&(_, old)| old);
            wording::renaming(moved.map(|(new, old)| [old, new].map(process_name)))
        };
        Ok(found.into_iter().take(limit).map(|(member, order)| (member, in_words(order))).collect())
    }

    fn breaches(&self, state: &State) -> Result<Vec<Breach>, Refusal> {
        let states = self.decode(state)?;
        let processes = states.iter().map(Option::as_ref).collect_vec();
        let safety = self.system.model().properties().iter().filter(|property| !property.goal);
        let broken =
            safety.filter_map(|property| Some((property, property.claim.breach(&processes)?)));
        Ok(broken
            .map(|(property, found)| {
                runs::breach(self.program(), property, &found, &states, &self.context)
            })
            .collect())
    }

    /// The formula is a property, or a bare set of locations that some process must be in.
    fn satisfy(&self, formula: &str, states: &[State]) -> Result<Vec<bool>, Refusal> {
        let text = self.context.lines.text;
        let is_property =
            tokens(formula).any(|token| ["atmost", "agree", "reachable"].contains(&token.text));
        let claim = if is_property { formula.into() } else { format!("reachable(1, {formula})") };
        let heading =
            if tokens(text).any(|token| token.text == "properties") { "" } else { "properties" };
        let analysis = mercury::analyse(&format!("{text}\n{heading} __typed: {claim}"));
        let Some(program) = &analysis.program else {
            let error = analysis.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
            return Err(Refusal::request(error.map_or("", |error| &error.message)));
        };
        let properties = mercury::Model::new(program, mercury::Options::default()).properties();
        let typed = &properties[properties.len() - 1];
        let holds = |states: States| {
            typed.claim.breach(&states.iter().map(Option::as_ref).collect_vec()).is_some()
                == typed.goal
        };
        states.iter().map(|state| self.decode(state).map(holds)).collect()
    }

    fn facts(&self, state: &State) -> Result<Facts, Refusal> {
        Ok(runs::facts(self.program(), &self.decode(state)?))
    }

    fn picture(
        &self,
        state: &State,
        previous: Option<&State>,
        _: &[String],
    ) -> Result<Scene, Refusal> {
        let previous = previous.map(|state| self.decode(state)).transpose()?;
        Ok(picture::configuration(self.program(), &self.decode(state)?, previous.as_deref()))
    }

    fn follow(&self, run: &[(Move, State)]) -> Result<Option<Figure>, Refusal> {
        let mut steps = Vec::new();
        for ((_, before), (step, _)) in run.iter().tuple_windows() {
            steps.extend(self.take(before, step)?.map(|(_, replayed)| replayed));
        }
        let Some((_, last)) = run.last() else { return Ok(None) };
        let states = self.decode(last)?;
        let processes = states.iter().map(Option::as_ref).collect_vec();
        let mut safety = self.system.model().properties().iter().filter(|property| !property.goal);
        let breach =
            safety.find_map(|property| Some((property, property.claim.breach(&processes)?)));
        let ending = breach.as_ref().map(|(property, breach)| (*property, breach));
        Ok(lanes::figure(self.program(), states.len(), &steps, ending))
    }
}
