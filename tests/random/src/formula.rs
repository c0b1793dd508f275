//! Random well-sorted terms.

use fastrand::Rng;
use orrery_logic::{Element, Expr, ExprKind, Quantifier, Signature, SortId, SymbolId, Var};

/// Draws terms over `symbols`. Free variables come from `scope`.
pub struct Formulas<'a> {
    pub rng: &'a mut Rng,
    pub signature: &'a Signature,
    pub symbols: Vec<SymbolId>,
    pub scope: Vec<Var>,
}

impl<'a> Formulas<'a> {
    /// Closed formulas over all that a user could name.
    pub fn new(rng: &'a mut Rng, signature: &'a Signature) -> Self {
        Self { rng, signature, symbols: signature.vocabulary().collect(), scope: Vec::new() }
    }

    pub fn formula(&mut self, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.literal() };
        match self.rng.u8(..12) {
            0..3 => Expr::and([self.formula(depth), self.formula(depth)]),
            3..6 => Expr::or([self.formula(depth), self.formula(depth)]),
            6 => Expr::implies(self.formula(depth), self.formula(depth)),
            7 => Expr::equal(self.formula(depth), self.literal()),
            8 => Expr::ite(self.literal(), self.formula(depth), self.literal()),
            9 => !self.formula(depth),
            _ => {
                let sort = self.variable_sort();
                self.quantify(sort, |this| this.formula(depth))
            }
        }
    }

    /// A universal clause, the usual shape of an invariant.
    pub fn clause(&mut self) -> Expr {
        let outer = self.scope.len();
        for _ in 0..self.rng.usize(1..=2) {
            let sort = self.variable_sort();
            self.bind(sort);
        }
        let literals: Vec<_> = (0..self.rng.usize(2..=3)).map(|_| self.literal()).collect();
        Expr::forall(self.scope.split_off(outer), Expr::or(literals))
    }

    pub fn literal(&mut self) -> Expr {
        let symbol = self.symbols[self.rng.usize(..self.symbols.len())];
        let atom = self.atom(symbol);
        if self.rng.bool() { !atom } else { atom }
    }

    /// `None` if nothing in scope has that sort.
    pub fn term(&mut self, sort: SortId, depth: usize) -> Option<Expr> {
        let vars = self.scope.iter().filter(|var| var.sort == sort).map(Expr::from);
        let mut terms: Vec<Expr> = vars.flat_map(|var| [var.clone(), var]).collect();
        if sort == SortId::BOOL {
            terms.extend([false, true].map(Expr::bool));
        } else if let Some(size) = self.signature[sort].fixed_size() {
            terms.extend((0..size).map(|at| Expr::from(ExprKind::Enumerated(sort, at as Element))));
        }
        for id in self.symbols.clone() {
            let symbol = &self.signature[id];
            if symbol.result == sort && (depth > 0 || symbol.arguments.is_empty()) {
                let arguments = symbol.arguments.iter().map(|&sort| self.term(sort, depth - 1));
                let arguments: Option<Vec<_>> = arguments.collect();
                terms.extend(arguments.map(|arguments| Expr::apply(id, arguments)));
            }
        }
        self.rng.choice(terms)
    }

    /// An application of `symbol`, under a quantifier for each sort that has no term.
    fn atom(&mut self, id: SymbolId) -> Expr {
        let symbol = &self.signature[id];
        let mut terms = Vec::new();
        let compared = (!symbol.is_relation()).then_some(&symbol.result);
        for &sort in symbol.arguments.iter().chain(compared) {
            let depth = usize::from(self.rng.u8(..4) == 0);
            match self.term(sort, depth) {
                Some(term) => terms.push(term),
                None => return self.quantify(sort, |this| this.atom(id)),
            }
        }
        match terms.pop_if(|_| compared.is_some()) {
            Some(value) => Expr::equal(Expr::apply(id, terms), value),
            None => Expr::apply(id, terms),
        }
    }

    fn quantify(&mut self, sort: SortId, body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let var = self.bind(sort);
        let body = body(self);
        self.scope.pop();
        let quantifier = if self.rng.bool() { Quantifier::Forall } else { Quantifier::Exists };
        Expr::quantified(quantifier, vec![var], body)
    }

    pub fn bind(&mut self, sort: SortId) -> Var {
        let var = Var::new(format!("X{}", self.scope.len()), sort);
        self.scope.push(var.clone());
        var
    }

    fn variable_sort(&mut self) -> SortId {
        SortId(self.rng.u32(1..self.signature.sorts.len() as u32))
    }
}
