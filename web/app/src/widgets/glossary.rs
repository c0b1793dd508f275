//! What the page's terms mean, for someone who has never seen an invariant.

pub const GLOSSARY: &[(&str, &str)] = &[
    (
        "state",
        "One snapshot of the whole system: a value for every relation, function and constant.",
    ),
    (
        "reachable",
        "A state is reachable if some sequence of actions leads to it from an initial state.",
    ),
    ("trace", "An initial state and the actions taken from it, one after another."),
    (
        "depth",
        "The number of steps from an initial state. A depth bound stops the search after that many.",
    ),
    ("frontier", "The states at the depth bound. What lies beyond them was not explored."),
    ("deadlock", "A state in which no action is enabled."),
    (
        "symmetry",
        "Renaming the elements of a sort, such as swapping two nodes, turns each run into another run. So one state can stand for all its renamings.",
    ),
    (
        "orbit",
        "A set of states that differ only in how the elements are named. They all behave alike, so only one is explored.",
    ),
    ("quorum", "A set of nodes large enough to decide. Any two quorums share a node."),
    (
        "majority",
        "The quorums are taken to be all the smallest sets that hold more than half of the nodes.",
    ),
    (
        "vacuous",
        "There is no initial state, so every property is true for an empty reason. The axioms or the initialisation contradict each other.",
    ),
    ("invariant", "A formula that is true in every reachable state."),
    (
        "inductive",
        "True at the start, and kept true by every action from any state that satisfies it, reachable or not. That proves it for every run.",
    ),
    (
        "counterexample to induction",
        "A state that satisfies the invariants, and one step from it that breaks one. If the state is unreachable, a lemma is missing.",
    ),
    (
        "lemma",
        "An extra invariant that rules out unreachable states, so that the whole becomes inductive.",
    ),
    (
        "R_min",
        "The shortest formula that is true in exactly the reachable states: the strongest invariant there is.",
    ),
    (
        "prime",
        "A combination of facts that no reachable state has, and from which no fact can be dropped.",
    ),
    (
        "prime orbit",
        "A prime together with all its renamings. One quantified clause rules them all out.",
    ),
    ("super orbit", "Several prime orbits that one quantified clause rules out together."),
    (
        "cover",
        "A choice of clauses that together rule out every unreachable state. R_min is a cheapest cover.",
    ),
    ("cost", "The length of a formula: its quantified variables plus its literals."),
    ("cutoff", "The sizes from which R_min stops changing as the system grows."),
];

pub fn meaning(term: &str) -> Option<&'static str> {
    GLOSSARY.iter().find(|(name, _)| *name == term).map(|(_, meaning)| *meaning)
}
