//! mypyvy's declarations as they are written, by kind: their order never matters.

use orrery_logic::{PropertyKind, Span};

use crate::ast::{Binder, Labelled, Name, Term};
use crate::check::States;

#[derive(Default)]
pub struct File {
    pub sorts: Vec<Name>,
    pub symbols: Vec<SymbolDeclaration>,
    pub definitions: Vec<Definition>,
    pub axioms: Vec<Labelled>,
    pub inits: Vec<Labelled>,
    pub properties: Vec<(PropertyKind, Labelled)>,
    pub theorems: Vec<(States, Labelled)>,
    pub traces: Vec<Trace>,
    pub automaton: Option<Automaton>,
}

pub struct SymbolDeclaration {
    /// Such as `mutable relation`.
    pub keywords: String,
    pub is_mutable: bool,
    pub name: Name,
    pub arguments: Vec<Name>,
    pub result: Option<Name>,
    /// What a derived relation satisfies in every state.
    pub derivation: Option<Term>,
}

/// A transition is a two-state definition that is also a step of the protocol.
pub struct Definition {
    pub is_transition: bool,
    pub states: States,
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub modifies: Vec<Name>,
    pub body: Term,
    pub span: Span,
}

pub struct Trace {
    pub expects_run: bool,
    pub items: Vec<TraceItem>,
    pub span: Span,
}

pub enum TraceItem {
    Assert(Term),
    AssertInit(Span),
    AnyTransition,
    Transitions(Vec<Call>),
}

pub struct Call {
    pub transition: Name,
    /// Each argument, or `None` for `*`. No arguments at all leaves every one open.
    pub arguments: Vec<Option<Term>>,
}

#[derive(Default)]
pub struct Automaton {
    pub initial: Vec<Name>,
    pub global: Components,
    pub phases: Vec<(Name, Components)>,
    pub span: Span,
}

#[derive(Default)]
pub struct Components {
    pub properties: Vec<(PropertyKind, Labelled)>,
    pub edges: Vec<Edge>,
    pub span: Span,
}

pub struct Edge {
    pub transition: Name,
    /// `None` for `self`.
    pub target: Option<Name>,
    pub guard: Option<Term>,
    pub span: Span,
}
