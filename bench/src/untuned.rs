//! Protocols that were written after the engines, and on which nothing was tuned.

use orrery_corpus::{Answer, Corpus, repository};

use crate::measure::{PATIENCE, best, duration, field, megabytes, stem};
use crate::table;

const MODELS: [(&str, &str); 5] = [
    ("readers_writer", "thread=100"),
    ("invalidation", "cache=40,datum=4"),
    ("job_queue", "worker=7,job=9"),
    ("pairing", "device=10"),
    ("collector", "site=4,thing=3"),
];

/// Each model's file, with large sizes for it.
pub fn instances() -> [(String, &'static str); 5] {
    let file = |name| repository().join(format!("bench/models/{name}.ivy")).display().to_string();
    MODELS.map(|(name, sizes)| (file(name), sizes))
}

pub fn each_command(_: &Corpus) {
    let columns = ["Protocol", "Sizes", "Orbits", "`explore`", "`minimize`", "`infer`"];
    table::begin("Protocols on which nothing was tuned", &columns);
    for (file, sizes) in instances() {
        let run = |command: &[&str]| best(&[command, &[&file, "--timeout", &PATIENCE]].concat());
        let answers = [&["explore", "--size", sizes][..], &["minimize"], &["infer"]].map(run);
        let about = [stem(&file), sizes.into(), field(&answers[0], "orbits")];
        table::row(about.into_iter().chain(answers.iter().map(outcome)));
    }
}

fn outcome(answer: &Answer) -> String {
    let (time, memory) = (duration(answer.run.cpu_seconds), megabytes(answer.run.peak_bytes));
    format!("{}, {time}, {memory}", answer.verdict())
}
