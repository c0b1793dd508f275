//! The exercise that is open, and a student's progress, which is kept in the browser.

use orrery_api::{Answer, Assignment, Exercise, ExerciseSet, HandIn, Link};
use orrery_gallery::COURSE;
use serde::{Deserialize, Serialize};

use crate::browser::Store;

/// The keys name the version of the format, which every later release must read.
const PROGRESS_PREFIX: &str = "orrery.progress.v1.";
const SET_PREFIX: &str = "orrery.set.v1.";

pub struct Coursework {
    pub assignment: Assignment,
    pub set: ExerciseSet,
    pub index: usize,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub answer: Answer,
    pub hints: usize,
    /// Of the latest answer that was checked, if it passed.
    pub score: Option<usize>,
}

fn key(set: &ExerciseSet, exercise: &Exercise) -> String {
    format!("{PROGRESS_PREFIX}{}\n{}", set.title, exercise.id)
}

pub fn progress(set: &ExerciseSet, exercise: &Exercise) -> Progress {
    let stored = Store::lasting().get(&key(set, exercise));
    stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// The sets that this browser has opened, besides the course.
pub fn opened_sets() -> Vec<ExerciseSet> {
    let store = Store::lasting();
    let mut keys = store.keys();
    keys.retain(|key| key.starts_with(SET_PREFIX));
    keys.sort();
    keys.iter().filter_map(|key| store.get(key)?.parse().ok()).collect()
}

impl Coursework {
    pub fn open(assignment: Assignment) -> Result<Self, String> {
        let set: ExerciseSet = assignment.set.parse().map_err(|error| format!("{error}"))?;
        let index = set.exercises.iter().position(|exercise| exercise.id == assignment.id);
        let index = index.ok_or("its set has no such exercise")?;
        if set.title != COURSE.title {
            Store::lasting().set(&format!("{SET_PREFIX}{}", set.title), &assignment.set);
        }
        Ok(Self { assignment, set, index })
    }

    pub fn exercise(&self) -> &Exercise {
        &self.set.exercises[self.index]
    }

    pub fn progress(&self) -> Progress {
        progress(&self.set, self.exercise())
    }

    /// Says whether the browser kept it.
    pub fn record(&self, change: impl FnOnce(&mut Progress)) -> bool {
        let mut progress = self.progress();
        change(&mut progress);
        let json = serde_json::to_string(&progress).expect("progress has only string keys");
        Store::lasting().set(&key(&self.set, self.exercise()), &json)
    }

    /// A link that hands the exercise out goes on from where the student left off.
    pub fn resume(&self, link: &mut Link) {
        let (exercise, answer) = (self.exercise(), self.progress().answer);
        if link.document.text != exercise.start || !link.trace.is_empty() {
            return;
        }
        link.trace = answer.trace;
        if !answer.text.is_empty() {
            let merged = exercise.filled_with(&Exercise::editable_parts(&answer.text));
            link.document.text = merged.map_or(answer.text, |(text, _)| text);
        }
    }

    /// Every answer that has been begun.
    pub fn hand_in(&self, student: String) -> HandIn {
        let answers =
            self.set.exercises.iter().map(|it| (it.id.clone(), progress(&self.set, it).answer));
        HandIn { student, answers: answers.filter(|(_, it)| *it != Answer::default()).collect() }
    }
}
