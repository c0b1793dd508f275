//! Finding the assignments that satisfy a circuit: an action's choices, the initial states up to
//! symmetry, and the reason why there are none.

mod models;
mod propagation;
mod states;
mod vacuity;

pub(crate) use models::Models;
pub(crate) use states::States;
pub use vacuity::Vacuity;
