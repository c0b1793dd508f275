//! Sets of states of one instance as binary decision diagrams, built from the same circuit that
//! the explicit explorer compiles.
//!
//! [`Space`] counts and combines sets. [`survey`] explores on whichever engine wins.

mod bdd;
mod burnside;
mod encoding;
mod layers;
mod order;
mod space;
mod survey;

pub use space::{Set, Space};
pub use survey::{Engine, Found, Survey, survey};
