//! Pictures and diagrams of random things are legible, and pictures hold still.

use fastrand::Rng;
use itertools::Itertools;
use orrery_api::{Form, GroundLiteral, Line, Rect, Scene, Tone};
use orrery_engine::draw::{Diagram, Direction, Edge, Group, Node};
use orrery_engine::picture::{Artist, prime};
use orrery_logic::{Budget, Role, Signature, Sort, SortId, SortKind, Span, Structure, Symbol};

fn texts(scene: &Scene) -> Vec<(&str, Rect)> {
    let texts = scene.shapes.iter().filter_map(|shape| match &shape.form {
        Form::Text { rect, text, .. } => Some((&**text, *rect)),
        _ => None,
    });
    texts.collect()
}

fn assert_legible(scene: &Scene, seed: u64) {
    for ((a, first), (b, second)) in texts(scene).into_iter().tuple_combinations() {
        assert!(!first.grown(-0.5).overlaps(second), "seed {seed}: `{a}` overlaps `{b}`");
    }
    let all = scene.bounds.union(scene.ink()).size();
    assert!((all - scene.bounds.size()).length() < 0.1, "seed {seed}: something is cut off");
}

fn name(random: &mut Rng, index: usize) -> String {
    format!("{}{index}", "s".repeat(random.usize(1..16)))
}

fn random_signature(random: &mut Rng) -> Signature {
    let (mut signature, span) = (Signature::default(), Span::default());
    let kind = SortKind::Enumerated(vec!["idle".into(), "critical".into()]);
    signature.add_sort(Sort { name: "mode".into(), kind, span });
    for name in &["node", "number", "value", "quorum"][..random.usize(1..=4)] {
        signature.add_sort(Sort { name: (*name).into(), kind: SortKind::Uninterpreted, span });
    }
    let sorts = signature.sort_ids().collect_vec();
    for index in 0..random.usize(1..10) {
        let arguments =
            (0..random.usize(0..4)).map(|_| sorts[random.usize(1..sorts.len())]).collect();
        let result = if random.bool() { SortId::BOOL } else { sorts[random.usize(..sorts.len())] };
        let name = name(random, index);
        signature.add_symbol(Symbol { name, arguments, result, role: Role::Mutable, span });
    }
    signature
}

fn random_state(random: &mut Rng, signature: &Signature, sizes: &[usize]) -> Structure {
    let mut state = Structure::blank(signature, sizes.to_vec());
    for (&symbol, table) in &mut state.tables {
        table.fill_with(|| random.u32(..sizes[signature[symbol].result.index()] as u32));
    }
    state
}

#[test]
fn pictures_are_legible_and_their_elements_stay_still() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let signature = &random_signature(random);
        let sizes = signature.sorts.iter().map(|s| s.fixed_size().unwrap_or(random.usize(1..7)));
        let sizes = sizes.collect_vec();
        let [before, after] = [(); 2].map(|()| random_state(random, signature, &sizes));
        let binary = signature.symbol_ids().filter(|&id| {
            let arguments = &signature[id].arguments;
            signature[id].is_relation() && arguments.len() == 2 && arguments.iter().all(|s| s.0 > 1)
        });
        let (orders, quorums) =
            binary.take(2).partition(|&id| signature[id].arguments.iter().all_equal());
        let artist = Artist { signature, orders, quorums };
        let scenes = [artist.state(&before, None, &[]), artist.state(&after, Some(&before), &[])];
        let circles = |scene: &Scene| {
            assert_legible(scene, seed);
            let bodies = scene.shapes.iter().filter(|shape| shape.style.tone == Tone::Plain);
            let boxes = bodies.filter(|shape| matches!(shape.form, Form::Box { .. }));
            boxes.map(|shape| shape.form.extent()).collect_vec()
        };
        assert_eq!(circles(&scenes[0]), circles(&scenes[1]), "seed {seed}");
    }
}

#[test]
fn a_picture_marks_what_changed_and_hides_what_it_is_told_to() {
    let (mut signature, span) = (Signature::default(), Span::default());
    let node =
        signature.add_sort(Sort { name: "node".into(), kind: SortKind::Uninterpreted, span });
    let (name, result, role) = ("held".into(), SortId::BOOL, Role::Mutable);
    let held = signature.add_symbol(Symbol { name, arguments: vec![node], result, role, span });
    let [before, after] = [vec![1, 0, 1], vec![0, 1, 1]]
        .map(|table| Structure { sizes: vec![2, 3], tables: [(held, table)].into() });
    let artist = Artist { signature: &signature, orders: vec![], quorums: vec![] };
    let badges = |hidden: &[String]| {
        let shapes = artist.state(&after, Some(&before), hidden).shapes.into_iter();
        let badges =
            shapes.filter(|s| matches!(&s.form, Form::Text { text, .. } if text == "held"));
        badges.map(|shape| shape.style.line).collect_vec()
    };
    assert_eq!(badges(&[]), [Line::Dashed, Line::Bold, Line::Thin]);
    assert_eq!(badges(&["held".into()]), []);
}

#[test]
fn a_prime_shows_only_the_elements_that_it_names() {
    let literal = |symbol: &str, arguments: &[&str]| GroundLiteral {
        symbol: symbol.into(),
        arguments: arguments.iter().map(|&each| each.into()).collect(),
        ..GroundLiteral::default()
    };
    let scene =
        prime(&[literal("vote", &["node2", "value0"]), literal("pc", &["node0", "idle"])], &[]);
    let shown = texts(&scene).into_iter().map(|(text, _)| text).sorted().collect_vec();
    assert_eq!(shown, ["n0", "n2", "node", "pc(idle)", "v0", "value"]);
    assert_legible(&scene, 0);
}

#[test]
fn diagrams_are_legible() {
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let (count, groups) = (random.usize(1..9), random.usize(0..3));
        let nodes = (0..count).map(|index| Node {
            initial: index == 0,
            body: (0..random.usize(0..3)).map(|line| name(random, line)).collect(),
            group: Some(random.usize(..=groups)).filter(|&group| group < groups),
            ..Node::new(name(random, index))
        });
        let nodes = nodes.collect();
        let edges = (0..random.usize(0..14)).map(|index| {
            Edge::new(random.usize(..count), random.usize(..count), name(random, index))
        });
        let edges = edges.collect();
        let groups =
            (0..groups).map(|at| Group { title: name(random, at), tone: Tone::Series(at) });
        let groups = groups.collect();
        let direction = if random.bool() { Direction::Down } else { Direction::Right };
        let diagram = Diagram { direction, nodes, edges, groups };
        let scene = diagram.scene(&Budget::unlimited()).unwrap();
        assert_legible(&scene, seed);
        let shown = texts(&scene).into_iter().map(|(text, _)| text).collect_vec();
        assert!(diagram.edges.iter().all(|edge| shown.contains(&&*edge.label)), "seed {seed}");
    }
}
