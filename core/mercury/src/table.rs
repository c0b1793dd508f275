//! Numbers for local states.

use crate::LocalState;
use rustc_hash::FxHashMap;

pub type StateId = u32;

#[derive(Default)]
pub(crate) struct StateTable {
    pub states: Vec<LocalState>,
    ids: FxHashMap<LocalState, StateId>,
}

impl StateTable {
    pub fn id(&mut self, state: LocalState) -> StateId {
        *self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() as StateId - 1
        })
    }

    pub fn bytes(&self) -> usize {
        let cells = self.states.first().map_or(0, |state| size_of_val(&state.cells[..]));
        self.states.len().saturating_mul(3 * (size_of::<LocalState>() + cells))
    }
}
