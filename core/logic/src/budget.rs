//! Limits on time, memory and work. The core has no clock of its own: the host lends it one.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The host's clock is read once in 2^this units of work, about a third of a millisecond.
const CLOCK_PERIOD_BITS: u32 = 15;

/// Running out is an ordinary result, which becomes the verdict `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
    /// The end of a [`Budget::slice`]. The budget that it was cut from may have more.
    Work,
}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the time limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Work => "the work limit was reached",
        })
    }
}

impl std::error::Error for Exhausted {}

/// One unit of work is roughly ten nanoseconds. Engines share out work, never time, so that
/// their answers are repeatable. Clones and slices draw on the same counter.
#[derive(Clone)]
pub struct Budget {
    out_of_time: Arc<dyn Fn() -> bool + Send + Sync>,
    spent: Arc<AtomicU64>,
    work_limit: u64,
    memory_limit: usize,
    threads: usize,
}

impl Budget {
    pub fn unlimited() -> Self {
        Self {
            out_of_time: Arc::new(|| false),
            spent: Arc::default(),
            work_limit: u64::MAX,
            memory_limit: usize::MAX,
            threads: 1,
        }
    }

    pub fn with_clock(self, out_of_time: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { out_of_time: Arc::new(out_of_time), ..self }
    }

    /// A budget that also runs out of time as soon as `cancelled` is true.
    pub fn until(&self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let out_of_time = self.out_of_time.clone();
        self.clone().with_clock(move || cancelled() || out_of_time())
    }

    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// A budget that also ends after `work` more units.
    pub fn slice(&self, work: u64) -> Self {
        let work_limit = self.work_limit.min(self.spent().saturating_add(work));
        Self { work_limit, ..self.clone() }
    }

    /// Records work. It costs an atomic addition, so hot loops call it in batches.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<(), Exhausted> {
        let before = self.spent.fetch_add(work, Relaxed);
        let after = before.saturating_add(work);
        if after > self.work_limit || (before ^ after) >> CLOCK_PERIOD_BITS != 0 {
            self.check()
        } else {
            Ok(())
        }
    }

    /// Reads the clock now. After a slice has ended, this tells whether to cut another.
    pub fn check(&self) -> Result<(), Exhausted> {
        if (self.out_of_time)() {
            Err(Exhausted::Time)
        } else if self.spent() > self.work_limit {
            Err(Exhausted::Work)
        } else {
            Ok(())
        }
    }

    /// Asks whether the caller's data may grow to `bytes` in all.
    pub fn fits(&self, bytes: usize) -> Result<(), Exhausted> {
        if bytes <= self.memory_limit { Ok(()) } else { Err(Exhausted::Memory) }
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn threads(&self) -> usize {
        self.threads
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_ends_before_its_parent_and_charges_it() {
        let budget = Budget::unlimited().slice(100);
        assert_eq!(budget.slice(10).spend(11), Err(Exhausted::Work));
        assert_eq!(budget.check(), Ok(()));
        assert_eq!(budget.slice(1000).spend(90), Err(Exhausted::Work));
    }

    #[test]
    fn small_steps_reach_the_clock() {
        let budget = Budget::unlimited().with_clock(|| true);
        let outcome = (0..1 << CLOCK_PERIOD_BITS).try_for_each(|_| budget.spend(1));
        assert_eq!(outcome, Err(Exhausted::Time));
    }
}
