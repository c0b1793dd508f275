//! The built site in Chromium, measured by the scripts in `bench/browser`.

use std::process::Command;

use orrery_corpus::{Corpus, repository, run};
use serde_json::Value;

use crate::measure::{best, duration, megabytes, speedup, stem};
use crate::{table, untuned};

/// Below this many seconds natively, a comparison would measure little but start-up.
const LEAST_SECONDS: f64 = 0.1;

/// Long runs of each engine: a command, a file, and options.
const LONG_RUNS: &[[&str; 3]] = &[
    ["explore", "ivybench/tla/TwoPhase.ivy", "--size resource_manager=18 --engine explicit"],
    ["explore", "ivybench/mypyv/lockserv.ivy", "--size node=80 --engine explicit"],
    ["explore", "ivybench/mypyv/sharded_kv.ivy", "--size node=6,key=6,value=2 --engine explicit"],
    ["verify", "mypyvy/raft_epr.pyv", ""],
    ["bmc", "mypyvy/unsafe/lockserv_unsafe.pyv", "--safety-only --depth 14"],
    ["minimize", "ivybench/mypyv/consensus_epr.ivy", ""],
    ["infer", "mypyvy/sharded_kv_retransmit.pyv", "--safety-only"],
    ["infer", "mypyvy/paxos_epr.pyv", "--safety-only"],
    ["verify", "threshold/benor_nonstrict.lta", ""],
];

pub fn page(_: &Corpus) {
    table::begin("The page", &["Measure", "Result", "Target"]);
    print!("{}", script("page.js", &[]));
}

pub fn against_native(corpus: &Corpus) {
    let columns =
        ["Command", "Model", "Native", "Browser", "Slow-down", "First run", "Memory", "Same"];
    table::begin("The browser beside one native thread, on runs of 100 ms or more", &columns);
    let sized = |command, table, column| {
        let rows = corpus.table(table).into_iter();
        rows.map(move |row| {
            (command, corpus.file(&row["file"]), format!("--size {}", &row[column]))
        })
    };
    let long = LONG_RUNS
        .iter()
        .map(|&[command, file, options]| (command, corpus.file(file), options.into()));
    let untuned = untuned::instances().into_iter().flat_map(|(file, sizes)| {
        [("explore", file.clone(), format!("--size {sizes}")), ("minimize", file, String::new())]
    });
    let cases =
        sized("explore", "scale.tsv", "sizes").chain(sized("minimize", "rmin.tsv", "cutoff"));
    for (command, path, options) in cases.chain(long).chain(untuned) {
        let mut arguments = vec![command, &path, "--timeout", "120"];
        arguments.extend(options.split_whitespace());
        let native = best(&arguments);
        if native.run.cpu_seconds < LEAST_SECONDS {
            continue;
        }
        let report = in_worker(&arguments);
        let seconds = |name: &str| report[name].as_f64().unwrap_or(f64::NAN);
        let same =
            ["verdict", "states", "orbits", "cost"].iter().all(|it| report[it] == native.json[it]);
        table::row([
            format!("{command} {options}"),
            stem(&path),
            duration(native.run.cpu_seconds),
            duration(seconds("seconds")),
            speedup(seconds("seconds"), native.run.cpu_seconds),
            format!(
                "{} ({})",
                duration(seconds("first_seconds")),
                speedup(seconds("first_seconds"), native.run.cpu_seconds)
            ),
            megabytes(report["bytes"].as_u64().unwrap_or(0)),
            if same { "yes" } else { "NO" }.into(),
        ]);
    }
}

/// The report of a command run in the site's worker, with `seconds`, `first_seconds` and `bytes`.
pub fn in_worker(arguments: &[&str]) -> Value {
    serde_json::from_str(&script("worker.js", arguments)).unwrap_or_default()
}

fn script(name: &str, arguments: &[&str]) -> String {
    let path = repository().join("bench/browser").join(name);
    run(Command::new("node").arg(path).args(arguments)).expect("Node is installed").output
}
