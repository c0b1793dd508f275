//! The graph and the stepper, through the engine's one entry point.

use itertools::Itertools;
use orrery_api::{
    Document, EventBody, Graph, GraphAnswer, GraphFormat, GraphOptions, GraphQuery, Job, Move,
    Point, Position, Rect, Request, Settings, StepAnswer, StepQuery, Task,
};
use orrery_engine::Budget;

const LOCK: &str = include_str!("../../../static/examples/decentralized_lock.ivy");

/// Any set of links can be made, one at a time.
const LINKS: &str = "#lang ivy1.7
type node
relation link(A:node, B:node)
after init { link(A, B) := false }
action join(a:node, b:node) = { require a ~= b & ~link(a, b); link(a, b) := true }
export join
invariant [sparse] exists A:node, B:node. A ~= B & ~link(A, B)
";

struct Instance(&'static str, Settings);

impl Instance {
    fn new(text: &'static str, sizes: &str) -> Self {
        Self(text, Settings { sizes: sizes.parse().unwrap(), ..Settings::default() })
    }

    fn ask(&self, job: Job) -> EventBody {
        let document = Document { language: None, text: self.0.into() };
        let request = Request { revision: 0, document, settings: self.1.clone(), job };
        let mut last = None;
        orrery_engine::answer(&request, &Budget::unlimited(), &mut |event| last = Some(event.body));
        last.unwrap()
    }

    fn about_graph(&self, query: GraphQuery) -> GraphAnswer {
        let body = self.ask(Job::Graph(query));
        let EventBody::Graph(answer) = body else { panic!("{body:?}") };
        answer
    }

    fn graph(&self, options: GraphOptions) -> Graph {
        let GraphAnswer::Graph(graph) = self.about_graph(GraphQuery::Draw(options)) else {
            panic!()
        };
        assert_tidy(&graph);
        *graph
    }

    fn replay(&self, moves: Vec<Move>) -> Position {
        let query = StepQuery::Replay { length: moves.len(), moves, hidden: vec![] };
        let body = self.ask(Job::Step(query));
        let EventBody::Step(StepAnswer::Position(position)) = body else { panic!("{body:?}") };
        *position
    }

    fn walk(&self, steps: usize, seed: u32) -> Vec<Move> {
        let body = self.ask(Job::Step(StepQuery::Walk { moves: vec![], steps, seed }));
        let EventBody::Step(StepAnswer::Walk(moves)) = body else { panic!("{body:?}") };
        moves
    }
}

/// Nodes stand in layers by depth, and neither they nor the labels cover one another.
fn assert_tidy(graph: &Graph) {
    let along = |rect: Rect| if graph.upright { rect.y } else { rect.x }.round() as i32;
    for (a, b) in graph.nodes.iter().tuple_combinations() {
        assert_eq!(along(a.rect).cmp(&along(b.rect)), a.depth.cmp(&b.depth));
    }
    let labels = graph.edges.iter().filter_map(|edge| edge.label_at);
    let labels = labels.map(|at| Rect::around(at, Point::new(30.0, 16.0)));
    let areas = graph.nodes.iter().map(|node| node.rect).chain(labels).collect_vec();
    assert!(areas.iter().tuple_combinations().all(|(a, b)| !a.overlaps(*b)));
}

fn states_in(graph: &Graph) -> usize {
    graph.nodes.iter().map(|node| node.orbit_size.parse::<usize>().unwrap()).sum()
}

#[test]
fn the_graph_has_the_orbits_and_states_that_exploring_counts() {
    for instance in [Instance::new(LOCK, "node=3"), Instance::new(LINKS, "node=3")] {
        let EventBody::Done(report) = instance.ask(Job::Run(Task::Explore)) else { panic!() };
        let orbits = instance.graph(GraphOptions::default());
        let full = instance.graph(GraphOptions { full: true, upright: true, ..Default::default() });
        assert!(orbits.whole && full.whole);
        assert_eq!(Some(orbits.nodes.len().to_string()), report.orbits);
        assert_eq!(Some(full.nodes.len().to_string()), report.states);
        assert_eq!(states_in(&orbits), full.nodes.len());
    }
}

#[test]
fn the_moves_to_a_node_reach_exactly_its_state() {
    let instance = Instance::new(LINKS, "node=3");
    let mut runs: Vec<Vec<Move>> = Vec::new();
    for node in instance.graph(GraphOptions::default()).nodes {
        let (parent, step) = node.arrival.unwrap();
        let run = [parent.map_or(&[][..], |parent| &runs[parent]), &[step]].concat();
        let query = GraphQuery::Orbit { state: node.state, members: 10, hidden: vec![] };
        let GraphAnswer::Orbit(orbit) = instance.about_graph(query) else { panic!() };
        assert_eq!(instance.replay(run.clone()).view.facts, orbit.view.facts);
        assert_eq!(orbit.members.len().to_string(), node.orbit_size);
        assert_eq!(
            (node.deadlocked, !node.violates.is_empty()),
            (node.depth == 6, node.depth == 6)
        );
        runs.push(run);
    }
}

#[test]
fn a_depth_bound_leaves_a_frontier() {
    let mut instance = Instance::new(LINKS, "node=3");
    instance.1.depth = Some(2);
    let graph = instance.graph(GraphOptions::default());
    assert_eq!(states_in(&graph), 1 + 6 + 15);
    assert!(graph.nodes.iter().all(|node| node.frontier == (node.depth == 2) && !node.expandable));
}

#[test]
fn a_large_graph_is_a_neighbourhood_that_grows_on_demand() {
    assert_eq!(Instance::new(LINKS, "node=4").graph(GraphOptions::default()).nodes.len(), 218);
    let instance = Instance::new(LINKS, "node=5");
    let first = instance.graph(GraphOptions::default());
    assert!(!first.whole);
    let edge = first.nodes.iter().find(|node| node.expandable).unwrap().state.clone();
    let expanded = vec![edge.clone(), edge.clone()];
    let grown = instance.graph(GraphOptions { expanded, ..GraphOptions::default() });
    assert!(grown.nodes.len() > first.nodes.len());
    assert!(grown.nodes.iter().any(|node| node.state == edge && !node.expandable));
    let runs = vec![instance.walk(100, 0)];
    let with_run = instance.graph(GraphOptions { runs, ..GraphOptions::default() });
    assert!(with_run.nodes.iter().any(|node| node.depth == 20 && node.violates == ["sparse"]));
}

#[test]
fn exports_hold_every_node() {
    let instance = Instance::new(LINKS, "node=3");
    for format in [GraphFormat::Svg, GraphFormat::Dot] {
        let query = GraphQuery::Export(GraphOptions::default(), format);
        let GraphAnswer::File(text) = instance.about_graph(query) else { panic!() };
        assert_eq!(text.matches("orbit ").count(), 16);
        assert!(text.contains("✕ sparse") && text.contains("join"));
    }
}

#[test]
fn a_walk_replays_and_a_run_stops_at_its_first_impossible_move() {
    let instance = Instance::new(LINKS, "node=3");
    for seed in 0..10 {
        let mut moves = instance.walk(100, seed);
        let end = instance.replay(moves.clone());
        assert_eq!((end.length, end.enabled.len(), end.disabled.len()), (7, 0, 9));
        assert_eq!(end.run.iter().positions(|(_, violates)| *violates).collect_vec(), [6]);
        assert_eq!(end.view.former.keys().collect_vec(), ["link"]);
        moves[3] = moves[2].clone();
        assert_eq!(instance.replay(moves).length, 3);
    }
}

#[test]
fn a_large_instance_with_few_orbits_is_drawn_whole() {
    let pairs = "type node\nrelation tie(A:node, B:node)\nafter init { tie(A, B) := false }
        export action join(a:node, b:node) = { require ~tie(A, B); tie(a, b) := true }";
    let graph = Instance::new(pairs, "node=80").graph(GraphOptions::default());
    let sizes = graph.nodes.iter().map(|node| &*node.orbit_size).collect_vec();
    assert_eq!((graph.whole, sizes), (true, vec!["1", "80", "6320"]));
}

#[test]
fn the_basic_engine_answers_as_the_whole_one_or_refuses() {
    let lock = Instance::new(LOCK, "node=3");
    let draw = Job::Graph(GraphQuery::Draw(GraphOptions::default()));
    for job in [draw, Job::Run(Task::Minimize), Job::Run(Task::Cutoff)] {
        let document = Document { language: None, text: LOCK.into() };
        let request = Request { revision: 0, document, settings: lock.1.clone(), job };
        let mut last = None;
        orrery_engine::answer_basic(&request, &Budget::unlimited(), &mut |it| last = Some(it.body));
        assert_eq!(last == Some(lock.ask(request.job.clone())), request.is_basic());
    }
}
