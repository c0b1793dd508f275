//! What a search found. Orbits are numbered in the order of the search, so by depth.

use std::ops::Range;

use num_bigint::BigUint;
use orrery_logic::{ActionId, Budget, Exhausted, Expr, Structure};

use super::{End, Violation};
use crate::circuit::{Lanes, Tape};
use crate::store::Store;
use crate::{Circuit, Error, Grounder, Instance, Lit, Vacuity, bits};

/// The orbits at one distance from the initial states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// The number of its first orbit.
    pub first: usize,
    pub orbits: usize,
    pub states: BigUint,
}

pub struct Exploration {
    instance: Instance,
    pub(super) store: Store,
    pub(super) parents: Vec<u32>,
    pub(super) levels: Vec<Level>,
    /// The successors of the orbits below this number are all in the store.
    pub(super) expanded: usize,
    pub(super) end: End,
    pub(super) violations: Vec<Violation>,
    pub(super) vacuity: Option<Vacuity>,
    pub(super) has_fired: Vec<bool>,
}

impl Exploration {
    pub(super) const NO_PARENT: u32 = u32::MAX;

    pub(super) fn new(instance: &Instance) -> Self {
        Self {
            instance: instance.clone(),
            store: Store::new(instance.layout().words()),
            parents: Vec::new(),
            levels: Vec::new(),
            expanded: 0,
            end: End::Complete,
            violations: Vec::new(),
            vacuity: None,
            has_fired: Vec::new(),
        }
    }

    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    pub fn end(&self) -> End {
        self.end
    }

    pub fn orbits(&self) -> usize {
        self.store.len()
    }

    /// The sum of the orbits' sizes.
    pub fn states(&self) -> BigUint {
        self.levels.iter().map(|level| &level.states).sum()
    }

    /// The greatest distance from an initial state.
    pub fn depth(&self) -> usize {
        self.levels.len().saturating_sub(1)
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The orbits whose successors may be missing.
    pub fn frontier(&self) -> Range<usize> {
        self.expanded..self.orbits()
    }

    /// At most one for each property and obligation, shortest first.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// What to blame, if there is no initial state.
    pub fn vacuity(&self) -> Option<&Vacuity> {
        self.vacuity.as_ref()
    }

    /// The actions that were enabled in no state that was expanded.
    pub fn never_fired(&self) -> Vec<ActionId> {
        self.instance.protocol().action_ids().filter(|action| !self.has_fired[action.0]).collect()
    }

    /// An orbit's representative, as a set of the instance's atoms.
    pub fn packed(&self, orbit: usize) -> &[u64] {
        self.store.get(orbit)
    }

    pub fn representative(&self, orbit: usize) -> Structure {
        self.instance.decode(self.packed(orbit))
    }

    pub fn depth_of(&self, orbit: usize) -> usize {
        self.levels.partition_point(|level| level.first <= orbit) - 1
    }

    /// The orbit from which this one was first reached.
    pub fn parent(&self, orbit: usize) -> Option<usize> {
        Some(self.parents[orbit]).filter(|&parent| parent != Self::NO_PARENT).map(|p| p as usize)
    }

    pub fn orbit_size(&self, orbit: usize, budget: &Budget) -> Result<BigUint, Exhausted> {
        let mut canonizer = self.instance.canonizer(budget);
        canonizer.canonize(self.packed(orbit))?;
        Ok(canonizer.orbit_size())
    }

    pub fn find_packed(&self, canonical: &[u64]) -> Option<usize> {
        self.store.find(canonical)
    }

    /// The orbit of any state, if it was reached.
    pub fn find(&self, state: &Structure, budget: &Budget) -> Result<Option<usize>, Error> {
        let (packed, _) = self.instance.align(state)?;
        Ok(self.find_packed(self.instance.canonizer(budget).canonize(&packed)?))
    }

    /// The orbits in which a closed formula holds.
    pub fn satisfying(&self, formula: &Expr, budget: &Budget) -> Result<Vec<usize>, Exhausted> {
        let mut grounder = Grounder::new(&self.instance, budget);
        let root = grounder.formula(formula)?;
        Ok(bits::ones(&self.columns(&grounder.circuit, &[root], budget)?[0]).collect())
    }

    /// For each root, which reads only state atoms, the set of representatives that satisfy it.
    pub fn columns(
        &self,
        circuit: &Circuit,
        roots: &[Lit],
        budget: &Budget,
    ) -> Result<Vec<Vec<u64>>, Exhausted> {
        let layout = self.instance.layout();
        budget.fits((self.orbits() / 8).saturating_mul(roots.len()))?;
        let tape = Tape::new(circuit, layout.len(), roots);
        let mut lanes = Lanes::new(layout.len());
        let mut columns = vec![Vec::new(); roots.len()];
        for first in (0..self.orbits()).step_by(64) {
            budget.spend((tape.cost() + layout.len()) as u64)?;
            let orbits = first..self.orbits().min(first + 64);
            lanes.load(orbits.clone().map(|orbit| self.packed(orbit)));
            lanes.run(&tape);
            for (column, &wire) in columns.iter_mut().zip(tape.outputs()) {
                column.push(lanes.read(wire) & bits::first(orbits.len()));
            }
        }
        Ok(columns)
    }
}
