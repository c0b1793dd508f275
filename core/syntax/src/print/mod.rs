//! Formulas and protocols back to text.

mod emit;
mod formula;

pub use emit::NewInvariant;
pub use formula::{Notation, print_formula};
