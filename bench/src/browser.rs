//! The built site in Chromium, measured by the scripts in `bench/browser`.

use std::process::Command;

use orrery_corpus::{Corpus, repository, run};
use serde_json::Value;

use crate::measure::{best, duration, speedup, stem};
use crate::table;

/// Below this many seconds natively, a comparison would measure little but start-up.
const LEAST_SECONDS: f64 = 0.1;

/// Long runs of each engine: a command, a file, and options.
const LONG_RUNS: &[[&str; 3]] = &[
    ["explore", "ivybench/tla/TwoPhase.ivy", "--size resource_manager=18 --engine explicit"],
    ["explore", "ivybench/mypyv/lockserv.ivy", "--size node=80 --engine explicit"],
    ["explore", "ivybench/mypyv/sharded_kv.ivy", "--size node=6,key=6,value=2 --engine explicit"],
    ["verify", "mypyvy/raft_epr.pyv", ""],
    ["infer", "mypyvy/sharded_kv_retransmit.pyv", "--safety-only"],
    ["verify", "threshold/benor_nonstrict.lta", ""],
];

pub fn page(_: &Corpus) {
    table::begin("The page", &["Measure", "Result", "Target"]);
    print!("{}", script("page.js", &[]));
}

pub fn against_native(corpus: &Corpus) {
    let columns = ["Command", "Model", "Native", "Browser", "Its first run", "Slow-down", "Same"];
    table::begin("The browser beside one native thread, on runs of 100 ms or more", &columns);
    let sized = |command, table, column| {
        let rows = corpus.table(table).into_iter();
        rows.map(move |row| (command, row["file"].to_owned(), format!("--size {}", &row[column])))
    };
    let long =
        LONG_RUNS.iter().map(|&[command, file, options]| (command, file.into(), options.into()));
    let cases =
        sized("explore", "scale.tsv", "sizes").chain(sized("minimize", "rmin.tsv", "cutoff"));
    for (command, file, options) in cases.chain(long) {
        let path = corpus.file(&file);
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
            stem(&file),
            duration(native.run.cpu_seconds),
            duration(seconds("seconds")),
            duration(seconds("first_seconds")),
            speedup(seconds("seconds"), native.run.cpu_seconds),
            if same { "yes" } else { "NO" }.into(),
        ]);
    }
}

/// The report of a command run in the site's worker, with `seconds` and `first_seconds` added.
pub fn in_worker(arguments: &[&str]) -> Value {
    serde_json::from_str(&script("worker.js", arguments)).unwrap_or_default()
}

fn script(name: &str, arguments: &[&str]) -> String {
    let path = repository().join("bench/browser").join(name);
    run(Command::new("node").arg(path).args(arguments)).expect("Node is installed").output
}
