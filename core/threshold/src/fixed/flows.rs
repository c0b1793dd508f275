//! The ways to spread the processes of one configuration over its enabled edges.
//!
//! There are far more ways than outcomes, so the edges are filled one at a time, and partial flows
//! that cannot be told apart any more are merged.

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted};

use super::Instance;
use crate::{Atom, Count, Edge, Interner, Step, Var};

const BYTES_PER_PARTIAL_FLOW: usize = 100;

/// What matters about a partial flow: the processes left in the current source, then the arrivals
/// so far by state, then the value so far of each watched atom.
type Summary = Box<[i64]>;

/// For each summary of a stage: the summary that it extends, and the flow on that stage's edge.
type Origins = Vec<(usize, Count)>;

pub struct Flows<'a> {
    instance: &'a Instance<'a>,
    halting: Step,
    /// Atoms that mention edges.
    watched: Vec<&'a Atom<Var>>,
    /// The edges that someone can take, with their numbers.
    enabled: Vec<(usize, &'a Edge)>,
    first_atom: usize,
}

/// How one edge changes the value of one watched atom.
struct Effect {
    slot: usize,
    coefficient: i64,
    /// After its last edge, only an atom's sign matters.
    is_last: bool,
}

impl<'a> Flows<'a> {
    pub fn new(
        instance: &'a Instance,
        halting: Step,
        atoms: impl Iterator<Item = &'a Atom<Var>>,
    ) -> Self {
        let watched = atoms.filter(|atom| atom.vars().any(Var::is_edge)).collect();
        let edges = instance.model.layers[halting.layer].edges.iter().enumerate();
        let enabled = edges.filter(|(_, edge)| {
            halting.counts[edge.from] > 0 && halting.satisfies(&edge.guard, &instance.parameters)
        });
        let first_atom = 1 + instance.model.after(halting.layer).states.len();
        Self { instance, enabled: enabled.collect(), halting, watched, first_atom }
    }

    /// A step for each combination of arrivals and truth values of the watched atoms.
    pub fn spread(&self, budget: &Budget) -> Result<Vec<Step>, Exhausted> {
        budget.spend(50 + 4 * self.halting.flows.len() as u64)?;
        let mut summaries = Interner::from_iter([self.first_summary()]);
        let mut origins = Vec::new();
        for stage in 0..self.enabled.len() {
            let (extended, origin) = self.fill(stage, &summaries, budget)?;
            summaries = extended;
            origins.push(origin);
        }
        let step_for = |mut summary: usize| {
            let mut step = self.halting.clone();
            for (origin, &(edge, _)) in origins.iter().zip(&self.enabled).rev() {
                (summary, step.flows[edge]) = origin[summary];
            }
            step
        };
        Ok((0..summaries.len()).map(step_for).collect())
    }

    fn first_summary(&self) -> Summary {
        // No flow outweighs a value this far from zero.
        const DECISIVE: i128 = 1 << 60;
        let without_flows = |atom: &&Atom<Var>| {
            let value =
                atom.linear().value(|var| self.halting.value(var, &self.instance.parameters));
            value.clamp(-DECISIVE, DECISIVE) as i64
        };
        std::iter::repeat_n(0, self.first_atom)
            .chain(self.watched.iter().map(without_flows))
            .collect()
    }

    fn effects(&self, stage: usize) -> Vec<Effect> {
        let effect = |(index, atom): (usize, &&Atom<Var>)| {
            let term = |&(edge, _): &(usize, &Edge)| {
                atom.linear().terms().iter().find(|term| term.0 == Var::Edge(edge))
            };
            let coefficient = term(&self.enabled[stage])?.1;
            let is_last = self.enabled[stage + 1..].iter().all(|edge| term(edge).is_none());
            Some(Effect { slot: self.first_atom + index, coefficient, is_last })
        };
        self.watched.iter().enumerate().filter_map(effect).collect_vec()
    }

    fn fill(
        &self,
        stage: usize,
        summaries: &Interner<Summary>,
        budget: &Budget,
    ) -> Result<(Interner<Summary>, Origins), Exhausted> {
        let (edge, effects) = (self.enabled[stage].1, self.effects(stage));
        let same_source =
            |other: usize| self.enabled.get(other).is_some_and(|o| o.1.from == edge.from);
        let (is_first, is_last) = (!same_source(stage.wrapping_sub(1)), !same_source(stage + 1));
        let (mut extended, mut origins) = (Interner::<Summary>::default(), Vec::new());
        let mut next = Vec::new();
        for (parent, summary) in summaries.iter().enumerate() {
            let left = if is_first { self.halting.counts[edge.from].into() } else { summary[0] };
            budget.spend((left as u64 + 1) * (5 + summary.len() as u64 / 4))?;
            let bytes = BYTES_PER_PARTIAL_FLOW + size_of_val(&**summary);
            budget.fits(extended.len().saturating_mul(2 * bytes))?;
            // The fullest flow comes first, so that in the examples few processes stop.
            for flow in (0..=left).rev() {
                next.clear();
                next.extend_from_slice(summary);
                next[0] = if is_last { 0 } else { left - flow };
                next[1 + edge.to] += flow;
                for &Effect { slot, coefficient, is_last } in &effects {
                    let value = next[slot] + coefficient * flow;
                    next[slot] = if is_last { value.clamp(-1, 0) } else { value };
                }
                if !extended.contains(&next[..]) {
                    extended.insert(next[..].into());
                    origins.push((parent, flow as Count));
                }
            }
        }
        Ok((extended, origins))
    }
}
