//! Runs a request under the limits, with progress on the terminal.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use orrery_engine::Budget;
use orrery_engine::api::{EventBody, Report, Request, Verdict};
use orrery_engine::wording::headline;

use crate::arguments::Limits;

/// A run that ends sooner than this shows no progress.
const QUIET_START: Duration = Duration::from_millis(200);

impl Limits {
    /// The clock starts now.
    pub fn budget(&self) -> Budget {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let budget = Budget::unlimited()
            .with_memory(self.memory.saturating_mul(1 << 20))
            .with_threads(self.threads.map_or_else(cores, usize::from));
        match self.timeout.and_then(|timeout| Instant::now().checked_add(timeout)) {
            Some(deadline) => budget.with_clock(move || Instant::now() >= deadline),
            None => budget,
        }
    }
}

pub fn to_completion(request: &Request, limits: &Limits) -> Report {
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{elapsed:>4} {wide_msg}").expect("valid template");
    let bar = ProgressBar::new_spinner().with_style(style);
    let mut announced = HashSet::new();
    let mut last = Report::default();
    orrery_engine::answer(request, &limits.budget(), &mut |event| match event.body {
        EventBody::Progress(progress) if bar.elapsed() > QUIET_START => {
            bar.set_message(progress.message);
        }
        EventBody::Partial(report) => {
            for property in report.properties.chunks(1) {
                if property[0].verdict == Verdict::Violated
                    && announced.insert(property[0].name.clone())
                {
                    bar.println(format!("{}; still searching.", headline(property, "")));
                }
            }
        }
        EventBody::Done(report) => last = *report,
        _ => {}
    });
    bar.finish_and_clear();
    last
}
