//! The parsers and the editor's help, on mangled examples.

use fastrand::Rng;
use orrery_logic::Protocol;
use orrery_random::{fuzz_seeds, mangle};
use orrery_syntax::{Language, parse, print_protocol};

use crate::gallery;

fn check_invariants(protocol: &Protocol) {
    let signature = &protocol.signature;
    for symbol in signature.symbol_ids() {
        let Some(definition) = signature[symbol].definition() else { continue };
        assert!(signature.symbols_read([&definition.body]).iter().all(|&read| read < symbol));
        assert!(definition.body.free_vars().iter().all(|var| definition.parameters.contains(var)));
    }
    for action in protocol.actions.iter().chain([&protocol.init]) {
        let claims = || action.guards.iter().chain(&action.obligations).map(|claim| &claim.formula);
        assert!(claims().all(|formula| formula.free_vars().is_empty()));
        for read in
            signature.symbols_read(claims().chain(action.updates.iter().map(|u| &u.value.body)))
        {
            let is_own = action.parameters.contains(&read) || action.choices.contains(&read);
            assert!(is_own || signature[read].role != orrery_logic::Role::Input);
        }
    }
}

fn exercise(text: &str, language: Language, rng: &mut Rng) {
    let parsed = parse(text, language);
    assert_eq!(parsed.protocol.is_none(), parsed.diagnostics.iter().any(|d| d.is_error()));
    let offset = rng.usize(..=text.len());
    let spans = (parsed.diagnostics.iter().map(|diagnostic| diagnostic.span))
        .chain(parsed.highlights().into_iter().map(|(span, _)| span))
        .chain(parsed.hover(offset).map(|hover| hover.span))
        .chain(parsed.definition(offset))
        .chain([parsed.completions(offset).replace]);
    spans.for_each(|span| assert!(text.get(span.range()).is_some()));
    if let Some(protocol) = &parsed.protocol {
        check_invariants(protocol);
        if let Ok(printed) = print_protocol(protocol, language) {
            assert!(parse(&printed, language).protocol.is_some(), "{printed}");
        }
    }
}

fn fuzz(language: Language) {
    let mut files = gallery();
    files.retain(|(_, text)| Language::detect(text) == language);
    for seed in fuzz_seeds(1500) {
        let mut rng = Rng::with_seed(seed);
        let text = mangle(&files[rng.usize(..files.len())].1, &mut rng);
        let outcome = std::panic::catch_unwind(|| exercise(&text, language, &mut rng.clone()));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
}

#[test]
fn mangled_ivy_never_panics() {
    fuzz(Language::Ivy);
}

#[test]
fn mangled_mypyvy_never_panics() {
    fuzz(Language::Mypyvy);
}
