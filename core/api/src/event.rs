//! What the engine sends back.

use serde::{Deserialize, Serialize};

use crate::{EditorAnswer, GraphAnswer, Report, StepAnswer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub revision: u32,
    pub body: EventBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventBody {
    Progress(Progress),
    /// All that is known so far. It stays true if the run is stopped.
    Partial(Box<Report>),
    /// Ends a run, and any other job that was refused or ran out of budget.
    Done(Box<Report>),
    Editor(EditorAnswer),
    Graph(GraphAnswer),
    Step(StepAnswer),
}

impl EventBody {
    /// Each request gets exactly one final event.
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::Progress(_) | Self::Partial(_))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Such as "exploring: 1,200 orbits at depth 7".
    pub message: String,
}
