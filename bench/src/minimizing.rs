//! `minimize` against the times that QSM's authors published.

use orrery_corpus::Corpus;

use crate::measure::{PATIENCE, against, best, duration, field, speedup, stem};
use crate::table;

pub fn at_cutoffs(corpus: &Corpus) {
    let columns = [
        "Protocol",
        "Sizes",
        "Orbits",
        "Cost (published)",
        "Time",
        "Memory",
        "Published",
        "Speed-up",
    ];
    table::begin("R_min at the published cutoffs", &columns);
    let (mut ours, mut theirs) = (0.0, 0.0);
    for row in corpus.table("rmin.tsv") {
        let answer = best(&["minimize", &corpus.file(&row["file"]), "--size", &row["cutoff"]]);
        let cost = format!("{} ({})", field(&answer, "cost"), &row["cost"]);
        let about = [stem(&row["file"]), row["cutoff"].into(), field(&answer, "orbits"), cost];
        table::row(about.into_iter().chain(against(row.number("published_s"), &answer)));
        ours += answer.run.cpu_seconds;
        theirs += row.number("published_s").unwrap_or(0.0);
    }
    table::row([
        "**Total**",
        "",
        "",
        "",
        &duration(ours),
        "",
        &duration(theirs),
        &speedup(theirs, ours),
    ]);
}

pub fn cutoff_search(corpus: &Corpus) {
    let columns =
        ["Protocol", "Verdict", "Cost (published)", "Time", "Memory", "Published", "Speed-up"];
    table::begin("The cutoff search, with its proof", &columns);
    for row in corpus.table("rmin.tsv") {
        let answer = best(&["minimize", &corpus.file(&row["file"]), "--timeout", &PATIENCE]);
        let cost = format!("{} ({})", field(&answer, "cost"), &row["cost"]);
        let about = [stem(&row["file"]), answer.verdict().into(), cost];
        table::row(about.into_iter().chain(against(row.number("published_loop_s"), &answer)));
    }
}
