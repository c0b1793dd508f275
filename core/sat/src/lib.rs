//! The only door to the SAT solvers. [`Solver`] searches, with batsat. Before an unsatisfiable
//! answer becomes a verdict, [`Cnf::confirm_unsat`] solves the clauses again with varisat.

mod cnf;
mod lit;
mod solver;
mod theory;

pub use cnf::Cnf;
pub use lit::{Lit, Var};
pub use solver::{Answer, Solver};
pub use theory::{Theory, Trail};
