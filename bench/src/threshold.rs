//! Threshold automata: each property on its own, natively and on the page.

use std::fs;

use orrery_corpus::Corpus;

use crate::browser::in_worker;
use crate::measure::{best, duration, stem};
use crate::table;

pub fn each_property(corpus: &Corpus) {
    let columns = ["Model", "Property", "Verdict", "Time", "In Chromium"];
    table::begin("Threshold automata, for all parameters", &columns);
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("model.lta").display().to_string();
    for row in corpus.table("threshold.tsv") {
        let text = fs::read_to_string(corpus.file(&row["file"])).expect("a model of the corpus");
        fs::write(&path, with_only(&row["property"], &text)).expect("a writable folder");
        let answer = best(&["verify", &path]);
        assert_eq!(answer.list("properties").len(), 1);
        let report = in_worker(&["verify", &path]);
        let in_browser = report["first_seconds"].as_f64();
        table::row([
            stem(&row["file"]),
            row["property"].into(),
            answer.verdict().into(),
            duration(answer.run.cpu_seconds),
            in_browser
                .filter(|_| report["verdict"] == answer.verdict())
                .map_or("-".into(), duration),
        ]);
    }
}

/// Leaves out every other `VERIFY` line, with the indented lines that continue it.
fn with_only(property: &str, text: &str) -> String {
    let (head, mut kept) = (format!("VERIFY {property}:"), true);
    let lines = text.split_inclusive('\n').filter(|line| {
        if !line.starts_with(' ') {
            kept = !line.starts_with("VERIFY") || line.starts_with(&head);
        }
        kept
    });
    lines.collect()
}
