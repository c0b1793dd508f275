//! A class's grades as a table, as CSV and as JSON.

use itertools::Itertools;
use orrery_engine::api::{Grade, Mark, Verdict};
use serde_json::json;

/// One student on one exercise.
pub struct Entry {
    pub student: String,
    pub source: String,
    pub exercise: String,
    /// `Err` is a mark that no answer earned, with its reason.
    pub grade: Result<Grade, (&'static str, String)>,
}

impl Entry {
    fn result(&self) -> (&str, usize, &str) {
        match &self.grade {
            Ok(Grade { mark: Mark::Passed, score, feedback, .. }) => ("passed", *score, feedback),
            Ok(Grade { mark: Mark::Failed, feedback, .. }) => ("failed", 0, feedback),
            Ok(Grade { mark: Mark::Unknown, feedback, .. }) => ("unknown", 0, feedback),
            Err((mark, reason)) => (mark, 0, reason),
        }
    }

    fn cells(&self) -> [String; 6] {
        let (mark, score, feedback) = self.result();
        [&self.student, &self.exercise, mark, &score.to_string(), feedback, &self.source]
            .map(String::from)
    }
}

const COLUMNS: [&str; 6] = ["student", "exercise", "mark", "score", "feedback", "source"];

pub fn json(entries: &[Entry], verdict: Verdict) -> String {
    let grades = entries.iter().map(|entry| {
        let (mark, score, feedback) = entry.result();
        let Entry { student, exercise, source, .. } = entry;
        json!({ "student": student, "exercise": exercise, "mark": mark, "score": score, "feedback": feedback, "source": source })
    });
    json!({ "verdict": verdict, "grades": grades.collect_vec() }).to_string() + "\n"
}

pub fn csv(entries: &[Entry]) -> String {
    // Every cell is quoted, so a spreadsheet that splits on `;` cannot start a formula mid-cell.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    let rows = entries.iter().map(|entry| entry.cells().map(inert));
    for row in std::iter::once(COLUMNS.map(String::from)).chain(rows) {
        writer.write_record(row).expect("a vector takes any write");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
fn inert(cell: String) -> String {
    let is_live = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_live || cell.starts_with(['\t', '\r', '\n']) { format!("'{cell}") } else { cell }
}

pub fn table(entries: &[Entry]) -> String {
    // A student's name must not be able to move the cursor.
    let printable = |cell: String| cell.replace(char::is_control, " ");
    let rows = entries.iter().map(|entry| entry.cells().map(printable));
    let rows = std::iter::once(COLUMNS.map(String::from)).chain(rows).collect_vec();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(|column| width(column).min(40));
    let line = |[student, exercise, mark, score, feedback, _]: &[String; 6]| {
        format!("{student:a$}  {exercise:b$}  {mark:c$}  {score:>5}  {feedback}\n")
    };
    rows.iter().map(line).collect()
}
