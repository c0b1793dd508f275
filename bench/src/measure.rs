//! Repeated runs, and how their figures are written.

use std::sync::LazyLock;

use orrery_corpus::{Answer, orrery};

const MOST_RUNS: usize = 5;
/// A command is not repeated once its runs have taken this many seconds.
const ENOUGH_SECONDS: f64 = 1.0;

/// The seconds after which a search that may never end is cut off, ours or a peer's.
pub static PATIENCE: LazyLock<String> =
    LazyLock::new(|| std::env::var("ORRERY_BENCH_SECONDS").unwrap_or("60".into()));

/// The run that took the least CPU time, which is the one least disturbed by other work.
pub fn best(arguments: &[&str]) -> Answer {
    let mut best = orrery(arguments);
    let repeats = (ENOUGH_SECONDS / best.run.cpu_seconds) as usize;
    for _ in 1..repeats.min(MOST_RUNS) {
        let again = orrery(arguments);
        if again.run.cpu_seconds < best.run.cpu_seconds {
            best = again;
        }
    }
    best
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..100.0 => format!("{seconds:.1} s"),
        _ => format!("{seconds:.0} s"),
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}

/// How many times faster `ours` is than `theirs`.
pub fn speedup(theirs: f64, ours: f64) -> String {
    let ratio = theirs / ours;
    format!("{ratio:.*}x", usize::from(ratio < 100.0))
}

/// The cells that most tables end in: our time and memory, their time, and the speed-up.
pub fn against(theirs: Option<f64>, answer: &Answer) -> [String; 4] {
    let ours = answer.run.cpu_seconds;
    [
        duration(ours),
        megabytes(answer.run.peak_bytes),
        theirs.map_or("-".into(), duration),
        theirs.map_or("-".into(), |theirs| speedup(theirs, ours)),
    ]
}

/// A field of the answer, as a table shows it.
pub fn field(answer: &Answer, name: &str) -> String {
    match &answer.json[name] {
        serde_json::Value::Null => "-".into(),
        serde_json::Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A model's name without its folder and extension.
pub fn stem(file: &str) -> String {
    std::path::Path::new(file).file_stem().unwrap_or_default().display().to_string()
}
