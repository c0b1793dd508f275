//! The one grounder: formulas and actions of an instance, as a circuit over its atoms.
//!
//! Pinned to one state it is an interpreter too, since all that the state decides folds away.

mod cases;
mod code;
mod footprint;
mod term;
mod value;

use itertools::Itertools;
use orrery_logic::{ActionId, Budget, Element, Exhausted, Expr, SymbolId, Var};
use rustc_hash::FxHashMap;

pub(crate) use cases::Cases;
pub(crate) use code::{Check, Code, Rule};
use term::Term;
pub(crate) use term::miniscope;
use value::Value;

use crate::meter::Meter;
use crate::{Circuit, Instance, Lit};

/// One action for fixed arguments. Any choice variable in it is existential.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroundAction {
    pub guard: Lit,
    /// Atoms and their next values. Any other atom keeps its value.
    pub effects: Vec<(usize, Lit)>,
}

/// A symbol and a position in its table.
type Entry = (SymbolId, usize);

/// Circuit variable `i` is state atom `i`. The variables past the layout are choices.
pub struct Grounder<'a> {
    pub circuit: Circuit,
    pub(crate) instance: &'a Instance,
    pub(crate) meter: Meter,
    /// Empty unless the grounder is pinned to a state.
    state: Vec<u64>,
    /// The listed inputs' values, by symbol id.
    bound: Vec<Option<Element>>,
    /// The quantified variables' values. Those of the present definition begin at `frame`.
    scope: Vec<Element>,
    frame: usize,
    /// The operands of the junctions that are under way.
    operands: Vec<Lit>,
    /// What each [`Value::OneOf`] points into.
    options: Vec<Lit>,
    /// Entries of defined symbols: those that read no input, and those that do.
    known: [FxHashMap<Entry, Value>; 2],
    /// The heights of the definitions that are being expanded, summed.
    height: usize,
    postponed: Option<Entry>,
}

impl<'a> Grounder<'a> {
    pub fn new(instance: &'a Instance, budget: &Budget) -> Self {
        Self {
            circuit: Circuit::default(),
            instance,
            meter: Meter::new(budget),
            state: Vec::new(),
            bound: vec![None; instance.protocol().signature.symbols.len()],
            scope: Vec::new(),
            frame: 0,
            operands: Vec::new(),
            options: Vec::new(),
            known: Default::default(),
            height: 0,
            postponed: None,
        }
    }

    /// Goes on under another budget. What was grounded before one ran out is kept.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.meter = Meter::new(budget);
        self.operands.clear();
    }

    /// How many variables there are, choices included.
    pub fn variables(&self) -> usize {
        self.instance.variables()
    }

    pub fn formula(&mut self, formula: &Expr) -> Result<Lit, Exhausted> {
        self.formula_at(formula, &[])
    }

    /// A formula whose free variables have the given values.
    pub fn formula_at(
        &mut self,
        formula: &Expr,
        values: &[(Var, Element)],
    ) -> Result<Lit, Exhausted> {
        let (vars, elements): (Vec<Var>, Vec<Element>) = values.iter().cloned().unzip();
        let term = Term::new(&self.instance.protocol().signature, formula, &vars);
        self.scope = elements;
        self.meter.spend(100)?;
        self.truth(&term)
    }

    /// An atom of a state, fixed or derived symbol. A function's tuple ends with its result.
    pub fn atom(&mut self, symbol: SymbolId, tuple: &[Element]) -> Result<Lit, Exhausted> {
        let arity = self.instance.protocol().signature[symbol].arguments.len();
        let arguments = tuple[..arity].iter().map(|&element| Term::Element(element)).collect();
        let value = self.value(&Term::Apply(symbol, arguments))?;
        Ok(self.is(value, tuple.get(arity).copied().unwrap_or(1)))
    }

    /// True of the assignments that give each function one value for each entry.
    pub fn well_formed(&mut self) -> Result<Lit, Exhausted> {
        let instance = self.instance;
        let is_function = |&&id: &&SymbolId| !instance.protocol().signature[id].is_relation();
        self.single_valued(instance.symbols().iter().filter(is_function))
    }

    /// True of the assignments that are states: well formed, and models of the axioms.
    pub fn background(&mut self) -> Result<Lit, Exhausted> {
        let axioms = &self.instance.protocol().axioms;
        let mut parts: Vec<Lit> = axioms.iter().map(|a| self.formula(&a.formula)).try_collect()?;
        parts.push(self.well_formed()?);
        Ok(self.circuit.and(parts))
    }

    /// True of the initial states, given the background, for some value of the choices.
    pub fn initial(&mut self) -> Result<Lit, Exhausted> {
        self.enabled(&self.instance.code().init)
    }

    /// The cases of an action whose guards are not plainly false.
    pub fn action(&mut self, action: ActionId) -> Result<Vec<GroundAction>, Exhausted> {
        let rule = &self.instance.code().actions[action.0];
        let mut cases = Cases::new(rule);
        let (mut all, mut bytes) = (Vec::new(), 0);
        while let Some(guard) = cases.next(self, |_| true)? {
            let effects = self.effects(rule)?;
            bytes += size_of::<GroundAction>() + size_of_val(&effects[..]);
            self.meter.budget().fits(bytes)?;
            all.push(GroundAction { guard, effects });
        }
        Ok(all)
    }

    /// True where an obligation fails for some arguments, for some value of the choices.
    pub fn broken_obligation(&mut self, action: ActionId, index: usize) -> Result<Lit, Exhausted> {
        let mut checks = self.instance.code().checks.iter();
        let found = checks.find(|(check, _)| *check == Check::Obligation(action, index));
        self.enabled(&found.expect("an obligation of this protocol").1)
    }

    pub(crate) fn enabled(&mut self, rule: &Rule) -> Result<Lit, Exhausted> {
        let mut cases = Cases::new(rule);
        let mut guards = Vec::new();
        while let Some(guard) = cases.next(self, |_| true)? {
            guards.push(guard);
        }
        Ok(self.circuit.or(guards))
    }

    /// From now on the state atoms are constants. This forgets every earlier literal.
    pub(crate) fn pin(&mut self, state: &[u64]) {
        state.clone_into(&mut self.state);
        self.circuit.clear();
        self.options.clear();
        self.known.iter_mut().for_each(FxHashMap::clear);
    }

    pub(crate) fn state(&self) -> &[u64] {
        &self.state
    }

    fn bind(&mut self, input: SymbolId, value: Element) {
        self.bound[input.index()] = Some(value);
        self.known[1].clear();
    }

    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        let Self { meter, circuit, options, operands, known, .. } = self;
        meter.spend_holding(work, || {
            let entries = known[0].capacity() + known[1].capacity();
            circuit.bytes() + 4 * (options.capacity() + operands.capacity()) + 32 * entries
        })
    }
}
