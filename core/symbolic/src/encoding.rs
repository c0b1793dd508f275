//! From the grounder's circuit to diagrams, and from their paths back to states.

use orrery_finite::{Circuit, Error, GroundAction, Grounder, Instance, Lit, Node, bits};
use orrery_logic::{ActionId, Budget, Exhausted, Reorder, Structure};
use rustc_hash::FxHashMap;

use crate::bdd::{Bdd, Level, Store};
use crate::order::variable_order;

/// Operations recurse once a level, on a stack that is small in the browser.
pub const MOST_VARIABLES: usize = 2000;

pub struct Encoding {
    pub instance: Instance,
    circuit: Circuit,
    pub store: Store,
    /// The circuit variable at each pair of levels, and the reverse.
    order: Vec<usize>,
    levels: Vec<Level>,
    /// Diagrams of gates, by their positive literal. Emptied by each sweep.
    gates: FxHashMap<Lit, Bdd>,
}

/// All that a protocol grounds to. It comes first, because the variable order depends on it.
pub struct Grounded {
    pub background: Lit,
    pub initial: Lit,
    pub actions: Vec<(ActionId, GroundAction)>,
    /// Each action's obligations by index, true where some inputs break them.
    pub broken: Vec<(ActionId, usize, Lit)>,
}

/// One ground action as a relation between the current state and the next.
#[derive(Clone, Copy)]
pub struct Transition {
    pub action: ActionId,
    pub relation: Bdd,
    /// The positive cube of the atoms that it may change.
    pub changed: Bdd,
}

fn within_limit(variables: usize) -> Result<(), Error> {
    if variables > MOST_VARIABLES {
        let limit = format!("the symbolic engine takes at most {MOST_VARIABLES} atoms and choices");
        return Err(Error::Limit(format!("{limit}, and this instance has {variables}")));
    }
    Ok(())
}

impl Encoding {
    pub fn new(instance: &Instance, budget: &Budget) -> Result<(Self, Grounded), Error> {
        within_limit(instance.layout().len())?;
        let mut grounder = Grounder::new(instance, budget);
        let (background, initial) = (grounder.background()?, grounder.initial()?);
        let mut grounded = Grounded { background, initial, actions: vec![], broken: vec![] };
        for id in instance.protocol().action_ids() {
            grounded.actions.extend(grounder.action(id)?.into_iter().map(|ground| (id, ground)));
            for index in 0..instance.protocol()[id].obligations.len() {
                grounded.broken.push((id, index, grounder.broken_obligation(id, index)?));
            }
        }
        within_limit(grounder.variables())?;
        let actions = grounded.actions.iter().map(|(_, ground)| ground);
        let order =
            variable_order(instance, &grounder.circuit, grounder.variables(), actions, budget)?;
        let mut levels = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&variable, at)| levels[variable] = 2 * at);
        let (circuit, store, gates) = (grounder.circuit, Store::new(budget), FxHashMap::default());
        Ok((Self { instance: instance.clone(), circuit, store, order, levels, gates }, grounded))
    }

    /// Adds to the circuit.
    pub fn ground(
        &mut self,
        build: impl FnOnce(&mut Grounder) -> Result<Lit, Exhausted>,
    ) -> Result<Lit, Exhausted> {
        let mut grounder = Grounder::new(&self.instance, &self.store.budget);
        grounder.circuit = std::mem::take(&mut self.circuit);
        let lit = build(&mut grounder);
        self.circuit = grounder.circuit;
        lit
    }

    pub fn atoms(&self) -> usize {
        self.instance.layout().len()
    }

    pub fn level(&self, variable: usize) -> Level {
        self.levels[variable]
    }

    pub fn variable_at(&self, level: Level) -> usize {
        self.order[level as usize / 2]
    }

    pub fn sweep(&mut self, roots: Vec<&mut Bdd>) {
        self.gates.clear();
        self.store.sweep(roots);
    }

    /// The part of `within` where `lit` is true. Conjuncts are applied one at a time, since a
    /// formula over all states can be far larger than its meeting with a small set.
    pub fn restrict(&mut self, mut within: Bdd, lit: Lit) -> Result<Bdd, Exhausted> {
        let negated = lit.is_negated() && matches!(self.circuit.node(lit), Node::And(_));
        let mut conjuncts = self.circuit.conjuncts(if negated { !lit } else { lit });
        // The short ones rule out the most, which keeps the longer ones from blowing up.
        conjuncts.order_by_key(|&conjunct| match self.circuit.node(conjunct) {
            Node::And(inputs) => inputs.len(),
            _ => 0,
        });
        let whole = within;
        for conjunct in conjuncts {
            let diagram = self.diagram(conjunct)?;
            within = self.store.and(within, diagram)?;
        }
        if negated { self.store.without(whole, within) } else { Ok(within) }
    }

    pub fn diagram(&mut self, root: Lit) -> Result<Bdd, Exhausted> {
        let mut pending = vec![root.positive()];
        while let Some(&gate) = pending.last() {
            if self.gates.contains_key(&gate) {
                pending.pop();
                continue;
            }
            let diagram = match self.circuit.node(gate) {
                Node::True => Bdd::TRUE,
                Node::Variable(variable) => self.store.literal(self.levels[variable], true)?,
                Node::And(inputs) => {
                    let waiting = pending.len();
                    let gates = inputs.iter().map(|input| input.positive());
                    pending.extend(gates.filter(|gate| !self.gates.contains_key(gate)));
                    if pending.len() > waiting {
                        continue;
                    }
                    let known = |input: &Lit| (self.gates[&input.positive()], input.is_negated());
                    conjoin(&mut self.store, inputs.iter().map(known).collect())?
                }
            };
            self.gates.insert(gate, diagram);
        }
        let positive = self.gates[&root.positive()];
        if root.is_negated() { self.store.not(positive) } else { Ok(positive) }
    }

    /// The positive cube of the choice variables.
    fn choices(&mut self) -> Result<Bdd, Exhausted> {
        let atoms = self.atoms();
        self.store.cube(self.levels[atoms..].iter().map(|&level| (level, true)))
    }

    /// The part of `within` where some choices make `lit` true.
    pub fn possible(&mut self, within: Bdd, lit: Lit) -> Result<Bdd, Exhausted> {
        let (with_choices, choices) = (self.restrict(within, lit)?, self.choices()?);
        self.store.exists(with_choices, choices)
    }

    pub fn transition(
        &mut self,
        action: ActionId,
        ground: &GroundAction,
    ) -> Result<Transition, Exhausted> {
        let mut relation = self.diagram(ground.guard)?;
        for &(atom, value) in &ground.effects {
            let (next, value) =
                (self.store.literal(self.level(atom) + 1, true)?, self.diagram(value)?);
            let effect = self.store.iff(next, value)?;
            relation = self.store.and(relation, effect)?;
        }
        let choices = self.choices()?;
        let changed = ground.effects.iter().map(|&(atom, _)| (self.levels[atom], true));
        let changed = self.store.cube(changed)?;
        Ok(Transition { action, relation: self.store.exists(relation, choices)?, changed })
    }

    /// One state of the set, packed.
    pub fn pick(&self, states: Bdd) -> Option<Vec<u64>> {
        let mut packed = vec![0; self.instance.layout().words()];
        for (level, _) in self.store.paths(states).next()?.into_iter().filter(|&(_, value)| value) {
            bits::set(&mut packed, self.variable_at(level));
        }
        Some(packed)
    }

    pub fn witness(&self, states: Bdd) -> Option<Structure> {
        self.pick(states).map(|packed| self.instance.decode(&packed))
    }

    /// The states of `within` from which `transition` leads to `target`.
    pub fn predecessors(
        &mut self,
        within: Bdd,
        transition: Transition,
        target: &[u64],
    ) -> Result<Bdd, Exhausted> {
        let changed = self.store.paths(transition.changed).next().unwrap_or_default();
        let is_changed = |level| changed.binary_search(&(level, true)).is_ok();
        let fixed = self.levels[..self.atoms()].iter().enumerate().map(|(atom, &level)| {
            (level + Level::from(is_changed(level)), bits::get(target, atom))
        });
        let fixed = self.store.cube(fixed)?;
        let next = self.store.cube(changed.iter().map(|&(level, _)| (level + 1, true)))?;
        let steps = self.store.and(fixed, transition.relation)?;
        let sources = self.store.exists(steps, next)?;
        self.store.and(sources, within)
    }
}

/// Deepest first, so that each step only adds nodes on top.
fn conjoin(store: &mut Store, mut inputs: Vec<(Bdd, bool)>) -> Result<Bdd, Exhausted> {
    inputs.order_by_key(|&(input, _)| store.top(input));
    inputs.into_iter().try_rfold(Bdd::TRUE, |all, (input, negated)| match negated {
        true => store.without(all, input),
        false => store.and(all, input),
    })
}
