//! Hash-consing for short lists.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Numbers distinct lists from zero, in order of arrival. They lie end to end in one buffer.
#[derive(Clone)]
pub struct Interner<T> {
    items: Vec<T>,
    ends: Vec<u32>,
    table: HashTable<u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new(), table: HashTable::new() }
    }
}

impl<T: Copy + Eq + Hash> Interner<T> {
    /// The list's number, and whether it is new.
    pub fn intern(&mut self, list: &[T]) -> (u32, bool) {
        let Self { items, ends, table } = self;
        let hash = FxBuildHasher.hash_one(list);
        if let Some(&id) = table.find(hash, |&id| slice(items, ends, id) == list) {
            return (id, false);
        }
        let id = ends.len() as u32;
        items.extend_from_slice(list);
        ends.push(items.len() as u32);
        table.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(slice(items, ends, id)));
        (id, true)
    }

    pub fn get(&self, id: u32) -> &[T] {
        slice(&self.items, &self.ends, id)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of::<T>() * self.items.capacity()
            + 4 * self.ends.capacity()
            + 6 * self.table.capacity()
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
        self.table.clear();
    }
}

fn slice<'a, T>(items: &'a [T], ends: &[u32], id: u32) -> &'a [T] {
    let start = id.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &items[start as usize..ends[id as usize] as usize]
}
