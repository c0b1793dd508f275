//! `grade` on a class of answers to the built-in course.

use orrery_api::{Answer, Exercise, ExerciseSet, HandIn, Link};
use orrery_corpus::{Corpus, orrery, repository};

use crate::measure::{duration, megabytes};
use crate::table;

const ANSWERS: usize = 300;

/// The answers go round the written exercises, which are the dearest to judge. Half are right.
pub fn a_class(_: &Corpus) {
    let course = repository().join("static/exercises/course.orrery").display().to_string();
    let set: ExerciseSet =
        std::fs::read_to_string(&course).expect("a file").parse().expect("a set");
    let written = set.exercises.iter().filter(|exercise| exercise.kind.is_written());
    let attempts = written.flat_map(|exercise| [(exercise, true), (exercise, false)]).cycle();
    let links: Vec<_> =
        attempts.take(ANSWERS).map(|(exercise, is_right)| hand_in(exercise, is_right)).collect();
    let arguments: Vec<_> =
        ["grade", &course].into_iter().chain(links.iter().map(String::as_str)).collect();
    let answer = orrery(&arguments);
    let count = |mark: &str| {
        answer.list("grades").iter().filter(|it| it["mark"] == mark).count().to_string()
    };
    table::begin("Grading", &["Answers", "Passed", "Failed", "Time", "Memory"]);
    let (time, memory) = (duration(answer.run.cpu_seconds), megabytes(answer.run.peak_bytes));
    table::row([ANSWERS.to_string(), count("passed"), count("failed"), time, memory]);
}

fn hand_in(exercise: &Exercise, is_right: bool) -> String {
    let solved = exercise.filled_with(&exercise.solution).filter(|_| is_right);
    let text = solved.map_or(exercise.start.clone(), |(text, _)| text);
    let answers = [(exercise.id.clone(), Answer { text, ..Answer::default() })].into();
    let link =
        Link { hand_in: Some(HandIn { student: "student".into(), answers }), ..Link::default() };
    format!("#{}", link.to_fragment().expect("a short answer"))
}
