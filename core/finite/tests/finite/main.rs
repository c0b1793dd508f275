//! One test binary, so that the crate is linked once.

mod against_brute_force;
mod canonical_forms;
mod instances;
mod searches;

use itertools::Itertools;
use orrery_finite::{End, Error, Exploration, Instance, Options, Permutation, Sizes};
use orrery_logic::{Budget, Element, Protocol};

/// Several times what any test needs, so that a blow-up fails and does not hang.
fn ample() -> Budget {
    Budget::unlimited().slice(200_000_000)
}

fn protocol(text: &str) -> Protocol {
    orrery_syntax::protocol(text).unwrap()
}

fn try_instance(text: &str, sizes: &str) -> Result<Instance, Error> {
    let protocol = protocol(text);
    Instance::new(&protocol, &Sizes::parse(&protocol.signature, sizes)?, &ample())
}

fn instance(text: &str, sizes: &str) -> Instance {
    try_instance(text, sizes).unwrap()
}

fn explored(instance: &Instance) -> Exploration {
    let found =
        orrery_finite::explore(instance, &Options::default(), &ample(), &mut |_| {}).unwrap();
    assert_eq!(found.end(), End::Complete);
    found
}

/// States and orbits.
fn counts(text: &str, sizes: &str) -> (String, usize) {
    let found = explored(&instance(text, sizes));
    (found.states().to_string(), found.orbits())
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
