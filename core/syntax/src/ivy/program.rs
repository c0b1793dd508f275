//! An Ivy file once it is checked: names are resolved, and calls are out of their terms.

use orrery_logic::{Claim, Expr, Signature, Span, SymbolId, Var};

use super::ast::Duty;
use crate::check::Conjunct;
use crate::lower::parameters_of;

#[derive(Default)]
pub struct Program {
    pub axioms: Vec<Claim>,
    pub invariants: Vec<Claim>,
    /// The `init` formulas of Ivy 1.6, which hold before `initializer` runs.
    pub initially: Vec<Conjunct>,
    pub initializer: Procedure,
    pub procedures: Vec<Procedure>,
    /// Every assignment to a state symbol.
    pub assignments: Vec<(SymbolId, Span)>,
}

/// Local variables are symbols too. As nothing is recursive, one set of them is enough.
#[derive(Default)]
pub struct Procedure {
    pub name: String,
    pub span: Span,
    pub is_exported: bool,
    pub parameters: Vec<SymbolId>,
    pub results: Vec<SymbolId>,
    pub body: Vec<Instruction>,
}

pub enum Instruction {
    /// The claims are the conjuncts of one condition.
    Condition(Duty, Vec<Claim>),
    /// No value means any.
    Assign(Place, Option<Expr>),
    Call {
        procedure: usize,
        arguments: Vec<Expr>,
        results: Vec<SymbolId>,
        span: Span,
    },
    If {
        arms: Vec<Arm>,
        otherwise: Vec<Instruction>,
    },
}

pub struct Arm {
    /// The calls in the condition.
    pub setup: Vec<Instruction>,
    pub condition: Expr,
    pub body: Vec<Instruction>,
}

/// The tuples of `symbol` at which `matches`, a formula over `parameters`, is true.
pub struct Place {
    pub symbol: SymbolId,
    pub parameters: Vec<Var>,
    /// The parameters that are written as variables.
    pub ranging: Vec<Var>,
    pub matches: Expr,
    pub span: Span,
}

impl Place {
    pub fn whole(signature: &Signature, symbol: SymbolId) -> Self {
        let (parameters, span) = (parameters_of(signature, symbol), signature[symbol].span);
        Self { symbol, ranging: parameters.clone(), parameters, matches: Expr::bool(true), span }
    }
}
