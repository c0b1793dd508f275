//! Exercises, answers and grades. `docs/classroom.md` describes the file format, which every
//! later release must open.

mod format;
mod regions;

use serde::{Deserialize, Serialize};

pub use format::FormatError;
pub use regions::{EDIT_ABOVE, EDIT_BELOW};

use crate::{Document, Language, Link, Move, Settings, Sizes, StateView, TraceStep};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExerciseSet {
    pub title: String,
    pub exercises: Vec<Exercise>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub id: String,
    pub title: String,
    pub kind: ExerciseKind,
    pub language: Language,
    /// An answer must be right at each of these.
    pub sizes: Vec<Sizes>,
    /// It must also be proved for every size.
    pub for_all_sizes: bool,
    /// Formulas: for a run to reach, or that a repaired protocol must still reach.
    pub goals: Vec<String>,
    /// Markdown.
    pub prompt: String,
    pub hints: Vec<String>,
    pub start: String,
    /// The lecturer's text for each editable part of `start`.
    pub solution: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExerciseKind {
    #[default]
    Reach,
    Repair,
    Lemmas,
    Describe,
    CountStates,
    CountOrbits,
}

impl ExerciseKind {
    pub const ALL: [Self; 6] = [
        Self::Reach,
        Self::Repair,
        Self::Lemmas,
        Self::Describe,
        Self::CountStates,
        Self::CountOrbits,
    ];

    /// As an exercise file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reach => "reach",
            Self::Repair => "repair",
            Self::Lemmas => "lemmas",
            Self::Describe => "describe",
            Self::CountStates => "count states",
            Self::CountOrbits => "count orbits",
        }
    }

    pub fn is_count(self) -> bool {
        matches!(self, Self::CountStates | Self::CountOrbits)
    }

    /// Whether the answer is invariants, written after the lecturer's text.
    pub fn takes_invariants(self) -> bool {
        matches!(self, Self::Lemmas | Self::Describe)
    }

    /// Whether the answer is text in the editor.
    pub fn is_written(self) -> bool {
        self == Self::Repair || self.takes_invariants()
    }
}

/// One exercise of a set, as a link or a draft holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    /// The text of the set's file, without its solutions.
    pub set: String,
    pub id: String,
}

/// What a student has done on one exercise. Each kind reads one of the fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Move>,
    /// One for each of the exercise's sizes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    pub student: String,
    /// By exercise id.
    pub answers: indexmap::IndexMap<String, Answer>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Passed,
    #[default]
    Failed,
    /// A limit was reached first. It does not pass.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub mark: Mark,
    /// Out of 100. A description that is exact but dearer than R_min passes with less.
    pub score: usize,
    pub feedback: String,
    /// The states that show what is wrong, each with a caption.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<(String, StateView)>,
    /// A run that shows what is wrong, and the sizes at which it replays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<(Sizes, Vec<TraceStep>)>,
}

impl ExerciseSet {
    pub fn get(&self, id: &str) -> Option<&Exercise> {
        self.exercises.iter().find(|exercise| exercise.id == id)
    }

    /// What a student opens. It holds every exercise of the set, and no solution.
    pub fn link_to(&self, exercise: &Exercise) -> Link {
        let mut public = self.clone();
        public.exercises.iter_mut().for_each(|exercise| exercise.solution.clear());
        Link {
            name: Some(exercise.title.clone()),
            document: Document { language: Some(exercise.language), text: exercise.start.clone() },
            settings: exercise.settings_at(exercise.sizes.first()),
            assignment: Some(Assignment { set: public.to_string(), id: exercise.id.clone() }),
            ..Link::default()
        }
    }
}

impl Exercise {
    pub fn settings_at(&self, sizes: Option<&Sizes>) -> Settings {
        Settings { sizes: sizes.cloned().unwrap_or_default(), ..Settings::default() }
    }
}
