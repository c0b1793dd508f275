//! What several tabs show in the same way.

mod answer;
mod controls;
mod drawing;
mod formula;
mod outcome;
mod state;
mod words;

pub use answer::{Reply, Shared, use_reply};
pub use controls::{choice, icon_button, on_text, set, toggled};
pub use drawing::{figures, markup, picture};
pub use formula::{formula, invariant_list};
pub use outcome::{
    insert_button, notes, outcome, placeholder, properties, staleness, trace_button, waiting,
};
pub use state::{Display, use_display};
pub use words::{bindings, breach, breaches, counted, grouped, left_out, source_link};
