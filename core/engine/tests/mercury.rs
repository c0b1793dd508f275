use orrery_engine::api::*;
use orrery_engine::{Budget, answer};

const LOCK_BUG: &str = include_str!("../../../static/examples/lock_service_bug.mer");
const SKETCH: &str = include_str!("../../../static/examples/lock_service_sketch.mer");
const KEEPER: &str = include_str!("../../../static/examples/tool_keeper.mer");

fn ask(text: &str, sizes: &str, job: Job) -> EventBody {
    let document = Document { language: Some(Language::Mercury), text: text.into() };
    let settings = Settings { sizes: sizes.parse().unwrap(), ..Settings::default() };
    let mut last = None;
    answer(&Request { revision: 0, document, settings, job }, &Budget::unlimited(), &mut |event| {
        last = Some(event.body)
    });
    last.unwrap()
}

fn run(text: &str, sizes: &str, task: Task) -> Report {
    let EventBody::Done(report) = ask(text, sizes, Job::Run(task)) else { panic!("no report") };
    *report
}

fn replay(text: &str, moves: Vec<Move>) -> Position {
    let query = StepQuery::Replay { length: moves.len(), moves, hidden: Vec::new() };
    let EventBody::Step(StepAnswer::Position(position)) = ask(text, "n=3", Job::Step(query)) else {
        panic!("no position")
    };
    *position
}

fn graph(text: &str, full: bool) -> Graph {
    let query = GraphQuery::Draw(GraphOptions { full, ..GraphOptions::default() });
    let EventBody::Graph(GraphAnswer::Graph(graph)) = ask(text, "n=3", Job::Graph(query)) else {
        panic!("no graph")
    };
    *graph
}

/// Links hold moves in this form, so it must stay.
#[test]
fn a_violation_is_a_run_of_stored_moves_that_the_stepper_replays() {
    let stored = |action: &str, arguments: &[(&str, &str)]| Move {
        action: action.into(),
        arguments: arguments.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        ..Move::default()
    };
    let moves = vec![
        stored("init", &[]),
        stored("grant", &[("winners", "p1")]),
        stored("crash", &[("process", "p1")]),
        stored("leaseExpired", &[]),
    ];
    let mutex = &run(LOCK_BUG, "", Task::Verify { smt2: false }).properties[0];
    assert_eq!((mutex.verdict, mutex.smallest.clone()), (Verdict::Violated, "n=3".parse().ok()));
    assert!(mutex.trace.iter().map(|each| &each.step).eq(&moves));
    let waiting = replay(LOCK_BUG, moves[..2].to_vec());
    let (_, guard) =
        waiting.disabled.iter().find(|(step, _)| step.action == "leaseExpired").unwrap();
    assert_eq!(guard.witnesses["p1"], "Offered");
    let end = replay(LOCK_BUG, moves);
    assert_eq!(Some(&end.breaches[0]), mutex.breach.as_ref());
    assert_eq!(end.figure.as_ref(), mutex.figures.first());
}

#[test]
fn the_graph_and_the_explorer_count_alike() {
    for text in [LOCK_BUG, KEEPER] {
        let (report, nodes) = (run(text, "n=3", Task::Explore), graph(text, false).nodes);
        let states: usize =
            nodes.iter().map(|node| node.orbit_size.parse::<usize>().unwrap()).sum();
        assert_eq!(
            (report.orbits, report.states),
            (Some(nodes.len().to_string()), Some(states.to_string()))
        );
    }
    assert_eq!(
        Some(graph(LOCK_BUG, true).nodes.len().to_string()),
        run(LOCK_BUG, "n=3", Task::Explore).states
    );
}

#[test]
fn a_typed_formula_picks_out_states() {
    let nodes = graph(LOCK_BUG, false).nodes;
    let states = nodes.iter().map(|node| node.state.clone()).collect();
    let query = GraphQuery::Satisfy { formula: "atmost(1, Offered, Holding)".into(), states };
    let safe = nodes.iter().map(|node| node.violates.is_empty()).collect();
    assert_eq!(
        ask(LOCK_BUG, "n=3", Job::Graph(query)),
        EventBody::Graph(GraphAnswer::Satisfied(safe))
    );
}

#[test]
fn each_completion_of_a_sketch_verifies() {
    let report = run(SKETCH, "", Task::Synthesize { all: true });
    assert_eq!(
        (report.verdict, report.solutions, report.completions.len()),
        (Verdict::Reachable, Some(4), 4)
    );
    for completion in report.completions {
        assert_eq!(
            run(&completion.text, "", Task::Verify { smt2: false }).verdict,
            Verdict::Proved
        );
    }
    let hopeless = SKETCH.replace("reachable(1, Holding)", "reachable(2, Holding)");
    assert_eq!(run(&hopeless, "", Task::Synthesize { all: false }).verdict, Verdict::Unmet);
    assert_eq!(run(SKETCH, "", Task::Verify { smt2: false }).verdict, Verdict::Unknown);
}

#[test]
fn bad_sizes_and_foreign_states_are_refused() {
    for (text, sizes) in
        [(LOCK_BUG, "n=0"), (LOCK_BUG, "n=256"), (LOCK_BUG, "node=2"), (KEEPER, "n=7")]
    {
        assert_eq!(run(text, sizes, Task::Explore).verdict, Verdict::Error, "{sizes}");
    }
    for words in [vec![0], vec![99, u32::MAX], vec![0, 0]] {
        let query = GraphQuery::Orbit { state: State(words), members: 1, hidden: Vec::new() };
        assert!(
            matches!(ask(LOCK_BUG, "n=1", Job::Graph(query)), EventBody::Done(report) if report.verdict == Verdict::Error)
        );
    }
}

#[test]
fn the_editor_helps_with_broken_text() {
    let text = "process P initial location Idle on _ do goto Idle on _ do goto \nlocation Busy";
    let editor = |query| match ask(text, "", Job::Editor(query)) {
        EventBody::Editor(answer) => answer,
        other => panic!("{other:?}"),
    };
    let EditorAnswer::Completions(found) =
        editor(EditorQuery::Complete { offset: text.find('\n').unwrap() })
    else {
        panic!()
    };
    assert!(found.iter().map(|each| &each.label).eq(["Idle", "Busy"]));
    let definition = editor(EditorQuery::Definition { offset: text.rfind("Idle").unwrap() });
    assert!(
        matches!(definition, EditorAnswer::Definition(Some(at)) if Some(at.from) == text.find("Idle"))
    );
}

#[test]
fn the_diagram_shows_the_phases() {
    let store = include_str!("../../../static/examples/replicated_store.mer");
    let figure = &run(store, "", Task::Diagram).figures[0];
    assert!(figure.caption[0].contains("in 2 phases. It is phase-compatible, and is well-behaved"));
    let svg = figure.scene.svg("");
    assert!(["phase 2", "Backup", "win primary"].iter().all(|text| svg.contains(text)));
}
