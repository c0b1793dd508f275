//! The plain evaluator: the meaning of a formula in a structure, by the book.

use std::collections::BTreeMap;

use crate::{
    Action, Budget, Claim, Definition, Element, Exhausted, Expr, ExprKind, Inputs, Quantifier,
    Signature, SortId, Structure, SymbolId, Table, Var,
};

pub struct Evaluator<'a> {
    signature: &'a Signature,
    state: &'a Structure,
    budget: &'a Budget,
    /// The inputs, and the defined symbols that have been needed so far.
    tables: BTreeMap<SymbolId, Table>,
}

/// Why a formula is false: its first false conjunct, and the values that make it so.
#[derive(Clone, Debug, PartialEq)]
pub struct Falsified {
    pub conjunct: Expr,
    pub witnesses: Vec<(Var, Element)>,
}

type Scope = Vec<(Var, Element)>;

impl<'a> Evaluator<'a> {
    pub fn new(signature: &'a Signature, state: &'a Structure, budget: &'a Budget) -> Self {
        Self { signature, state, budget, tables: BTreeMap::new() }
    }

    pub fn with_tables(mut self, inputs: impl IntoIterator<Item = (SymbolId, Table)>) -> Self {
        self.tables.extend(inputs);
        self
    }

    pub fn with_inputs(self, action: &Action, inputs: &Inputs) -> Self {
        self.with_tables(inputs.tables(action))
    }

    pub fn holds(&mut self, formula: &Expr) -> Result<bool, Exhausted> {
        self.tabulate_definitions_in(formula)?;
        self.truth(formula, &mut Scope::new())
    }

    pub fn first_false<'c>(&mut self, claims: &'c [Claim]) -> Result<Option<&'c Claim>, Exhausted> {
        for claim in claims {
            if !self.holds(&claim.formula)? {
                return Ok(Some(claim));
            }
        }
        Ok(None)
    }

    /// The table of a state symbol, an input or a defined symbol.
    pub fn table(&mut self, symbol: SymbolId) -> Result<&Table, Exhausted> {
        self.tabulate_definitions_in(&Expr::apply(symbol, []))?;
        Ok(self.known_table(symbol))
    }

    pub fn tabulate(&mut self, definition: &Definition) -> Result<Table, Exhausted> {
        self.tabulate_definitions_in(&definition.body)?;
        self.values(definition)
    }

    /// The state after `action`, or `None` if a guard is false.
    pub fn successor(&mut self, action: &Action) -> Result<Option<Structure>, Exhausted> {
        if self.first_false(&action.guards)?.is_some() {
            return Ok(None);
        }
        let mut next = self.state.clone();
        for update in &action.updates {
            next.tables.insert(update.symbol, self.tabulate(&update.value)?);
        }
        Ok(Some(next))
    }

    /// `None` if the formula is true.
    pub fn falsify(&mut self, formula: &Expr) -> Result<Option<Falsified>, Exhausted> {
        if self.holds(formula)? {
            return Ok(None);
        }
        let mut blamed = Falsified { conjunct: formula.clone(), witnesses: Scope::new() };
        loop {
            let Falsified { conjunct, witnesses } = &mut blamed;
            match conjunct.clone().kind() {
                ExprKind::And(parts) => {
                    for part in parts {
                        if !self.truth(part, witnesses)? {
                            *conjunct = part.clone();
                            break;
                        }
                    }
                }
                ExprKind::Quantified(Quantifier::Forall, vars, body) => {
                    let tuple = self.find(vars, body, false, witnesses)?;
                    witnesses.extend(vars.iter().cloned().zip(tuple.into_iter().flatten()));
                    *conjunct = body.clone();
                }
                _ => return Ok(Some(blamed)),
            }
        }
    }

    fn tabulate_definitions_in(&mut self, expr: &Expr) -> Result<(), Exhausted> {
        for symbol in self.signature.symbols_read([expr]) {
            if let Some(definition) = self.signature[symbol].definition()
                && !self.tables.contains_key(&symbol)
            {
                let table = self.values(definition)?;
                self.tables.insert(symbol, table);
            }
        }
        Ok(())
    }

    fn values(&self, definition: &Definition) -> Result<Table, Exhausted> {
        let Definition { parameters, body } = definition;
        (self.state.tuples(&sorts_of(parameters)))
            .map(|tuple| self.value(body, &mut parameters.iter().cloned().zip(tuple).collect()))
            .collect()
    }

    fn known_table(&self, symbol: SymbolId) -> &Table {
        self.tables.get(&symbol).unwrap_or_else(|| &self.state.tables[&symbol])
    }

    fn truth(&self, formula: &Expr, scope: &mut Scope) -> Result<bool, Exhausted> {
        Ok(self.value(formula, scope)? != 0)
    }

    fn value(&self, expr: &Expr, scope: &mut Scope) -> Result<Element, Exhausted> {
        Ok(match expr.kind() {
            ExprKind::Bool(value) => (*value).into(),
            ExprKind::Enumerated(_, element) => *element,
            ExprKind::Var(var) => {
                scope.iter().rfind(|(bound, _)| bound.name == var.name).expect("closed formula").1
            }
            ExprKind::Apply(symbol, arguments) => {
                self.budget.spend(3)?;
                let mut position = 0;
                for (argument, &sort) in arguments.iter().zip(&self.signature[*symbol].arguments) {
                    position *= self.state.size(sort);
                    position += self.value(argument, scope)? as usize;
                }
                self.known_table(*symbol)[position]
            }
            ExprKind::Equal(a, b) => (self.value(a, scope)? == self.value(b, scope)?).into(),
            ExprKind::Not(a) => (!self.truth(a, scope)?).into(),
            ExprKind::And(parts) => (!self.any_is(false, parts, scope)?).into(),
            ExprKind::Or(parts) => self.any_is(true, parts, scope)?.into(),
            ExprKind::Implies(a, b) => (!self.truth(a, scope)? || self.truth(b, scope)?).into(),
            ExprKind::Ite(condition, then, otherwise) => {
                let branch = if self.truth(condition, scope)? { then } else { otherwise };
                self.value(branch, scope)?
            }
            ExprKind::Quantified(Quantifier::Forall, vars, body) => {
                self.find(vars, body, false, scope)?.is_none().into()
            }
            ExprKind::Quantified(Quantifier::Exists, vars, body) => {
                self.find(vars, body, true, scope)?.is_some().into()
            }
        })
    }

    fn any_is(&self, wanted: bool, parts: &[Expr], scope: &mut Scope) -> Result<bool, Exhausted> {
        for part in parts {
            if self.truth(part, scope)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first values of `vars` that give `body` the `wanted` truth value.
    fn find(
        &self,
        vars: &[Var],
        body: &Expr,
        wanted: bool,
        scope: &mut Scope,
    ) -> Result<Option<Vec<Element>>, Exhausted> {
        let outer = scope.len();
        scope.extend(vars.iter().map(|var| (var.clone(), 0)));
        let found = loop {
            self.budget.spend(1)?;
            if self.truth(body, scope)? == wanted {
                break Some(scope[outer..].iter().map(|&(_, element)| element).collect());
            }
            if !self.advance(&mut scope[outer..]) {
                break None;
            }
        };
        scope.truncate(outer);
        Ok(found)
    }

    /// Counts like an odometer, and is false once it has gone all the way round.
    fn advance(&self, bindings: &mut [(Var, Element)]) -> bool {
        bindings.iter_mut().rev().any(|(var, element)| {
            *element = (*element + 1) % self.state.size(var.sort) as Element;
            *element != 0
        })
    }
}

fn sorts_of(vars: &[Var]) -> Vec<SortId> {
    vars.iter().map(|var| var.sort).collect()
}
