//! A protocol made ready for grounding at any sizes.

use itertools::Itertools;
use orrery_logic::{
    Action, ActionId, Budget, Claim, Exhausted, Expr, ExprKind, Protocol, Role, Signature, SortId,
    SymbolId, Update,
};

use super::footprint::footprint;
use super::term::{Term, miniscope};

/// Each local that is tried value by value multiplies the cases, so later ones are solved for.
const MOST_LISTED_CHOICES: usize = 3;

pub struct Code {
    pub protocol: Protocol,
    /// By symbol id.
    pub bodies: Vec<Option<Body>>,
    /// Enabled in exactly the initial states, among those that satisfy the axioms.
    pub init: Rule,
    /// Each is enabled where one obligation of `init` fails.
    pub init_checks: Vec<Rule>,
    pub actions: Vec<Rule>,
    /// Each is enabled where its claim fails.
    pub checks: Vec<(Check, Rule)>,
}

pub struct Body {
    pub term: Term,
    pub height: usize,
    pub reads_inputs: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    Property(usize),
    Obligation(ActionId, usize),
}

/// A guarded update. Some inputs are *listed*, which means tried value by value. The others
/// stay circuit variables.
pub struct Rule {
    pub listed: Vec<SymbolId>,
    /// `guards[i]` reads only the first `i` listed inputs.
    pub guards: Vec<Vec<Term>>,
    /// Whether it reads an input that is not listed.
    pub is_open: bool,
    /// Inputs that are not listed and need exactly one value for each entry.
    pub open_functions: Vec<SymbolId>,
    pub changes: Vec<Change>,
}

pub struct Change {
    pub symbol: SymbolId,
    pub value: Term,
    /// Entries outside these patterns keep their values.
    pub footprint: Vec<Vec<Option<Term>>>,
}

impl Code {
    pub fn new(protocol: &Protocol, budget: &Budget) -> Result<Self, Exhausted> {
        let signature = &protocol.signature;
        let builder = Builder { signature, budget };
        let failure = |claim: &Claim| !claim.formula.clone();
        let mut checks = Vec::new();
        for (index, property) in protocol.properties.iter().enumerate() {
            checks
                .push((Check::Property(index), builder.rule(&failure(&property.claim), &[], &[])?));
        }
        for (id, action) in protocol.action_ids().zip(&protocol.actions) {
            for (index, obligation) in action.obligations.iter().enumerate() {
                let read = builder.read([&obligation.formula])?;
                let mut listed = listed_inputs(signature, action, &read);
                listed.retain(|input| read.contains(input));
                let rule = builder.rule(&failure(obligation), &listed, &[])?;
                checks.push((Check::Obligation(id, index), rule));
            }
        }
        let init_check = |claim| builder.rule(&failure(claim), &[], &[]);
        Ok(Self {
            protocol: protocol.clone(),
            bodies: bodies(signature),
            init: builder.rule(&protocol.initial_condition(), &[], &[])?,
            init_checks: protocol.init.obligations.iter().map(init_check).try_collect()?,
            actions: protocol.actions.iter().map(|action| builder.action(action)).try_collect()?,
            checks,
        })
    }
}

fn bodies(signature: &Signature) -> Vec<Option<Body>> {
    fn reads_inputs(signature: &Signature, earlier: &[Option<Body>], expr: &Expr) -> bool {
        let is_input = |symbol: SymbolId| match earlier.get(symbol.index()) {
            Some(Some(body)) => body.reads_inputs,
            _ => signature[symbol].role == Role::Input,
        };
        matches!(expr.kind(), ExprKind::Apply(symbol, _) if is_input(*symbol))
            || expr.children().any(|child| reads_inputs(signature, earlier, child))
    }
    let mut bodies = Vec::new();
    for symbol in &signature.symbols {
        let body = symbol.definition().map(|definition| {
            let term = Term::of_definition(signature, definition);
            let reads_inputs = reads_inputs(signature, &bodies, &definition.body);
            Body { height: term.height(), term, reads_inputs }
        });
        bodies.push(body);
    }
    bodies
}

/// The parameters, and the first few locals that name an element.
fn listed_inputs(signature: &Signature, action: &Action, read: &[SymbolId]) -> Vec<SymbolId> {
    let locals = action.choices.iter().filter(|&&choice| {
        let symbol = &signature[choice];
        symbol.arguments.is_empty()
            && symbol.result != SortId::BOOL
            && read.binary_search(&choice).is_ok()
    });
    action.parameters.iter().chain(locals.take(MOST_LISTED_CHOICES)).copied().collect()
}

struct Builder<'a> {
    signature: &'a Signature,
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    fn read<'e>(
        &self,
        roots: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Vec<SymbolId>, Exhausted>
    where
        'a: 'e,
    {
        let read = self.signature.symbols_read(roots);
        self.budget.spend(20 * read.len() as u64)?;
        Ok(read)
    }

    fn action(&self, action: &Action) -> Result<Rule, Exhausted> {
        let guard = Expr::and(action.guards.iter().map(|guard| guard.formula.clone()));
        let read = self.read(action.updates.iter().map(|u| &u.value.body).chain([&guard]))?;
        self.rule(&guard, &listed_inputs(self.signature, action, &read), &action.updates)
    }

    fn rule(
        &self,
        guard: &Expr,
        listed: &[SymbolId],
        updates: &[Update],
    ) -> Result<Rule, Exhausted> {
        let signature = self.signature;
        let guard = miniscope(guard);
        let mut needs: Vec<Vec<SymbolId>> = Vec::new();
        for conjunct in guard.conjuncts() {
            let mut read = if listed.is_empty() { Vec::new() } else { self.read([conjunct])? };
            read.retain(|symbol| listed.contains(symbol));
            needs.push(read);
        }
        let listed = soonest_guarded_first(listed, &needs);
        let mut guards: Vec<Vec<Term>> = (0..=listed.len()).map(|_| Vec::new()).collect();
        for (conjunct, needed) in guard.conjuncts().iter().zip(&needs) {
            let level =
                listed.iter().rposition(|input| needed.contains(input)).map_or(0, |i| i + 1);
            guards[level].push(Term::new(signature, conjunct, &[]));
        }
        let mut open = self.read(updates.iter().map(|u| &u.value.body).chain([&guard]))?;
        let walk = open.len() as u64;
        open.retain(|&id| signature[id].role == Role::Input && !listed.contains(&id));
        let is_open = !open.is_empty();
        let open_functions = open.into_iter().filter(|&id| !signature[id].is_relation()).collect();
        let change = |update| self.budget.spend(20 * walk).map(|()| Change::new(signature, update));
        let changes = updates.iter().map(change).try_collect()?;
        Ok(Rule { listed, guards, is_open, open_functions, changes })
    }
}

/// Orders inputs so that guards, each of which needs some of them, can be tested early.
fn soonest_guarded_first(inputs: &[SymbolId], needs: &[Vec<SymbolId>]) -> Vec<SymbolId> {
    let mut waiting = needs.to_vec();
    let mut order = Vec::new();
    loop {
        waiting.retain(|needed| !needed.is_empty());
        let Some(next) = waiting.iter().min_by_key(|needed| needed.len()).cloned() else { break };
        waiting.iter_mut().for_each(|needed| needed.retain(|input| !next.contains(input)));
        order.extend(next);
    }
    order.into_iter().chain(inputs.iter().copied()).unique().collect()
}

impl Change {
    fn new(signature: &Signature, update: &Update) -> Self {
        let closed = |term: Option<Expr>| term.map(|term| Term::new(signature, &term, &[]));
        let patterns = footprint(signature, update).into_iter();
        Self {
            symbol: update.symbol,
            value: Term::of_definition(signature, &update.value),
            footprint: patterns.map(|pattern| pattern.into_iter().map(closed).collect()).collect(),
        }
    }
}
