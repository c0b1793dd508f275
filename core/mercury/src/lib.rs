//! Mercury: systems of identical processes that are built on agreement.
//!
//! [`analyse`] turns text into a [`Program`]. A [`System`] runs it with a fixed number of
//! processes, straight from the language's semantics. A [`Verifier`] answers for every number, by
//! lowering the program to a global synchronization protocol and searching backwards from its bad
//! configurations. [`synthesize`] fills the holes of a sketch. The two checkers share only the
//! handler interpreter, so each tests the other, and a [`Trace`] exists only once it has replayed.

pub mod advice;
mod cover;
mod evaluate;
mod fixed;
mod gsp;
mod interpreter;
pub mod limits;
mod local;
mod model;
pub mod program;
mod resolve;
pub mod sketch;
pub mod syntax;
mod synthesis;
mod table;
mod verify;

pub use cover::{Cube, Proof};
pub use fixed::{
    Alike, Blocked, Configuration, Event, Exploration, Hindrance, Lane, Part, Step, System, Trace,
    TraceStep,
};
pub use gsp::Gsp;
pub use limits::Stop;
pub use local::{LocalState, Message, process_name};
pub use model::{Breach, Model, Options, Overflow};
pub use program::Program;
pub use synthesis::{Synthesis, synthesize};
pub use table::StateId;
pub use verify::{Outcome, Verifier};

use orrery_logic::{Diagnostic, Reorder};

/// All that is known of a text without running it.
pub struct Analysis {
    /// Absent if there is an error among the diagnostics.
    pub program: Option<Program>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every name that was read, in order. Broken text has them too.
    pub mentions: Vec<syntax::Mention>,
}

pub fn analyse(source: &str) -> Analysis {
    let syntax::Parsed { tree, mut diagnostics, mentions } = syntax::parse(source);
    let program = diagnostics.is_empty().then(|| resolve::resolve(source, &tree, &mut diagnostics));
    diagnostics.order_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();
    let program = program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    Analysis { program, diagnostics, mentions }
}
