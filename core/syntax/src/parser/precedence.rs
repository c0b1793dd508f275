//! How tightly each operator binds in each dialect. The parser and the printer both read this.

use crate::Dialect;

/// Loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Iff,
    Implies,
    Or,
    And,
    IvyNot,
    Comparison,
    IvyNotEqual,
    IvyConditional,
    Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Left,
    Right,
    /// A chain is an error.
    None,
}

impl Level {
    pub const LOOSEST: Self = Self::Iff;

    pub fn tighter(self) -> Self {
        match self {
            Self::Iff => Self::Implies,
            Self::Implies => Self::Or,
            Self::Or => Self::And,
            Self::And => Self::IvyNot,
            Self::IvyNot => Self::Comparison,
            Self::Comparison => Self::IvyNotEqual,
            Self::IvyNotEqual => Self::IvyConditional,
            Self::IvyConditional | Self::Operand => Self::Operand,
        }
    }
}

pub fn infix(operator: &str, dialect: Dialect) -> Option<(Level, Grouping)> {
    use Dialect::{Ivy16, Ivy17};
    Some(match (operator, dialect) {
        ("->" | "<->", Ivy16) => (Level::Implies, Grouping::Right),
        ("->" | "<->", Ivy17) => (Level::Implies, Grouping::Left),
        ("->", _) => (Level::Implies, Grouping::Right),
        ("<->", _) => (Level::Iff, Grouping::None),
        ("|", _) => (Level::Or, Grouping::Left),
        ("&", _) => (Level::And, Grouping::Left),
        ("~=", Ivy17) => (Level::IvyNotEqual, Grouping::Left),
        ("=" | "<" | "<=" | ">" | ">=", Ivy17) => (Level::Comparison, Grouping::Left),
        ("=" | "~=" | "<" | "<=" | ">" | ">=", _) => (Level::Comparison, Grouping::None),
        ("if", Ivy16 | Ivy17) => (Level::IvyConditional, Grouping::Left),
        _ => return None,
    })
}

/// `~x = y` is `~(x = y)` in Ivy, but `(~x) = y` in mypyvy.
pub fn negation(dialect: Dialect) -> Level {
    match dialect {
        Dialect::Ivy16 | Dialect::Ivy17 => Level::IvyNot,
        Dialect::MypyvyOld | Dialect::MypyvyNew => Level::Operand,
    }
}
