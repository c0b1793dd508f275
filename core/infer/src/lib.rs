//! Finds the lemmas that make a protocol's safety properties inductive.
//!
//! Every route works on a *system* of phases, of which a protocol without an automaton has one.
//! UPDR blocks the diagrams of bad states, frame by frame. The learner answers each counterexample
//! to induction with the shortest formula that excludes it and is true on sampled runs. No route is
//! trusted: [`infer`] calls a proof only what `orrery_prove` has then checked afresh.

mod conclude;
mod features;
mod form;
mod learn;
mod ledger;
mod oracle;
mod refute;
mod samples;
mod schedule;
mod separate;
mod system;
mod team;
mod updr;
mod walk;
mod watch;

use orrery_logic::{Exhausted, Expr, Property, PropertyKind, Protocol};
use orrery_prove::{Example, Report};

pub use schedule::infer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Every route in turn, with the phase automaton if there is one, and without it.
    Auto,
    /// UPDR alone, without the automaton.
    Updr,
    /// An invariant for each phase. Without an automaton, this is [`Self::Auto`].
    Phases,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lemma {
    /// An index into the automaton's phases, or `None` for a lemma about every reachable state.
    pub phase: Option<usize>,
    pub formula: Expr,
}

/// What found a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Updr,
    Learning(Language),
}

/// What a learnt clause may have for a literal. Each language includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// Atoms and their negations.
    Universal,
    /// "Some member of this set is ..." and "some set's members are all ...".
    Quorums,
    /// The protocol's derived symbols, whatever quantifiers they hide.
    Definitions,
    /// "Some element is ...", over any sort.
    Existential,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Inference {
    /// The lemmas are inductive together with the goals. For phases, `check` tells which of the
    /// protocol's own properties follow.
    Inductive {
        lemmas: Vec<Lemma>,
        route: Route,
        check: Report,
    },
    /// A replayed run that ends in a failure.
    Violated(Example),
    /// A replayed run, after which a claim of the automaton fails as `fault` says.
    WrongAutomaton {
        example: Example,
        fault: String,
    },
    /// There is no initial state at any size.
    Vacuous,
    /// UPDR has an abstract counterexample, and no real one is as short.
    NoUniversalInvariant,
    /// A solver could not settle a question that the route depends on.
    Undecided,
    Exhausted(Exhausted),
}

/// The protocol with its safety properties only, and its other invariants as hints.
pub fn goals_and_hints(protocol: &Protocol) -> (Protocol, Vec<Lemma>) {
    let hints = |phase: Option<usize>, properties: &[Property]| -> Vec<Lemma> {
        let helpers = properties.iter().filter(|property| property.kind != PropertyKind::Safety);
        helpers.map(|helper| Lemma { phase, formula: helper.claim.formula.clone() }).collect()
    };
    let phases = protocol.automaton.iter().flat_map(|automaton| &automaton.phases).enumerate();
    let mut all = hints(None, &protocol.properties);
    all.extend(phases.flat_map(|(index, phase)| hints(Some(index), &phase.properties)));
    let mut goals = protocol.clone();
    goals.keep_safety_only();
    (goals, all)
}
