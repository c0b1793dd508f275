//! The text of a set of exercises, read and written.

use std::fmt;
use std::str::FromStr;

use super::{EDIT_ABOVE, EDIT_BELOW, Exercise, ExerciseKind, ExerciseSet};
use crate::{Language, limits, with_plain_line_endings};

const HEADING: &str = "orrery exercises";
const VERSION: &str = "1";

#[derive(Clone, Debug, PartialEq)]
pub struct FormatError {
    pub line: usize,
    pub message: String,
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for FormatError {}

type Line<'a> = (usize, &'a str);

fn at(line: usize) -> impl Fn(String) -> FormatError {
    move |message| FormatError { line, message }
}

impl ExerciseSet {
    /// Whether the text means to be a set of exercises, well formed or not.
    pub fn is_meant_by(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').trim_start().starts_with(HEADING)
    }
}

impl FromStr for ExerciseSet {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        if text.len() > limits::SOURCE_BYTES {
            return Err(at(1)("the file is over the limit of 1 MB".into()));
        }
        let text = with_plain_line_endings(text.trim_start_matches('\u{feff}'));
        let lines: Vec<Line> = (1..).zip(text.lines()).collect();
        let mut blocks = lines.chunk_by(|_, (_, next)| !next.starts_with("=== "));
        let mut set =
            Self { title: read_title(blocks.next().unwrap_or_default())?, ..Self::default() };
        for block in blocks {
            let exercise = read_exercise(block)?;
            if set.get(&exercise.id).is_some() {
                return Err(at(block[0].0)(format!("two exercises are called `{}`", exercise.id)));
            }
            set.exercises.push(exercise);
        }
        match set.exercises.is_empty() {
            true => Err(at(lines.len())("there is no exercise; one begins `=== name`".into())),
            false => Ok(set),
        }
    }
}

fn filled<'a>(lines: &'a [Line]) -> impl Iterator<Item = Line<'a>> {
    lines.iter().map(|&(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

fn read_title(lines: &[Line]) -> Result<String, FormatError> {
    let mut lines = filled(lines);
    let (number, first) = lines.next().unwrap_or((1, ""));
    match first.strip_prefix(HEADING).map(str::trim) {
        Some(VERSION) => {}
        Some(other) if other.parse::<u32>().is_ok() => {
            return Err(at(number)(format!("version {other} needs a newer release of Orrery")));
        }
        _ => return Err(at(number)(format!("the file must begin `{HEADING} {VERSION}`"))),
    }
    let (number, second) = lines.next().unwrap_or((number, ""));
    let title = second.strip_prefix("title:").map(str::trim).filter(|title| !title.is_empty());
    let title = title.ok_or_else(|| at(number)("expected `title:` and the set's title".into()))?;
    match lines.next() {
        Some((number, _)) => {
            Err(at(number)("expected an exercise, which begins `=== name`".into()))
        }
        None => Ok(title.into()),
    }
}

/// The word of a line such as `--- hint`. Markdown's own `---` has none.
fn section_name(line: &str) -> Option<&str> {
    line.trim_start()
        .strip_prefix("---")
        .map(str::trim)
        .filter(|word| word.starts_with(char::is_alphabetic))
}

fn read_exercise(block: &[Line]) -> Result<Exercise, FormatError> {
    let (heading, id) = (block[0].0, block[0].1["=== ".len()..].trim());
    let mut exercise = Exercise { id: id.into(), title: id.into(), ..Exercise::default() };
    let mut sections = block.chunk_by(|_, (_, next)| section_name(next).is_none());
    let fields: Vec<_> = filled(&sections.next().unwrap_or(block)[1..]).collect();
    for &(number, line) in &fields {
        read_field(&mut exercise, line).map_err(at(number))?;
    }
    if !fields.iter().any(|(_, line)| line.starts_with("kind")) {
        return Err(at(heading)(format!("`{id}` needs a `kind:`")));
    }
    for section in sections {
        let body: String = section[1..].iter().flat_map(|&(_, line)| [line, "\n"]).collect();
        let body = format!("{}\n", body.trim_end());
        match &*section_name(section[0].1).unwrap_or_default().to_lowercase() {
            "prompt" if exercise.prompt.is_empty() => exercise.prompt = body,
            "hint" => exercise.hints.push(body),
            "start" if exercise.start.is_empty() => exercise.start = body,
            name @ ("prompt" | "start") => {
                return Err(at(section[0].0)(format!("`{id}` has a `{name}` already")));
            }
            "solution" => exercise.solution.push(body),
            // Taken as text, a misspelt `solution` would be handed out.
            other => {
                let message =
                    format!("`{other}` is not a section: prompt, hint, start or solution");
                return Err(at(section[0].0)(message));
            }
        }
    }
    complete(&mut exercise).map_err(|why| at(heading)(format!("`{id}` {why}")))?;
    Ok(exercise)
}

fn read_field(exercise: &mut Exercise, line: &str) -> Result<(), String> {
    let (key, value) = line.split_once(':').ok_or("expected `field: value`, or `--- prompt`")?;
    let value = value.trim();
    match key.trim() {
        "title" => exercise.title = value.into(),
        "goal" => exercise.goals.push(value.into()),
        "kind" => exercise.kind = one_of(&ExerciseKind::ALL, ExerciseKind::name, value)?,
        "language" => exercise.language = one_of(&Language::ALL, Language::extension, value)?,
        "sizes" => {
            for sizes in value.split(';').map(str::trim) {
                match sizes {
                    "all" => exercise.for_all_sizes = true,
                    _ => exercise.sizes.push(sizes.parse()?),
                }
            }
        }
        other => {
            return Err(format!("`{other}` is not a field: title, kind, language, sizes or goal"));
        }
    }
    Ok(())
}

fn one_of<T: Copy>(all: &[T], name: fn(T) -> &'static str, word: &str) -> Result<T, String> {
    all.iter().copied().find(|&each| name(each) == word).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        format!("`{word}` is not one of: {}", names.join(", "))
    })
}

/// Fills in what the kind implies, and says what it lacks.
fn complete(exercise: &mut Exercise) -> Result<(), &'static str> {
    let (kind, has_text) = (exercise.kind, !exercise.start.trim().is_empty());
    let marked = Exercise::editable_parts(&exercise.start).len();
    if kind.takes_invariants() && marked == 0 {
        exercise.start += &format!("\n{}", exercise.language.comment(EDIT_BELOW));
    }
    exercise.for_all_sizes |= kind == ExerciseKind::Lemmas;
    let is_repair = kind == ExerciseKind::Repair;
    let (parts, solved) = (Exercise::editable_parts(&exercise.start), exercise.solution.len());
    let is_at_end = parts.len() == 1 && !exercise.start.contains(EDIT_ABOVE);
    let faults = [
        (exercise.id.is_empty(), "needs a name after `===`"),
        (!has_text, "needs a `--- start` section"),
        (
            exercise.sizes.is_empty() && kind != ExerciseKind::Lemmas,
            "needs `sizes:`, such as `node=3`",
        ),
        (kind == ExerciseKind::Reach && exercise.sizes.len() > 1, "is a run, so it has one size"),
        (
            exercise.for_all_sizes && !is_repair && kind != ExerciseKind::Lemmas,
            "cannot be judged at `all` sizes",
        ),
        (
            kind.takes_invariants() && !exercise.language.is_first_order(),
            "must be in Ivy or mypyvy",
        ),
        (kind.takes_invariants() && !is_at_end, "can only be editable at its end"),
        (
            is_repair && parts.is_empty(),
            "needs a part between `EDIT BELOW` and `EDIT ABOVE` comments",
        ),
        (
            is_repair && exercise.goals.is_empty(),
            "needs a `goal:`, or doing nothing would repair it",
        ),
        (solved > 0 && !kind.is_written(), "needs no solution: Orrery finds it"),
        (solved > 0 && solved != parts.len(), "needs one `--- solution` for each editable part"),
    ];
    faults.into_iter().find(|&(applies, _)| applies).map_or(Ok(()), |(_, why)| Err(why))
}

impl fmt::Display for ExerciseSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADING} {VERSION}\ntitle: {}", self.title)?;
        self.exercises.iter().try_for_each(|exercise| write!(f, "\n{exercise}"))
    }
}

impl fmt::Display for Exercise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "=== {}\ntitle: {}\nkind: {}", self.id, self.title, self.kind.name())?;
        let sizes = self.sizes.iter().map(ToString::to_string);
        let sizes: Vec<_> = sizes.chain(self.for_all_sizes.then(|| "all".into())).collect();
        writeln!(f, "language: {}\nsizes: {}", self.language.extension(), sizes.join("; "))?;
        self.goals.iter().try_for_each(|goal| writeln!(f, "goal: {goal}"))?;
        let mut section = |name, bodies: &[String]| {
            let mut bodies = bodies.iter().filter(|body| !body.is_empty());
            bodies.try_for_each(|body| writeln!(f, "--- {name}\n{}", body.trim_end()))
        };
        section("prompt", std::slice::from_ref(&self.prompt))?;
        section("hint", &self.hints)?;
        section("start", std::slice::from_ref(&self.start))?;
        section("solution", &self.solution)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Never change this: files like it are in people's courses.
    const PINNED: &str = "orrery exercises 1
title: Week 1

=== fix
title: Fix it
kind: repair
language: pyv
sizes: node=2; node=3, quorum=majority; all
goal: exists N. on(N)
--- prompt
Make it *safe*.
---
--- hint
Look up.
--- start
sort node
# EDIT BELOW
init true
# EDIT ABOVE
--- solution
init secret
";

    #[test]
    fn a_version_1_file_opens_whole_however_it_was_saved() {
        let set: ExerciseSet = PINNED.parse().unwrap();
        assert_eq!(set.to_string(), PINNED);
        let exercise = &set.exercises[0];
        assert_eq!((exercise.sizes.len(), exercise.for_all_sizes), (2, true));
        assert_eq!(exercise.prompt, "Make it *safe*.\n---\n");
        for ending in ["\r\n", "\r"] {
            let saved = format!("\u{feff}{}", PINNED.trim_end().replace('\n', ending));
            assert_eq!(saved.parse().as_ref(), Ok(&set));
        }
    }

    #[test]
    fn a_link_leaves_the_solution_out() {
        for spelling in ["--- solution", " ---Solution "] {
            let set: ExerciseSet = PINNED.replace("--- solution", spelling).parse().unwrap();
            let link = serde_json::to_string(&set.link_to(&set.exercises[0])).unwrap();
            assert!(link.contains("Look up.") && !link.contains("secret"));
        }
    }

    #[test]
    fn each_slip_is_reported_at_its_line() {
        for (right, wrong, line, words) in [
            ("exercises 1", "exercises 2", 1, "newer"),
            ("kind: repair", "kind: mend", 6, "count orbits"),
            ("node=2;", "node;", 8, "node=3"),
            ("goal: exists N. on(N)\n", "", 4, "goal"),
            ("# EDIT BELOW\n", "", 4, "EDIT BELOW"),
            ("--- solution", "--- soluton", 20, "not a section"),
        ] {
            let error = PINNED.replace(right, wrong).parse::<ExerciseSet>().unwrap_err();
            assert!(error.line == line && error.message.contains(words), "{error}");
        }
    }

    #[test]
    fn mangled_files_never_panic() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let mut lines: Vec<_> = PINNED.lines().collect();
            let (from, to) = (random.usize(..lines.len()), random.usize(..lines.len()));
            lines[to] =
                &lines[from][random.usize(..=lines[from].len()) * usize::from(random.bool())..];
            if let Ok(set) = lines.join("\n").parse::<ExerciseSet>() {
                assert_eq!(set.to_string().parse(), Ok(set));
            }
        }
    }
}
