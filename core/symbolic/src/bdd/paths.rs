//! Reading a diagram: its models, their number, and its paths.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Bdd, Level, Store};

impl Store {
    /// The number of models over `variables` variables, among them all that `bdd` reads.
    pub fn count(&self, bdd: Bdd, variables: usize) -> BigUint {
        // A node's models are the mean of its children's, so skipped levels need no care.
        let mut counts = FxHashMap::default();
        counts.insert(Bdd::FALSE, BigUint::ZERO);
        counts.insert(Bdd::TRUE, BigUint::from(1u8) << variables);
        let mut pending = vec![bdd];
        while let Some(&top) = pending.last() {
            let node = self.get(top);
            if counts.contains_key(&top) {
                pending.pop();
            } else if let (Some(low), Some(high)) = (counts.get(&node.low), counts.get(&node.high))
            {
                counts.insert(top, (low + high) >> 1);
            } else {
                pending.extend([node.low, node.high]);
            }
        }
        counts.remove(&bdd).unwrap_or_default()
    }

    /// Every path to true, those that prefer false first.
    pub fn paths(&self, bdd: Bdd) -> impl Iterator<Item = Vec<(Level, bool)>> {
        let mut pending = vec![(bdd, 0, None)];
        let mut path = Vec::new();
        std::iter::from_fn(move || {
            while let Some((bdd, length, literal)) = pending.pop() {
                path.truncate(length);
                path.extend(literal);
                if bdd == Bdd::TRUE {
                    return Some(path.clone());
                }
                let node = self.get(bdd);
                let branches = [(node.high, true), (node.low, false)];
                let live = branches.into_iter().filter(|&(child, _)| child != Bdd::FALSE);
                pending.extend(
                    live.map(|(child, value)| (child, path.len(), Some((node.level, value)))),
                );
            }
            None
        })
    }
}
