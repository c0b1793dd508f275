//! A set of packed states of one width, numbered in order of arrival.

use std::hint::black_box;

use crate::bits;

const PAGE_WORDS: usize = 1 << 16;
/// A table of this many entries stays in the cache.
const CACHED_ENTRIES: usize = 1 << 14;
const VACANT: u64 = 0;

pub struct Store {
    words: usize,
    len: usize,
    /// Each holds `1 << page_bits` states. Pages never move, so growing needs no second copy.
    pages: Vec<Vec<u64>>,
    page_bits: u32,
    /// Open addressing. An entry is a state's hash above its number plus one, so that a probe
    /// seldom reads a wrong state and growing reads none.
    table: Vec<u64>,
}

impl Store {
    pub fn new(words: usize) -> Self {
        let page_bits = (PAGE_WORDS / words).max(1).ilog2();
        Self { words, len: 0, pages: Vec::new(), page_bits, table: vec![VACANT; 64] }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.table.truncate((4 * self.len).next_power_of_two().max(64));
        self.table.fill(VACANT);
        self.pages.truncate(1);
        self.pages.iter_mut().for_each(Vec::clear);
        self.len = 0;
    }

    /// The most memory that is in use while `more` states are added.
    pub fn bytes_with(&self, more: usize) -> usize {
        let len = self.len + more;
        if len >= (u32::MAX / 4) as usize {
            return usize::MAX;
        }
        let tables = if self.has_room_for(len) { 1 } else { 3 };
        len.saturating_mul(self.words).saturating_add(tables * self.table.len()).saturating_mul(8)
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u64] {
        let start = (index & ((1 << self.page_bits) - 1)) * self.words;
        &self.pages[index >> self.page_bits][start..start + self.words]
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<usize> {
        self.probe(hash(state), |index| self.holds(index, state)).ok()
    }

    /// Brings into the cache what looking these states up will read. One lookup after another
    /// would wait for each miss in turn, whereas these loads do not depend on each other.
    pub fn prefetch<'a>(&self, states: impl Iterator<Item = &'a [u64]>) {
        if self.table.len() <= CACHED_ENTRIES {
            return;
        }
        let hashes: Vec<u32> = states.map(hash).collect();
        black_box(hashes.iter().fold(0, |all, &hash| all ^ self.table[self.home(hash)]));
        let likely: Vec<usize> =
            hashes.iter().flat_map(|&hash| self.probe(hash, |_| true)).collect();
        black_box(likely.iter().fold(0, |all, &index| all ^ self.get(index)[0]));
    }

    /// Whether the state is new.
    #[inline]
    pub fn insert(&mut self, state: &[u64]) -> bool {
        let hash = hash(state);
        let Err(slot) = self.probe(hash, |index| self.holds(index, state)) else { return false };
        let page = self.len >> self.page_bits;
        if page == self.pages.len() {
            let capacity = if page == 0 { 0 } else { self.words << self.page_bits };
            self.pages.push(Vec::with_capacity(capacity));
        }
        self.pages[page].extend_from_slice(state);
        self.len += 1;
        self.table[slot] = u64::from(hash) << 32 | self.len as u64;
        if !self.has_room_for(self.len) {
            self.grow();
        }
        true
    }

    fn has_room_for(&self, len: usize) -> bool {
        len <= self.table.len() / 4 * 3
    }

    #[inline]
    fn holds(&self, index: usize, state: &[u64]) -> bool {
        self.get(index).iter().eq(state)
    }

    /// The number of a wanted state with this hash, or the vacant slot where it belongs.
    #[inline]
    fn probe(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let mut slot = self.home(hash);
        loop {
            let entry = self.table[slot];
            if entry == VACANT {
                return Err(slot);
            }
            let index = entry as u32 as usize - 1;
            if (entry >> 32) as u32 == hash && is_wanted(index) {
                return Ok(index);
            }
            slot = (slot + 1) & (self.table.len() - 1);
        }
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.table.len() as u64) >> 32) as usize
    }

    fn grow(&mut self) {
        let larger = vec![VACANT; self.table.len() * 2];
        for entry in std::mem::replace(&mut self.table, larger) {
            if entry != VACANT {
                let mut slot = self.home((entry >> 32) as u32);
                while self.table[slot] != VACANT {
                    slot = (slot + 1) & (self.table.len() - 1);
                }
                self.table[slot] = entry;
            }
        }
    }
}

#[inline]
fn hash(state: &[u64]) -> u32 {
    (state.iter().fold(1, |hash: u64, &word| bits::scramble(hash.rotate_left(32) ^ word)) >> 32)
        as u32
}
