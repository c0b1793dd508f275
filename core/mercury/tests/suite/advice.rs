use crate::{CRASHES, example, program};
use orrery_logic::Budget;
use orrery_mercury::advice::Advisor;
use orrery_mercury::{Gsp, Model};

#[derive(Debug)]
struct Advice {
    phases: Vec<Vec<String>>,
    hints: Vec<String>,
    ill_behaved: Vec<String>,
    cutoffs: Vec<Option<usize>>,
}

fn advice(source: &str) -> Advice {
    let (program, budget) = (program(source), Budget::unlimited());
    let model = Model::new(&program, CRASHES);
    let gsp = Gsp::lower(&model, &budget).unwrap();
    let advisor = Advisor::new(&program, &gsp, &budget);
    let names =
        |phase: &Vec<usize>| phase.iter().map(|&id| program.locations[id].name.clone()).collect();
    Advice {
        phases: advisor.phases().iter().map(names).collect(),
        hints: advisor.incompatibilities().unwrap().into_iter().map(|hint| hint.message).collect(),
        ill_behaved: advisor.ill_behaved().unwrap().into_iter().map(String::from).collect(),
        cutoffs: model
            .properties()
            .iter()
            .map(|property| advisor.cutoff(&property.claim).unwrap())
            .collect(),
    }
}

#[test]
fn the_store_has_two_compatible_phases() {
    let store = advice(&example("replicated_store"));
    assert_eq!(store.phases, [&["Electing"][..], &["Serving", "Replicating", "Backup"]]);
    assert!(store.hints.is_empty() && store.ill_behaved.is_empty(), "{store:?}");
    assert_eq!(store.cutoffs[0], Some(2));
}

#[test]
fn a_way_in_that_needs_others_has_no_predicted_cutoff() {
    assert_eq!(advice(&example("lock_service")).cutoffs[0], Some(2));
    assert_eq!(advice(&example("lock_service_bug")).cutoffs[0], None);
    assert_eq!(advice(&example("sensor_network")).cutoffs[0], Some(3));
}

#[test]
fn a_sender_must_be_able_to_receive() {
    let deaf = advice("process P actions br b : unit initial location A on _ do sendbr(b)");
    assert_eq!(deaf.hints, ["`A` sends `b` but cannot receive it"]);
    assert_eq!(deaf.ill_behaved, ["b"]);
}

#[test]
fn receivers_must_keep_up_with_the_sender() {
    let source = |catch_up: &str| {
        format!("process P actions br a : unit br b : unit
            initial location A on _ do sendbr(a) goto B on recv(a) do goto C
            location B on _ do sendbr(b) goto D on recv(b) do goto D location C {catch_up} location D")
    };
    let behind = advice(&source(""));
    assert_eq!(behind.hints, ["`C` follows `a` but is not ready for `b`, which can come next"]);
    assert_eq!(behind.ill_behaved, ["a"]);
    for strongly_or_weakly in ["on recv(b) do goto D", "on _ do goto B"] {
        let repaired = advice(&source(strongly_or_weakly));
        assert!(repaired.hints.is_empty() && repaired.ill_behaved.is_empty(), "{repaired:?}");
    }
}

#[test]
fn a_whole_phase_must_be_able_to_follow_a_local_move() {
    let stray = advice(
        "process P actions br b : unit initial location A on _ do goto B on _ do goto C
        location B on _ do sendbr(b) passive b location C",
    );
    assert_eq!(
        stray.hints,
        ["`C` cannot get to `b`, for which a process of its phase can wait in `B`"]
    );
}
