//! A checked program. Names are indices, and handlers are flat code, so that the place where a
//! process is parked is one number.

use crate::sketch::Hole;
use orrery_logic::Span;

pub type LocationId = usize;
pub type ActionId = usize;
pub type InstanceId = usize;
/// An index into a local state's cells: the variables in order, then tags and last senders.
pub type Cell = usize;
/// An index into [`Program::code`].
pub type Address = usize;
/// One bit a hole.
pub type HoleSet = u128;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub variables: Vec<Variable>,
    pub actions: Vec<Action>,
    pub instances: Vec<Instance>,
    /// Those declared, then `RangeError`.
    pub locations: Vec<Location>,
    pub initial: LocationId,
    /// Those declared, then `range`. [`crate::Model::properties`] gives the ones that apply.
    pub(crate) properties: Vec<Property>,
    pub holes: Vec<Hole>,
    pub code: Vec<(Op, Span)>,
    pub cells: usize,
    /// The first use of an identity other than `env`.
    pub identities: Option<Span>,
}

impl Program {
    pub fn range_error(&self) -> LocationId {
        self.locations.len() - 1
    }

    pub fn declared_locations(&self) -> &[Location] {
        &self.locations[..self.range_error()]
    }

    pub fn is_named(&self) -> bool {
        self.identities.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i32,
    pub greatest: i32,
}

impl Range {
    pub fn values(self) -> std::ops::RangeInclusive<i32> {
        self.least..=self.greatest
    }

    pub fn size(self) -> i64 {
        i64::from(self.greatest) - i64::from(self.least) + 1
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "int[{},{}]", self.least, self.greatest)
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// Absent for an `idSet`, whose cell has one bit a process.
    pub range: Option<Range>,
    pub initial: i32,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub broadcast: bool,
    pub env: bool,
    pub payload: Option<Range>,
    /// Holds the last sender as a set of at most one process, if the program reads it.
    pub sender: Option<Cell>,
}

impl Action {
    /// A `unit` action carries 0.
    pub fn payloads(&self) -> std::ops::RangeInclusive<i32> {
        self.payload.map_or(0..=0, Range::values)
    }
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub partition: bool,
    pub who: Who,
    pub cardinality: Choice,
    /// Holds a [`Tag`], if some `who` names this partition.
    pub tag: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    None,
    Win,
    Lose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    All,
    Tagged(Cell, Tag),
    Set(Cell),
}

/// A cardinality or a location, which a hole may leave open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Fixed(usize),
    Hole(usize, Vec<usize>),
}

impl Choice {
    pub fn values(&self) -> &[usize] {
        match self {
            Self::Fixed(value) => std::slice::from_ref(value),
            Self::Hole(_, values) => values,
        }
    }

    pub fn holes(&self) -> HoleSet {
        match self {
            Self::Fixed(_) => 0,
            Self::Hole(hole, _) => 1 << hole,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Location {
    pub name: String,
    pub span: Span,
    pub handlers: Vec<Handler>,
    pub passive_actions: Vec<ActionId>,
    pub passive_instances: Vec<InstanceId>,
}

/// A `Partition` handler becomes two of these, one for each branch.
#[derive(Clone, Debug)]
pub struct Handler {
    pub span: Span,
    pub trigger: Trigger,
    pub guard: Option<Expr>,
    pub code: std::ops::Range<Address>,
    pub proposal: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Own,
    Receive(ActionId),
    Win(InstanceId),
    Lose(InstanceId),
    Decide(InstanceId),
}

#[derive(Clone, Debug)]
pub enum Op {
    Assign(Cell, Expr),
    Goto(Choice),
    JumpUnless(Expr, Address),
    Jump(Address),
    Send { action: ActionId, payload: Option<Expr>, target: Option<Pid> },
    Add(Cell, Pid),
    Remove(Cell, Pid),
    End,
}

#[derive(Clone, Copy, Debug)]
pub enum Pid {
    Own,
    Stored(Cell),
}

/// Truth values are 0 and 1.
#[derive(Clone, Debug)]
pub enum Expr {
    Constant(i32),
    Variable(Cell),
    Payload,
    /// Counts from 0.
    Decided(usize),
    Not(Box<Expr>),
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Hole(usize, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub span: Span,
    pub claim: Claim,
    /// A `reachable` goal is met by breaking its claim.
    pub goal: bool,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub span: Span,
    pub kind: ClaimKind,
}

#[derive(Clone, Debug)]
pub enum ClaimKind {
    AtMost(usize, Vec<Member>),
    Agree(Cell, Vec<Member>),
    All(Vec<Claim>),
    Any(Vec<Claim>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub location: LocationId,
    pub test: Option<Expr>,
}
