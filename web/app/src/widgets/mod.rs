//! Small components that the frame and the tabs share.

mod copyable;
mod dialog;
mod glossary;
mod icon;
mod term;
mod verdict;

pub use copyable::Copyable;
pub use dialog::{Dialog, DialogButton};
pub use glossary::GLOSSARY;
pub use icon::Icon;
pub use term::{Prose, Term};
pub use verdict::{VerdictBadge, VerdictLook};
