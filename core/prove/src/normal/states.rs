//! What each symbol means in each state of a run.
//!
//! Only a first state has symbols of its own. In a later one, a symbol means its update, read in
//! the state before. No equivalence between states is ever asserted.

use orrery_logic::{
    Action, ActionId, Definition, Element, Expr, ExprKind, Protocol, Role, SortId, SymbolId,
    TransitionCall, Var,
};
use rustc_hash::FxHashMap;

use super::{Cases, Fact, Facts, Formulas, Head, Kind, Term, Terms};

/// A state that the formulas of a session can speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(usize);

/// A symbol's value, with its arguments as the slots.
#[derive(Clone, PartialEq)]
pub enum Meaning {
    Formula(Fact),
    Term(Cases),
}

#[derive(Default)]
struct StateData {
    meanings: FxHashMap<SymbolId, Meaning>,
    /// Only one action is taken from a state, so all use the same constants for their parameters.
    /// The key is a sort and a count of the action's earlier parameters of that sort.
    parameters: FxHashMap<(SortId, usize), Head>,
    steps: Vec<(Vec<TransitionCall>, State, Fact)>,
    /// The state before, and when each call of the step is the one made.
    origin: Option<(State, Vec<(ActionId, Fact)>)>,
}

pub struct Encoder<'p> {
    pub protocol: &'p Protocol,
    pub formulas: Formulas,
    states: Vec<StateData>,
    immutables: FxHashMap<SymbolId, Head>,
    parameter_ranks: FxHashMap<SymbolId, usize>,
    free_vars: FxHashMap<Var, Term>,
    /// By the address of the formula, which the stored copy keeps from being reused.
    translated: FxHashMap<(usize, State), (Expr, Fact)>,
}

impl<'p> Encoder<'p> {
    pub fn new(protocol: &'p Protocol) -> Self {
        let mut parameter_ranks = FxHashMap::default();
        for action in &protocol.actions {
            let mut counts = FxHashMap::default();
            for &parameter in &action.parameters {
                let count = counts.entry(protocol.signature[parameter].result).or_insert(0);
                parameter_ranks.insert(parameter, *count);
                *count += 1;
            }
        }
        Self {
            protocol,
            formulas: Formulas::new(&protocol.signature),
            states: Vec::new(),
            immutables: FxHashMap::default(),
            parameter_ranks,
            free_vars: FxHashMap::default(),
            translated: FxHashMap::default(),
        }
    }

    pub fn any_state(&mut self) -> State {
        self.states.push(StateData::default());
        State(self.states.len() - 1)
    }

    /// A state in which the updates of `init` hold. Its guards are not included.
    pub fn initialised_state(&mut self) -> State {
        let state = self.any_state();
        for update in &self.protocol.init.updates {
            let meaning = self.update(update.symbol, &update.value, state);
            self.states[state.0].meanings.insert(update.symbol, meaning);
        }
        state
    }

    pub fn fact(&mut self, formula: &Expr, state: State) -> Fact {
        let key = (std::ptr::from_ref(formula.kind()).addr(), state);
        if let Some((_, fact)) = self.translated.get(&key) {
            return *fact;
        }
        self.prepare_definitions(formula, state);
        let fact = self.translator(state, &[]).formula(formula);
        self.translated.insert(key, (formula.clone(), fact));
        fact
    }

    pub fn enabled(&mut self, action: &Action, state: State) -> Fact {
        let guards: Facts = action.guards.iter().map(|g| self.fact(&g.formula, state)).collect();
        self.formulas.and(guards)
    }

    /// The state after one of `calls`, and the fact that the call was possible.
    pub fn step(&mut self, from: State, calls: &[TransitionCall]) -> (State, Fact) {
        if let Some(step) = self.states[from.0].steps.iter().find(|step| step.0 == calls) {
            return (step.1, step.2);
        }
        let protocol = self.protocol;
        let selectors = self.selectors(calls.len());
        let chosen: Vec<_> = calls.iter().map(|call| call.action).zip(selectors).collect();
        let mut possible = Facts::from_slice(&[Fact::TRUE.is(!calls.is_empty())]);
        for (call, &(action, selector)) in calls.iter().zip(&chosen) {
            let parts = [self.enabled(&protocol[action], from), self.fact(&call.condition, from)];
            let enabled = self.formulas.and(parts);
            possible.push(self.formulas.or([!selector, enabled]));
        }
        let possible = self.formulas.and(possible);
        let mutable = protocol
            .signature
            .symbol_ids()
            .filter(|&s| protocol.signature[s].role == Role::Mutable);
        let meanings = mutable.map(|s| (s, self.next_meaning(s, &chosen, from))).collect();
        let to = self.any_state();
        self.states[to.0] = StateData { meanings, origin: Some((from, chosen)), ..<_>::default() };
        self.states[from.0].steps.push((calls.to_vec(), to, possible));
        (to, possible)
    }

    pub fn origin(&self, state: State) -> Option<&(State, Vec<(ActionId, Fact)>)> {
        self.states[state.0].origin.as_ref()
    }

    /// Facts of which exactly one holds.
    fn selectors(&mut self, count: usize) -> Facts {
        if count <= 1 {
            return Facts::from_elem(Fact::TRUE, count);
        }
        let formulas = &mut self.formulas;
        let sort = formulas.add_sort(Some(count));
        let choice = formulas.fresh_constant(sort);
        let is = |element| {
            let value = formulas.value(sort, element);
            formulas.equal(choice, value)
        };
        (0..count as Element).map(is).collect()
    }

    fn next_meaning(
        &mut self,
        symbol: SymbolId,
        chosen: &[(ActionId, Fact)],
        from: State,
    ) -> Meaning {
        let mut branches = Vec::new();
        for &(action, selector) in chosen {
            if let Some(update) = self.protocol[action].updates.iter().find(|u| u.symbol == symbol)
            {
                branches.push((selector, self.update(symbol, &update.value, from)));
            }
        }
        let unchanged = self.formulas.and(branches.iter().map(|branch| !branch.0));
        if unchanged != Fact::FALSE {
            branches.push((unchanged, self.meaning(symbol, from)));
        }
        if branches.len() == 1 {
            return branches.remove(0).1;
        }
        match self.formulas.merge(branches) {
            Meaning::Formula(fact) => Meaning::Formula(self.formulas.named(fact)),
            Meaning::Term(cases) => Meaning::Term(self.formulas.shared_cases(cases, 1)),
        }
    }

    fn update(&mut self, symbol: SymbolId, value: &Definition, state: State) -> Meaning {
        self.prepare_definitions(&value.body, state);
        let is_relation = self.protocol.signature[symbol].is_relation();
        self.translator(state, &value.parameters).meaning(&value.body, is_relation)
    }

    /// Translates the definitions that `expr` reads, lowest first, so that none waits for another.
    fn prepare_definitions(&mut self, expr: &Expr, state: State) {
        let signature = &self.protocol.signature;
        let mut missing = std::collections::BTreeMap::new();
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            if let ExprKind::Apply(symbol, _) = expr.kind()
                && let Some(definition) = signature[*symbol].definition()
                && !self.states[state.0].meanings.contains_key(symbol)
                && missing.insert(*symbol, definition).is_none()
            {
                pending.push(&definition.body);
            }
            pending.extend(expr.children());
        }
        for (symbol, Definition { parameters, body }) in missing {
            let is_relation = signature[symbol].is_relation();
            let meaning = self.translator(state, parameters).meaning(body, is_relation);
            self.states[state.0].meanings.insert(symbol, meaning);
        }
    }

    /// Of a state symbol, an input, or a definition that has been prepared.
    pub fn meaning(&mut self, id: SymbolId, state: State) -> Meaning {
        if let Some(meaning) = self.states[state.0].meanings.get(&id) {
            return meaning.clone();
        }
        let symbol = &self.protocol.signature[id];
        let formulas = &mut self.formulas;
        let result = (!symbol.is_relation()).then_some(symbol.result);
        let mut fresh =
            || formulas.add_head(Kind::Free(Some(id)), symbol.arguments.clone(), result);
        let data = &mut self.states[state.0];
        let head = match self.parameter_ranks.get(&id) {
            Some(&rank) => *data.parameters.entry((symbol.result, rank)).or_insert_with(fresh),
            None if symbol.role == Role::Immutable => {
                *self.immutables.entry(id).or_insert_with(fresh)
            }
            None => fresh(),
        };
        let slots = symbol.arguments.iter().enumerate();
        let slots: Terms = slots.map(|(slot, &sort)| formulas.var(slot, sort)).collect();
        let meaning = match result {
            None => Meaning::Formula(formulas.atom(head, slots)),
            Some(_) => {
                Meaning::Term(Cases::from_slice(&[(Fact::TRUE, formulas.apply(head, slots))]))
            }
        };
        data.meanings.insert(id, meaning.clone());
        meaning
    }

    /// The constant that stands for a free variable.
    pub fn free_var(&mut self, var: &Var) -> Term {
        *self.free_vars.entry(var.clone()).or_insert_with(|| self.formulas.fresh_constant(var.sort))
    }
}
