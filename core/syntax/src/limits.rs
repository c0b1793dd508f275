//! The limits that only the front ends have. Each keeps a pass from taking quadratic time.

/// Of the arguments of one symbol, and of the variables in scope at one place in a formula.
pub const VARIABLES: usize = 255;
/// Of the parameters and local variables in scope at one place in an action.
pub const LOCALS: usize = 1000;
/// Of one name, with the objects around it.
pub const NAME_BYTES: usize = 1000;
/// Of the terms and statements of a file, once its modules and calls are expanded.
pub const EXPANSION: usize = 2_000_000;
