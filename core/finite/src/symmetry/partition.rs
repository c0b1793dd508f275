//! Ordered partitions of the points.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::bits::scramble;

#[derive(Default)]
pub struct Partition {
    /// The points, cell after cell. The order within a cell means nothing.
    pub points: Vec<u32>,
    /// For each point, the position at which its cell starts.
    pub cell: Vec<u32>,
    pub cell_count: usize,
    /// A hash of how the cells came about, the same for isomorphic inputs.
    pub history: u64,
}

impl Clone for Partition {
    fn clone(&self) -> Self {
        Self { points: self.points.clone(), cell: self.cell.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.points.clone_from(&other.points);
        self.cell.clone_from(&other.cell);
        (self.cell_count, self.history) = (other.cell_count, other.history);
    }
}

impl Partition {
    /// Consecutive cells of the given sizes.
    pub fn of_sizes(sizes: impl Iterator<Item = usize>) -> Self {
        let mut partition = Self::default();
        for size in sizes {
            let start = partition.cell.len();
            partition.cell.resize(start + size, start as u32);
            partition.cell_count += 1;
        }
        partition.points.extend(0..partition.cell.len() as u32);
        partition
    }

    #[inline]
    pub fn is_discrete(&self) -> bool {
        self.cell_count == self.points.len()
    }

    /// The positions of the cell that starts at `start`.
    #[inline]
    pub fn cell_at(&self, start: usize) -> Range<usize> {
        let is_inside = |point: &&u32| self.cell[**point as usize] as usize == start;
        start..start + 1 + self.points[start + 1..].iter().take_while(is_inside).count()
    }

    /// The cells of two or more points.
    #[inline]
    pub fn ties(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = if self.is_discrete() { self.points.len() } else { 0 };
        let cells = std::iter::from_fn(move || {
            let cell = (start < self.points.len()).then(|| self.cell_at(start))?;
            start = cell.end;
            Some(cell)
        });
        cells.filter(|cell| cell.len() > 1)
    }

    /// Splits each cell by the points' keys, and says whether any came apart.
    pub fn split_by(&mut self, keys: &[u64]) -> bool {
        let (before, mut next) = (self.cell_count, 0);
        while next < self.points.len() {
            let positions = self.cell_at(next);
            let mut start = std::mem::replace(&mut next, positions.end);
            let points = &mut self.points[positions.clone()];
            sort_by_key(points, keys);
            let mut previous = keys[points[0] as usize];
            for (position, &point) in positions.zip(&*points) {
                let key = keys[point as usize];
                let is_new = std::mem::replace(&mut previous, key) != key;
                start = select_unpredictable(is_new, position, start);
                self.cell_count += usize::from(is_new);
                self.cell[point as usize] = start as u32;
                self.history = self.history.rotate_left(7).wrapping_add(key);
            }
        }
        self.cell_count > before
    }

    /// Makes a cell of `chosen`, ahead of the rest of the cell that holds them.
    pub fn separate(&mut self, chosen: &[u32]) {
        let positions = self.cell_at(self.cell[chosen[0] as usize] as usize);
        let (first, rest) = (positions.start, positions.start + chosen.len());
        let points = &mut self.points[positions];
        points.iter().for_each(|&point| self.cell[point as usize] = rest as u32);
        chosen.iter().for_each(|&point| self.cell[point as usize] = first as u32);
        points.sort_unstable_by_key(|&point| self.cell[point as usize]);
        self.cell_count += 1;
        self.history = scramble(self.history ^ rest as u64);
    }
}

/// A few points are put in place by counting, which has no branch to mispredict.
#[inline]
fn sort_by_key(points: &mut [u32], keys: &[u64]) {
    #[inline]
    fn by_counting<const N: usize>(points: &mut [u32], keys: &[u64]) {
        let old: [u32; N] = std::array::from_fn(|at| points[at]);
        let keys = old.map(|point| keys[point as usize]);
        for (at, &key) in keys.iter().enumerate() {
            let ahead = keys[..at].iter().filter(|&&other| other <= key).count()
                + keys[at + 1..].iter().filter(|&&other| other < key).count();
            points[ahead] = old[at];
        }
    }
    match points.len() {
        1 => {}
        2 => by_counting::<2>(points, keys),
        3 => by_counting::<3>(points, keys),
        4 => by_counting::<4>(points, keys),
        5 => by_counting::<5>(points, keys),
        _ => points.sort_unstable_by_key(|&point| keys[point as usize]),
    }
}
