//! `verify` and `bmc` against Ivy's and mypyvy's answers.

use std::path::Path;

use orrery_corpus::Answer;

use crate::checks::{Suite, orrery, same, verdict};

pub const SHORTEST_VIOLATIONS: [(&str, u64); 5] = [
    ("mypyvy/unsafe/lockserv_unsafe.pyv", 12),
    ("mypyvy/unsafe/consensus_unsafe.pyv", 5),
    ("mypyvy/unsafe/sharded-kv_unsafe.pyv", 3),
    ("mypyvy/unsafe/sharded-kv_unsafe2.pyv", 5),
    ("mypyvy/unsafe/paxos_forall_choosable_unsafe_no_intersection.pyv", 2),
];

pub fn add(suite: &mut Suite) {
    for row in suite.corpus.table("induction.tsv") {
        let expected = row["verdict"].to_string();
        if expected != "no-answer" {
            suite.case("verify", &row["file"], move |path| {
                verdict(&orrery(&["verify", path]), &expected)
            });
        }
    }
    for (file, steps) in SHORTEST_VIOLATIONS {
        suite.case("bmc", file, move |path| {
            let answer = orrery(&["bmc", path, "--safety-only", "--depth", "14"]);
            verdict(&answer, "violated")?;
            same("the violation", answer.violation(), Some(steps))
        });
    }
}

/// Runs a command that should prove `path`, then verifies what its `--emit` wrote.
pub fn proves_and_emits(arguments: &[&str], path: &str) -> Result<Answer, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let emitted = folder.path().join(Path::new(path).file_name().unwrap_or_default());
    let emitted = emitted.to_string_lossy();
    let answer = orrery(&[arguments, &["--emit", &emitted]].concat());
    verdict(&answer, "proved")?;
    verdict(&orrery(&["verify", &emitted]), "proved")
        .map_err(|why| format!("once emitted, {why}"))?;
    Ok(answer)
}
