//! A layout as the group sees it. The permuted elements of all sorts are numbered together as
//! *points*, and each atom is a label and a fixed number of points.

use std::ops::Range;

use orrery_logic::SortId;

use super::Permutation;
use super::partition::Partition;
use crate::bits::{self, scramble};
use crate::instance::{Majorities, advance};
use crate::{Instance, Layout};

/// An atom's `[offset, label]`, or one of its `[point, stride]`. The atom's number is its offset
/// plus the sum of point times stride.
pub type Pair = [u32; 2];

/// The elements of a majority sort. They are points too, but only follow their members.
pub struct Followers {
    pub first: usize,
    pub first_node: usize,
    pub sets: Majorities,
}

pub struct Tuples {
    pub instance: Instance,
    /// The points of each permuted sort.
    sorts: Vec<(SortId, Range<usize>)>,
    pub by_sort: Partition,
    pub followers: Vec<Followers>,
    /// Counts the followers too, and one last point that pads short atoms and never moves.
    pub all_points: usize,
    /// Points an atom.
    width: usize,
    /// `1 + width` for each atom.
    pairs: Vec<Pair>,
    /// The atoms that have a point.
    pub movable: Vec<u64>,
}

impl Tuples {
    pub fn new(instance: &Instance, layout: &Layout) -> Self {
        let mut first_points = vec![None; instance.sizes().len()];
        let (mut sorts, mut followers, mut count) = (Vec::new(), Vec::new(), 0);
        for sort in instance.permuted_sorts() {
            first_points[sort.index()] = Some(count);
            sorts.push((sort, count..count + instance.size(sort)));
            count += instance.size(sort);
        }
        for (quorum, sets) in instance.majorities_with_sets() {
            let is_used = (0..layout.blocks()).any(|b| layout.columns(b).contains(&quorum.sort));
            if let Some(first_node) = first_points[quorum.of.index()].filter(|_| is_used) {
                first_points[quorum.sort.index()] = Some(count);
                followers.push(Followers { first: count, first_node, sets: sets.clone() });
                count += sets.len();
            }
        }
        let points_in = |block| {
            layout.columns(block).iter().filter(|s| first_points[s.index()].is_some()).count()
        };
        let mut tuples = Self {
            instance: instance.clone(),
            by_sort: Partition::of_sizes(sorts.iter().map(|(_, points)| points.len())),
            sorts,
            followers,
            all_points: count + 1,
            width: (0..layout.blocks()).map(points_in).max().unwrap_or(0),
            pairs: Vec::new(),
            movable: vec![0; layout.words()],
        };
        tuples.pairs.reserve_exact(layout.len() * (1 + tuples.width));
        for block in 0..layout.blocks() {
            let mut tuple = vec![0; layout.columns(block).len()];
            for atom in layout.range(block) {
                let mut stride = layout.range(block).len();
                let columns = layout.columns(block).iter().zip(&tuple);
                tuples.push(
                    atom,
                    columns.filter_map(|(&sort, &element)| {
                        stride /= instance.size(sort);
                        Some([first_points[sort.index()]? as u32 + element, stride as u32])
                    }),
                );
                advance(instance.sizes(), layout.columns(block), &mut tuple);
            }
        }
        tuples
    }

    fn push(&mut self, atom: usize, slots: impl Iterator<Item = Pair>) {
        let head = self.pairs.len();
        self.pairs.push([0, 0]);
        self.pairs.extend(slots);
        let slots = &self.pairs[head + 1..];
        let sum =
            slots.iter().fold(0_u32, |sum, &[p, stride]| sum.wrapping_add(p.wrapping_mul(stride)));
        let offset = (atom as u32).wrapping_sub(sum);
        // Which points are equal is part of the label, as colours alone would not tell.
        let first_equal =
            |slot: &Pair| slots.iter().take_while(|other| other[0] != slot[0]).count();
        let block =
            slots.iter().fold(offset.into(), |hash, slot| scramble(hash ^ u64::from(slot[1])));
        let label =
            slots.iter().fold(block, |hash, slot| scramble(hash ^ first_equal(slot) as u64));
        if !slots.is_empty() {
            bits::set(&mut self.movable, atom);
        }
        self.pairs[head] = [offset, (label >> 32) as u32];
        self.pairs.resize(head + 1 + self.width, [self.all_points as u32 - 1, 0]);
    }

    /// How many points are permuted in their own right.
    pub fn points(&self) -> usize {
        self.by_sort.points.len()
    }

    pub fn first_point(&self, sort: SortId) -> Option<usize> {
        let (_, points) = self.sorts.iter().find(|&&(other, _)| other == sort)?;
        Some(points.start)
    }

    pub fn identity(&self) -> Vec<u32> {
        (0..self.all_points as u32).collect()
    }

    /// Sets the followers' images from those of their members.
    #[inline]
    pub fn complete(&self, images: &mut [u32]) {
        for Followers { first, first_node, sets } in &self.followers {
            for set in 0..sets.len() {
                let image = sets.image(set, |node| images[first_node + node] - *first_node as u32);
                images[first + set] = *first as u32 + image;
            }
        }
    }

    pub fn permutation(&self, images: &[u32]) -> Permutation {
        let mut by_sort = vec![Vec::new(); self.instance.sizes().len()];
        for (sort, points) in &self.sorts {
            let elements = images[points.clone()].iter().map(|point| point - points.start as u32);
            by_sort[sort.index()] = elements.collect();
        }
        self.instance.permutation(by_sort)
    }

    /// Whether `test` passes each of `atoms`, given with its head and its slots. The common
    /// widths get a loop of their own, in which the compiler unrolls whatever `test` does.
    #[inline(always)]
    pub fn all(&self, atoms: &[u32], mut test: impl FnMut(u32, Pair, &[Pair]) -> bool) -> bool {
        #[inline(always)]
        fn walk(
            pairs: &[Pair],
            width: usize,
            atoms: &[u32],
            test: &mut impl FnMut(u32, Pair, &[Pair]) -> bool,
        ) -> bool {
            for &atom in atoms {
                let start = atom as usize * (1 + width);
                let record = &pairs[start..start + 1 + width];
                if !test(atom, record[0], &record[1..=width]) {
                    return false;
                }
            }
            true
        }
        match self.width {
            1 => walk(&self.pairs, 1, atoms, &mut test),
            2 => walk(&self.pairs, 2, atoms, &mut test),
            3 => walk(&self.pairs, 3, atoms, &mut test),
            width => walk(&self.pairs, width, atoms, &mut test),
        }
    }

    /// Whether `visit` passes the image of each of `atoms`.
    #[inline(always)]
    pub fn all_images(
        &self,
        atoms: &[u32],
        images: &[u32],
        mut visit: impl FnMut(usize) -> bool,
    ) -> bool {
        self.all(
            atoms,
            #[inline(always)]
            |_, [offset, _], slots| {
                let add = |sum: u32, &[point, stride]: &Pair| {
                    sum.wrapping_add(images[point as usize].wrapping_mul(stride))
                };
                visit(slots.iter().fold(offset, add) as usize)
            },
        )
    }
}
