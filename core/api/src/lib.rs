//! Everything that crosses between the engine and a front end, as plain data that is the same
//! for every language. It is a crate of its own so that the page need not link the engines.

mod classroom;
mod counts;
mod editor;
mod event;
mod geometry;
mod graph;
mod invariant;
mod link;
mod proof;
mod report;
mod request;
mod scene;
mod settings;
mod step;
mod svg;

pub use classroom::*;
pub use counts::*;
pub use editor::*;
pub use event::*;
pub use geometry::*;
pub use graph::*;
pub use invariant::*;
pub use link::*;
pub use orrery_logic::{Language, Severity, Verdict, limits};
pub use proof::*;
pub use report::*;
pub use request::*;
pub use scene::*;
pub use settings::*;
pub use step::*;
