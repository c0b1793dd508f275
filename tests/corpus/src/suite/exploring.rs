//! `check` on every file, and `explore` against the known counts.

use orrery_corpus::Row;

use crate::checks::{Outcome, Suite, counts, orrery, require, same, verdict};

pub fn add(suite: &mut Suite) {
    suite.rows("scale", "scale.tsv", |path, row| {
        counts(&orrery(&["explore", path, "--size", &row["sizes"]]), &row["states"], &row["orbits"])
    });
    for row in suite.corpus.table("reachable.tsv") {
        // On a small instance the explicit engine finishes before the diagrams get a turn.
        let second = if row.number("orbits") < Some(8000.0) { "symbolic" } else { "auto" };
        for engine in ["explicit", second] {
            let (kind, listed) = (format!("explore {engine} {}", &row["sizes"]), row.clone());
            suite.case(&kind, &row["file"], move |path| explores_as_listed(path, &listed, engine));
        }
    }
    for file in suite.corpus.files("", &[".ivy", ".pyv", ".mer", ".lta"]) {
        if !file.starts_with("traps") {
            suite.case("check", &file, |path| verdict(&orrery(&["check", path]), "ok"));
        }
    }
    for file in suite.corpus.files("phases/old", &[".pyv"]) {
        let current = suite.corpus.file(&file.replace("/old/", "/new/"));
        suite.case("dialects", &file, move |old| {
            let [old, current] = [old, &current].map(|path| {
                let answer = orrery(&["explore", path, "--depth", "6"]);
                ["verdict", "sizes", "states", "orbits"].map(|field| answer.json[field].to_string())
            });
            same("the old dialect's result", &old, &current)?;
            require(old[2] != "null", "no states were counted")
        });
    }
}

fn explores_as_listed(path: &str, row: &Row, engine: &str) -> Outcome {
    let answer = orrery(&["explore", path, "--size", &row["sizes"], "--engine", engine]);
    counts(&answer, &row["states"], &row["orbits"])?;
    same("the depth", answer.json["depth"].as_f64(), row.number("depth"))?;
    same("the violation", answer.violation(), row["violation"].parse().ok())?;
    let expected = match (&row["states"], answer.violation()) {
        ("0", _) => "vacuous",
        (_, Some(_)) => "violated",
        _ if answer.list("properties").is_empty() => "ok",
        _ => "holds",
    };
    verdict(&answer, expected)
}
