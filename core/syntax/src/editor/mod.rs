//! What an editor asks of a parsed file. All of it works on broken text too.

mod complete;
mod highlight;
mod index;
mod navigate;

pub use complete::{Completion, Completions};
pub use highlight::TokenClass;
pub(crate) use index::{DeclarationId, Index};
pub use navigate::Hover;
