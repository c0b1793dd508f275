//! The two workers: a resident one for quick requests, and a disposable one for long runs.

mod process;
mod resident;
mod runner;

pub use process::{Allowance, Outcome};
pub use resident::{Resident, Ticket};
pub use runner::{Order, Runner};
