//! Editor help at the place marked `‸`, typed formulas, and writing invariants back.

use orrery_syntax::{Language, NewInvariant, Parsed, TokenClass, parse};

use crate::{IVY, MYPYVY, protocol};

fn at(preamble: &str, marked: &str) -> (String, Parsed, usize) {
    let text = format!("{preamble}{}", marked.replace('‸', ""));
    let parsed = parse(&text, Language::detect(&text));
    (text, parsed, preamble.len() + marked.find('‸').unwrap())
}

#[test]
fn hover_shows_sorts_and_definition_leads_to_the_declaration() {
    for (preamble, marked, shown, declared) in [
        (IVY, "invariant ‸e(X, X)", "relation e(t, t)", "e(X:t"),
        (IVY, "invariant r(X) | r(‸X) action broken = { := }", "X: t", "X) | r"),
        (IVY, "action f(n:t) = { var m := n; r(‸m) := true }", "m: t", "m := n"),
        (IVY, "object o = { individual k:t } invariant r(o.‸k)", "individual o.k: t", "k:t"),
        (MYPYVY, "transition f(n: t) = true sat trace { ‸f }", "transition f(n: t)", "f(n: t)"),
    ] {
        let (text, parsed, offset) = at(preamble, marked);
        assert_eq!(parsed.hover(offset).unwrap().text, shown);
        assert!(text[parsed.definition(offset).unwrap().start..].starts_with(declared), "{marked}");
    }
}

#[test]
fn completion_offers_what_fits_even_in_broken_text() {
    for (preamble, marked, first) in [
        (IVY, "action f(sender:t) = { r(se‸", Some("sender")),
        (IVY, "relation q(X:‸", Some("t")),
        (IVY, "object o = { relation held } invariant o.h‸", Some("o.held")),
        (IVY, "action first = {} export ‸", Some("first")),
        (MYPYVY, "transition f(sender: t) modifies r r'(se‸", Some("sender")),
        (MYPYVY, "# inv‸", None),
    ] {
        let (_, parsed, offset) = at(preamble, marked);
        assert_eq!(
            parsed.completions(offset).items.first().map(|item| item.label.as_str()),
            first,
            "{marked}"
        );
    }
}

#[test]
fn broken_text_is_still_coloured() {
    use TokenClass::*;
    let (_, parsed, offset) = at(IVY, "‸invariant r(X:t) & ? # why");
    let classes: Vec<_> = parsed
        .highlights()
        .into_iter()
        .filter(|(span, _)| span.start >= offset)
        .map(|(_, class)| class)
        .collect();
    assert_eq!(
        classes,
        [
            Keyword,
            Symbol,
            Punctuation,
            Variable,
            Punctuation,
            Sort,
            Punctuation,
            Operator,
            Invalid,
            Comment
        ]
    );
}

#[test]
fn a_typed_formula_may_use_macros_and_has_its_own_errors() {
    let parsed = parse(&format!("{MYPYVY}definition d(x: t) = r(x) | p"), Language::Mypyvy);
    assert_eq!(parsed.formula("d(c)").unwrap(), parsed.formula("r(c) | p").unwrap());
    assert_eq!(parsed.formula("p & q").unwrap_err()[0].span.range(), 4..5);
    assert!(parsed.formula("p safety p").is_err());
}

#[test]
fn emitted_invariants_keep_the_dialect_and_the_line_endings() {
    let emit = |text: &str, formula: &str, phase| {
        let parsed = parse(text, Language::detect(text));
        let emitted =
            parsed.emit(&[NewInvariant { formula: parsed.formula(formula).unwrap(), phase }]);
        protocol(&emitted);
        emitted
    };
    assert_eq!(
        emit("#lang ivy1.6\r\nrelation p # end", "~p", None),
        "#lang ivy1.6\r\nrelation p # end\r\n\r\nconjecture ~p\r\n"
    );
    let phases = format!("{MYPYVY}automaton {{\n  init phase a\n  phase a # first\n  phase b }}");
    assert!(
        emit(&phases, "!p", Some(0)).ends_with("phase a # first\n    invariant !p\n  phase b }")
    );
    assert!(emit(&phases, "!p", Some(1)).ends_with("phase b\n    invariant !p }"));
    let fixed = "mutable relation p immutable relation k\n";
    assert!(emit(fixed, "k", None).ends_with("invariant k & (p <-> p)\n"));
}
