//! Seeded random protocols, and their meaning by brute force on the plain evaluator.

mod brute;
mod formula;
mod fuzz;
mod protocol;
mod theorems;

pub use brute::{all_inputs, all_structures, is_initial, reachable, small_sizes, successors};
pub use formula::Formulas;
pub use fuzz::{fuzz_seeds, mangle};
pub use protocol::random_protocol;
pub use theorems::with_random_theorems;

/// The seeds of a property test: `usual` of them, or `ORRERY_CASES` for a longer search.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("ORRERY_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(usual)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_protocols_reach_more_than_their_initial_states() {
        let moving = (0..60).filter(|&seed| {
            let protocol = random_protocol(seed);
            let sizes = small_sizes(&protocol.signature, seed, 300);
            reachable(&protocol, &sizes).values().any(|&depth| depth > 0)
        });
        assert!(moving.count() >= 30);
    }
}
