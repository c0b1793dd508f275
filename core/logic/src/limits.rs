//! The stated limits. Input past one of them is refused with a message that names it.

pub const SOURCE_BYTES: usize = 1 << 20;
pub const NESTING: usize = 200;
pub const SORT_SIZE: usize = 255;
pub const GROUND_ATOMS: usize = 2_000_000;
