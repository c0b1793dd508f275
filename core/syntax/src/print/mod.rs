//! Formulas and protocols back to text.

mod emit;
mod formula;
mod ivy;
mod mypyvy;
mod protocol;

pub use emit::NewInvariant;
pub use formula::{Notation, print_formula};
pub use protocol::{Inexpressible, print_protocol};
