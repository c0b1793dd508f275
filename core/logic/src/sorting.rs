//! Stable sorting through one shared routine.
//!
//! The standard sorts are compiled anew for each element type and each comparison, some 7 kB a
//! time, and the page must download them all. Hot loops over numbers still use `sort_unstable`.

use std::cmp::Ordering;

const LONGEST_INSERTION: usize = 12;

pub trait Reorder<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is computed once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Reorder<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() > LONGEST_INSERTION {
            let swaps = sorting_swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
            return swaps.into_iter().for_each(|(a, b)| self.swap(a, b));
        }
        for mut at in 1..self.len() {
            while at > 0 && compare(&self[at - 1], &self[at]).is_gt() {
                self.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            let swaps = sorting_swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
            swaps.into_iter().for_each(|(a, b)| self.swap(a, b));
        }
    }
}

pub trait Ordered: Iterator + Sized {
    fn ordered(self) -> std::vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items: Vec<_> = self.collect();
        items.order();
        items.into_iter()
    }

    fn ordered_by_key<K: Ord>(
        self,
        key: impl FnMut(&Self::Item) -> K,
    ) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.order_by_key(key);
        items.into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

#[inline(never)]
fn sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..len).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..len {
        let mut at = start;
        while sources[at] != start {
            swaps.push((at, sources[at]));
            at = std::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let items: Vec<_> = (0..length).map(|at| (random.u8(..9), length - at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            assert!(items.iter().ordered_by_key(|item| item.0).eq(&expected));
            expected.sort();
            assert!(items.iter().ordered().eq(&expected));
        }
    }
}
