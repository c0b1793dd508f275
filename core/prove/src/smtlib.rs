//! Queries as SMT-LIB, in the user's own formulas, for another solver to check.

use itertools::Itertools;
use orrery_logic::{
    Definition, Expr, ExprKind, Protocol, Quantifier, Role, SortId, SortKind, SymbolId,
    TransitionCall, Var,
};

use crate::query::Query;
use crate::{Cell, Outcome};

/// The self-contained query of a cell of [`verify`](crate::verify) or [`bmc`](crate::bmc), with
/// the cell's answer as its status.
pub fn smtlib(protocol: &Protocol, cell: &Cell) -> String {
    let invariants: Vec<_> = protocol.properties.iter().map(|p| p.claim.clone()).collect();
    let query = Query::new(cell.check, protocol, &invariants, &(0..invariants.len()).collect_vec());
    let status = match cell.outcome {
        Outcome::Refuted { .. } => "unsat",
        Outcome::Found(_) => "sat",
        Outcome::Unknown(_) => "unknown",
    };
    let has_enums =
        protocol.signature.sorts.iter().any(|s| matches!(s.kind, SortKind::Enumerated(_)));
    let lines = vec![
        format!("; Claim: {}", cell.check.describe(protocol).replace(char::is_control, " ")),
        format!("(set-logic {})", if has_enums { "UFDT" } else { "UF" }),
        format!("(set-info :status {status})"),
    ];
    let mut script = Script { protocol, query: &query, lines };
    script.declare_sorts();
    for (state, symbols) in script.symbols_by_state().iter().enumerate() {
        script.state(state, symbols);
    }
    script.lines.join("\n") + "\n(check-sat)\n"
}

struct Script<'a> {
    protocol: &'a Protocol,
    query: &'a Query,
    lines: Vec<String>,
}

impl<'a> Script<'a> {
    fn declare_sorts(&mut self) {
        for id in self.protocol.signature.sort_ids() {
            let name = self.sort(id);
            match &self.protocol.signature[id].kind {
                SortKind::Bool => {}
                SortKind::Uninterpreted => self.lines.push(format!("(declare-sort {name} 0)")),
                SortKind::Enumerated(members) => {
                    let mut members =
                        (0..members.len()).map(|at| format!("({})", self.member(id, at)));
                    let line =
                        format!("(declare-datatypes (({name} 0)) (({})))", members.join(" "));
                    self.lines.push(line);
                }
            }
        }
    }

    /// What the formulas about each state read, in ascending order.
    fn symbols_by_state(&self) -> Vec<Vec<SymbolId>> {
        let read = |state| {
            let premises = self.query.premises.iter().filter(|premise| premise.state == state);
            let mut roots = premises.map(|premise| &premise.formula).collect_vec();
            for call in self.query.steps.get(state).into_iter().flatten() {
                let action = &self.protocol[call.action];
                roots.extend(action.guards.iter().map(|g| &g.formula).chain([&call.condition]));
                roots.extend(action.updates.iter().map(|update| &update.value.body));
            }
            roots.extend(self.init_updates(state).map(|(_, value)| &value.body));
            self.protocol.signature.symbols_read(roots)
        };
        (0..=self.query.steps.len()).map(read).collect()
    }

    fn init_updates(&self, state: usize) -> impl Iterator<Item = (SymbolId, &'a Definition)> {
        let applies = state == 0 && self.query.starts_initial;
        self.protocol.init.updates.iter().filter(move |_| applies).map(|u| (u.symbol, &u.value))
    }

    fn state(&mut self, state: usize, read: &[SymbolId]) {
        let signature = &self.protocol.signature;
        self.lines.push(format!("; State {state}"));
        let inputs = read.iter().copied().filter(|&symbol| signature[symbol].role == Role::Input);
        for symbol in signature.state_symbols().chain(inputs) {
            if state > 0 && signature[symbol].is_state() {
                self.define_updated(symbol, state);
            } else if self.init_updates(state).all(|update| update.0 != symbol) {
                let mut arguments = signature[symbol].arguments.iter().map(|&sort| self.sort(sort));
                let (name, result) =
                    (self.symbol(symbol, state), self.sort(signature[symbol].result));
                self.lines.push(format!("(declare-fun {name} ({}) {result})", arguments.join(" ")));
            }
        }
        // What `init` reads comes before what it sets, and that before the other definitions.
        let early = signature.symbols_read(self.init_updates(state).map(|update| &update.1.body));
        let definition = |&symbol: &SymbolId| Some((symbol, signature[symbol].definition()?));
        let late = read.iter().filter(|symbol| early.binary_search(symbol).is_err());
        let definitions = early.iter().filter_map(definition).chain(self.init_updates(state));
        for (symbol, value) in definitions.chain(late.filter_map(definition)).collect_vec() {
            let body = self.expr(&value.body, state, &mut value.parameters.clone());
            self.define(symbol, state, &value.parameters, &body);
        }
        for premise in self.query.premises.iter().filter(|premise| premise.state == state) {
            let formula = premise.formula.clone();
            let formula = if premise.value { formula } else { !formula };
            self.lines.push(format!("(assert {})", self.expr(&formula, state, &mut Vec::new())));
        }
        if let Some(calls) = self.query.steps.get(state) {
            self.step(state, calls);
        }
    }

    /// The call that is made is the first whose selector is true, or else the last.
    fn step(&mut self, state: usize, calls: &[TransitionCall]) {
        for at in 1..calls.len() {
            self.lines.push(format!("(declare-const {} Bool)", selector(state, at - 1)));
        }
        let enabled = |call: &TransitionCall| {
            let guards = self.protocol[call.action].guards.iter().map(|g| g.formula.clone());
            self.expr(&Expr::and(guards.chain([call.condition.clone()])), state, &mut Vec::new())
        };
        self.lines
            .push(format!("(assert {})", by_call(state, calls.iter().map(enabled).collect())));
    }

    fn define_updated(&mut self, symbol: SymbolId, state: usize) {
        if self.last_change(symbol, state) != state {
            return;
        }
        let sorts = &self.protocol.signature[symbol].arguments;
        let parameters = sorts.iter().map(|&sort| Var::new("X", sort)).collect_vec();
        let value = |call: &TransitionCall| {
            let names = (0..sorts.len()).map(|at| variable(&parameters, at));
            match self.protocol[call.action].updates.iter().find(|u| u.symbol == symbol) {
                None => application(&self.symbol(symbol, state - 1), names),
                Some(update) => {
                    let Definition { parameters: own, body } = &update.value;
                    let body = self.expr(body, state - 1, &mut own.clone());
                    let mut bindings = names
                        .enumerate()
                        .map(|(at, name)| format!("({} {name})", variable(own, at)));
                    if own.is_empty() {
                        body
                    } else {
                        format!("(let ({}) {body})", bindings.join(" "))
                    }
                }
            }
        };
        let body = by_call(state - 1, self.query.steps[state - 1].iter().map(value).collect());
        self.define(symbol, state, &parameters, &body);
    }

    fn define(&mut self, symbol: SymbolId, state: usize, parameters: &[Var], body: &str) {
        let (name, parameters) = (self.symbol(symbol, state), self.binders(parameters, 0));
        let result = self.sort(self.protocol.signature[symbol].result);
        self.lines.push(format!("(define-fun {name} ({parameters}) {result} {body})"));
    }

    fn expr(&self, expr: &Expr, state: usize, scope: &mut Vec<Var>) -> String {
        let operator = match expr.kind() {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Enumerated(sort, element) => self.member(*sort, *element as usize),
            ExprKind::Var(var) => {
                let at = scope.iter().rposition(|bound| bound.name == var.name);
                variable(scope, at.expect("a closed formula"))
            }
            ExprKind::Apply(symbol, _) => self.symbol(*symbol, state),
            ExprKind::Equal(..) => "=".into(),
            ExprKind::Not(_) => "not".into(),
            ExprKind::And(parts) if parts.is_empty() => "true".into(),
            ExprKind::Or(parts) if parts.is_empty() => "false".into(),
            ExprKind::And(_) => "and".into(),
            ExprKind::Or(_) => "or".into(),
            ExprKind::Implies(..) => "=>".into(),
            ExprKind::Ite(..) => "ite".into(),
            ExprKind::Quantified(quantifier, vars, body) => {
                let outer = scope.len();
                scope.extend_from_slice(vars);
                let (binders, body) = (self.binders(scope, outer), self.expr(body, state, scope));
                scope.truncate(outer);
                let word = if *quantifier == Quantifier::Forall { "forall" } else { "exists" };
                return format!("({word} ({binders}) {body})");
            }
        };
        application(&operator, expr.children().map(|child| self.expr(child, state, scope)))
    }

    fn binders(&self, scope: &[Var], from: usize) -> String {
        let binder = |at| format!("({} {})", variable(scope, at), self.sort(scope[at].sort));
        (from..scope.len()).map(binder).join(" ")
    }

    /// The latest state up to `state` in which a state symbol may have got a new value.
    fn last_change(&self, symbol: SymbolId, state: usize) -> usize {
        let updates = |call: &TransitionCall| {
            self.protocol[call.action].updates.iter().any(|update| update.symbol == symbol)
        };
        let step = self.query.steps[..state].iter().rposition(|calls| calls.iter().any(updates));
        step.map_or(0, |step| step + 1)
    }

    fn symbol(&self, id: SymbolId, state: usize) -> String {
        let symbol = &self.protocol.signature[id];
        let state = if symbol.is_state() { self.last_change(id, state) } else { state };
        format!("{}.{}@{state}", plain(&symbol.name), id.0)
    }

    fn sort(&self, id: SortId) -> String {
        match id {
            SortId::BOOL => "Bool".into(),
            _ => format!("{}.{}", plain(&self.protocol.signature[id].name), id.0),
        }
    }

    fn member(&self, sort: SortId, element: usize) -> String {
        let name = self.protocol.signature.element_name(sort, element as u32);
        if sort == SortId::BOOL { name } else { format!("{}.{}.{element}", plain(&name), sort.0) }
    }
}

/// A user's name as the start of a simple symbol. The numbers that follow it keep names apart,
/// from each other and from SMT-LIB's own.
fn plain(name: &str) -> String {
    let prefix = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "x" };
    prefix.to_owned() + &name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn variable(scope: &[Var], at: usize) -> String {
    format!("{}?{at}", plain(&scope[at].name))
}

fn selector(state: usize, call: usize) -> String {
    format!("call!{call}@{state}")
}

fn by_call(state: usize, mut values: Vec<String>) -> String {
    let last = values.pop().unwrap_or_else(|| "false".into());
    let tests =
        values.iter().enumerate().map(|(at, v)| format!("(ite {} {v} ", selector(state, at)));
    tests.chain([last, ")".repeat(values.len())]).collect()
}

fn application(operator: &str, mut arguments: impl Iterator<Item = String>) -> String {
    match arguments.join(" ") {
        arguments if arguments.is_empty() => operator.into(),
        arguments => format!("({operator} {arguments})"),
    }
}
