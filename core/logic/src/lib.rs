//! The vocabulary that every stage shares: formulas, the lowered [`Protocol`], finite
//! [`Structure`]s, located [`Diagnostic`]s and the [`Budget`] that long work polls.
//!
//! [`Evaluator`] is the judge of every trace and counterexample. It is slow and obvious on
//! purpose, and shares no code with the fast paths.

mod budget;
mod diagnostic;
mod eval;
mod expr;
mod interner;
mod language;
pub mod limits;
mod protocol;
mod rewrite;
mod signature;
mod sorting;
mod structure;
mod trace;
mod verdict;

pub use budget::{Budget, Exhausted};
pub use diagnostic::{Diagnostic, Severity, Span, closest_name};
pub use eval::{Evaluator, Falsified};
pub use expr::{Expr, ExprKind, Quantifier, Var};
pub use interner::Interner;
pub use language::Language;
pub use protocol::{
    Action, ActionId, Automaton, Claim, Edge, Phase, Property, PropertyKind, Protocol, Theorem,
    TraceItem, TraceQuery, TransitionCall, Update,
};
pub use signature::{Definition, Role, Signature, Sort, SortId, SortKind, Symbol, SymbolId};
pub use sorting::{Ordered, Reorder};
pub use structure::{Element, Structure, Table};
pub use trace::{Failure, Inputs, ReplayError, Step, Trace};
pub use verdict::Verdict;
