//! Short lists of numbers: an application's head and arguments, or a gate's inputs.

pub type Tuple = smallvec::SmallVec<[u32; 8]>;
pub type Tuples = orrery_logic::Interner<u32>;
