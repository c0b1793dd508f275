//! `orrery grade`: every answer again, each under a budget of its own.

mod hand_ins;
mod sheet;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::ProgressIterator;
use orrery_engine::api::{ExerciseSet, Mark, Verdict};
use orrery_engine::classroom::{grade, review};

use crate::arguments::{Grading, Limits};
use crate::{files, print};
use sheet::Entry;

const TIME_AN_ANSWER: Duration = Duration::from_secs(20);

pub fn parse_set(text: &str, path: &Path) -> Result<ExerciseSet, String> {
    text.parse().map_err(|error| format!("{}, {error}", path.display()))
}

pub fn run(grading: &Grading, limits: &Limits, json: bool) -> Result<ExitCode, String> {
    let mut set = parse_set(&files::read_text(&grading.exercises)?, &grading.exercises)?;
    if let Some(id) = &grading.only {
        set.exercises.retain(|exercise| exercise.id == *id);
        set.get(id).ok_or(format!("there is no exercise `{id}`"))?;
    }
    let limits = Limits { timeout: limits.timeout.or(Some(TIME_AN_ANSWER)), ..*limits };
    let (entries, verdict) = match &grading.answers[..] {
        [] => reviewed(&set, &grading.exercises, &limits),
        answers => {
            let entries =
                answers.iter().progress().flat_map(|answer| graded(&set, answer, &limits));
            (entries.collect(), Verdict::Ok)
        }
    };
    print(&match (json, grading.csv) {
        (true, _) => sheet::json(&entries, verdict),
        (false, true) => sheet::csv(&entries),
        (false, false) => sheet::table(&entries),
    });
    Ok(crate::exit_code(verdict))
}

fn reviewed(set: &ExerciseSet, path: &Path, limits: &Limits) -> (Vec<Entry>, Verdict) {
    let entries = set.exercises.iter().map(|exercise| Entry {
        student: "the solution".into(),
        source: path.display().to_string(),
        exercise: exercise.id.clone(),
        grade: Ok(review(exercise, &limits.budget())),
    });
    let entries: Vec<_> = entries.collect();
    let all_pass = entries.iter().flat_map(|entry| &entry.grade).all(|it| it.mark == Mark::Passed);
    (entries, if all_pass { Verdict::Ok } else { Verdict::Unmet })
}

fn graded(set: &ExerciseSet, argument: &str, limits: &Limits) -> Vec<Entry> {
    let hand_in = hand_ins::read(argument, set);
    let student =
        hand_in.as_ref().map_or_else(|_| hand_ins::name_of(argument), |it| it.student.clone());
    let entries = set.exercises.iter().map(|exercise| {
        let grade = match hand_in.as_ref().map(|hand_in| hand_in.answers.get(&exercise.id)) {
            Err(why) => Err(("unreadable", format!("Not read: {why}."))),
            Ok(None) => Err(("missing", "There is no answer.".into())),
            // Even a fault in Orrery must not cost the rest of the class their grades.
            Ok(Some(answer)) => {
                std::panic::catch_unwind(|| grade(exercise, answer, &limits.budget()))
                    .map_err(|_| ("unknown", "Orrery failed on this answer.".into()))
            }
        };
        Entry {
            student: student.clone(),
            source: format!("{argument:.200}"),
            exercise: exercise.id.clone(),
            grade,
        }
    });
    entries.collect()
}
