//! `explore` beside Rumur, on models with the same states in both languages.

use std::error::Error;
use std::fs;
use std::process::Command;

use orrery_corpus::{Corpus, Run, run};

use crate::measure::{against, best, field, megabytes, stem};
use crate::table;

/// The Ivy model and its sizes, then the Murphi model and its constants.
const PAIRS: [[&str; 4]; 4] = [
    ["ivybench/tla/TwoPhase.ivy", "resource_manager=18", "murphi/twophase.m", "N: 18;"],
    ["ivybench/mypyv/lockserv.ivy", "node=80", "murphi/lockserv.m", "N: 80;"],
    ["ivybench/ex/simple-decentralized-lock.ivy", "node=80", "murphi/declock.m", "N: 80;"],
    [
        "ivybench/mypyv/sharded_kv.ivy",
        "node=6,key=6,value=2",
        "murphi/sharded_kv.m",
        "N: 6; K: 6; V: 2;",
    ],
];

/// Rumur's fastest settings on one thread. With schedules on, it is over six times slower.
const FASTEST: &str = "--threads 1 --symmetry-reduction heuristic --deadlock-detection off \
    --scalarset-schedules off --counterexample-trace off";

pub fn compare(corpus: &Corpus) {
    let columns =
        ["Protocol", "Sizes", "Orbits", "Time", "Memory", "Rumur", "Speed-up", "Rumur's memory"];
    table::begin("Beside Rumur", &columns);
    for [ivy, sizes, murphi, constants] in PAIRS {
        let peer = rumur(&corpus.file(murphi), constants)
            .inspect_err(|error| eprintln!("Rumur: {error}"))
            .ok();
        let answer = best(&["explore", &corpus.file(ivy), "--size", sizes]);
        let about = [stem(ivy), sizes.into(), field(&answer, "orbits")];
        let figures = against(peer.as_ref().map(|peer| peer.cpu_seconds), &answer);
        let memory = peer.map_or("-".into(), |peer| megabytes(peer.peak_bytes));
        table::row(about.into_iter().chain(figures).chain([memory]));
    }
}

/// Only the checker's run is timed.
fn rumur(model: &str, constants: &str) -> Result<Run, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let text = fs::read_to_string(model)?;
    let resized = text.lines().map(|line| match line.starts_with("const ") {
        true => format!("const {constants}\n"),
        false => format!("{line}\n"),
    });
    fs::write(folder.path().join("model.m"), resized.collect::<String>())?;
    let step = |program: &str, arguments: &str| -> Result<Run, Box<dyn Error>> {
        let ended =
            run(Command::new(program).args(arguments.split_whitespace()).current_dir(&folder))?;
        if ended.exit_code == Some(0) { Ok(ended) } else { Err(format!("{program} failed").into()) }
    };
    step("rumur", &format!("{FASTEST} -o model.c model.m"))?;
    step("cc", "-std=c11 -O3 -march=native -o checker model.c -lpthread")?;
    step(&folder.path().join("checker").to_string_lossy(), "")
}
