//! Many queries about one protocol, which share their instances and learnt clauses.

use orrery_logic::{
    Action, ActionId, Budget, Element, Exhausted, Expr, Inputs, Protocol, Step, Structure,
    SymbolId, Table, TransitionCall, Var,
};
use orrery_sat::Answer;

use crate::normal::{Cases, Encoder, Fact, Meaning, State};
use crate::search::{Matcher, Search};
use crate::sizes::{Elements, SizeSearch};

/// Nothing is assumed unless it is passed to [`Self::solve`], not even the axioms. Answers are
/// neither certified nor replayed: finish with [`check_invariant`](crate::check_invariant).
pub struct Session<'p> {
    pub(crate) encoder: Encoder<'p>,
    pub(crate) search: Search,
    pub(crate) elements: Elements,
    asked: Vec<Fact>,
}

impl<'p> Session<'p> {
    pub fn new(protocol: &'p Protocol) -> Self {
        Self {
            encoder: Encoder::new(protocol),
            search: Search::default(),
            elements: Elements::new(&protocol.signature),
            asked: Vec::new(),
        }
    }

    /// All states of a session have the same sorts and immutable symbols.
    pub fn any_state(&mut self) -> State {
        self.encoder.any_state()
    }

    /// A state, and the fact that makes it initial if it satisfies the axioms.
    pub fn initial_state(&mut self) -> (State, Fact) {
        let state = self.encoder.initialised_state();
        (state, self.encoder.enabled(&self.encoder.protocol.init, state))
    }

    /// Steps preserve the axioms, so only the first state of a run needs them.
    pub fn axioms(&mut self, state: State) -> Fact {
        let axioms = &self.encoder.protocol.axioms;
        let facts: Vec<Fact> = axioms.iter().map(|a| self.fact(&a.formula, state)).collect();
        self.all(facts)
    }

    /// The state after any one of `calls`, and the fact that its guards and condition hold.
    /// Actions from one state share constants for their parameters: assume one step at a time.
    pub fn step(&mut self, from: State, calls: &[TransitionCall]) -> (State, Fact) {
        self.encoder.step(from, calls)
    }

    pub fn after(&mut self, from: State, action: ActionId) -> (State, Fact) {
        self.step(from, &[TransitionCall { action, condition: Expr::bool(true) }])
    }

    /// The formula may read the inputs of a step from `state`. Its free variables are constants
    /// of the session: queries that use the same ones reuse each other's instances.
    pub fn fact(&mut self, formula: &Expr, state: State) -> Fact {
        self.encoder.fact(formula, state)
    }

    pub fn all(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        self.encoder.formulas.and(facts)
    }

    pub fn any(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        self.encoder.formulas.or(facts)
    }

    /// Beyond EPR this may run until the budget ends. It can then be asked again, and goes on.
    pub fn solve(&mut self, facts: &[Fact], budget: &Budget) -> Result<Answer, Exhausted> {
        facts.clone_into(&mut self.asked);
        self.search.solve(&self.encoder.formulas, facts, budget)
    }

    /// After [`Answer::Unsat`]: some of the facts, which already contradict each other.
    pub fn core(&self) -> Vec<Fact> {
        self.search.core(&self.asked)
    }

    /// After [`Answer::Sat`]: moves to a model with the fewest elements in all. If the budget
    /// runs out, the model stays as it was.
    pub fn shrink(&mut self, facts: &[Fact], budget: &Budget) -> Result<(), Exhausted> {
        let total = self.elements.sizes(&self.search.model).iter().sum();
        let mut sizes = SizeSearch::new(&self.elements, total);
        sizes.run(
            &mut self.search,
            &mut self.elements,
            &mut self.encoder.formulas,
            facts,
            budget,
        )?;
        Ok(())
    }

    /// After [`Answer::Sat`].
    pub fn structure(&mut self, state: State, budget: &Budget) -> Result<Structure, Exhausted> {
        let mut structure = self.universe();
        for symbol in self.encoder.protocol.signature.state_symbols() {
            structure.tables.insert(symbol, self.table(symbol, state, budget)?);
        }
        Ok(structure)
    }

    /// After [`Answer::Sat`]: the step that led to `state`, which must come from [`Self::step`].
    pub fn step_into(&mut self, state: State, budget: &Budget) -> Result<Step, Exhausted> {
        let (from, calls) = self.encoder.origin(state).expect("a state after a step").clone();
        for (action, is_chosen) in calls {
            if self.holds(is_chosen, budget)? {
                let inputs = self.inputs(&self.encoder.protocol[action], from, budget)?;
                return Ok(Step { action, inputs });
            }
        }
        unreachable!("a step that was assumed makes one of its calls")
    }

    /// After [`Answer::Sat`]: whether the model satisfies `fact`.
    pub fn holds(&mut self, fact: Fact, budget: &Budget) -> Result<bool, Exhausted> {
        self.matcher(budget).decides(fact)
    }

    /// After [`Answer::Sat`]: the element that a free variable stands for.
    pub fn value(&mut self, var: &Var) -> Element {
        let constant = Cases::from_slice(&[(Fact::TRUE, self.encoder.free_var(var))]);
        let budget = Budget::unlimited();
        let values = self.matcher(&budget).values(&Meaning::Term(constant), [vec![]].into_iter());
        values.expect("an unlimited budget")[0]
    }

    /// Forgets all instances and the model. States and facts stay valid.
    pub fn restart(&mut self) {
        self.search = Search::default();
    }

    pub(crate) fn inputs(
        &mut self,
        action: &Action,
        state: State,
        budget: &Budget,
    ) -> Result<Inputs, Exhausted> {
        let mut tables = |symbols: &[SymbolId]| -> Result<Vec<Table>, Exhausted> {
            symbols.iter().map(|&symbol| self.table(symbol, state, budget)).collect()
        };
        let arguments = tables(&action.parameters)?.concat();
        Ok(Inputs { arguments, choices: tables(&action.choices)? })
    }

    pub(crate) fn table(
        &mut self,
        symbol: SymbolId,
        state: State,
        budget: &Budget,
    ) -> Result<Table, Exhausted> {
        let sorts = &self.encoder.protocol.signature[symbol].arguments;
        let universe = self.universe();
        budget.fits(universe.tuple_count(sorts).saturating_mul(size_of::<Element>()))?;
        let meaning = self.encoder.meaning(symbol, state);
        self.matcher(budget).values(&meaning, universe.tuples(sorts))
    }

    /// The model's sizes, with no tables.
    pub(crate) fn universe(&self) -> Structure {
        let sorts = self.encoder.protocol.signature.sort_ids();
        let sizes = sorts.map(|sort| self.search.model.size(sort)).collect();
        Structure { sizes, tables: <_>::default() }
    }

    fn matcher<'a>(&'a mut self, budget: &'a Budget) -> Matcher<'a> {
        Matcher::new(&self.encoder.formulas, &mut self.search.model, budget)
    }
}
