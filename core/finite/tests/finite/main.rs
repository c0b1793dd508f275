//! One test binary, so that the crate is linked once.

mod against_brute_force;
mod canonical_forms;

use itertools::Itertools;
use orrery_finite::{Exploration, Instance, Options, Permutation};
use orrery_logic::{Budget, Element};

fn explored(instance: &Instance) -> Exploration {
    orrery_finite::explore(instance, &Options::default(), &Budget::unlimited(), &mut |_| {})
        .unwrap()
}

/// The whole group, listed.
fn group(instance: &Instance) -> Vec<Permutation> {
    let of_sort = |sort| {
        let size = if instance.is_permuted(sort) { instance.size(sort) } else { 0 };
        (0..size as Element).permutations(size).collect_vec()
    };
    let choices = instance.protocol().signature.sort_ids().map(of_sort).multi_cartesian_product();
    choices.map(|images| instance.permutation(images)).collect()
}
