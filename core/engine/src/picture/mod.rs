//! The automatic picture of a first-order state, or of a few facts about one.
//!
//! Either is first read into a [`sketch::Sketch`], which says what is to be shown. The sketch is
//! then staged and painted. Places depend on the vocabulary and sizes alone, so nothing moves
//! from one state to the next.

mod paint;
mod prime;
mod sketch;
mod stage;
mod state;

pub use prime::prime;
pub use state::Artist;
