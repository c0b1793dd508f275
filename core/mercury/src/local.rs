//! The state of one process, and how it reads.

use crate::program::{ActionId, Address, Cell, LocationId, Op, Program, Tag};
use itertools::Itertools;
use smallvec::SmallVec;

/// A set of processes, one bit each. It is always empty in a program without identities.
pub type Processes = i32;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalState {
    pub location: LocationId,
    /// The send that the process waits to make.
    pub parked: Option<Address>,
    pub cells: SmallVec<[i32; 6]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Message {
    pub action: ActionId,
    pub payload: i32,
}

impl Program {
    pub fn initial_state(&self) -> LocalState {
        let mut cells: SmallVec<_> =
            self.variables.iter().map(|variable| variable.initial).collect();
        cells.resize(self.cells, 0);
        LocalState { location: self.initial, parked: None, cells }
    }

    /// The cells that hold sets of processes.
    pub(crate) fn identity_cells(&self) -> impl Iterator<Item = Cell> {
        let sets = self.variables.iter().positions(|variable| variable.range.is_none());
        sets.chain(self.actions.iter().filter_map(|action| action.sender))
    }

    /// Whether a state that comes from outside is one that the interpreter can run.
    pub fn admits(&self, state: &LocalState, processes: usize) -> bool {
        let in_range = |(variable, value): (&crate::program::Variable, _)| {
            variable.range.is_none_or(|range| range.values().contains(value))
        };
        let names_processes =
            |cell: Cell| (state.cells[cell] as u32).checked_shr(processes as u32).unwrap_or(0) == 0;
        state.location < self.locations.len()
            && (state.parked.is_none() || self.parked_on(state).is_some())
            && state.cells.len() == self.cells
            && self.variables.iter().zip(&state.cells).all(in_range)
            && self.identity_cells().all(names_processes)
    }

    pub fn parked_on(&self, state: &LocalState) -> Option<ActionId> {
        match self.code.get(state.parked?)?.0 {
            Op::Send { action, .. } if !self.actions[action].env => Some(action),
            _ => None,
        }
    }

    /// Everything but the location, such as `stored=2`, `won elect` and `to send ack`.
    pub fn details(&self, state: &LocalState) -> Vec<String> {
        let members = |set: Processes| {
            (0..Processes::BITS)
                .filter(move |bit| set >> bit & 1 == 1)
                .map(|bit| process_name(bit as usize))
        };
        let variables = self.variables.iter().zip(&state.cells).map(|(variable, &value)| {
            match variable.range {
                Some(_) => format!("{}={value}", variable.name),
                None => format!("{}={{{}}}", variable.name, members(value).join(",")),
            }
        });
        let tags = self.instances.iter().filter_map(|instance| {
            let tag = state.cells[instance.tag?];
            let verb = if tag == Tag::Win as i32 { "won" } else { "lost" };
            (tag != Tag::None as i32).then(|| format!("{verb} {}", instance.name))
        });
        let senders = self.actions.iter().filter_map(|action| {
            Some(format!("{}.sID={}", action.name, members(state.cells[action.sender?]).next()?))
        });
        variables.chain(tags).chain(senders).chain(self.describe_parking(state)).collect()
    }

    /// A later send of the same action in the same location is told apart by a number.
    fn describe_parking(&self, state: &LocalState) -> Option<String> {
        let (waiting, address) = self.parked_on(state).zip(state.parked)?;
        let code =
            self.locations[state.location].handlers.iter().flat_map(|handler| handler.code.clone());
        let alike =
            |&at: &Address| matches!(self.code[at].0, Op::Send { action, .. } if action == waiting);
        let name = &self.actions[waiting].name;
        Some(match code.take_while(|&at| at < address).filter(alike).count() {
            0 => format!("to send {name}"),
            earlier => format!("to send {name} #{}", earlier + 1),
        })
    }

    /// Such as `Leader(stored=2)`.
    pub fn describe(&self, state: &LocalState) -> String {
        let (name, details) = (&self.locations[state.location].name, self.details(state));
        if details.is_empty() { name.clone() } else { format!("{name}({})", details.join(", ")) }
    }

    /// Such as `ack[3]`.
    pub fn describe_message(&self, Message { action, payload }: Message) -> String {
        let action = &self.actions[action];
        action
            .payload
            .map_or_else(|| action.name.clone(), |_| format!("{}[{payload}]", action.name))
    }
}

pub fn process_name(index: usize) -> String {
    format!("p{}", index + 1)
}
