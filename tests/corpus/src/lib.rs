//! What the corpus suite and the benchmark share: the corpus, and measured runs of a program.

mod corpus;
mod process;

pub use corpus::{BY_ANY_ROUTE, BY_UPDR, Corpus, Row};
pub use process::{Answer, Run, orrery, orrery_path, repository, run};
