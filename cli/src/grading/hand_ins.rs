//! Reading what students hand in: a link, a file that holds one, or a plain protocol.

use std::path::Path;

use orrery_engine::api::{Answer, ExerciseSet, HandIn, Link};

use crate::files::read_text;

/// `argument` is a link or a path. The student is whoever the hand-in names, or else the file.
pub fn read(argument: &str, set: &ExerciseSet) -> Result<HandIn, String> {
    let text =
        if link_in(argument).is_some() { argument.into() } else { read_text(Path::new(argument))? };
    let mut hand_in = match link_in(&text) {
        Some(address) => {
            from_link(Link::from_fragment(address).map_err(|error| error.to_string())?, set)?
        }
        None => only_answer(Answer { text, ..Answer::default() }, None, set)?,
    };
    if hand_in.student.trim().is_empty() {
        hand_in.student = name_of(argument);
    }
    Ok(hand_in)
}

/// What to call a hand-in that names nobody.
pub fn name_of(argument: &str) -> String {
    match link_in(argument) {
        Some(_) => "a link".into(),
        None => Path::new(argument).file_stem().unwrap_or_default().display().to_string(),
    }
}

fn link_in(text: &str) -> Option<&str> {
    text.split_whitespace().find(|word| {
        let version = word.split_once("#v").and_then(|(_, rest)| rest.split_once('='));
        version.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    })
}

/// An ordinary share link counts as an answer to the exercise that it was made in.
fn from_link(link: Link, set: &ExerciseSet) -> Result<HandIn, String> {
    let answer = Answer { text: link.document.text, trace: link.trace, counts: Vec::new() };
    link.hand_in.map_or_else(|| only_answer(answer, link.assignment.map(|it| it.id), set), Ok)
}

fn only_answer(answer: Answer, id: Option<String>, set: &ExerciseSet) -> Result<HandIn, String> {
    let only = Some(&set.exercises).filter(|all| all.len() == 1).map(|all| all[0].id.clone());
    let id = id.or(only).ok_or("it does not say which exercise it answers: use --only")?;
    Ok(HandIn { answers: [(id, answer)].into(), ..HandIn::default() })
}
