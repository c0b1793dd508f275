//! Shares the batches of a round among threads. The results do not depend on who did which.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use orrery_logic::{Budget, Reorder};

use super::worker::{Batch, Worker};
use crate::{Canonizer, Instance};

const LANES: usize = 64;

/// Fewer batches than this for each thread do not pay for starting it, nor does less work.
const BATCHES_A_THREAD: usize = 2;
const WORK_A_THREAD: usize = 200_000;

pub struct Crew<'a> {
    instance: &'a Instance,
    pub canonizer: Canonizer,
    budget: &'a Budget,
    /// Each is made by the thread that first needs it, so that their allocations lie apart.
    workers: Vec<Option<Worker<'a>>>,
}

impl<'a> Crew<'a> {
    pub fn new(instance: &'a Instance, canonizer: Canonizer, budget: &'a Budget) -> Self {
        Self { instance, canonizer, budget, workers: Vec::new() }
    }

    /// Cuts `round` into batches, and gives each one's orbits and result, in order. Once a result
    /// `is_last` no further share begins, and the list ends there. `work` is what one batch costs,
    /// if that is known.
    pub fn run<R: Send>(
        &mut self,
        round: &Batch,
        work: Option<usize>,
        job: impl Fn(&mut Worker<'a>, &Batch) -> R + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Vec<(Range<usize>, R)> {
        let Self { instance, canonizer, budget, workers } = self;
        let least = work.map_or(0, |work| WORK_A_THREAD / work.max(1)).max(BATCHES_A_THREAD);
        let threads = (round.orbits.len() / LANES / least).clamp(1, budget.threads());
        workers.resize_with(threads.max(workers.len()), || None);
        let (next, end) = (AtomicUsize::new(round.orbits.start), round.orbits.end);
        // Neighbouring batches find many of the same orbits, so a thread takes several at a time.
        // The shares shrink, so that the threads finish together.
        let share = |start: usize| {
            let batches = (end - start) / LANES / (2 * threads);
            start..end.min(start + LANES * batches.max(1))
        };
        let claim = |start| (start < end).then(|| share(start).end);
        let take_shares = |worker: &mut Option<Worker<'a>>| {
            let worker = worker.get_or_insert_with(|| Worker::new(instance, canonizer, budget));
            let claimed = std::iter::from_fn(|| next.fetch_update(Relaxed, Relaxed, claim).ok());
            let mut results = Vec::new();
            for start in claimed.flat_map(|start| share(start).step_by(LANES)) {
                let batch = Batch { orbits: start..end.min(start + LANES), ..*round };
                let result = job(worker, &batch);
                let stops = is_last(&result);
                results.push((batch.orbits, result));
                if stops {
                    next.store(end, Relaxed);
                    break;
                }
            }
            results
        };
        let mut results = on_threads(&mut workers[..threads], take_shares);
        results.order_by_key(|(orbits, _)| orbits.start);
        if let Some(last) = results.iter().position(|(_, result)| is_last(result)) {
            results.truncate(last + 1);
        }
        results
    }
}

/// The first worker runs on this thread. Where another cannot be started, the rest do its share.
fn on_threads<W: Send, R: Send>(
    workers: &mut [W],
    work: impl Fn(&mut W) -> Vec<R> + Sync,
) -> Vec<R> {
    let (first, others) = workers.split_first_mut().expect("at least one worker");
    if others.is_empty() {
        return work(first);
    }
    thread::scope(|scope| {
        let start = |worker| thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(start).collect();
        let mut results = work(first);
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
