//! Everything about one finite instance of a protocol.
//!
//! An [`Instance`] gives each sort a size and numbers the atoms of a state in a [`Layout`]. The
//! [`Grounder`] turns formulas and actions into a [`Circuit`] over those atoms, the
//! [`Canonizer`] picks one member of each symmetry orbit, and [`explore`] searches the orbits
//! breadth first. Every trace is replayed on the plain evaluator before it is returned.

pub mod bits;
mod circuit;
mod error;
mod explore;
mod ground;
mod instance;
mod meter;
mod solve;
mod stepping;
mod store;
mod symmetry;

pub use circuit::{Circuit, Lanes, Lit, Node, Tape, Tseitin, Wire};
pub use error::Error;
pub use explore::{End, Event, Exploration, Level, Options, Violation, explore};
pub use ground::{GroundAction, Grounder};
pub use instance::{Features, Instance, Layout, Order, Quorum, Reductions, Size, Sizes};
pub use num_bigint::BigUint;
pub use solve::Vacuity;
pub use stepping::{Canonical, Capped};
pub use symmetry::{Canonizer, Permutation};
