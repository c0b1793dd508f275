//! Counts work in a hot loop, and passes it on to the shared budget in batches.

use orrery_logic::{Budget, Exhausted};

const BATCH: u64 = 4096;

pub struct Meter {
    budget: Budget,
    /// This meter's work alone, so that choices made by it do not depend on other threads.
    total: u64,
    reported: u64,
    limit: u64,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), total: 0, reported: 0, limit: u64::MAX }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// Makes this meter, but not its budget, run out after about `work` more units.
    pub fn allow(&mut self, work: u64) {
        self.limit = self.total.saturating_add(work);
    }

    #[inline]
    pub fn add(&mut self, work: usize) {
        self.total += work as u64;
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        self.spend_holding(work, || 0)
    }

    /// Also asks, now and then, whether the caller's data still fit.
    #[inline]
    pub fn spend_holding(
        &mut self,
        work: usize,
        bytes: impl FnOnce() -> usize,
    ) -> Result<(), Exhausted> {
        self.add(work);
        if self.total - self.reported < BATCH { Ok(()) } else { self.report(bytes()) }
    }

    #[cold]
    fn report(&mut self, bytes: usize) -> Result<(), Exhausted> {
        let unreported = self.total - std::mem::replace(&mut self.reported, self.total);
        self.budget.spend(unreported)?;
        self.budget.fits(bytes)?;
        if self.total > self.limit { Err(Exhausted::Work) } else { Ok(()) }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        // If this was too much, whoever spends next finds out.
        let _ = self.report(0);
    }
}
