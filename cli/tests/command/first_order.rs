//! Each command on small Ivy and mypyvy files.

use serde_json::{Value, json as value};

use crate::{Folder, example, json, lock_text, orrery};

fn leaky_lock(folder: &Folder) -> String {
    folder.file("leaky.ivy", lock_text().replace("has_lock(sender) := false;", ""))
}

fn counterexamples(answer: &Value) -> Vec<&Value> {
    let cells = answer["proof"]["cells"].as_array().unwrap();
    cells.iter().filter_map(|cell| cell.get("counterexample")).collect()
}

#[test]
fn explore_counts_states_and_orbits_on_either_engine() {
    for engine in ["explicit", "symbolic"] {
        let answer = json(&["explore", &example("decentralized_lock.ivy"), "--engine", engine]);
        assert_eq!(
            [&answer["verdict"], &answer["states"], &answer["orbits"]],
            ["holds", "36", "7"]
        );
        assert_eq!([&answer["sizes"], &answer["depth"]], [&value!({"node": 3}), &value!(3)]);
        let (field, counts) = match engine {
            "explicit" => ("histogram", ["1", "2", "1", "3"]),
            _ => ("state_histogram", ["3", "9", "6", "18"]),
        };
        assert_eq!(answer[field], value!(counts));
    }
}

#[test]
fn a_false_start_is_violated_with_a_trace_even_without_sorts() {
    let folder = Folder::new();
    let file =
        folder.file("off.ivy", "relation on\nafter init { on := false }\ninvariant [lit] on");
    for command in ["verify", "explore"] {
        let answer = json(&[command, &file]);
        assert_eq!(answer["properties"][0]["trace"][0]["state"], value!({"on": "false"}));
        let summary = answer["summary"].as_str().unwrap();
        assert!(summary.starts_with("lit is violated in an initial state in the only instance."));
    }
}

#[test]
fn thousands_of_properties_are_each_judged() {
    let claims =
        (0..3000).map(|at| format!("invariant [p{at}] {}has_lock(A)\n", ["~", "true | "][at % 2]));
    let folder = Folder::new();
    let answer =
        json(&["explore", &folder.file("many.ivy", lock_text() + &String::from_iter(claims))]);
    let properties = answer["properties"].as_array().unwrap();
    assert_eq!(properties.iter().filter(|each| each["steps"] == 0).count(), 1500);
    assert_eq!(properties.iter().filter(|each| each["verdict"] == "holds").count(), 1501);
}

#[test]
fn a_depth_bound_never_gives_holds() {
    let answer = json(&["explore", &example("decentralized_lock.ivy"), "--depth", "1"]);
    assert_eq!(answer["verdict"], "bounded");
}

#[test]
fn every_command_finds_the_same_shortest_violation() {
    let folder = Folder::new();
    let file = leaky_lock(&folder);
    for command in
        [&["explore"][..], &["explore", "--first"], &["minimize"], &["bmc", "--depth", "5"]]
    {
        let mutex = &json(&[command, &[&file]].concat())["properties"][0];
        assert_eq!([&mutex["verdict"], &mutex["trace"][2]["action"]], ["violated", "receive"]);
        assert_eq!(mutex["steps"], 2, "{command:?}");
    }
    assert_eq!(json(&["bmc", &file, "--depth", "1"])["verdict"], "bounded");
    assert!(orrery(&["explore", &file]).stdout.contains("2. receive(node"));
}

#[test]
fn minimize_at_a_size_gives_four_clauses() {
    let answer = json(&["minimize", &example("decentralized_lock.ivy"), "--size", "node=3"]);
    assert_eq!([&answer["verdict"], &answer["cost"]], [&value!("holds"), &value!(22)]);
    assert_eq!(answer["invariants"].as_array().unwrap().len(), 4);
}

#[test]
fn what_minimize_emits_verifies() {
    let (folder, lock) = (Folder::new(), example("decentralized_lock.ivy"));
    let bare = json(&["verify", &lock]);
    assert_eq!(bare["verdict"], "not-inductive");
    assert!(counterexamples(&bare).iter().all(|example| example["reachable"] == false));

    let (emitted, queries) = (folder.path("proved.ivy"), folder.path("queries"));
    let answer = json(&["minimize", &lock, "--emit", &emitted]);
    assert_eq!(answer["verdict"], "proved");
    assert_eq!([&answer["converged"], &answer["inductive"]], [true, true]);
    assert_eq!(json(&["verify", &emitted, "--smt2", &queries])["verdict"], "proved");
    let files = std::fs::read_dir(queries).unwrap().map(|file| file.unwrap().path());
    let texts: Vec<_> = files.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(texts.len() >= 15 && texts.iter().all(|text| text.contains(":status")));
}

#[test]
fn verify_tells_a_real_bug_from_a_missing_lemma() {
    let folder = Folder::new();
    assert_eq!(json(&["verify", &leaky_lock(&folder)])["verdict"], "violated");
    let switch = "mutable relation on()\ninit !on\ntransition set() modifies on on'\nsafety !on";
    let answer = json(&["verify", &folder.file("switch.pyv", switch)]);
    assert_eq!(counterexamples(&answer)[0]["reachable"], true);
    let asks_for_a_lemma = |file| orrery(&["verify", &example(file)]).stdout.contains("lemma");
    assert!(asks_for_a_lemma("decentralized_lock.ivy"));
    assert!(!asks_for_a_lemma("two_phase_commit_bug.ivy"));
}

#[test]
fn contradictory_axioms_are_blamed_by_name() {
    let folder = Folder::new();
    let file = folder.file(
        "empty.pyv",
        "sort s\nimmutable relation p(s)\nimmutable relation q(s)
         axiom [some] exists X. p(X)\naxiom [idle] q(X)\naxiom [none] !p(X)\nsafety false",
    );
    for command in [&["explore"][..], &["verify"], &["minimize"], &["bmc", "--depth", "2"]] {
        let answer = json(&[command, &[&file]].concat());
        assert_eq!(answer["verdict"], "vacuous", "{command:?}");
        assert!(answer["summary"].as_str().unwrap().contains("(some, none)"), "{answer}");
    }
}

#[test]
fn a_failed_assertion_names_the_step_that_meets_it() {
    let folder = Folder::new();
    let text = lock_text().replace("has_lock(receiver) := true;", "assert sender = receiver;");
    let file = folder.file("asserting.ivy", text);
    for command in [&["explore"][..], &["verify"], &["bmc", "--depth", "3"]] {
        let answer = json(&[command, &[&file]].concat());
        let assertion = &answer["properties"][1];
        assert_eq!(
            [&assertion["verdict"], &assertion["breach"]["attempt"]["action"]],
            ["violated", "receive"]
        );
    }
}

#[test]
fn safety_only_ignores_helper_invariants() {
    let folder = Folder::new();
    let file =
        folder.file("helper.pyv", "mutable relation on()\ninit !on\nsafety !on\ninvariant on");
    assert_eq!(json(&["explore", &file])["verdict"], "violated");
    assert_eq!(json(&["explore", &file, "--safety-only"])["verdict"], "holds");
}
