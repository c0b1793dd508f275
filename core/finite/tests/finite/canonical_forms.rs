//! The canonizer, against the listed group where that is small and known answers where it is not.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use orrery_finite::{BigUint, Canonizer, Instance, Layout, Permutation, bits};
use orrery_logic::{Budget, Element, SortId};
use orrery_random::seeds;

use crate::group;

const NODE: SortId = SortId(1);
const VALUE: SortId = SortId(2);
const QUORUM: SortId = SortId(3);

fn instance(sizes: &str) -> Instance {
    let text = "
        sort node sort value sort quorum
        immutable relation member(node, quorum)
        axiom exists N. member(N, A) & member(N, B)";
    crate::instance(text, sizes)
}

/// Closed under a few renamings, so that most have symmetries.
fn random_set(rng: &mut Rng, layout: &Layout, group: &[Permutation]) -> Vec<u64> {
    let symmetries = (0..rng.usize(..3)).map(|_| &group[rng.usize(..group.len())]).collect_vec();
    let mut pending = (0..rng.usize(..7)).map(|_| rng.usize(..layout.len())).collect_vec();
    let mut set = vec![0; layout.words()];
    while let Some(atom) = pending.pop() {
        if !bits::get(&set, atom) {
            bits::set(&mut set, atom);
            pending.extend(symmetries.iter().map(|p| layout.permute_atom(p, atom)));
        }
    }
    set
}

fn generated(generators: &[Permutation], sizes: &[usize]) -> BTreeSet<Permutation> {
    let (mut all, mut pending) = (BTreeSet::new(), vec![Permutation::identity(sizes)]);
    while let Some(next) = pending.pop() {
        if all.insert(next.clone()) {
            pending.extend(generators.iter().map(|generator| next.then(generator)));
        }
    }
    all
}

#[test]
fn forms_and_stabilisers_agree_with_the_listed_group() {
    let instances =
        ["node=4,value=3", "node=5,value=2", "node=3,value=4", "node=6,value=1"].map(instance);
    let groups = instances.each_ref().map(group);
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let (instance, group) = (&instances[seed as usize % 4], &groups[seed as usize % 4]);
        let sorts = [NODE, NODE, NODE, NODE, VALUE, VALUE, SortId::BOOL, QUORUM];
        let blocks = (0..rng.usize(1..=3))
            .map(|_| (0..rng.usize(..=3)).map(|_| sorts[rng.usize(..8)]).collect_vec());
        let layout = Layout::new(instance.sizes(), blocks).unwrap();
        let set = random_set(&mut rng, &layout, group);
        let stabiliser: BTreeSet<_> =
            group.iter().filter(|p| layout.permute(p, &set) == set).cloned().collect();

        let mut canonizer = Canonizer::new(instance, &layout, &Budget::unlimited());
        let canonical = canonizer.canonize(&set).unwrap().to_vec();
        assert_eq!(layout.permute(&canonizer.renaming(), &set), canonical, "seed {seed}");
        assert_eq!(canonizer.stabiliser_order(), stabiliser.len().into(), "seed {seed}");
        assert_eq!(generated(&canonizer.generators(), instance.sizes()), stabiliser, "seed {seed}");
        let atom = rng.usize(..layout.len());
        let orbit: BTreeSet<_> = stabiliser.iter().map(|p| layout.permute_atom(p, atom)).collect();
        assert_eq!(BTreeSet::from_iter(canonizer.atom_orbit(atom)), orbit, "seed {seed}");
        for renaming in rng.choose_multiple(group, 8) {
            let renamed = layout.permute(renaming, &set);
            assert_eq!(canonizer.canonize(&renamed).unwrap(), canonical, "seed {seed}");
        }
    }
}

/// Checks that shuffles of a graph have one form and one group order, and returns both.
fn canonize_graph(
    nodes: Element,
    is_edge: impl Fn(Element, Element) -> bool,
) -> (Vec<u64>, BigUint) {
    let instance = instance(&format!("node={nodes},value=1,quorum=1"));
    let layout = Layout::new(instance.sizes(), [vec![NODE, NODE]]).unwrap();
    let mut canonizer = Canonizer::new(&instance, &layout, &Budget::unlimited().slice(50_000_000));
    let mut names = (0..nodes).collect_vec();
    let answers = (0..4).map(|seed| {
        Rng::with_seed(seed).shuffle(&mut names);
        let mut set = vec![0; layout.words()];
        for (a, b) in (0..nodes).cartesian_product(0..nodes).filter(|&(a, b)| is_edge(a, b)) {
            bits::set(&mut set, layout.atom(0, &[names[a as usize], names[b as usize]]));
        }
        (canonizer.canonize(&set).unwrap().to_vec(), canonizer.stabiliser_order())
    });
    answers.collect_vec().into_iter().all_equal_value().unwrap()
}

fn factorial(n: u32) -> BigUint {
    (1..=n).product()
}

#[test]
fn large_groups_are_counted_without_being_listed() {
    assert_eq!(canonize_graph(255, |_, _| false).1, factorial(255));
    assert_eq!(canonize_graph(100, |a, b| (a + 1) % 100 == b).1, 100_u32.into());
    assert_eq!(canonize_graph(80, |a, b| a ^ b == 1).1, factorial(40) << 40);
    assert_eq!(canonize_graph(64, |a, b| (a ^ b).is_power_of_two()).1, factorial(6) << 6);
    let five_cycles = |a, b| a / 5 == b / 5 && (a + 1) % 5 == b % 5;
    assert_eq!(canonize_graph(60, five_cycles).1, factorial(12) * 5_u32.pow(12));
    let binary_tree = |parent, child: Element| child.div_ceil(2) == parent + 1;
    assert_eq!(canonize_graph(63, binary_tree).1, BigUint::from(1_u32) << 31);
}

#[test]
fn graphs_that_refinement_cannot_tell_apart_get_different_forms() {
    let rook = |a: Element, b: Element| (a / 4 == b / 4) != (a % 4 == b % 4);
    let shrikhande = |a: Element, b: Element| {
        let step = ((4 + a / 4 - b / 4) % 4, (4 + a % 4 - b % 4) % 4);
        matches!(step, (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3))
    };
    let (first, second) = (canonize_graph(16, rook), canonize_graph(16, shrikhande));
    assert_ne!(first.0, second.0);
    assert_eq!((first.1, second.1), (1152_u32.into(), 192_u32.into()));
    let side_by_side = |a, b| match (a / 16, b / 16) {
        (0, 0) => rook(a, b),
        (part, other) => part == other && shrikhande(a % 16, b % 16),
    };
    assert_eq!(canonize_graph(48, side_by_side).1, (1152_u32 * 192 * 192 * 2).into());
}

#[test]
fn cycles_of_many_lengths_are_no_trap() {
    let lengths = [2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9];
    let mut next = Vec::new();
    for length in lengths {
        let first = next.len() as Element;
        next.extend((0..length).map(|at| first + (at + 1) % length));
    }
    let order = lengths.iter().product::<BigUint>() * (6_u32 * 6 * 2 * 2);
    assert_eq!(canonize_graph(next.len() as Element, |a, b| next[a as usize] == b).1, order);
}
