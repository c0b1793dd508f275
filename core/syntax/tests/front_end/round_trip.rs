//! Printing then parsing gives back what was printed.

use orrery_logic::{Budget, Evaluator, Protocol, Structure};
use orrery_random::{Formulas, all_structures, is_initial, random_protocol, seeds, small_sizes};
use orrery_syntax::{Dialect, Language, Notation, parse, print_formula, print_protocol};

use crate::{IVY, MYPYVY, gallery, outcomes, protocol};

fn behaviour(protocol: &Protocol, state: &Structure) -> impl PartialEq + std::fmt::Debug + use<> {
    let budget = Budget::unlimited();
    let mut evaluator = Evaluator::new(&protocol.signature, state, &budget);
    let truths: Vec<_> =
        protocol.properties.iter().map(|p| evaluator.holds(&p.claim.formula)).collect();
    let steps: Vec<_> =
        protocol.actions.iter().map(|action| outcomes(protocol, action, state)).collect();
    (is_initial(protocol, state), truths, steps)
}

#[test]
fn a_printed_protocol_behaves_the_same() {
    let mut in_mypyvy = 0;
    for seed in seeds(150) {
        let original = random_protocol(seed);
        let sizes = small_sizes(&original.signature, seed, 150);
        let states = all_structures(&original, &sizes);
        let in_ivy = print_protocol(&original, Language::Ivy).unwrap();
        let other = print_protocol(&original, Language::Mypyvy).inspect(|_| in_mypyvy += 1);
        for text in [in_ivy].into_iter().chain(other) {
            let read = protocol(&text);
            assert_eq!(all_structures(&read, &sizes), states, "{text}");
            for state in &states {
                assert_eq!(behaviour(&read, state), behaviour(&original, state), "{text}");
            }
        }
    }
    assert!(in_mypyvy * 4 > seeds(150).end);
}

#[test]
fn a_printed_formula_reads_back_exactly_in_every_dialect() {
    let old = format!("{MYPYVY}twostate theorem old(p)");
    for text in [IVY, &IVY.replace("1.7", "1.6"), MYPYVY, &old] {
        let parsed = parse(text, Language::detect(text));
        let signature = &parsed.protocol.as_ref().unwrap().signature;
        for seed in seeds(500) {
            let formula = Formulas::new(&mut fastrand::Rng::with_seed(seed), signature).formula(4);
            let printed = print_formula(&formula, signature, Notation::Source(parsed.dialect));
            assert_eq!(parsed.formula(&printed), Ok(formula), "{printed}");
        }
    }
}

#[test]
fn formulas_have_few_brackets() {
    let parsed = parse(IVY, Language::Ivy);
    let signature = &parsed.protocol.as_ref().unwrap().signature;
    let formula = parsed.formula("(~(r(X)) | (X ~= c)) -> (exists Y. (e(X, Y) & p))").unwrap();
    for (notation, expected) in [
        (Notation::Source(Dialect::Ivy17), "forall X:t. ~r(X) | X ~= c -> exists Y:t. e(X, Y) & p"),
        (
            Notation::Source(Dialect::MypyvyNew),
            "forall X:t. !r(X) | X != c -> exists Y:t. e(X, Y) & p",
        ),
        (Notation::Typeset, "∀X:t. ¬r(X) ∨ X ≠ c → ∃Y:t. e(X, Y) ∧ p"),
    ] {
        assert_eq!(print_formula(&formula, signature, notation), expected);
    }
}

#[test]
fn the_gallery_reads_the_same_however_it_is_saved() {
    let shape = |text: &str| {
        let mut read = protocol(text);
        (read.automaton, read.trace_queries) = (None, Vec::new());
        let names: Vec<_> =
            read.actions.iter().flat_map(|a| &a.guards).map(|g| g.name.clone()).collect();
        (print_protocol(&read, Language::Ivy).unwrap(), names)
    };
    for (name, text) in gallery() {
        assert_eq!(parse(&text, Language::detect(&text)).diagnostics, [], "{name}");
        let clean = shape(&text);
        protocol(&clean.0);
        for saved in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            text.trim_end().replace(' ', "\t"),
            text.replace("# ", "# 锁 замок قفل 🔒 old( ").replace("  ", "\u{a0}"),
        ] {
            assert_eq!(shape(&saved), clean, "{name}");
        }
    }
}
