//! Shares numbered jobs among threads. The results do not depend on who did which.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Fewer jobs than this for each thread do not pay for starting it.
const JOBS_A_THREAD: usize = 4;

pub fn threads_for(jobs: usize, available: usize) -> usize {
    (jobs / JOBS_A_THREAD).clamp(1, available)
}

/// The results of jobs `0..count` in order, one thread for each worker. Once a result `is_last`,
/// no further job begins, so the list may end early.
pub fn run_jobs<W: Send, R: Send>(
    workers: &mut [W],
    count: usize,
    job: impl Fn(&mut W, usize) -> R + Sync,
    is_last: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = |worker: &mut W| {
        let mut results = Vec::new();
        while let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count) {
            let result = job(worker, index);
            if is_last(&result) {
                next.store(count, Relaxed);
            }
            results.push((index, result));
        }
        results
    };
    let (first, others) = workers.split_first_mut().expect("at least one worker");
    let mut results = if others.is_empty() {
        work(first)
    } else {
        std::thread::scope(|scope| {
            // Where a thread cannot be started, the others do its share.
            let start =
                |worker| std::thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
            let threads: Vec<_> = others.iter_mut().filter_map(start).collect();
            let mut results = work(first);
            for thread in threads {
                results
                    .extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        })
    };
    results.sort_unstable_by_key(|&(index, _)| index);
    let end = results.iter().position(|(_, result)| is_last(result)).map_or(count, |last| last + 1);
    results.into_iter().take(end).map(|(_, result)| result).collect()
}
