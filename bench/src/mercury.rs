//! Mercury.

use std::fs;

use orrery_corpus::{Corpus, repository};

use crate::browser::in_worker;
use crate::measure::{against, best, duration, field, stem};
use crate::table;

/// What Mercury's authors report for their store. Their properties differ from ours.
const PUBLISHED_STORE_SECONDS: f64 = 45.0;

pub fn for_all_n(corpus: &Corpus) {
    table::begin(
        "Mercury, for all n",
        &["Model", "Verdict", "Time", "Memory", "Published", "Speed-up"],
    );
    let answer = best(&["verify", &corpus.file("mercury/store.mer")]);
    let about = ["store".into(), answer.verdict().into()];
    table::row(about.into_iter().chain(against(Some(PUBLISHED_STORE_SECONDS), &answer)));
    let sketch =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples/replicated_store_sketch.mer");
    let answer = best(&["synthesize", "--all", sketch]);
    let about = [stem(sketch), format!("{} solutions", field(&answer, "solutions"))];
    table::row(about.into_iter().chain(against(None, &answer)));
    gallery_in_the_browser();
}

fn gallery_in_the_browser() {
    table::begin("Mercury's gallery in Chromium", &["Model", "Verdict", "First run"]);
    let files = fs::read_dir(repository().join("static/examples")).expect("the gallery");
    let mut paths: Vec<_> = files.flatten().map(|file| file.path().display().to_string()).collect();
    paths.retain(|path| path.ends_with(".mer"));
    paths.sort();
    for path in paths {
        let is_sketch = fs::read_to_string(&path).is_ok_and(|text| text.contains("??"));
        let report = in_worker(&[if is_sketch { "synthesize" } else { "verify" }, &path]);
        let time = report["first_seconds"].as_f64().map_or("-".into(), duration);
        table::row([&stem(&path), report["verdict"].as_str().unwrap_or("-"), &time]);
    }
}
