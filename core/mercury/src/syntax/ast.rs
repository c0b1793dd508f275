//! The syntax tree. Operator chains and `else if` chains are lists, so that only brackets nest.

use crate::program::{Operator, Range};
use orrery_logic::Span;

#[derive(Clone, Copy, Debug, Default)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Default)]
pub struct Program<'a> {
    pub name: Name<'a>,
    pub variables: Vec<Variable<'a>>,
    pub actions: Vec<Action<'a>>,
    pub locations: Vec<Location<'a>>,
    pub properties: Vec<(Name<'a>, Claim<'a>)>,
    /// Every use of a hole, in order.
    pub holes: Vec<Hole<'a>>,
}

pub struct Variable<'a> {
    pub name: Name<'a>,
    /// Absent for an `idSet`.
    pub range: Option<Range>,
    pub initial: Option<(i32, Span)>,
}

pub struct Action<'a> {
    pub name: Name<'a>,
    pub broadcast: bool,
    pub env: bool,
    pub payload: Option<Range>,
}

pub struct Location<'a> {
    pub name: Name<'a>,
    pub initial: bool,
    pub handlers: Vec<Handler<'a>>,
    pub passive: Vec<Name<'a>>,
}

pub struct Handler<'a> {
    /// From `on` to the end of the trigger.
    pub span: Span,
    pub kind: HandlerKind<'a>,
}

pub enum HandlerKind<'a> {
    /// `on _`, or `on recv(action)`.
    Plain {
        action: Option<Name<'a>>,
        guard: Option<Expr<'a>>,
        body: Vec<Statement<'a>>,
    },
    Partition {
        head: Agreement<'a>,
        win: Vec<Statement<'a>>,
        lose: Vec<Statement<'a>>,
    },
    Consensus {
        head: Agreement<'a>,
        proposal: Option<Name<'a>>,
        body: Vec<Statement<'a>>,
    },
}

pub struct Agreement<'a> {
    pub name: Name<'a>,
    pub who: Who<'a>,
    pub cardinality: Expr<'a>,
}

pub enum Who<'a> {
    All,
    Outcome { partition: Name<'a>, won: bool },
    Set(Name<'a>),
}

pub struct Statement<'a> {
    pub span: Span,
    pub kind: StatementKind<'a>,
}

pub enum StatementKind<'a> {
    Assign(Name<'a>, Expr<'a>),
    /// To a name or a hole.
    Goto(Expr<'a>),
    Block(Vec<Statement<'a>>),
    If {
        arms: Vec<(Expr<'a>, Statement<'a>)>,
        otherwise: Option<Box<Statement<'a>>>,
    },
    Send(Send<'a>),
    Update {
        set: Name<'a>,
        add: bool,
        member: Pid<'a>,
    },
}

pub struct Send<'a> {
    pub broadcast: bool,
    pub action: Name<'a>,
    pub payload: Option<Expr<'a>>,
    pub target: Option<Pid<'a>>,
}

pub enum Pid<'a> {
    Env,
    Own,
    Sender(Name<'a>),
}

pub struct Expr<'a> {
    pub span: Span,
    pub kind: ExprKind<'a>,
}

pub enum ExprKind<'a> {
    Int(i32),
    Bool(bool),
    Name(Name<'a>),
    Payload(Name<'a>),
    Decided(Name<'a>, i32),
    Not(Box<Expr<'a>>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr<'a>>, Vec<(Operator, Expr<'a>)>),
    /// An index into [`Program::holes`].
    Hole(usize),
}

pub struct Hole<'a> {
    pub name: Name<'a>,
    pub span: Span,
    /// Empty if this use lists none.
    pub alternatives: Vec<Expr<'a>>,
    pub after_goto: bool,
    /// An operand, where a compound alternative needs brackets.
    pub operand: bool,
}

pub struct Claim<'a> {
    pub span: Span,
    pub kind: ClaimKind<'a>,
}

pub enum ClaimKind<'a> {
    AtMost(i32, Vec<Member<'a>>),
    Reachable(i32, Vec<Member<'a>>),
    Agree(Name<'a>, Vec<Member<'a>>),
    All(Vec<Claim<'a>>),
    Any(Vec<Claim<'a>>),
}

pub struct Member<'a> {
    pub location: Name<'a>,
    pub test: Option<Expr<'a>>,
}
