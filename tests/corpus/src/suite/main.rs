//! The corpus suite. Any arguments are words that a case's name must contain.

mod checks;
mod exploring;
mod inferring;
mod languages;
mod minimizing;
mod proving;
mod traps;

use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

use orrery_corpus::Corpus;

use checks::{Case, Suite};

fn main() -> ExitCode {
    let Some(corpus) = Corpus::find() else {
        eprintln!("Set ORRERY_CORPUS to the folder that holds corpus/ and expected/.");
        return ExitCode::FAILURE;
    };
    let mut suite = Suite { corpus: &corpus, cases: Vec::new() };
    for add in
        [proving::add, inferring::add, minimizing::add, exploring::add, languages::add, traps::add]
    {
        add(&mut suite);
    }
    let words: Vec<_> = std::env::args().skip(1).collect();
    suite.cases.retain(|case| words.iter().all(|word| case.name.contains(word)));
    let total = suite.cases.len();
    let failed = run_all(suite.cases);
    println!("corpus: {} passed, {failed} failed", total - failed);
    if failed == 0 && total > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Returns how many failed.
fn run_all(cases: Vec<Case>) -> usize {
    let queue = Mutex::new(cases.into_iter());
    let next = || queue.lock().expect("no case runs under the lock").next();
    let work = || {
        let failures = std::iter::from_fn(next).filter_map(|Case { name, check }| {
            check().err().map(|why| println!("FAILED {name}: {why}"))
        });
        failures.count()
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("a case panicked")).sum()
    })
}
