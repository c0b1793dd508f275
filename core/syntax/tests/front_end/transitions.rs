//! Solving a mypyvy transition for its updates keeps its meaning. A two-state theorem, which is
//! never solved, says what that meaning is.

use std::collections::BTreeSet;

use fastrand::Rng;
use orrery_logic::{Budget, Evaluator, Structure, SymbolId};
use orrery_random::{all_structures, seeds};

use crate::{MYPYVY, outcomes, protocol};

#[rustfmt::skip]
const TEMPLATES: &[&str] = &[
    "(F & F)", "(F & F & F)", "(C -> F)", "(if C then F else F)", "(F | F)", "(C | F)", "!(C & !F)",
    "(forall x:t. F)", "(exists y:t. F)", "(r'(E) <-> C)", "(r'(x) <-> C)", "(forall x. x != E -> (r'(x) <-> r(x)))",
    "r'(E)", "!r'(E)", "c' = E", "(p' <-> C)", "(!p' <-> C)", "(r'(E) != C)", "set(E)", "C",
];
const CONDITIONS: &[&str] =
    &["p", "r(E)", "E = E", "E != E", "(p | E = E)", "p'", "r'(E)", "some'"];
const ELEMENTS: &[&str] = &["n", "x", "x", "y", "c", "c'"];

fn fill(template: &str, depth: usize, rng: &mut Rng) -> String {
    let hole = |letter| {
        let choices = match letter {
            'F' if depth == 0 => &TEMPLATES[9..],
            'F' => TEMPLATES,
            'C' => CONDITIONS,
            'E' => ELEMENTS,
            other => return other.to_string(),
        };
        let inner = fill(choices[rng.usize(..choices.len())], depth.saturating_sub(1), rng);
        format!("({inner})")
    };
    template.chars().map(hole).collect()
}

#[test]
fn solving_keeps_the_relation_between_the_two_states() {
    for seed in seeds(400) {
        let body = fill("exists y:t. forall x:t. F & F", 2, &mut Rng::with_seed(seed));
        let text = format!(
            "{MYPYVY}derived relation some: some <-> exists X. r(X)
             twostate definition set(m: t) = r'(X) <-> r(X) | X = m
             transition step(n: t) modifies r, c, p {body}
             twostate theorem exists n. step(n)"
        );
        let read = protocol(&text);
        let (states, theorem, budget) =
            (all_structures(&read, &[2, 2]), &read.theorems[0], Budget::unlimited());
        for state in states.iter().step_by(3) {
            let is_next = |next: &&Structure| {
                let named = |input: SymbolId| {
                    read.signature.symbol_named(read.signature[input].name.trim_end_matches('\''))
                };
                let tables = theorem
                    .inputs
                    .iter()
                    .map(|&input| (input, next.tables[&named(input).unwrap()].clone()));
                Evaluator::new(&read.signature, state, &budget)
                    .with_tables(tables)
                    .holds(&theorem.claim.formula)
                    .unwrap()
            };
            let expected: BTreeSet<_> = states.iter().filter(is_next).cloned().collect();
            assert_eq!(outcomes(&read, &read.actions[0], state).0, expected, "{text}");
        }
    }
}

#[test]
fn functional_updates_are_recognised() {
    for (body, arities_of_choices) in [
        ("new(r(X)) <-> r(X) | X = n", vec![]),
        ("r'(n) & (X != n -> (r'(X) <-> r(X)))", vec![]),
        ("(X = n -> r'(X)) & (n != X -> r(X) = r'(X))", vec![]),
        ("if p then !r'(X) else (r'(X) <-> X = n)", vec![]),
        ("let m = c in set(m)", vec![]),
        ("X != n -> (r'(X) <-> r(X))", vec![0]),
        ("set(n) | set(c)", vec![0]),
        ("r'(X) -> r(X)", vec![1]),
    ] {
        let read = protocol(&format!(
            "{MYPYVY}twostate definition set(m: t) = r'(X) <-> r(X) | X = m\ntransition step(n: t) modifies r {body}"
        ));
        let action = &read.actions[0];
        let arities: Vec<_> =
            action.choices.iter().map(|&c| read.signature[c].arguments.len()).collect();
        assert_eq!(action.guards.is_empty(), arities != [1], "{body}");
        assert_eq!(arities, arities_of_choices, "{body}");
    }
}
