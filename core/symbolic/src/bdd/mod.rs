//! Reduced ordered binary decision diagrams in one shared store.
//!
//! An image computation is thousands of small operations on nearly the same diagram, so it lives
//! on a cache that outlasts each operation; and one operation can blow up, so each polls the
//! budget. The BDD crates that run on WebAssembly offer neither.
//!
//! A variable is named by its level. Level `2 * i` is a bit of the current state, and `2 * i + 1`
//! the same bit of the next. Operations recurse once a level, which is why levels are limited.

mod operations;
mod paths;

use orrery_logic::{Budget, Exhausted};

pub type Level = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bdd(u32);

impl Bdd {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq)]
struct Node {
    level: Level,
    low: Bdd,
    high: Bdd,
}

const LEAF: Node = Node { level: Level::MAX, low: Bdd::FALSE, high: Bdd::FALSE };
const FIRST_TABLE_SIZE: usize = 1 << 10;
/// A larger cache misses the processor's own more often than it saves work.
const LARGEST_CACHE: usize = 1 << 21;
const WORK_PER_STEP: u64 = 4;
const STEPS_PER_POLL: u64 = 1 << 10;

#[derive(Clone, Copy, Default)]
struct Remembered {
    key: [u32; 3],
    result: Bdd,
}

pub struct Store {
    /// A node's children come before it.
    nodes: Vec<Node>,
    /// Open addressing, never over half full. [`Bdd::FALSE`] marks a free slot.
    unique: Vec<Bdd>,
    cache: Vec<Remembered>,
    nodes_after_sweep: usize,
    steps: u64,
    pub budget: Budget,
    /// The work after which operations give up, whatever is left of the budget.
    pub allowance: u64,
}

fn slot([a, b, c]: [u32; 3], slots: usize) -> usize {
    let mixed = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed.rotate_left(29) ^ u64::from(c)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed >> 32) as usize & (slots - 1)
}

impl Store {
    pub fn new(budget: &Budget) -> Self {
        Self {
            nodes: vec![LEAF; 2],
            unique: vec![Bdd::FALSE; FIRST_TABLE_SIZE],
            cache: vec![Remembered::default(); FIRST_TABLE_SIZE],
            nodes_after_sweep: 0,
            steps: 0,
            budget: budget.clone(),
            allowance: u64::MAX,
        }
    }

    fn get(&self, bdd: Bdd) -> Node {
        self.nodes[bdd.0 as usize]
    }

    pub fn top(&self, bdd: Bdd) -> Level {
        self.get(bdd).level
    }

    /// The cofactors by `level`, which must be no deeper than the top.
    fn split(&self, bdd: Bdd, level: Level) -> (Bdd, Bdd) {
        let node = self.get(bdd);
        if node.level == level { (node.low, node.high) } else { (bdd, bdd) }
    }

    fn slot_of(&self, node: Node) -> usize {
        let mut at = slot([node.low.0, node.high.0, node.level], self.unique.len());
        while self.unique[at] != Bdd::FALSE && self.get(self.unique[at]) != node {
            at = (at + 1) & (self.unique.len() - 1);
        }
        at
    }

    fn node(&mut self, level: Level, low: Bdd, high: Bdd) -> Result<Bdd, Exhausted> {
        if low == high {
            return Ok(low);
        }
        let node = Node { level, low, high };
        let at = self.slot_of(node);
        if self.unique[at] != Bdd::FALSE {
            return Ok(self.unique[at]);
        }
        if 2 * self.nodes.len() >= self.unique.len() {
            self.grow()?;
            return self.node(level, low, high);
        }
        self.unique[at] = Bdd(self.nodes.len() as u32);
        self.nodes.push(node);
        Ok(self.unique[at])
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Exhausted> {
        let slots = 2 * self.unique.len();
        let cache_slots = (slots / 2).min(LARGEST_CACHE);
        // While the vectors move, the old and the new are both held.
        let bytes = slots.saturating_mul(size_of::<Bdd>() + size_of::<Node>());
        self.budget.fits(bytes.saturating_add(cache_slots * size_of::<Remembered>()))?;
        if slots > u32::MAX as usize {
            return Err(Exhausted::Memory);
        }
        self.unique = vec![Bdd::FALSE; slots];
        self.index_nodes();
        if cache_slots > self.cache.len() {
            let old = std::mem::replace(&mut self.cache, vec![Remembered::default(); cache_slots]);
            old.into_iter().for_each(|entry| self.cache[slot(entry.key, cache_slots)] = entry);
        }
        Ok(())
    }

    fn index_nodes(&mut self) {
        for index in 2..self.nodes.len() {
            let at = self.slot_of(self.nodes[index]);
            self.unique[at] = Bdd(index as u32);
        }
    }

    /// Looks `key` up, or computes and remembers it. The first word of a key is never zero.
    #[inline]
    fn cached(
        &mut self,
        key: [u32; 3],
        compute: impl FnOnce(&mut Self) -> Result<Bdd, Exhausted>,
    ) -> Result<Bdd, Exhausted> {
        let entry = self.cache[slot(key, self.cache.len())];
        if entry.key == key {
            return Ok(entry.result);
        }
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_POLL) {
            self.poll()?;
        }
        let result = compute(self)?;
        let at = slot(key, self.cache.len());
        self.cache[at] = Remembered { key, result };
        Ok(result)
    }

    #[cold]
    fn poll(&self) -> Result<(), Exhausted> {
        if self.steps * WORK_PER_STEP > self.allowance {
            return Err(Exhausted::Work);
        }
        self.budget.spend(STEPS_PER_POLL * WORK_PER_STEP)
    }

    pub fn wants_sweep(&self) -> bool {
        self.nodes.len() > 2 * self.nodes_after_sweep + (1 << 18)
    }

    /// Frees all that `roots` do not need, and renumbers them. Any other [`Bdd`] becomes invalid.
    pub fn sweep(&mut self, mut roots: Vec<&mut Bdd>) {
        let mut needed = vec![false; self.nodes.len()];
        roots.iter().for_each(|root| needed[root.0 as usize] = true);
        for (index, node) in self.nodes.iter().enumerate().skip(2).rev() {
            if needed[index] {
                needed[node.low.0 as usize] = true;
                needed[node.high.0 as usize] = true;
            }
        }
        let mut moved = vec![Bdd::FALSE; self.nodes.len()];
        moved[1] = Bdd::TRUE;
        let mut kept = 2;
        for index in (2..self.nodes.len()).filter(|&index| needed[index]) {
            let Node { level, low, high } = self.nodes[index];
            let (low, high) = (moved[low.0 as usize], moved[high.0 as usize]);
            self.nodes[kept] = Node { level, low, high };
            moved[index] = Bdd(kept as u32);
            kept += 1;
        }
        self.nodes.truncate(kept);
        self.nodes_after_sweep = kept;
        roots.iter_mut().for_each(|root| **root = moved[root.0 as usize]);
        self.unique.fill(Bdd::FALSE);
        self.cache.fill(Remembered::default());
        self.index_nodes();
    }
}
