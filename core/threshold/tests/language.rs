use fastrand::Rng;
use itertools::Itertools;
use orrery_threshold::{Ltl, Model, Var, analyse, query};

const BEN_OR: &str = include_str!("../../../static/examples/ben_or.lta");
const HEAD: &str =
    "PARAMETERS: n, t LAYERS: A, B, A STATES: A.0, A.1, B.0 CASE A.0: IF TRUE THEN B.0\n";

fn model(rest: &str) -> Model {
    let analysis = analyse(&format!("{HEAD}{rest}"));
    analysis.model.unwrap_or_else(|| panic!("{:?}", analysis.diagnostics))
}

/// The text of the first error's span, and its message with its hints.
fn first_error(text: &str) -> (&str, String) {
    let analysis = analyse(text);
    assert!(analysis.model.is_none(), "{text}");
    let error = &analysis.diagnostics[0];
    (&text[error.span.range()], format!("{} {}", error.message, error.hints.join(" ")))
}

#[test]
fn each_error_is_located_and_explained() {
    for (rest, place, words) in [
        ("CASE A.0: IF n * A.0 > 0 THEN B.0", "n * A.0", "must be a constant"),
        ("CASE A.0: IF EDGE(A.0, B.0) > 0 THEN B.0", "EDGE(A.0, B.0)", "only a predicate"),
        ("CASE A.0: IF B.0 > 0 THEN B.0", "B.0", "a guard of layer `A`"),
        ("CASE A.0: IF TRUE THEN A.1", "A.1", "a state of layer `B`"),
        ("CASE A.0, B.0:", "B.0", "share a layer"),
        ("CASE A.O: IF TRUE THEN B.0", "A.O", "did you mean `A.0`"),
        ("CASE A.0: TF TRUE THEN B.0", "TF", "did you mean `IF`"),
        ("CASE A.0: IF n THEN B.0", "n", "expected a condition"),
        ("CASE A.0: IF (n > 0) + 1 > 0 THEN B.0", "(n > 0)", "expected a number"),
        ("CASE A.0: IF 0 < t < n THEN B.0", "<", "chained"),
        ("CASE A.0: IF n = 1 THEN B.0", "=", "`==`"),
        ("CASE A.0: IF n \\ge 1 THEN B.0", "\\", "expected `THEN`"),
        ("CASE A.0: IF n >\u{a0}1 THEN B.0", "\u{a0}", "U+00A0"),
        ("CASE A.0: IF n > 99999999999999999999 THEN B.0", "99999999999999999999", "limited"),
        ("CASE A.0: IF 99999*99999*n > 0 THEN B.0", "99999*99999*n", "limited"),
        ("PARAMETER RELATION: n > 0", "PARAMETER", "`PARAMETER_RELATION`"),
        ("PARAMETER_RELATION: A.0 > 0", "A.0", "only parameters"),
        ("PARAMETERS: n", "n", "already a parameter"),
        ("LAYERS: C, C", "C", "already declared"),
        ("STATES: C.0", "C", "no layer `C`"),
        ("WITH A.p: B.0 > 0", "B.0", "a predicate of layer `A`"),
        ("WITH A.p: EDGE(A.1, B.0) > 0", "EDGE(A.1, B.0)", "no rule leads"),
        ("WITH A.p: EDGE(A.0, A.0) > 0", "EDGE(A.0, A.0)", "no rule leads"),
        ("WITH B.p: EDGE(A.0, B.0) > 0", "A.0", "a predicate of layer `B`"),
        ("WITH A.1: TRUE", "A.1", "already a state"),
        ("WITH A.p: TRUE WITH VERIFY: A.p", "A.p", "not in force"),
        ("VERIFY: G A.0", "A.0", "is a state, not a predicate"),
        ("VERIFY: G A.0 > 0", "A.0 > 0", "cannot contain arithmetic"),
        ("VERIFY: A - > B", ">", "`->`"),
        ("VERIFY: GF", "GF", "a space"),
        ("VERIFY: (A", "A", "the end of the text"),
        ("VERIFY p: A VERIFY p: B", "VERIFY p:", "already a property"),
    ] {
        let text = format!("{HEAD}{rest}");
        let (at, message) = first_error(&text);
        assert!(at == place && message.contains(words), "{rest}: `{at}`: {message}");
    }
    for (text, words) in [
        ("", "no layers"),
        ("LAYERS: A", "`LAYERS: A, A`"),
        ("LAYERS: A, G, A", "temporal operator"),
        ("LAYERS: A, A, B", "only the last"),
    ] {
        assert!(first_error(text).1.contains(words), "{text}");
    }
}

#[test]
fn the_last_layer_says_where_the_loop_returns() {
    for (layers, next) in [("I, A, B, A", vec![1, 2, 1]), ("S, S", vec![0]), ("A, B", vec![1, 1])] {
        let model = analyse(&format!("LAYERS: {layers}")).model.unwrap();
        assert_eq!(model.layers.iter().map(|layer| layer.next).collect_vec(), next);
    }
}

#[test]
fn operators_bind_as_documented() {
    let formula =
        |text: &str| -> Ltl { model(&format!("VERIFY: {text}")).properties.remove(0).formula };
    for (bare, bracketed) in [
        ("A -> B -> A", "A -> (B -> A)"),
        ("A | B & A -> B", "(A | (B & A)) -> B"),
        ("A & B U A U B", "A & (B U (A U B))"),
        ("! A U G B & X F A", "((!A) U (G B)) & (X (F A))"),
    ] {
        assert_eq!(formula(bare), formula(bracketed));
    }
}

#[test]
fn a_parameter_or_a_property_may_be_called_f() {
    let model = model("PARAMETERS: F WITH A.p: A.0 > F VERIFY G: F A.p");
    assert_eq!((&*model.parameters[2], &*model.properties[0].name), ("F", "G"));
}

#[test]
fn lowered_and_printed_comparisons_mean_what_was_typed() {
    let (model, mut rng) = (model(""), Rng::with_seed(0));
    let comparisons = [
        ("<", i128::lt as fn(&i128, &i128) -> bool),
        ("<=", i128::le),
        (">", i128::gt),
        (">=", i128::ge),
        ("==", i128::eq),
        ("!=", i128::ne),
    ];
    for _ in 0..1000 {
        let [a, b, c, d] = [(); 4].map(|()| rng.i128(..7).rem_euclid(7));
        let ((symbol, compare), negated) = (rng.choice(comparisons).unwrap(), rng.bool());
        let text =
            format!("{}{a}*(A.0 - {b}) - n {symbol} {d} - n*{c}", if negated { "! " } else { "" });
        let mut conditions = vec![query(&model, &text).unwrap().condition];
        if let orrery_threshold::Cond::Atom(atom) = &conditions[0] {
            conditions.push(query(&model, &model.show_atom(0, atom)).unwrap().condition);
        }
        for (k, n) in (0..8).cartesian_product(0..8) {
            let expected = compare(&(a * (k - b) - n), &(d - n * c)) != negated;
            let value = |var| if var == Var::State(0) { k } else { n };
            assert!(
                conditions.iter().all(|each| each.holds(value) == expected),
                "{text} at {k}, {n}"
            );
        }
    }
}

#[test]
fn files_as_people_save_them_mean_the_same() {
    let meaning = |text: &str| {
        let model = analyse(text).model.unwrap();
        let edges = model.layers.into_iter().flat_map(|layer| layer.edges).map(|edge| edge.guard);
        (edges.collect_vec(), model.properties.into_iter().map(|each| each.formula).collect_vec())
    };
    for variant in [
        BEN_OR.replace('\n', "\r\n"),
        BEN_OR.replace('\n', "\r"),
        BEN_OR.replace(' ', "\t"),
        format!("\u{feff}# 合意 ∀ 𝔹\n{}", BEN_OR.trim_end()),
    ] {
        assert_eq!(meaning(&variant), meaning(BEN_OR));
    }
}

#[test]
fn deep_input_is_refused_and_long_input_is_not() {
    for deep in ["(".repeat(5000), "! ".repeat(5000), "A -> ".repeat(5000)] {
        assert!(first_error(&format!("{HEAD}VERIFY: {deep}")).1.contains("nested more than 200"));
    }
    assert!(
        first_error(&format!("{HEAD}VERIFY: {}A", "F A & ".repeat(65))).1.contains("limited to 64")
    );
    assert!(first_error(&" ".repeat(2 << 20)).1.contains("1 MB"));
    let long = model(&format!(
        "PARAMETER_RELATION: {}0 > 0 {}",
        "n - t + ".repeat(20_000),
        "& t > 0 ".repeat(20_000)
    ));
    assert!(long.allows(&[2, 1]) && !long.allows(&[1, 1]));
}

#[test]
fn damaged_text_gives_a_model_or_a_located_error() {
    let (words, mut rng) = (BEN_OR.split_inclusive([' ', '\n']).collect_vec(), Rng::with_seed(0));
    for _ in 0..1000 {
        let mut damaged = words.clone();
        for _ in 0..rng.usize(1..4) {
            damaged[rng.usize(..words.len())] = rng.choice(&words).unwrap();
        }
        let text =
            damaged[..if rng.bool() { words.len() } else { rng.usize(..words.len()) }].concat();
        let analysis = analyse(&text);
        assert_eq!(analysis.model.is_some(), analysis.diagnostics.is_empty());
        assert!(analysis.diagnostics.iter().all(|error| text.get(error.span.range()).is_some()));
    }
}
