//! `explore` on the published instances.

use orrery_corpus::{Corpus, orrery};

use crate::measure::{against, best, duration, field, megabytes, speedup, stem};
use crate::table;

pub fn published_sizes(corpus: &Corpus) {
    let columns = [
        "Protocol",
        "Sizes",
        "States",
        "Orbits",
        "Engine",
        "Time",
        "Memory",
        "Published",
        "Speed-up",
    ];
    table::begin("Reachability against the published DFS, or BDD where DFS timed out", &columns);
    for row in corpus.table("scale.tsv") {
        let answer = best(&["explore", &corpus.file(&row["file"]), "--size", &row["sizes"]]);
        let published = row.number("published_dfs_s").or(row.number("published_bdd_s"));
        let found = ["states", "orbits", "engine"].map(|name| field(&answer, name));
        let about = [stem(&row["file"]), row["sizes"].into()].into_iter().chain(found);
        table::row(about.chain(against(published, &answer)));
    }
}

pub fn known_counts(corpus: &Corpus) {
    table::begin(
        "Every instance with a known count",
        &["Engine", "Instances", "Right", "Time", "Most memory"],
    );
    let rows = corpus.table("reachable.tsv");
    for engine in ["auto", "explicit"] {
        let (mut right, mut seconds, mut bytes) = (0, 0.0, 0);
        for row in &rows {
            let answer = orrery(&[
                "explore",
                &corpus.file(&row["file"]),
                "--size",
                &row["sizes"],
                "--engine",
                engine,
            ]);
            right += usize::from(
                ["states", "orbits", "depth"].iter().all(|name| field(&answer, name) == row[name]),
            );
            seconds += answer.run.cpu_seconds;
            bytes = answer.run.peak_bytes.max(bytes);
        }
        table::row([
            engine.into(),
            rows.len().to_string(),
            right.to_string(),
            duration(seconds),
            megabytes(bytes),
        ]);
    }
}

pub fn largest_instance(corpus: &Corpus) {
    let Some(row) = corpus.table("scale.tsv").pop() else { return };
    let title = format!("The explicit engine on {} at {}", stem(&row["file"]), &row["sizes"]);
    table::begin(&title, &["Threads", "Orbits", "Wall time", "Memory", "Speed-up"]);
    let mut on_one = None;
    for threads in ["1", "2"] {
        let file = corpus.file(&row["file"]);
        let options = ["--size", &row["sizes"], "--engine", "explicit", "--threads", threads];
        let runs = (0..3).map(|_| orrery(&[&["explore", &file][..], &options].concat()));
        let answer = runs.min_by(|a, b| a.run.wall_seconds.total_cmp(&b.run.wall_seconds));
        let answer = answer.expect("three runs");
        let (wall, orbits) = (answer.run.wall_seconds, field(&answer, "orbits"));
        let gain = speedup(*on_one.get_or_insert(wall), wall);
        table::row([
            threads.into(),
            orbits,
            duration(wall),
            megabytes(answer.run.peak_bytes),
            gain,
        ]);
    }
}
