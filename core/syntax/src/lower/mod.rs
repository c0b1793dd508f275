//! What both languages need on the way from checked formulas to a tidy `Protocol`.

mod cases;
mod clauses;
mod draft;
mod initial;
mod inline;
mod solve;
mod tidy;
mod walk;

pub use draft::{Draft, Versions, applied, parameters_of};
pub use initial::solve_initial;
pub use inline::expand;
pub use solve::{Goal, solve};
pub use tidy::{Renumbering, tidy};
pub use walk::{definitions_below, formulas_of_action, symbols_in};
