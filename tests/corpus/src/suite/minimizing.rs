//! `minimize` at the published cutoffs, and the search for them.

use orrery_corpus::{Answer, Row};

use crate::checks::{Outcome, Suite, counts, orrery, require, same, verdict};

const BEYOND_THE_PUBLISHED_METHOD: [&str; 6] = [
    "ivybench/i4/two_phase_commit.ivy",
    "mypyvy/lockserv.pyv",
    "mypyvy/sharded_kv.pyv",
    "mypyvy/toy_consensus_epr.pyv",
    "mypyvy/client_server_ae.pyv",
    "mypyvy/firewall_ae.pyv",
];

pub fn add(suite: &mut Suite) {
    suite.rows("minimize", "rmin.tsv", |path, row| {
        let answer = orrery(&["minimize", path, "--size", &row["cutoff"]]);
        verdict(&answer, "holds")?;
        counts(&answer, &row["states"], &row["orbits"])?;
        no_dearer(&answer, row)
    });
    suite.rows("cutoff", "rmin.tsv", |path, row| no_dearer(&converges(path)?, row));
    for file in BEYOND_THE_PUBLISHED_METHOD {
        suite.case("cutoff", file, |path| converges(path).map(drop));
    }
    suite.case("minimize clauses", "ivybench/ex/simple-decentralized-lock.ivy", |path| {
        same("clauses", orrery(&["minimize", path, "--size", "node=3"]).list("invariants").len(), 4)
    });
    suite.case("minimize ties", "ivybench/mypyv/toy_consensus_forall.ivy", |path| {
        same(
            "solutions",
            &orrery(&["minimize", path, "--size", "node=3,value=3"]).json["solutions"],
            2,
        )
    });
}

fn no_dearer(answer: &Answer, row: &Row) -> Outcome {
    let cost = answer.json["cost"].as_f64();
    require(
        cost.is_some() && cost <= row.number("cost"),
        format!("the cost is {cost:?}, over {}", &row["cost"]),
    )
}

/// The search ends in a proof, and `verify` accepts the file that it writes.
fn converges(path: &str) -> Result<Answer, String> {
    let answer = crate::proving::proves_and_emits(&["minimize", path], path)?;
    same("converged", &answer.json["converged"], true)?;
    Ok(answer)
}
