//! Hash-consing for short lists of numbers.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub type Tuple = SmallVec<[u32; 8]>;

/// Numbers distinct tuples from zero, in order of arrival.
#[derive(Clone, Default)]
pub struct Tuples {
    items: Vec<u32>,
    ends: Vec<u32>,
    table: HashTable<u32>,
}

impl Tuples {
    /// The tuple's number, and whether it is new.
    pub fn intern(&mut self, tuple: &[u32]) -> (u32, bool) {
        let Self { items, ends, table } = self;
        let hash = FxBuildHasher.hash_one(tuple);
        if let Some(&id) = table.find(hash, |&id| slice(items, ends, id) == tuple) {
            return (id, false);
        }
        let id = ends.len() as u32;
        items.extend_from_slice(tuple);
        ends.push(items.len() as u32);
        table.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(slice(items, ends, id)));
        (id, true)
    }

    pub fn get(&self, id: u32) -> &[u32] {
        slice(&self.items, &self.ends, id)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
        self.table.clear();
    }
}

fn slice<'a>(items: &'a [u32], ends: &[u32], id: u32) -> &'a [u32] {
    let start = id.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &items[start as usize..ends[id as usize] as usize]
}
