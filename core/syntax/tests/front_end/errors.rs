//! Each faulty input marks, between « and », the text that its message must point at.

use orrery_syntax::{Language, parse};

use crate::{IVY, MYPYVY};

fn check(preamble: &str, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (marked, expected) in cases {
        let marked = format!("{preamble}{marked}");
        let text = marked.replace(['«', '»'], "");
        let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let diagnostics = parse(&text, Language::detect(&text)).diagnostics;
        let found = diagnostics.iter().find(|diagnostic| diagnostic.span.range() == span);
        if !found.is_some_and(|d| format!("{} {:?}", d.message, d.hints).contains(expected)) {
            wrong.push(format!("{}: {diagnostics:?}", &marked[preamble.len()..]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn ivy_slips_get_hints() {
    check(IVY, &[
        ("# 锁 ∀\nrelation ready invariant «raedy»", "did you mean `ready`"),
        ("«relaton» q", "did you mean `relation`"),
        ("invariant «e»(c)", "takes 2 arguments, not 1"),
        ("invariant r(«p»)", "a value of type `t` is needed"),
        ("invariant «X» = Y", "cannot tell the type"),
        ("invariant «!»p", "write `~`"),
        ("invariant c «==» c", "write `=`"),
        ("invariant p &«&» p", "is written `&`"),
        ("invariant p «∧» p", "write `&`"),
        ("invariant «True»", "write `true`"),
        ("invariant forall «x». r(x)", "capital letter"),
        ("invariant p -> p «->» p", "`(a -> b) -> c`"),
        ("invariant (p «invariant» p", "still open"),
        ("«// note»", "starts with `#`"),
        ("relation q(«t»)", "`X:t`"),
        ("relation «p»", "declared twice"),
        ("action «f» = {}", "add `export f`"),
        ("action f = { «p = true» }", "`:=`"),
        ("action f = { p := «true»\n p := false }", "expected `;`"),
        ("action f = { «forall» X. r(X) := false }", "write `r(X) := false`"),
        ("action f = { e(X, «X») := true }", "diagonal"),
        ("action f = { p := r(«X») }", "not bound"),
        ("action f = { if r(«X») { } }", "not bound"),
        ("action f = { «requier» p }", "did you mean `require`"),
        ("axiom p\naction f = { «p» := false }", "the axiom on line 7"),
        ("«axiom p» action f = { p := false }", "makes `p` immutable"),
        ("relation d = p action f = { «d» := true }", "has a definition"),
        ("module m(s) = { axiom s(X) } relation good(X:t) instantiate m(«godo»)", "did you mean `good`"),
        ("«init» p", "after init"),
    ]);
    check("#lang ivy1.6\nrelation p\n", &[("action f = { «require» p }", "Ivy 1.6 has no")]);
}

#[test]
#[rustfmt::skip]
fn mypyvy_slips_get_hints() {
    check(MYPYVY, &[
        ("safety r(«Src»)", "no lower-case letter"),
        ("safety p <-> p «<->» p", "do not chain"),
        ("axiom «p»", "immutable symbols only"),
        ("safety «new(p)»", "belongs in a transition"),
        ("«relation» q(t)", "`mutable` or `immutable`"),
        ("transition f() modifies p p «:=» true", "no assignment"),
        ("transition «f»() modifies p p' & r'(c)", "`modifies` omits"),
        ("transition f() modifies p, «r» p'", "may take any value"),
        ("transition f() modifies p new(«p»')", "nested"),
        ("transition f() modifies p new(p) & «old»(p)", "two dialects"),
        ("immutable relation k transition f() modifies «k» true", "not mutable"),
        ("automaton { init phase «stat» phase start }", "did you mean `start`"),
        ("transition f(n: t) = true sat trace { «f»(c, c) }", "takes 1 argument"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_is_outside_the_subset_is_refused_by_name() {
    check(IVY, &[
        ("«interpret» t -> int", "interpreted types"),
        ("«include» order", "other files"),
        ("individual n : «int»", "integers"),
        ("type u = {0«..»3}", "integer ranges"),
        ("invariant c «+» c = c", "arithmetic"),
        ("invariant c «*» c = c", "arithmetic"),
        ("«temporal» property globally p", "temporal formulas"),
        ("invariant «eventually» p", "temporal formulas"),
        ("invariant p «proof» { }", "proof scripts"),
        ("«<<< int x; >>>»", "native code"),
        ("action f = { «<<< x = 1; >>>» }", "native code"),
        ("action f = { «while» p { } }", "loops"),
        ("action f = { ensure «old» p }", "earlier values"),
        ("action f = {} «before» f { }", "monitors"),
        ("action f = {} «after» f { }", "monitors"),
        ("«import» action f", "calls to the environment"),
        ("type u = «struct» { x : t }", "structured types"),
        ("«class» k = { }", "classes"),
        ("«attribute» method = bmc", "compiler directives"),
        ("«alias» u = t", "macros"),
        ("«concept» k = p", "concept spaces"),
        ("object «o»(x:t) = { }", "objects with parameters"),
        ("trusted isolate «i» = p", "without a body"),
        ("invariant r(c)«.»f", "member syntax"),
        ("definition d(X:t) = «some» Y. e(X, Y)", "`some` outside"),
        ("relation «d»(X:t) = ~d(X)", "recursive definitions"),
        ("export action f = { call «f» }", "recursion"),
    ]);
    check("", &[("«#lang ivy1.3»", "ivy1.3")]);
    check(MYPYVY, &[
        ("mutable constant n: «int»", "integers"),
        ("safety c = «1»", "integers"),
        ("safety «c < c»", "integer comparisons"),
        ("«fbii» { }", "forward-backward proofs"),
        ("definition «d»() = d", "recursive definitions"),
    ]);
}

#[test]
fn each_error_is_reported_once_and_the_rest_is_still_checked() {
    for text in [
        format!(
            "{IVY}relation q(X:t\naction f = {{ p := ; r(d) := q(c) }}\ninvariant r(p) export f"
        ),
        format!(
            "{MYPYVY}mutable relation q(t\ntransition f() modifies p p' & )\nsafety q(d)\nsafety r(p)"
        ),
    ] {
        let parsed = parse(&text, Language::detect(&text));
        assert_eq!(
            (parsed.diagnostics.len(), parsed.protocol),
            (4, None),
            "{:?}",
            parsed.diagnostics
        );
    }
}
