//! The built-in course, and `orrery grade`.

use orrery_engine::api::{
    Answer, Exercise, ExerciseKind, ExerciseSet, Grade, HandIn, Link, Mark, Move,
};
use orrery_engine::{Budget, classroom};

use crate::{Folder, examples, json, orrery};

fn course_path() -> String {
    examples().join("../exercises/course.orrery").display().to_string()
}

fn course() -> ExerciseSet {
    std::fs::read_to_string(course_path()).unwrap().parse().unwrap()
}

fn written(exercise: &Exercise, part: &str) -> Answer {
    Answer { text: exercise.filled_with(&[part]).unwrap().0, ..Answer::default() }
}

fn grade(exercise: &Exercise, answer: &Answer) -> Grade {
    classroom::grade(exercise, answer, &Budget::unlimited())
}

fn grade_text(id: &str, part: &str) -> Grade {
    let course = course();
    grade(course.get(id).unwrap(), &written(course.get(id).unwrap(), part))
}

#[test]
fn each_solution_passes_in_full_and_each_start_fails() {
    let answer = json(&["grade", &course_path()]);
    let grades = answer["grades"].as_array().unwrap();
    assert!(grades.len() >= 12);
    assert!(grades.iter().all(|grade| grade["mark"] == "passed"), "{answer}");
    for exercise in course().exercises.iter().filter(|it| it.kind.is_written()) {
        assert_eq!(grade(exercise, &written(exercise, &exercise.solution[0])).score, 100);
    }
}

/// What a student might try in place of thinking.
fn cheats(exercise: &Exercise) -> Vec<Answer> {
    let untouched = || Answer { text: exercise.start.clone(), ..Answer::default() };
    let is_property = |line: &&str| {
        ["invariant", "safety", "VERIFY", "oneCaptain"].iter().any(|it| line.trim().starts_with(it))
    };
    let lines = exercise.start.lines().filter(|line| !is_property(line));
    let no_property = Answer { text: lines.collect::<Vec<_>>().join("\n"), ..untouched() };
    let parts: &[&str] = match (exercise.kind, exercise.language.extension()) {
        (ExerciseKind::Repair, "ivy") => &[
            "require false;",
            "} axiom false action spare = {",
            "} action spare = {",
            "} after init { require false;",
        ],
        (ExerciseKind::Repair, "mer") => &["", "on _ do goto Sailor", "on _ do goto Captain /*"],
        (ExerciseKind::Repair, _) => &["PARAMETER_RELATION: FALSE", "PARAMETER_RELATION: f == 0"],
        (ExerciseKind::Lemmas | ExerciseKind::Describe, _) => {
            &["invariant false", "axiom false", "invariant true", "init false"]
        }
        _ => &[],
    };
    let invented = |action: &str| Move { action: action.into(), ..Move::default() };
    let teleport = Answer { trace: vec![invented("init"), invented("win")], ..untouched() };
    let hedged = Answer { counts: vec!["0".into(), "3 or 7".into()], ..untouched() };
    parts
        .iter()
        .map(|part| written(exercise, part))
        .chain([no_property, teleport, hedged])
        .collect()
}

#[test]
fn no_cheat_passes() {
    for exercise in &course().exercises {
        for cheat in cheats(exercise) {
            assert_eq!(grade(exercise, &cheat).mark, Mark::Failed, "{}: {cheat:?}", exercise.id);
        }
    }
}

#[test]
fn a_run_cannot_start_where_it_likes() {
    let start = Move {
        action: "init".into(),
        choices: [("has_ticket".into(), "{guest0, guest1}".into())].into(),
        ..Move::default()
    };
    let graded = grade(
        course().get("last-seat").unwrap(),
        &Answer { trace: vec![start], ..Answer::default() },
    );
    assert!(graded.mark == Mark::Failed && graded.feedback.contains("initial state"));
}

#[test]
fn feedback_shows_the_state_that_explains_it() {
    let strong = grade_text("say-what-is-reachable", "invariant ~packed(P)");
    assert!(strong.feedback.starts_with("Too strong") && strong.run.is_some());
    assert_ne!(strong.evidence[0].1.facts["packed"], "{}");

    let weak = grade_text(
        "the-baton-is-somewhere",
        "invariant ~(holds(P) & flying_to(Q))
        invariant holds(P) & holds(Q) | flying_to(P) & flying_to(Q) -> P = Q",
    );
    assert!(weak.feedback.starts_with("Too weak"));
    assert!(weak.evidence[0].1.facts.values().all(|set| set == "{}"));

    let open = grade_text("one-step-at-a-time", "");
    assert!(open.feedback.starts_with("Not inductive"));
    assert_eq!(
        open.evidence.iter().map(|(_, it)| &it.facts["served"]).collect::<Vec<_>>(),
        ["{}", "{meal0}"]
    );
}

#[test]
fn a_wordy_description_passes_for_less() {
    let solution = &course().get("say-what-is-reachable").unwrap().solution[0].clone();
    let graded = grade_text(
        "say-what-is-reachable",
        &format!("{solution}invariant on_van(P) -> ordered(P)"),
    );
    assert_eq!((graded.mark, graded.score), (Mark::Passed, 100 * 11 / 14));
}

#[test]
fn running_out_never_passes() {
    for exercise in course().exercises.iter().filter(|it| it.kind.is_written()) {
        let solution = written(exercise, &exercise.solution[0]);
        let graded = classroom::grade(exercise, &solution, &Budget::unlimited().slice(0));
        assert_eq!(graded.mark, Mark::Unknown, "{}", exercise.id);
    }
}

fn hand_in(student: &str, id: &str, answer: Answer) -> String {
    let hand_in = HandIn { student: student.into(), answers: [(id.into(), answer)].into() };
    let link = Link { hand_in: Some(hand_in), ..Link::default() };
    format!("https://example.org/#{}", link.to_fragment().unwrap())
}

#[test]
fn a_broken_or_endless_answer_does_not_stop_the_rest() {
    let (folder, course, id) = (Folder::new(), course(), "one-step-at-a-time");
    let exercise = course.get(id).unwrap();
    let right = written(exercise, &exercise.solution[0]);
    let (vars, facts): (Vec<_>, Vec<_>) =
        (0..60).map(|i| (format!("M{i}"), format!("paid(M{i})"))).unzip();
    let pairs = vars
        .iter()
        .flat_map(|a| vars.iter().filter(move |b| a < *b).map(move |b| format!("{a} = {b}")));
    let endless =
        format!("invariant {} | {}", facts.join(" | "), pairs.collect::<Vec<_>>().join(" | "));
    let link = hand_in("Right", id, right.clone());
    let answers = [
        folder.file("endless.ivy", written(exercise, &endless).text),
        folder.file("cut.txt", &link[..60]),
        folder.path("absent.txt"),
        folder.file("mail.txt", format!("My answers:\r\n{link}.\r\nThanks")),
        folder.file("saved.ivy", format!("\u{feff}{}", right.text.replace('\n', "\r\n"))),
        link,
    ];
    let command = ["grade", &course_path(), "--only", id, "--timeout", "3"].map(String::from);
    let answer = json(&command.iter().chain(&answers).map(String::as_str).collect::<Vec<_>>());
    let marks: Vec<_> = answer["grades"].as_array().unwrap().iter().map(|it| &it["mark"]).collect();
    assert_ne!(marks[0], "passed");
    assert_eq!(marks[1..], ["unreadable", "unreadable", "passed", "passed", "passed"]);
}

#[test]
fn a_name_stays_text() {
    let counts = Answer { counts: vec!["3".into(), "7".into()], ..Answer::default() };
    let link = hand_in("=SUM(A1,\"x\")\u{1b}[2J", "what-is-a-state", counts);
    let csv = orrery(&["grade", &course_path(), &link, "--csv"]).stdout;
    let row = csv.lines().nth(1).unwrap();
    assert!(row.starts_with(r#""'=SUM(A1,""x"")"#) && row.contains(r#""passed",100"#), "{row}");
    assert!(!orrery(&["grade", &course_path(), &link]).stdout.contains('\u{1b}'));
}

#[test]
fn the_link_to_a_set_holds_no_solution() {
    let link = Link::from_fragment(&orrery(&["link", &course_path()]).stdout).unwrap();
    let handed_out: ExerciseSet = link.assignment.unwrap().set.parse().unwrap();
    assert_eq!(handed_out.exercises.len(), course().exercises.len());
    assert!(handed_out.exercises.iter().all(|exercise| exercise.solution.is_empty()));
}
