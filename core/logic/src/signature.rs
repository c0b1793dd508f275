//! Sorts and symbols.

use std::ops::Index;

use crate::{Expr, ExprKind, Span, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SortId(pub u32);

impl SortId {
    pub const BOOL: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sort {
    pub name: String,
    pub kind: SortKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SortKind {
    /// Element 0 is false and element 1 is true.
    Bool,
    Uninterpreted,
    Enumerated(Vec<String>),
}

impl Sort {
    /// `None` for an uninterpreted sort, whose size each instance chooses.
    pub fn fixed_size(&self) -> Option<usize> {
        match &self.kind {
            SortKind::Bool => Some(2),
            SortKind::Uninterpreted => None,
            SortKind::Enumerated(names) => Some(names.len()),
        }
    }
}

/// A relation is a symbol whose result is [`SortId::BOOL`]; a constant has no arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub arguments: Vec<SortId>,
    pub result: SortId,
    pub role: Role,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Mutable,
    Immutable,
    /// Computed from the state, and part of the user's vocabulary: it is shown in states and
    /// may appear in an inferred invariant.
    Derived(Definition),
    /// A shared subterm, such as the value of a relation halfway through an action. It may
    /// read that action's inputs. Naming these keeps a run of `if`s linear in size.
    Auxiliary(Definition),
    /// A parameter or a choice of one action.
    Input,
}

/// Every defined symbol in `body` has a lower id than the symbol being defined, so a long chain
/// of definitions can be worked through in order, without recursion.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub parameters: Vec<Var>,
    pub body: Expr,
}

impl Symbol {
    pub fn is_state(&self) -> bool {
        matches!(self.role, Role::Mutable | Role::Immutable)
    }

    pub fn is_relation(&self) -> bool {
        self.result == SortId::BOOL
    }

    pub fn definition(&self) -> Option<&Definition> {
        match &self.role {
            Role::Derived(definition) | Role::Auxiliary(definition) => Some(definition),
            Role::Mutable | Role::Immutable | Role::Input => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// The first is always `bool`.
    pub sorts: Vec<Sort>,
    pub symbols: Vec<Symbol>,
}

impl Default for Signature {
    fn default() -> Self {
        let boolean = Sort { name: "bool".into(), kind: SortKind::Bool, span: Span::default() };
        Self { sorts: vec![boolean], symbols: Vec::new() }
    }
}

impl Signature {
    pub fn add_sort(&mut self, sort: Sort) -> SortId {
        self.sorts.push(sort);
        SortId(self.sorts.len() as u32 - 1)
    }

    pub fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        self.symbols.push(symbol);
        SymbolId(self.symbols.len() as u32 - 1)
    }

    pub fn sort_ids(&self) -> impl DoubleEndedIterator<Item = SortId> + use<> {
        (0..self.sorts.len() as u32).map(SortId)
    }

    pub fn symbol_ids(&self) -> impl DoubleEndedIterator<Item = SymbolId> + use<> {
        (0..self.symbols.len() as u32).map(SymbolId)
    }

    pub fn uninterpreted_sorts(&self) -> impl Iterator<Item = SortId> {
        self.sort_ids().filter(|&sort| self[sort].kind == SortKind::Uninterpreted)
    }

    pub fn state_symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.symbol_ids().filter(|&symbol| self[symbol].is_state())
    }

    /// The state symbols and the derived ones: all that a user can name in an invariant.
    pub fn vocabulary(&self) -> impl Iterator<Item = SymbolId> {
        self.symbol_ids().filter(|&id| !matches!(self[id].role, Role::Auxiliary(_) | Role::Input))
    }

    pub fn sort_named(&self, name: &str) -> Option<SortId> {
        self.sort_ids().find(|&sort| self[sort].name == name)
    }

    pub fn symbol_named(&self, name: &str) -> Option<SymbolId> {
        self.vocabulary().find(|&symbol| self[symbol].name == name)
    }

    pub fn sort_of(&self, expr: &Expr) -> SortId {
        match expr.kind() {
            ExprKind::Var(var) => var.sort,
            ExprKind::Enumerated(sort, _) => *sort,
            ExprKind::Apply(symbol, _) => self[*symbol].result,
            ExprKind::Ite(_, then, _) => self.sort_of(then),
            _ => SortId::BOOL,
        }
    }

    /// The symbols that `roots` read, directly or through definitions, in ascending order.
    pub fn symbols_read<'a>(&'a self, roots: impl IntoIterator<Item = &'a Expr>) -> Vec<SymbolId> {
        let mut read = std::collections::BTreeSet::new();
        let mut pending: Vec<&Expr> = roots.into_iter().collect();
        while let Some(expr) = pending.pop() {
            if let ExprKind::Apply(symbol, _) = expr.kind()
                && read.insert(*symbol)
            {
                pending.extend(self[*symbol].definition().map(|definition| &definition.body));
            }
            pending.extend(expr.children());
        }
        read.into_iter().collect()
    }
}

impl Index<SortId> for Signature {
    type Output = Sort;

    fn index(&self, sort: SortId) -> &Sort {
        &self.sorts[sort.index()]
    }
}

impl Index<SymbolId> for Signature {
    type Output = Symbol;

    fn index(&self, symbol: SymbolId) -> &Symbol {
        &self.symbols[symbol.index()]
    }
}
