//! Exercises: choosing one, answering it, handing it in, and writing one's own.

mod author;
mod exercise;
mod feedback;
mod hand_in;
mod markdown;
mod menu;

pub use author::AuthorTab;
pub use exercise::{ExerciseBanner, ExerciseTab};
pub use menu::Exercises;
