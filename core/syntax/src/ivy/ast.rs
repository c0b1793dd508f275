//! Ivy's declarations and statements, as they are written.

use orrery_logic::Span;

use crate::ast::{Binder, Labelled, Name, Term};

pub enum Declaration {
    Type {
        name: Name,
        members: Option<Vec<Name>>,
    },
    Symbol(SymbolDeclaration),
    Axiom(Labelled),
    Invariant(Labelled),
    /// `init formula`, of Ivy 1.6.
    Initially(Labelled),
    /// `after init { .. }`.
    Initializer(Block),
    Action(ActionDeclaration),
    Export(Name),
    Module(Module),
    Instance {
        name: Option<Name>,
        module: Name,
        arguments: Vec<Name>,
    },
    /// An object or an isolate. Without a name, a block such as `specification { .. }`.
    Object {
        name: Option<Name>,
        is_trusted: bool,
        body: Vec<Declaration>,
    },
}

pub struct Module {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Vec<Declaration>,
}

pub struct SymbolDeclaration {
    pub keyword: String,
    /// `<` for the infix form, `(X:t < Y:t)`.
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub result: Option<Name>,
    pub body: Option<Term>,
}

pub struct ActionDeclaration {
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub results: Vec<Binder>,
    pub body: Block,
}

#[derive(Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

pub enum Statement {
    Condition(Duty, Labelled),
    /// No value means `*`.
    Assign {
        target: Term,
        value: Option<Term>,
    },
    Call {
        targets: Vec<Term>,
        callee: Term,
    },
    /// In scope to the end of its block. `local` is a block that starts with some of these.
    Var {
        binder: Binder,
        parameters: Vec<Binder>,
        value: Option<Term>,
    },
    /// A whole `else if` chain, kept flat so that its length costs no stack.
    If {
        arms: Vec<(Test, Block)>,
        otherwise: Block,
    },
    Block(Block),
}

/// Who answers for a condition.
#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    /// `assume`.
    Nobody,
    /// `require`.
    Caller,
    /// `assert` and `ensure`.
    Action,
}

pub enum Test {
    Formula(Term),
    Either(Span),
    Some { binders: Vec<Binder>, formula: Term, best: Option<Ranking> },
}

/// `minimizing key` or `maximizing key`.
pub struct Ranking {
    pub key: Term,
    pub is_least: bool,
}
