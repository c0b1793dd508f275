//! `verify` beside Z3 on the same queries, and the shortest violations that `bmc` finds.

use std::fs;

use orrery_corpus::{Corpus, orrery};

use crate::measure::{PATIENCE, against, best, duration, megabytes, speedup};
use crate::table;
use crate::z3::{Batching, Limits, Tally};

/// One query may take a third of the time for its file.
pub fn z3_limits() -> Limits {
    let process_seconds = PATIENCE.parse().expect("ORRERY_BENCH_SECONDS is a whole number");
    Limits { query_milliseconds: process_seconds * 1000 / 3, process_seconds }
}

pub fn beside_z3(corpus: &Corpus) {
    let columns =
        ["File", "Verdict", "Queries", "Z3 undecided", "Time", "Memory", "Z3", "Speed-up"];
    table::begin("Induction, beside one Z3 process a file", &columns);
    let (mut ratios, mut contradicted) = (Vec::new(), 0);
    for row in corpus.table("induction.tsv") {
        let path = corpus.file(&row["file"]);
        let arguments = ["verify", &path, "--timeout", &PATIENCE];
        let (answer, queries) = (best(&arguments), exported(&arguments));
        let [reset, scoped] = [Batching::Reset, Batching::PushPop].map(|batching| {
            let mut tally = Tally::default();
            tally.add(&queries, batching, &z3_limits());
            tally
        });
        contradicted += reset.contradicted + scoped.contradicted;
        let z3 = if reset.cpu_seconds < scoped.cpu_seconds { reset } else { scoped };
        let counts = [queries.len(), z3.undecided].map(|count| count.to_string());
        let facts = [&row["file"], answer.verdict()].map(String::from).into_iter().chain(counts);
        table::row(facts.chain(against(Some(z3.cpu_seconds), &answer)));
        ratios.push(z3.cpu_seconds / answer.run.cpu_seconds);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let least = ratios.into_iter().fold(f64::INFINITY, f64::min);
    let [mean, least] = [mean, least].map(|ratio| speedup(ratio, 1.0));
    println!("\nSpeed-up: {mean} in geometric mean, and {least} at least.");
    println!("Z3's time is the lower of `reset` and `push`/`pop` between queries.");
    println!("Where it left queries undecided, that is a lower bound.");
    println!("Z3 contradicted {contradicted} answers.");
}

pub fn exported(arguments: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    orrery(&[arguments, &["--smt2", &folder.path().display().to_string()]].concat());
    let entries = fs::read_dir(&folder).expect("the folder just made");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).expect("an exported query")).collect()
}

pub fn shortest_violations(corpus: &Corpus) {
    table::begin(
        "Shortest violations, over all sizes",
        &["File", "Verdict", "Steps", "Time", "Memory"],
    );
    for file in corpus.files("mypyvy/unsafe", &[".pyv"]) {
        let path = corpus.file(&file);
        let answer =
            best(&["bmc", &path, "--safety-only", "--depth", "14", "--timeout", &PATIENCE]);
        let steps = answer.violation().map_or("-".into(), |steps| steps.to_string());
        let (time, memory) = (duration(answer.run.cpu_seconds), megabytes(answer.run.peak_bytes));
        table::row([file, answer.verdict().into(), steps, time, memory]);
    }
}
