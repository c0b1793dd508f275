//! Breaks the ties that refinement leaves, by setting apart each point of one cell in turn.
//!
//! The canonical form is the least leaf of that tree. Points that can be swapped are set apart
//! together, and a child that an automorphism maps onto an earlier one is not searched. The order
//! of a node's group is that of its best child's, times the number of children like it.

use std::ops::Range;

use orrery_logic::Exhausted;

use super::partition::Partition;
use super::product::Product;
use super::refine::Refiner;
use crate::meter::Meter;

/// A partition whose cells are all interchangeable, and the set as it renames it.
pub struct Leaf {
    pub partition: Partition,
    pub positions: Vec<u32>,
    pub image: Vec<u64>,
    /// The order of the searched node's group, over that of the permutations within the cells.
    pub index: Product,
}

impl Leaf {
    pub fn new(refiner: &mut Refiner, partition: Partition) -> Self {
        let mut positions = refiner.tuples.identity();
        let mut image = vec![0; refiner.tuples.movable.len()];
        refiner.relabel(&partition, &mut positions, &mut image);
        Self { partition, positions, image, index: Product::ONE }
    }
}

struct Node {
    partition: Partition,
    /// The cell to branch on, unless this is a leaf.
    tie: Option<Range<usize>>,
}

/// A child that was searched in full.
struct Child {
    twins: Vec<u32>,
    partition: Partition,
    best: Leaf,
}

pub struct Search<'a> {
    pub refiner: &'a mut Refiner,
    pub meter: &'a mut Meter,
    /// With the permutations within the best leaf's cells, these generate the stabiliser.
    pub automorphisms: &'a mut Vec<Vec<u32>>,
    /// Whether siblings have differed in their histories. Until then it is a good bet that the
    /// first child is as good as any. After that, all are looked at before one is searched.
    pub is_uneven: bool,
}

impl Search<'_> {
    pub fn best_leaf(&mut self, node: &Partition, tie: Range<usize>) -> Result<Leaf, Exhausted> {
        let cell = &node.points[tie];
        let mut orbits = Orbits::new(node.points.len());
        // No two are alike, and all have the least history so far.
        let mut children: Vec<Child> = Vec::new();
        let mut least = if self.is_uneven { self.least_history(node, cell)? } else { u64::MAX };
        for (at, &point) in cell.iter().enumerate() {
            if cell[..at].iter().any(|&earlier| orbits.same(earlier, point)) {
                continue;
            }
            let twins = self.refiner.twins(cell, point);
            twins.iter().for_each(|&twin| orbits.join(point, twin));
            let known = self.automorphisms.len();
            let child = self.child(node, &twins)?;
            let history = child.partition.history;
            self.is_uneven |= at > 0 && history != least;
            if history < least {
                least = history;
                children.clear();
            }
            if history == least {
                self.consider(child, twins, &mut children)?;
            }
            for automorphism in &self.automorphisms[known..] {
                cell.iter().for_each(|&point| orbits.join(point, automorphism[point as usize]));
            }
        }
        let first = children.into_iter().min_by(|a, b| a.best.image.cmp(&b.best.image));
        let Child { twins, mut best, .. } = first.expect("some child has the least history");
        let alike = cell.iter().filter(|&&point| orbits.same(twins[0], point)).count();
        best.index.multiply(alike / twins.len());
        Ok(best)
    }

    fn least_history(&mut self, node: &Partition, cell: &[u32]) -> Result<u64, Exhausted> {
        cell.iter().try_fold(u64::MAX, |least, &point| {
            let twins = self.refiner.twins(cell, point);
            Ok(least.min(self.child(node, &twins)?.partition.history))
        })
    }

    fn child(&mut self, node: &Partition, twins: &[u32]) -> Result<Node, Exhausted> {
        let mut partition = node.clone();
        partition.separate(twins);
        let tie = self.refiner.settle(&mut partition);
        self.meter.spend(std::mem::take(&mut self.refiner.work) + 10)?;
        Ok(Node { partition, tie })
    }

    /// Finds an automorphism from an earlier child to this one, or else adds it to them.
    fn consider(
        &mut self,
        child: Node,
        twins: Vec<u32>,
        earlier: &mut Vec<Child>,
    ) -> Result<(), Exhausted> {
        if earlier.iter().any(|other| self.guess(&other.partition, &child.partition)) {
            return Ok(());
        }
        if !earlier.is_empty() && child.tie.is_some() {
            let leaf = self.any_leaf(&child)?;
            if self.matches(earlier, &leaf) {
                return Ok(());
            }
        }
        let best = match child.tie {
            Some(tie) => self.best_leaf(&child.partition, tie)?,
            None => Leaf::new(self.refiner, child.partition.clone()),
        };
        if !self.matches(earlier, &best) {
            earlier.push(Child { twins, partition: child.partition, best });
        }
        Ok(())
    }

    /// Tries the map between two siblings that moves only the points whose cells differ.
    fn guess(&mut self, from: &Partition, to: &Partition) -> bool {
        let is_moved = |point: &&u32| from.cell[**point as usize] != to.cell[**point as usize];
        let mut images = self.refiner.tuples.identity();
        let targets = to.points.iter().filter(is_moved);
        for (&point, &image) in from.points.iter().filter(is_moved).zip(targets) {
            if from.cell[point as usize] != to.cell[image as usize] {
                return false;
            }
            images[point as usize] = image;
        }
        let is_found = self.refiner.is_automorphism(&mut images);
        self.automorphisms.extend(is_found.then_some(images));
        is_found
    }

    fn any_leaf(&mut self, start: &Node) -> Result<Leaf, Exhausted> {
        let mut node = Node { partition: start.partition.clone(), tie: start.tie.clone() };
        while let Some(tie) = node.tie {
            let cell = &node.partition.points[tie];
            let twins = self.refiner.twins(cell, cell[0]);
            node = self.child(&node.partition, &twins)?;
        }
        Ok(Leaf::new(self.refiner, node.partition))
    }

    /// Two leaves that rename the set alike differ by an automorphism.
    fn matches(&mut self, earlier: &[Child], leaf: &Leaf) -> bool {
        let Some(other) = earlier.iter().find(|c| c.best.image == leaf.image) else { return false };
        let mut images = self.refiner.tuples.identity();
        for (&point, &image) in other.best.partition.points.iter().zip(&leaf.partition.points) {
            images[point as usize] = image;
        }
        self.refiner.tuples.complete(&mut images);
        self.automorphisms.push(images);
        true
    }
}

/// Each point's orbit, named by one of its points.
struct Orbits(Vec<u32>);

impl Orbits {
    fn new(points: usize) -> Self {
        Self((0..points as u32).collect())
    }

    fn same(&self, a: u32, b: u32) -> bool {
        self.0[a as usize] == self.0[b as usize]
    }

    fn join(&mut self, a: u32, b: u32) {
        let (kept, merged) = (self.0[a as usize], self.0[b as usize]);
        if kept != merged {
            self.0.iter_mut().for_each(|name| *name = if *name == merged { kept } else { *name });
        }
    }
}
