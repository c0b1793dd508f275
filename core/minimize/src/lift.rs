//! Quantified guards as atoms.
//!
//! "Some quorum voted for V" alternates quantifiers in a way that no pattern does. If the model
//! has a definition for it, that is an atom and all is well. If not, the guard that tests it is
//! made into one here, and written out again in the invariants.

use itertools::Itertools;
use orrery_logic::{
    Action, Definition, Expr, ExprKind, Protocol, Quantifier, Role, Signature, SortId, Symbol,
    SymbolId, Var,
};

use crate::pattern::{self, Pattern};

const MOST_LIFTED: usize = 6;
const MOST_ARGUMENTS: usize = 3;
/// A guard of one atom is already within the patterns, and a long one would never be chosen.
const ATOMS: std::ops::RangeInclusive<usize> = 2..=6;

/// A signature whose symbols from `declared` on were lifted from guards.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub signature: &'a Signature,
    pub declared: usize,
}

impl<'a> Vocabulary<'a> {
    pub fn plain(signature: &'a Signature) -> Self {
        Self { signature, declared: signature.symbols.len() }
    }

    pub fn is_lifted(self, symbol: SymbolId) -> bool {
        symbol.index() >= self.declared
    }

    /// Mentions declared symbols only.
    pub fn invariant(self, pattern: &Pattern) -> Expr {
        let formula = pattern.invariant(self.signature);
        let has_lifted = pattern.tests().any(|test| test.symbol.is_some_and(|s| self.is_lifted(s)));
        if has_lifted {
            pattern::renamed(&self.spell_out(&formula), self.signature)
        } else {
            formula
        }
    }

    fn spell_out(self, formula: &Expr) -> Expr {
        let (atom, is_positive) = match formula.kind() {
            ExprKind::Not(atom) => (atom, false),
            _ => (formula, true),
        };
        match atom.kind() {
            ExprKind::Apply(symbol, arguments) if self.is_lifted(*symbol) => {
                let definition = self.signature[*symbol].definition().expect("a lifted guard");
                miniscoped(&definition.instantiate(arguments), is_positive)
            }
            _ => formula.map_children(|child| self.spell_out(child)),
        }
    }
}

/// The same protocol, with a derived relation for each quantified part of a guard.
pub(crate) fn with_lifted_guards(protocol: &Protocol) -> Protocol {
    let signature = &protocol.signature;
    let mut lifted = protocol.clone();
    let mut parts = Vec::new();
    for action in &protocol.actions {
        quantified_parts(&miniscoped(&visible_guard(action, signature), true), &mut parts);
    }
    let definitions = (parts.iter().filter(|part| ATOMS.contains(&atom_count(part, signature))))
        .map(|part| definition_of(part, signature))
        .filter(|definition| definition.parameters.len() <= MOST_ARGUMENTS)
        .unique_by(|definition| definition.body.clone());
    for definition in definitions.take(MOST_LIFTED) {
        lifted.signature.add_symbol(Symbol {
            name: format!("guard {}", lifted.signature.symbols.len()),
            arguments: definition.parameters.iter().map(|var| var.sort).collect(),
            result: SortId::BOOL,
            role: Role::Derived(definition),
            span: Default::default(),
        });
    }
    lifted
}

/// The guards with a free variable for each parameter that an update reads. The other parameters
/// leave no trace in the state, so they are quantified.
fn visible_guard(action: &Action, signature: &Signature) -> Expr {
    let variable = |&id: &SymbolId| Var::new(format!("#{}", id.0), signature[id].result);
    let is_plain = |&id: &SymbolId| match signature[id].role {
        Role::Input => action.parameters.contains(&id),
        Role::Auxiliary(_) => false,
        _ => true,
    };
    let guards = action.guards.iter().map(|guard| &guard.formula);
    let guards = guards.filter(|&guard| signature.symbols_read([guard]).iter().all(is_plain));
    let guard = Expr::and(guards.map(|guard| with_variables(guard, &action.parameters, &variable)));
    let read = signature.symbols_read(action.updates.iter().map(|update| &update.value.body));
    let hidden = action.parameters.iter().filter(|parameter| !read.contains(parameter));
    Expr::exists(hidden.map(variable).collect(), guard)
}

fn with_variables(
    expr: &Expr,
    parameters: &[SymbolId],
    variable: &impl Fn(&SymbolId) -> Var,
) -> Expr {
    match expr.kind() {
        ExprKind::Apply(symbol, _) if parameters.contains(symbol) => (&variable(symbol)).into(),
        _ => expr.map_children(|child| with_variables(child, parameters, variable)),
    }
}

fn quantified_parts(formula: &Expr, parts: &mut Vec<Expr>) {
    match formula.kind() {
        ExprKind::Quantified(..) => parts.push(formula.clone()),
        _ => formula.children().for_each(|child| quantified_parts(child, parts)),
    }
}

fn atom_count(formula: &Expr, signature: &Signature) -> usize {
    match formula.kind() {
        ExprKind::Apply(..) | ExprKind::Equal(..) => pattern::cost(formula, signature),
        _ => formula.children().map(|child| atom_count(child, signature)).sum(),
    }
}

/// Renames every variable by position, so that the same guard of two actions is lifted once.
fn definition_of(part: &Expr, signature: &Signature) -> Definition {
    let free = part.free_vars();
    let renamed = free.iter().enumerate().map(|(at, var)| Var::new(format!("#p{at}"), var.sort));
    let parameters = renamed.collect_vec();
    let bindings = free.into_iter().zip(parameters.iter().map(Expr::from)).collect_vec();
    Definition { parameters, body: pattern::renamed(&part.substitute(&bindings), signature) }
}

/// The formula or its negation, with negations and quantifiers pushed inwards.
fn miniscoped(formula: &Expr, is_positive: bool) -> Expr {
    let junction = |is_and: bool, parts: Vec<Expr>| {
        if is_and == is_positive { Expr::and(parts) } else { Expr::or(parts) }
    };
    let each = |parts: &[Expr]| parts.iter().map(|part| miniscoped(part, is_positive)).collect();
    match formula.kind() {
        ExprKind::Not(inner) => miniscoped(inner, !is_positive),
        ExprKind::And(parts) => junction(true, each(parts)),
        ExprKind::Or(parts) => junction(false, each(parts)),
        ExprKind::Implies(a, b) => junction(false, each(&[!a.clone(), b.clone()])),
        ExprKind::Quantified(quantifier, vars, body) => {
            let is_forall = (*quantifier == Quantifier::Forall) == is_positive;
            vars.iter()
                .rfold(miniscoped(body, is_positive), |body, var| bind(is_forall, var, &body))
        }
        _ if is_positive => formula.clone(),
        _ => !formula.clone(),
    }
}

fn bind(is_forall: bool, var: &Var, body: &Expr) -> Expr {
    let quantifier = if is_forall { Quantifier::Forall } else { Quantifier::Exists };
    let mentions = |part: &Expr| part.free_vars().contains(var);
    match (body.kind(), is_forall) {
        _ if !mentions(body) => body.clone(),
        (ExprKind::And(_), true) | (ExprKind::Or(_), false) => {
            body.map_children(|part| bind(is_forall, var, part))
        }
        (ExprKind::Or(parts), true) | (ExprKind::And(parts), false)
            if !parts.iter().all(mentions) =>
        {
            let join =
                |parts: Vec<Expr>| if is_forall { Expr::or(parts) } else { Expr::and(parts) };
            let (inside, mut outside): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(mentions);
            outside.push(bind(is_forall, var, &join(inside)));
            join(outside)
        }
        _ => Expr::quantified(quantifier, vec![var.clone()], body.clone()),
    }
}
