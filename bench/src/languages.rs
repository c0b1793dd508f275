//! Mercury.

use orrery_corpus::Corpus;

use crate::measure::{against, best, field, stem};
use crate::table;

/// What Mercury's authors report for their store. Their properties differ from ours.
const PUBLISHED_STORE_SECONDS: f64 = 45.0;

pub fn mercury(corpus: &Corpus) {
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
}
