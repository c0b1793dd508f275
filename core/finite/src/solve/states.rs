//! The states that satisfy a symmetric condition: at least one from each orbit, and few more.
//!
//! A node of the search is a partial state. If one like it has been searched already, it is
//! skipped. Otherwise some open atom is true, or else its whole orbit under the symmetries of the
//! partial state is false (orbital branching). Atoms are decided element by element, so that
//! partial states are mostly whole structures on the first few elements, and often alike.

use orrery_logic::{Element, Exhausted, Reorder};

use super::models::{Models, Partial, Split};
use crate::meter::Meter;
use crate::store::Store;
use crate::{Canonizer, Grounder, Instance, Layout, Lit, bits};

/// Forgetting partial states costs time but loses nothing.
const MOST_SEEN_BYTES: usize = 32 << 20;

const BYTES_A_CUBE_ATOM: usize = 48;

/// Work for a plain search, before symmetry is brought in.
const PLAIN_WORK: u64 = 200_000;

pub struct States {
    models: Models,
    pruner: Option<Pruner>,
    meter: Meter,
    atoms: usize,
    state: Vec<u64>,
}

impl States {
    /// `condition` must come from closed formulas, and make the assignment well formed.
    pub fn new(grounder: &mut Grounder, condition: Lit) -> Result<Self, Exhausted> {
        let mut meter = Meter::new(grounder.meter.budget());
        let (instance, layout) = (grounder.instance, grounder.instance.layout());
        let atoms = (0..layout.len()).map(Lit::variable);
        let mut models = Models::new(&grounder.circuit, condition, atoms, &mut meter)?;
        let is_symmetric =
            !models.open_outputs().is_empty() && instance.permuted_sorts().next().is_some();
        let pruner =
            is_symmetric.then(|| Pruner::new(instance, &mut models, &mut meter)).transpose()?;
        Ok(Self { models, pruner, meter, atoms: layout.len(), state: vec![0; layout.words()] })
    }

    pub fn initial(grounder: &mut Grounder) -> Result<Self, Exhausted> {
        let parts = [grounder.background()?, grounder.initial()?];
        let condition = grounder.circuit.and(parts);
        Self::new(grounder, condition)
    }

    pub fn next(&mut self) -> Result<Option<&[u64]>, Exhausted> {
        let Self { models, pruner, meter, state, .. } = self;
        let found = match pruner {
            Some(pruner) => {
                models.advance_by(meter, |partial, atom| pruner.split(partial, atom))?
            }
            None => models.advance(meter)?,
        };
        meter.add(self.atoms / 8);
        state.fill(0);
        let true_atoms = (0..self.atoms).filter(|&atom| models.output(atom) == Some(true));
        true_atoms.for_each(|atom| bits::set(state, atom));
        Ok(found.then_some(state))
    }

    /// A choice variable's value in the last state's model.
    pub fn variable(&self, index: usize) -> bool {
        self.models.variable(index)
    }
}

struct Pruner {
    /// The atoms that are open from the start, each with its place in `cube` when it is true.
    open: Vec<(usize, usize)>,
    /// For each state atom, the greatest permuted element in it.
    stages: Vec<Element>,
    /// A partial state: the true atoms of the blocks that have open ones, then the false atoms.
    cube: Vec<u64>,
    half: usize,
    canonizer: Canonizer,
    seen: Store,
    meter: Meter,
    /// The depth and stage of the last ancestor that was looked at, if it has no symmetry.
    rigid: Option<(usize, Element)>,
}

impl Pruner {
    /// Also sorts the open atoms into the order in which they are best decided.
    fn new(instance: &Instance, models: &mut Models, meter: &mut Meter) -> Result<Self, Exhausted> {
        let open = models.open_outputs();
        let layout = instance.layout();
        let mut stages = vec![0; layout.len()];
        let (mut blocks, mut places, mut half) = (Vec::new(), Vec::new(), 0);
        for &atom in &*open {
            meter.spend(8)?;
            let (block, tuple) = layout.tuple(atom);
            let columns = layout.columns(block).iter().zip(tuple);
            let permuted = columns.filter(|&(&sort, _)| instance.is_permuted(sort));
            stages[atom] = permuted.map(|(_, element)| element).max().unwrap_or(0);
            if blocks.last() != Some(&block) {
                blocks.push(block);
                half += layout.range(block).len();
            }
            places.push((atom, half - (layout.range(block).end - atom)));
        }
        open.order_by_key(|&atom| stages[atom]);
        let twice = blocks.iter().chain(&blocks).map(|&block| layout.columns(block).to_vec());
        let cubes = Layout::unlimited(instance.sizes(), twice);
        meter.budget().fits(models.bytes() + BYTES_A_CUBE_ATOM * cubes.len())?;
        Ok(Self {
            open: places,
            stages,
            cube: vec![0; cubes.words()],
            half,
            canonizer: Canonizer::new(instance, &cubes, meter.budget()),
            seen: Store::new(cubes.words()),
            meter: Meter::new(meter.budget()),
            rigid: None,
        })
    }

    fn split(&mut self, partial: &Partial, atom: usize) -> Result<Split, Exhausted> {
        let stage = self.stages[atom];
        if self.rigid.is_some_and(|(depth, same)| depth < partial.depth() && same == stage) {
            return Ok(Split::Among(Vec::new()));
        }
        self.meter.spend(self.open.len() / 4)?;
        self.cube.fill(0);
        for &(atom, place) in &self.open {
            if let Some(value) = partial.output(atom) {
                bits::set(&mut self.cube, if value { place } else { self.half + place });
            }
        }
        self.rigid = None;
        let canonical = self.canonizer.canonize(&self.cube)?;
        let is_new = match self.seen.bytes_with(1) < MOST_SEEN_BYTES {
            true => self.seen.insert(canonical),
            false => self.seen.find(canonical).is_none(),
        };
        if !is_new {
            return Ok(Split::Skip);
        }
        if self.canonizer.is_rigid() {
            self.rigid = Some((partial.depth(), stage));
            return Ok(Split::Among(Vec::new()));
        }
        let place = self.open[self.open.partition_point(|&(other, _)| other < atom)].1;
        let orbit = self.canonizer.atom_orbit(place);
        self.meter.spend(4 * orbit.len())?;
        Ok(Split::Among(orbit.into_iter().map(|other| other + (atom - place)).collect()))
    }
}

impl Grounder<'_> {
    pub(crate) fn is_satisfiable(&mut self, condition: Lit) -> Result<bool, Exhausted> {
        Models::new(&self.circuit, condition, [], &mut self.meter)?.advance(&mut self.meter)
    }

    /// The same for a condition as [`States::new`] takes. Symmetry settles pigeonhole problems.
    pub(crate) fn has_state(&mut self, condition: Lit) -> Result<bool, Exhausted> {
        let mut models = Models::new(&self.circuit, condition, [], &mut self.meter)?;
        match models.advance(&mut Meter::new(&self.meter.budget().slice(PLAIN_WORK))) {
            Err(Exhausted::Work) => drop(models),
            answer => return answer,
        }
        Ok(States::new(self, condition)?.next()?.is_some())
    }
}
