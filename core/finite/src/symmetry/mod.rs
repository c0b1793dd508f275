//! One exact canonical form for each orbit of sets of atoms, by partition refinement. The group
//! is never listed.

mod partition;
mod permutation;
mod product;
mod refine;
mod search;
mod tuples;

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use orrery_logic::{Budget, Exhausted, SortId};

pub use permutation::Permutation;
pub(crate) use product::Product;
use refine::Refiner;
use search::{Leaf, Search};
use tuples::Tuples;

use crate::meter::Meter;
use crate::{Instance, Layout, bits};

/// After [`Canonizer::canonize`], the other methods speak of the set that it was given.
pub struct Canonizer {
    refiner: Refiner,
    meter: Meter,
    best: Leaf,
    automorphisms: Vec<Vec<u32>>,
}

/// A clone shares the tables, and has scratch space of its own.
impl Clone for Canonizer {
    fn clone(&self) -> Self {
        Self::over(self.refiner.tuples.clone(), self.meter.budget())
    }
}

impl Canonizer {
    pub fn new(instance: &Instance, layout: &Layout, budget: &Budget) -> Self {
        Self::over(Arc::new(Tuples::new(instance, layout)), budget)
    }

    fn over(tuples: Arc<Tuples>, budget: &Budget) -> Self {
        let by_sort = tuples.by_sort.clone();
        let mut refiner = Refiner::new(tuples);
        let best = Leaf::new(&mut refiner, by_sort);
        Self { refiner, meter: Meter::new(budget), best, automorphisms: Vec::new() }
    }

    /// A renaming of `set`, the same for two sets exactly if one is a renaming of the other.
    pub fn canonize(&mut self, set: &[u64]) -> Result<&[u64], Exhausted> {
        let Self { refiner, meter, best, automorphisms } = self;
        automorphisms.clear();
        refiner.load(set);
        best.partition.clone_from(&refiner.tuples.by_sort);
        if let Some(tie) = refiner.settle(&mut best.partition) {
            let mut search = Search { refiner, meter, automorphisms, is_uneven: false };
            *best = search.best_leaf(&best.partition, tie)?;
        } else {
            refiner.relabel(&best.partition, &mut best.positions, &mut best.image);
            best.index = Product::ONE;
        }
        meter.spend(std::mem::take(&mut refiner.work))?;
        Ok(&best.image)
    }

    /// Takes the set to its canonical form.
    pub fn renaming(&self) -> Permutation {
        self.refiner.tuples.permutation(&self.best.positions)
    }

    pub fn stabiliser_order(&self) -> BigUint {
        self.stabiliser().value()
    }

    pub fn orbit_size(&self) -> BigUint {
        self.refiner.tuples.instance.group_order() / self.stabiliser_order()
    }

    /// They generate the stabiliser.
    pub fn generators(&self) -> Vec<Permutation> {
        self.point_maps().iter().map(|images| self.refiner.tuples.permutation(images)).collect()
    }

    /// The atoms that the stabiliser takes `atom` to, itself first.
    pub fn atom_orbit(&self, atom: usize) -> Vec<usize> {
        let maps = self.point_maps();
        let mut seen = vec![0; self.best.image.len()];
        bits::set(&mut seen, atom);
        let (mut orbit, mut expanded) = (vec![atom], 0);
        while let Some(&next) = orbit.get(expanded) {
            expanded += 1;
            for images in &maps {
                self.refiner.tuples.all_images(&[next as u32], images, |image| {
                    orbit.extend((!bits::get(&seen, image)).then_some(image));
                    bits::set(&mut seen, image);
                    true
                });
            }
        }
        orbit
    }

    fn point_maps(&self) -> Vec<Vec<u32>> {
        let tuples = &self.refiner.tuples;
        let mut maps = self.automorphisms.clone();
        for cell in self.twin_positions() {
            let cell = &self.best.partition.points[cell];
            for cycle in [&cell[..2], cell].into_iter().take(cell.len() - 1) {
                let mut images = tuples.identity();
                refine::rotate(&mut images, cycle);
                tuples.complete(&mut images);
                maps.push(images);
            }
        }
        maps
    }

    #[inline]
    pub(crate) fn stabiliser(&self) -> Product {
        let mut order = self.best.index.clone();
        self.twin_positions().flat_map(|cell| 2..=cell.len()).for_each(|k| order.multiply(k));
        order
    }

    pub(crate) fn is_rigid(&self) -> bool {
        self.automorphisms.is_empty() && self.best.partition.is_discrete()
    }

    /// Runs of points that are interchangeable in the canonical form.
    pub(crate) fn twin_positions(&self) -> impl Iterator<Item = Range<usize>> {
        self.best.partition.ties()
    }

    /// The other symmetries that were found, as maps of points.
    pub(crate) fn automorphisms(&self) -> &[Vec<u32>] {
        &self.automorphisms
    }

    /// How many points there are. They number the permuted elements of all sorts together.
    pub(crate) fn points(&self) -> usize {
        self.refiner.tuples.points()
    }

    /// The point of a permuted sort's first element.
    pub(crate) fn first_point(&self, sort: SortId) -> Option<usize> {
        self.refiner.tuples.first_point(sort)
    }
}
