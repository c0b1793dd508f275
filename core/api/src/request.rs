//! What a front end can ask. A request carries all that its answer depends on.

use serde::{Deserialize, Serialize};

use crate::{
    Answer, Document, EditorQuery, Exercise, GraphQuery, GroundLiteral, Settings, StepQuery,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Chosen by the sender, and repeated in every event that answers it.
    pub revision: u32,
    pub document: Document,
    pub settings: Settings,
    pub job: Job,
}

impl Request {
    /// Whether it asks about one instance of an Ivy or mypyvy text, which the page's small first
    /// download can answer.
    pub fn is_basic(&self) -> bool {
        use Task::{Check, ExplainClause, Explore, Minimize};
        let is_about_one_instance = match &self.job {
            Job::Editor(_) | Job::Graph(_) | Job::Step(_) => true,
            Job::Run(task) => matches!(task, Check | Explore | Minimize | ExplainClause { .. }),
        };
        is_about_one_instance && self.document.language().is_first_order()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Editor(EditorQuery),
    Graph(GraphQuery),
    Step(StepQuery),
    /// Streams progress and partial reports, and ends with a final one.
    Run(Task),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Check,
    Explore,
    /// Explores, then finds R_min at those sizes.
    Minimize,
    /// Grows the sizes until R_min settles, then proves it.
    Cutoff,
    /// What one clause of R_min excludes at the given sizes, and a state that only it excludes.
    ExplainClause {
        clauses: Vec<String>,
        index: usize,
    },
    Verify {
        smt2: bool,
    },
    /// Judges a candidate lemma beside the file's own invariants.
    TryLemma {
        formula: String,
    },
    /// Like `TryLemma`, for the lemma that these facts are never all true of distinct elements.
    BuildLemma {
        literals: Vec<GroundLiteral>,
    },
    /// Searches up to the settings' depth, at any size.
    Bmc,
    Infer {
        method: InferMethod,
    },
    Synthesize {
        all: bool,
    },
    /// Draws the model itself: a process's state machine, a layered or a phase automaton.
    Diagram,
    Grade {
        exercise: Box<Exercise>,
        answer: Answer,
    },
    /// Checks that each solution passes, and that each starting text does not.
    Review {
        exercises: Vec<Exercise>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum InferMethod {
    #[default]
    Auto,
    Updr,
    Phases,
}
