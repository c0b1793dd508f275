//! Colour refinement, and the other passes over one set of atoms.
//!
//! Colours are hashes. A collision can only leave a cell unsplit, which the search then splits,
//! so it costs time and never exactness. That points are interchangeable is always checked on the
//! atoms themselves.

use std::ops::Range;
use std::sync::Arc;

use super::partition::Partition;
use super::tuples::{Followers, Pair, Tuples};
use crate::bits::{self, scramble};

/// The low bits of a point's key count its occurrences exactly. The others are a sum of hashes.
const OCCURRENCES: u64 = (1 << 26) - 1;

pub struct Refiner {
    pub tuples: Arc<Tuples>,
    set: Vec<u64>,
    /// The members of `set` that have a point.
    atoms: Vec<u32>,
    colours: Vec<u32>,
    /// By point, from the last round.
    keys: Vec<u64>,
    /// Scratch for a map from points to points.
    images: Vec<u32>,
    focus: Vec<u32>,
    pub work: usize,
}

impl Refiner {
    pub fn new(tuples: Arc<Tuples>) -> Self {
        Self {
            set: vec![0; tuples.movable.len()],
            atoms: Vec::new(),
            colours: vec![0; tuples.all_points],
            keys: vec![0; tuples.all_points],
            images: tuples.identity(),
            focus: Vec::new(),
            work: 0,
            tuples,
        }
    }

    pub fn load(&mut self, set: &[u64]) {
        self.atoms.clear();
        for (at, (&word, &movable)) in set.iter().zip(&self.tuples.movable).enumerate() {
            self.set[at] = word;
            let mut rest = word & movable;
            self.atoms.extend((0..rest.count_ones()).map(|_| {
                let atom = at as u32 * 64 + rest.trailing_zeros();
                rest &= rest - 1;
                atom
            }));
        }
        self.work += 4 + set.len() / 4;
    }

    /// Refines until the points of each cell are interchangeable, or nothing more splits. In the
    /// second case it gives the first cell whose points are not.
    pub fn settle(&mut self, partition: &mut Partition) -> Option<Range<usize>> {
        loop {
            self.compute_keys(partition);
            let has_split = partition.split_by(&self.keys);
            let cell =
                partition.ties().find(|c| !self.is_symmetric(&partition.points[c.clone()]))?;
            if !has_split {
                return Some(cell);
            }
        }
    }

    fn compute_keys(&mut self, partition: &Partition) {
        let Self { tuples, colours, keys, .. } = self;
        let (colours, keys) = (&mut colours[..], &mut keys[..]);
        colours[..partition.cell.len()].copy_from_slice(&partition.cell);
        for Followers { first, first_node, sets } in &tuples.followers {
            for set in 0..sets.len() {
                let members = sets.members(set).map(|node| colours[first_node + node]);
                let hashes = members.map(|colour| scramble(u64::from(colour) + 1) >> 40);
                colours[first + set] = hashes.sum::<u64>() as u32;
            }
        }
        keys.fill(0);
        tuples.all(
            &self.atoms,
            #[inline(always)]
            |_, [_, label], slots| {
                let add = |hash: u64, &[point, _]: &Pair| {
                    hash.rotate_left(11).wrapping_add(colours[point as usize].into())
                };
                let mut hash = scramble(slots.iter().fold(u64::from(label) << 20, add));
                for &[point, _] in slots {
                    let key = &mut keys[point as usize];
                    *key = key.wrapping_add(hash & !OCCURRENCES | 1);
                    hash = hash.rotate_left(21);
                }
                true
            },
        );
        for Followers { first, first_node, sets } in &tuples.followers {
            for set in 0..sets.len() {
                let key = keys[first + set];
                let share = if key == 0 { 0 } else { scramble(key) & !OCCURRENCES | 1 };
                for node in sets.members(set) {
                    keys[first_node + node] = keys[first_node + node].wrapping_add(share);
                }
            }
        }
        self.work += (self.atoms.len() + 2 * keys.len()) / 2;
    }

    /// Whether every permutation of a cell leaves the set as it is. One swap and one rotation
    /// generate them all.
    fn is_symmetric(&mut self, cell: &[u32]) -> bool {
        let is_in_no_atom = self.keys[cell[0] as usize] == 0;
        is_in_no_atom
            || (self.is_fixed_by_rotating(&cell[..2])
                && (cell.len() == 2 || self.is_fixed_by_rotating(cell)))
    }

    fn is_fixed_by_rotating(&mut self, points: &[u32]) -> bool {
        rotate(&mut self.images, points);
        self.tuples.complete(&mut self.images);
        let is_fixed = self.keeps(&self.atoms, &self.images);
        points.iter().for_each(|&point| self.images[point as usize] = point);
        self.work += self.atoms.len() / 4;
        is_fixed
    }

    /// Whether the images of `atoms` are all in the set.
    fn keeps(&self, atoms: &[u32], images: &[u32]) -> bool {
        self.tuples.all_images(
            atoms,
            images,
            #[inline(always)]
            |atom| bits::get(&self.set, atom),
        )
    }

    pub fn is_automorphism(&mut self, images: &mut [u32]) -> bool {
        self.tuples.complete(images);
        self.work += self.atoms.len() / 4;
        self.keeps(&self.atoms, images)
    }

    /// The points of a settled cell that can be swapped with `point`, itself included.
    pub fn twins(&mut self, cell: &[u32], point: u32) -> Vec<u32> {
        let Self { tuples, focus, .. } = self;
        // The points of a cell occur equally often, so if a swap takes the atoms of one into the
        // set, it does so for the other. That argument does not count occurrences in majorities.
        focus.clear();
        tuples.all(
            &self.atoms,
            #[inline(always)]
            |atom, _, slots| {
                if slots.iter().any(|slot| slot[0] == point) || !tuples.followers.is_empty() {
                    focus.push(atom);
                }
                true
            },
        );
        self.work += (self.atoms.len() + cell.len() * self.focus.len()) / 4;
        let is_twin = |&other: &u32| {
            self.images.swap(point as usize, other as usize);
            self.tuples.complete(&mut self.images);
            let is_twin = self.keeps(&self.focus, &self.images);
            self.images.swap(point as usize, other as usize);
            is_twin
        };
        cell.iter().copied().filter(is_twin).collect()
    }

    /// Writes the set with each point renamed to its position in `partition`.
    pub fn relabel(&mut self, partition: &Partition, positions: &mut [u32], image: &mut [u64]) {
        (0..).zip(&partition.points).for_each(|(at, &point)| positions[point as usize] = at);
        self.tuples.complete(positions);
        for ((word, &old), &movable) in image.iter_mut().zip(&self.set).zip(&self.tuples.movable) {
            *word = old & !movable;
        }
        self.tuples.all_images(
            &self.atoms,
            positions,
            #[inline(always)]
            |atom| {
                bits::set(image, atom);
                true
            },
        );
        self.work += (self.atoms.len() + image.len()) / 4;
    }
}

/// Makes `images` take each point of `cycle` to the one before it.
pub fn rotate(images: &mut [u32], cycle: &[u32]) {
    let mut previous = cycle[cycle.len() - 1];
    for &point in cycle {
        images[point as usize] = std::mem::replace(&mut previous, point);
    }
}
