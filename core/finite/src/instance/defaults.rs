//! From a request that may leave sorts out to one instance.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use orrery_logic::{Budget, Exhausted, Signature, SortId};

use super::{Features, Instance, Layout, Quorum, Reductions, Setup, Size, Sizes};
use crate::ground::Code;
use crate::{Error, Grounder};

const MAIN_SIZE: usize = 3;
const OTHER_SIZE: usize = 2;

// Bounds on the search for sizes that have an initial state.
const LARGEST_SIZE: usize = 24;
const MOST_CANDIDATES: usize = 400;
const CANDIDATE_WORK: u64 = 5_000_000;
const SEARCH_WORK: u64 = 100_000_000;

pub fn choose(
    code: &Arc<Code>,
    request: &Sizes,
    reductions: Reductions,
    budget: &Budget,
) -> Result<Instance, Error> {
    let signature = &code.protocol.signature;
    let features = Features::recognise(code, budget)?;
    validate(signature, request, &features)?;
    let main = main_sort(signature, &features);
    let size = |sort: SortId| match (signature[sort].fixed_size(), request.0.get(&sort)) {
        (Some(size), _) | (None, Some(&Size::Count(size))) => size,
        _ if Some(sort) == main => MAIN_SIZE,
        _ => OTHER_SIZE,
    };
    let start: Vec<usize> = signature.sort_ids().map(size).collect();
    let chooser = Chooser { code, request, features, reductions };
    if signature.uninterpreted_sorts().any(|sort| !request.0.contains_key(&sort))
        && let Some(instance) = chooser.nearest_with_initial_state(&start, budget)?
    {
        return Ok(instance);
    }
    chooser.at(&start, budget)
}

fn validate(signature: &Signature, request: &Sizes, features: &Features) -> Result<(), Error> {
    for (&sort, &size) in &request.0 {
        let name = &signature[sort].name;
        let why = match (size, signature[sort].fixed_size()) {
            (_, Some(fixed)) if size != Size::Count(fixed) => {
                format!("`{name}` always has {fixed} elements, so it takes no size")
            }
            (Size::Count(0), _) => format!("`{name}` needs at least one element"),
            (Size::Majority, _) if features.quorums.iter().all(|quorum| quorum.sort != sort) => {
                format!(
                    "`{name}` cannot be `majority`: no axiom says that any two of its elements \
                     share a member"
                )
            }
            _ => continue,
        };
        return Err(Error::Request(why));
    }
    Ok(())
}

/// The sort that quorums are made of, or else the one that the state mentions most.
fn main_sort(signature: &Signature, features: &Features) -> Option<SortId> {
    let mut mentions = vec![0; signature.sorts.len()];
    for symbol in signature.state_symbols() {
        Layout::columns_of(&signature[symbol]).iter().for_each(|sort| mentions[sort.index()] += 1);
    }
    let rank = |&sort: &SortId| {
        let has_quorums = features.quorums.iter().any(|quorum| quorum.of == sort);
        let is_unordered = features.orders.iter().all(|order| order.sort != sort);
        (has_quorums, is_unordered, mentions[sort.index()], Reverse(sort))
    };
    signature.uninterpreted_sorts().max_by_key(rank)
}

struct Chooser<'a> {
    code: &'a Arc<Code>,
    request: &'a Sizes,
    features: Features,
    reductions: Reductions,
}

impl Chooser<'_> {
    /// The quorum sorts that were left out are all `majority` if the axioms allow, else none is.
    fn at(&self, sizes: &[usize], budget: &Budget) -> Result<Instance, Error> {
        let asked = |quorum: &Quorum| self.request.0.get(&quorum.sort).copied();
        if self.features.quorums.iter().any(|quorum| asked(quorum).is_none()) {
            let instance =
                self.assemble(sizes, |q| asked(q).is_none_or(|s| s == Size::Majority))?;
            let mut grounder = Grounder::new(&instance, budget);
            let background = grounder.background()?;
            if grounder.has_state(background)? {
                return Ok(instance);
            }
        }
        self.assemble(sizes, |quorum| asked(quorum) == Some(Size::Majority))
    }

    fn assemble(
        &self,
        sizes: &[usize],
        is_majority: impl Fn(&Quorum) -> bool,
    ) -> Result<Instance, Error> {
        let Features { mut quorums, mut orders } = self.features.clone();
        quorums.retain(is_majority);
        orders.retain(|_| self.reductions.fixed_orders);
        // Majorities are named by their members, so no renaming is left to settle an order.
        orders.retain(|order| quorums.iter().all(|quorum| quorum.sort != order.sort));
        let setup = Setup {
            recognised: self.features.clone(),
            fixed: Features { quorums, orders },
            symmetry: self.reductions.symmetry,
        };
        Instance::assemble(self.code, sizes.to_vec(), setup)
    }

    /// Breadth first, one element at a time, changing only sorts that take part in the conflict.
    fn nearest_with_initial_state(
        &self,
        start: &[usize],
        budget: &Budget,
    ) -> Result<Option<Instance>, Exhausted> {
        let search = budget.slice(SEARCH_WORK);
        let mut seen = BTreeSet::from([start.to_vec()]);
        let mut queue = VecDeque::from([start.to_vec()]);
        let uninterpreted = || self.code.protocol.signature.uninterpreted_sorts();
        for _ in 0..MOST_CANDIDATES {
            let Some(sizes) = queue.pop_front() else { break };
            let is_start = sizes == start;
            let slice = search.slice(if is_start { SEARCH_WORK } else { CANDIDATE_WORK });
            let attempt = self
                .at(&sizes, &slice)
                .and_then(|instance| Ok((instance.sorts_in_conflict(&slice)?, instance)));
            let blamed = match attempt {
                Ok((None, instance)) => return Ok(Some(instance)),
                Ok((Some(blamed), _)) => blamed,
                Err(_) if is_start || search.check().is_err() => break,
                Err(_) => uninterpreted().collect(),
            };
            let is_free =
                |sort: &SortId| blamed.contains(sort) && !self.request.0.contains_key(sort);
            for sort in uninterpreted().filter(is_free) {
                for size in [sizes[sort.index()] + 1, sizes[sort.index()] - 1] {
                    let mut next = sizes.clone();
                    next[sort.index()] = size;
                    if (1..=LARGEST_SIZE).contains(&size) && seen.insert(next.clone()) {
                        queue.push_back(next);
                    }
                }
            }
        }
        budget.check().map(|()| None)
    }
}
