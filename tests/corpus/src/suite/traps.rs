//! The files in `traps/`, each against the answer that its first comment states.

use orrery_corpus::Answer;
use serde_json::Value;

use crate::checks::{Outcome, Suite, counts, orrery, require, same, verdict};

fn explore(path: &str, sizes: &str) -> Answer {
    orrery(&["explore", path, "--size", sizes])
}

fn says(value: &Value, words: &str) -> Outcome {
    require(value.to_string().contains(words), format!("{value} does not mention {words}"))
}

pub fn add(suite: &mut Suite) {
    reading(suite);
    exploring(suite);
    proving(suite);
}

fn reading(suite: &mut Suite) {
    suite.case("trap", "traps/arrow_chain.pyv", |path| {
        let answer = explore(path, "");
        verdict(&answer, "holds").and(counts(&answer, "1", "1"))
    });
    suite.case("trap", "traps/arrow_chain_v17.ivy", |path| {
        let answer = explore(path, "");
        same("steps", &answer.property("chain")["steps"], 0)?;
        same("bracketed", &answer.property("bracketed")["verdict"], "holds")?;
        same("severity", &answer.json["diagnostics"][0]["severity"], "warning")
    });
    suite.case("trap", "traps/assign_to_axiom_symbol.ivy", |path| {
        let answer = orrery(&["check", path]);
        verdict(&answer, "error")?;
        let mut lines: Vec<_> =
            answer.list("diagnostics").iter().map(|each| &each["line"]).collect();
        lines.dedup();
        same("the number of places", lines.len(), 2)
    });
    suite.case("trap", "traps/quantified_assignment.ivy", |path| {
        let answer = orrery(&["check", path]);
        verdict(&answer, "error").and(says(&answer.json["diagnostics"], "dirty(P) := false"))
    });
}

fn exploring(suite: &mut Suite) {
    suite.case("trap", "traps/bool_column.pyv", |path| {
        let answer = explore(path, "judge=2");
        verdict(&answer, "holds").and(counts(&answer, "9", "6"))
    });
    suite.case("trap", "traps/ordered_sort.pyv", |path| {
        let answer = explore(path, "floor=3");
        same("steps", &answer.property("roof_dark")["steps"], 3)?;
        same("bottom_up", &answer.property("bottom_up")["verdict"], "holds")?;
        counts(&answer, "4", "4")
    });
    suite.case("trap", "traps/safe_until_three.pyv", |path| {
        let [two, three] = ["guest=2", "guest=3"].map(|sizes| explore(path, sizes));
        verdict(&two, "holds")
            .and(counts(&two, "4", "3"))
            .and(says(&two.json["summary"], "guest=2"))?;
        same("the violation", three.violation(), Some(3)).and(counts(&three, "8", "4"))?;
        verdict(&orrery(&["minimize", path]), "violated")
    });
    suite.case("trap", "traps/which_conjunct.pyv", |path| {
        let answer = explore(path, "door=2");
        let (trace, breach) =
            (&answer.property("rules")["trace"], &answer.property("rules")["breach"]);
        same("the conjunct", &breach["conjunct"], "!(ajar(D) & locked(D))")?;
        same("the witness", &breach["witnesses"]["D"], &trace[1]["arguments"]["d"])?;
        same("the step", &trace[1]["action"], "force").and(counts(&answer, "9", "6"))
    });
}

fn proving(suite: &mut Suite) {
    suite.case("trap", "traps/contradictory_axioms.pyv", |path| {
        ["explore", "verify", "minimize"].into_iter().try_for_each(|command| {
            let answer = orrery(&[command, path]);
            let summary = &answer.json["summary"];
            verdict(&answer, "vacuous")
                .and(says(summary, "has_boss"))
                .and(says(summary, "no_bosses"))?;
            require(says(summary, "harmless").is_err(), "`harmless` is blamed")
        })
    });
    suite.case("trap", "traps/true_but_not_inductive.pyv", |path| {
        verdict(&explore(path, ""), "holds")?;
        let answer = orrery(&["verify", path]);
        let cells = answer.json["proof"]["cells"].as_array().into_iter().flatten();
        let found: Vec<_> = cells.filter_map(|cell| cell.get("counterexample")).collect();
        verdict(&answer, "not-inductive").and(same("counterexamples", found.len(), 1))?;
        same("the step", &found[0]["step"]["action"], "ship").and(same(
            "reachable",
            &found[0]["reachable"],
            false,
        ))
    });
    suite.case("trap", "traps/covering_gap.pyv", |path| {
        let answer = orrery(&["verify", path]);
        same("the exit code", answer.run.exit_code, Some(1))?;
        says(&answer.property("the automaton")["reason"], "set breaks the covering of phase p")?;
        same("the violation", orrery(&["bmc", path, "--depth", "2"]).violation(), Some(1))
    });
}
