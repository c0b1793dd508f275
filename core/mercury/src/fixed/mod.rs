//! The fixed-n checker: a given number of processes, run straight from the semantics.

mod agreements;
mod blocked;
mod exploration;
mod replay;
mod steps;
mod symmetry;

pub use blocked::{Blocked, Hindrance};
pub use exploration::Exploration;
pub use replay::{Lane, Trace, TraceStep};
pub use steps::Alike;

use crate::interpreter::{Send, Stimulus, Values};
use crate::limits::{NAMED_PROCESSES, PROCESSES};
use crate::local::Processes;
use crate::program::{Claim, InstanceId, Program};
use crate::table::StateTable;
use crate::{Breach, LocalState, Message, Model, StateId, Stop};
use orrery_logic::Budget;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Ref, RefCell};
use std::rc::Rc;

/// The state of each process. A crashed one keeps its place, so that runs need no renaming.
pub type Configuration = Vec<StateId>;

const CRASHED: StateId = StateId::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Internal,
    /// A rendezvous or a broadcast. If no process sends it, the environment does.
    Message(Message),
    Partition(InstanceId),
    Consensus(InstanceId, Values),
    Crash,
}

/// What one process does in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    None,
    Acts,
    Sends,
    Receives,
    Wins,
    Loses,
    Decides,
    Crashes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub event: Event,
    pub parts: Vec<Part>,
    pub after: Configuration,
}

type Moves = Rc<[(Option<Send>, StateId)]>;

pub struct System<'p> {
    model: Model<'p>,
    processes: usize,
    budget: Budget,
    table: RefCell<StateTable>,
    moves: RefCell<FxHashMap<(StateId, Processes, Stimulus), Moves>>,
}

impl Program {
    pub fn process_limit(&self) -> usize {
        if self.is_named() { NAMED_PROCESSES } else { PROCESSES }
    }

    fn identity(&self, process: usize) -> Processes {
        if self.is_named() { 1 << process } else { 0 }
    }
}

impl<'p> System<'p> {
    pub fn new(model: &Model<'p>, processes: usize, budget: &Budget) -> Result<Self, Stop> {
        let limit = model.program.process_limit();
        if processes > limit {
            return Err(Stop::Processes(limit));
        }
        let (table, moves) = Default::default();
        Ok(Self { model: model.clone(), processes, budget: budget.clone(), table, moves })
    }

    pub fn model(&self) -> &Model<'p> {
        &self.model
    }

    pub fn processes(&self) -> usize {
        self.processes
    }

    pub fn initial(&self) -> Configuration {
        vec![self.id(self.model.program.initial_state()); self.processes]
    }

    /// `None` stands for a crashed process. The program must [admit](Program::admits) the others.
    pub fn configuration(
        &self,
        states: impl IntoIterator<Item = Option<LocalState>>,
    ) -> Configuration {
        states.into_iter().map(|state| state.map_or(CRASHED, |state| self.id(state))).collect()
    }

    pub fn states(&self, configuration: &[StateId]) -> Vec<Option<LocalState>> {
        let table = self.table.borrow();
        configuration.iter().map(|&id| table.states.get(id as usize).cloned()).collect()
    }

    pub fn breach(&self, claim: &Claim, configuration: &[StateId]) -> Option<Breach> {
        let table = self.table.borrow();
        let states: SmallVec<[_; 16]> =
            configuration.iter().map(|&id| table.states.get(id as usize)).collect();
        claim.breach(&states)
    }

    fn id(&self, state: LocalState) -> StateId {
        self.table.borrow_mut().id(state)
    }

    fn state(&self, id: StateId) -> Ref<'_, LocalState> {
        Ref::map(self.table.borrow(), |table| &table.states[id as usize])
    }

    /// The interpreter's answer, remembered.
    fn moves(&self, before: &[StateId], process: usize, stimulus: Stimulus) -> Result<Moves, Stop> {
        let key = (before[process], self.model.program.identity(process), stimulus);
        self.budget.spend(2)?;
        if let Some(moves) = self.moves.borrow().get(&key) {
            return Ok(moves.clone());
        }
        let reaction = self.model.react(&self.state(key.0), key.1, &key.2, &self.budget)?;
        let mut moves: Vec<_> =
            reaction.moves.into_iter().map(|m| (m.send, self.id(m.to))).collect();
        moves.sort_unstable();
        moves.dedup();
        let moves = Moves::from(moves);
        self.moves.borrow_mut().insert(key, moves.clone());
        self.budget.fits(self.bytes())?;
        Ok(moves)
    }

    fn bytes(&self) -> usize {
        const REMEMBERED_BYTES: usize = 192;
        self.table
            .borrow()
            .bytes()
            .saturating_add(self.moves.borrow().len().saturating_mul(REMEMBERED_BYTES))
    }
}
