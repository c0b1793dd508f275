//! Sets of states: building, combining and counting them.

use num_bigint::BigUint;
use orrery_finite::{Error, Instance};
use orrery_logic::{Budget, Element, Exhausted, Expr, Structure, SymbolId};

use crate::bdd::Bdd;
use crate::burnside;
use crate::encoding::{Encoding, Grounded, Transition};

pub struct Space {
    pub(crate) encoding: Encoding,
    pub(crate) grounded: Grounded,
    pub(crate) transitions: Vec<Transition>,
    /// What each [`Set`] stands for. Sweeps renumber diagrams, so callers never hold one.
    sets: Vec<Bdd>,
}

/// Valid for the [`Space`] that made it. Two are equal if they hold the same states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set(usize);

impl Set {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// A value for some of a list of atoms.
type Cube = Vec<Option<bool>>;

impl Space {
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Self, Error> {
        let (encoding, grounded) = Encoding::new(instance, budget)?;
        Ok(Self { encoding, grounded, transitions: Vec::new(), sets: vec![Bdd::FALSE] })
    }

    /// A space that has run out of one budget can go on under another.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.encoding.store.budget = budget.clone();
    }

    /// Every state that satisfies the axioms.
    pub fn all(&mut self) -> Result<Set, Exhausted> {
        let all = self.encoding.restrict(Bdd::TRUE, self.grounded.background)?;
        Ok(self.name(all))
    }

    /// Feeds each transition what the one before has just found. That takes far fewer rounds
    /// than a breadth-first search, but says nothing about depth.
    pub fn reachable(&mut self) -> Result<Set, Exhausted> {
        let mut reached = self.start()?;
        let (mut index, mut idle) = (0, 0);
        while idle < self.transitions.len() {
            let Transition { relation, changed, .. } = self.transitions[index];
            let image = self.encoding.store.image(reached, relation, changed)?;
            let grown = self.encoding.store.or(reached, image)?;
            idle = if grown == reached { idle + 1 } else { 0 };
            reached = grown;
            index = (index + 1) % self.transitions.len();
            self.tidy([&mut reached]);
        }
        Ok(self.name(reached))
    }

    /// The states of the set that satisfy a closed formula.
    pub fn restrict(&mut self, set: Set, formula: &Expr) -> Result<Set, Exhausted> {
        self.tidy([]);
        let lit = self.encoding.ground(|grounder| grounder.formula(formula))?;
        let part = self.encoding.restrict(self.sets[set.0], lit)?;
        Ok(self.name(part))
    }

    /// The states of the set that break a property, or from which an obligation can fail.
    pub fn failing(&mut self, set: Set) -> Result<Set, Exhausted> {
        let mut failing = Bdd::FALSE;
        for (_, lit) in self.faults()? {
            let part = self.encoding.possible(self.sets[set.0], lit)?;
            failing = self.encoding.store.or(failing, part)?;
        }
        Ok(self.name(failing))
    }

    pub fn difference(&mut self, a: Set, b: Set) -> Result<Set, Exhausted> {
        let difference = self.encoding.store.without(self.sets[a.0], self.sets[b.0])?;
        Ok(self.name(difference))
    }

    pub fn count(&self, set: Set) -> BigUint {
        self.encoding.store.count(self.sets[set.0], self.encoding.atoms())
    }

    pub fn orbits(&mut self, set: Set) -> Result<BigUint, Exhausted> {
        burnside::orbits(self, self.sets[set.0])
    }

    pub fn witness(&self, set: Set) -> Option<Structure> {
        self.encoding.witness(self.sets[set.0])
    }

    /// Cubes whose union is the set, over state atoms and derived ones; `None` past `cap`.
    /// A function's atom has its value as the last element of the tuple.
    pub fn cubes(
        &mut self,
        set: Set,
        atoms: &[(SymbolId, Vec<Element>)],
        cap: usize,
    ) -> Result<Option<Vec<Cube>>, Exhausted> {
        let encoding = &mut self.encoding;
        let mut columns = vec![None; encoding.atoms()];
        // Every state of a part gives each derived atom the same value.
        let mut parts = vec![(self.sets[set.0], vec![None; atoms.len()])];
        for (column, (symbol, tuple)) in atoms.iter().enumerate() {
            if let Some(block) = encoding.instance.block_of(*symbol) {
                columns[encoding.instance.layout().atom(block, tuple)] = Some(column);
                continue;
            }
            let lit = encoding.ground(|grounder| grounder.atom(*symbol, tuple))?;
            for (states, mut cube) in std::mem::take(&mut parts) {
                for (value, lit) in [(false, !lit), (true, lit)] {
                    let part = encoding.restrict(states, lit)?;
                    cube[column] = Some(value);
                    parts.extend((part != Bdd::FALSE).then(|| (part, cube.clone())));
                }
            }
            if parts.len() > cap {
                return Ok(None);
            }
        }
        let cubes = parts.iter().flat_map(|(states, derived)| {
            encoding.store.paths(*states).map(|path| {
                let mut cube = derived.clone();
                for (level, value) in path {
                    if let Some(column) = columns[encoding.variable_at(level)] {
                        cube[column] = Some(value);
                    }
                }
                cube
            })
        });
        let cubes: Vec<_> = cubes.take(cap.saturating_add(1)).collect();
        Ok((cubes.len() <= cap).then_some(cubes))
    }

    pub(crate) fn name(&mut self, bdd: Bdd) -> Set {
        Set(self.sets.iter().position(|&known| known == bdd).unwrap_or_else(|| {
            self.sets.push(bdd);
            self.sets.len() - 1
        }))
    }

    /// Builds the transitions, and returns the initial states.
    pub(crate) fn start(&mut self) -> Result<Bdd, Exhausted> {
        for index in self.transitions.len()..self.grounded.actions.len() {
            let (action, ground) = &self.grounded.actions[index];
            self.transitions.push(self.encoding.transition(*action, ground)?);
            self.tidy([]);
        }
        let initial = self.encoding.possible(Bdd::TRUE, self.grounded.initial)?;
        self.encoding.restrict(initial, self.grounded.background)
    }

    /// Frees memory if it is time to. `held` is every diagram that the caller will use again.
    pub(crate) fn tidy<'a>(&'a mut self, held: impl IntoIterator<Item = &'a mut Bdd>) {
        if self.encoding.store.wants_sweep() {
            let transitions = self.transitions.iter_mut();
            let relations = transitions.flat_map(|each| [&mut each.relation, &mut each.changed]);
            self.encoding.sweep(relations.chain(&mut self.sets).chain(held).collect());
        }
    }
}
