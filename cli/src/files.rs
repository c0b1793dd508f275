//! Reading the input, and writing what `--emit` and `--smt2` ask for.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use orrery_engine::api::{Document, Language, Message, Report, Severity, Verdict, limits};

use crate::arguments::Command;

pub fn read_document(path: &Path) -> Result<Document, String> {
    Ok(Document { language: Language::of_file(&path.to_string_lossy()), text: read_text(path)? })
}

/// Bytes that are not UTF-8 become U+FFFD, which is harmless in a comment and an error elsewhere.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| {
        source.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)
    };
    let outcome = if path == "-" {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    outcome.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Moves the files out of the report. If one cannot be written, the rest of the report is kept.
pub fn write_outputs(command: &Command, report: &mut Report) {
    let (emitted, queries) = (report.emitted.take(), std::mem::take(&mut report.smt2));
    let (path, outcome) = match (command, emitted) {
        (
            Command::Minimize { emit: Some(path), .. } | Command::Infer { emit: Some(path), .. },
            text,
        ) => match text {
            Some(text) => (path, fs::write(path, text)),
            None => {
                report.notes.push(format!("{} was not written: no invariants.", path.display()));
                return;
            }
        },
        (Command::Verify { smt2: Some(directory), .. }, _) => {
            let written = fs::create_dir_all(directory).and_then(|()| {
                queries.iter().try_for_each(|query| {
                    fs::write(directory.join(format!("{}.smt2", query.name)), &query.text)
                })
            });
            (directory, written)
        }
        _ => return,
    };
    if let Err(error) = outcome {
        let message = format!("cannot write {}: {error}", path.display());
        report.verdict = Verdict::Error;
        report.diagnostics.push(Message {
            severity: Severity::Error,
            message,
            location: None,
            hints: Vec::new(),
        });
    }
}
