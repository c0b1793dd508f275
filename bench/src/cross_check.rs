//! Z3 as a second opinion on the prover: on the corpus, on mutants of it, and on random formulas.

use std::collections::HashSet;

use fastrand::Rng;
use orrery_corpus::Corpus;
use orrery_logic::{Budget, Protocol};
use orrery_prove::{Cell, bmc, smtlib, verify};
use orrery_random::{seeds, with_random_theorems};

use crate::table;
use crate::z3::{Batching, Limits, Tally};

const LIMITS: Limits = Limits { query_milliseconds: 200, process_seconds: 120 };
const WORK: u64 = 100_000_000;
const BMC_DEPTH: usize = 2;

/// `ORRERY_CASES` raises the number of mutants of each kind a file, and with it the random cases.
pub fn with_z3(corpus: &Corpus) {
    let columns = ["Queries of", "Agreed", "Contradicted", "Z3 undecided", "Orrery unknown"];
    table::begin(
        &format!("Z3's answers, given {} ms a query", LIMITS.query_milliseconds),
        &columns,
    );
    let parse = |row: &orrery_corpus::Row| {
        let text =
            std::fs::read_to_string(corpus.file(&row["file"])).expect("a file of the corpus");
        orrery_syntax::protocol(&text).expect("a well-formed file")
    };
    let files: Vec<Protocol> = corpus.table("induction.tsv").iter().map(parse).collect();
    let mutants = |mutate: fn(Protocol, Rng) -> Protocol| {
        let rng = |at: usize, seed: u64| Rng::with_seed(seed << 32 | at as u64);
        let files = files.iter().enumerate();
        files.flat_map(move |(at, file)| {
            seeds(1).map(move |seed| mutate(file.clone(), rng(at, seed)))
        })
    };
    let mut seen = HashSet::new();
    compare("the files", files.iter().cloned(), induction, &mut seen);
    compare("one invariant removed", mutants(without_invariant), induction, &mut seen);
    compare("one guard removed", mutants(without_guard), induction, &mut seen);
    let random = || (0..300 * seeds(1).end).map(with_random_theorems);
    compare("random protocols and formulas", random(), induction, &mut seen);
    compare("bounded runs of random protocols", random(), bounded_runs, &mut seen);
}

fn compare(
    name: &str,
    protocols: impl Iterator<Item = Protocol>,
    cells: fn(&Protocol) -> Vec<Cell>,
    seen: &mut HashSet<String>,
) {
    let mut tally = Tally::default();
    for protocol in protocols {
        let queries = cells(&protocol).into_iter().map(|cell| smtlib(&protocol, &cell));
        let new: Vec<String> = queries.filter(|query| seen.insert(query.clone())).collect();
        tally.add(&new, Batching::PushPop, &LIMITS);
    }
    let counts = [tally.agreed, tally.contradicted, tally.undecided, tally.unknown];
    table::row([name.into()].into_iter().chain(counts.map(|count| count.to_string())));
}

fn induction(protocol: &Protocol) -> Vec<Cell> {
    verify(protocol, &Budget::unlimited().slice(WORK), &mut |_| {}).cells
}

fn bounded_runs(protocol: &Protocol) -> Vec<Cell> {
    bmc(protocol, BMC_DEPTH, &Budget::unlimited().slice(WORK), &mut |_| {}).cells
}

fn without_invariant(mut protocol: Protocol, mut rng: Rng) -> Protocol {
    if let Some(victim) = rng.choice(0..protocol.properties.len()) {
        protocol.properties.remove(victim);
    }
    protocol
}

/// Guards that keep an axiom true are left alone: the prover relies on them.
fn without_guard(mut protocol: Protocol, mut rng: Rng) -> Protocol {
    let mut guards = Vec::new();
    for (at, action) in protocol.actions.iter().enumerate() {
        let is_own = |&guard: &usize| {
            protocol.axioms.iter().all(|axiom| axiom.span != action.guards[guard].span)
        };
        guards.extend((0..action.guards.len()).filter(is_own).map(|guard| (at, guard)));
    }
    if let Some((action, guard)) = rng.choice(guards) {
        protocol.actions[action].guards.remove(guard);
    }
    protocol
}
