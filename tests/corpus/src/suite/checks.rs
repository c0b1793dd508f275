//! Cases, and the comparisons that they share.

use std::fmt::Debug;

use orrery_corpus::{Answer, Corpus, Row};
use serde_json::Value;

pub type Outcome = Result<(), String>;

/// Far more than any case needs. It only keeps a hang from stalling the suite.
pub const PATIENCE: &str = "180";

pub struct Case<'a> {
    pub name: String,
    pub check: Box<dyn FnOnce() -> Outcome + Send + 'a>,
}

pub struct Suite<'a> {
    pub corpus: &'a Corpus,
    pub cases: Vec<Case<'a>>,
}

impl<'a> Suite<'a> {
    /// `check` is given the path of `file`.
    pub fn case(
        &mut self,
        kind: &str,
        file: &str,
        check: impl FnOnce(&str) -> Outcome + Send + 'a,
    ) {
        let path = self.corpus.file(file);
        self.cases
            .push(Case { name: format!("{kind} {file}"), check: Box::new(move || check(&path)) });
    }

    pub fn rows(&mut self, kind: &str, table: &str, check: fn(&str, &Row) -> Outcome) {
        for row in self.corpus.table(table) {
            let file = row["file"].to_string();
            self.case(kind, &file, move |path| check(path, &row));
        }
    }
}

pub fn orrery(arguments: &[&str]) -> Answer {
    orrery_corpus::orrery(&[arguments, &["--timeout", PATIENCE]].concat())
}

pub fn same<A: PartialEq<B> + Debug, B: Debug>(what: &str, found: A, expected: B) -> Outcome {
    require(found == expected, format!("{what} is {found:?}, not {expected:?}"))
}

pub fn require(condition: bool, otherwise: impl Into<String>) -> Outcome {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

/// Also checks the exit code that goes with it.
pub fn verdict(answer: &Answer, expected: &str) -> Outcome {
    same("the verdict", answer.verdict(), expected)
        .map_err(|why| format!("{why}: {}", answer.json["summary"]))?;
    let code = match expected {
        "violated" | "not-inductive" | "vacuous" | "unmet" => 1,
        "error" => 2,
        "unknown" => 3,
        _ => 0,
    };
    same("the exit code", answer.run.exit_code, Some(code))
}

pub fn counts(answer: &Answer, states: &str, orbits: &str) -> Outcome {
    same("states", &answer.json["states"], states)?;
    same("orbits", &answer.json["orbits"], orbits)
}

/// Compares with a table's `n=5,t=1`, or its `-` for none.
pub fn sizes(found: &Value, expected: &str) -> Outcome {
    let pairs = expected.split(',').filter_map(|pair| pair.split_once('='));
    let expected: serde_json::Map<_, _> =
        pairs.map(|(name, size)| (name.to_string(), size.parse::<u64>().ok().into())).collect();
    same("smallest", found.as_object().cloned().unwrap_or_default(), expected)
}
