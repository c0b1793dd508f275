//! Runs a request under the limits, with progress on the terminal.
//!
//! The engines poll their budget and stop by themselves. They run on a thread of their own so that
//! the limits hold even through a step that does not poll, as Stop does in the page.

use std::collections::HashSet;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use orrery_engine::api::{EventBody, Report, Request, Verdict};
use orrery_engine::wording::headline;
use orrery_engine::{Budget, Exhausted, Lines, Refusal};

use crate::arguments::Limits;

const GLANCE: Duration = Duration::from_millis(50);
/// A run that ends sooner than this shows no progress.
const QUIET_START: Duration = Duration::from_millis(200);
/// After the time limit, for putting what was found into words.
const GRACE: Duration = Duration::from_millis(750);
/// The program itself, and what the allocator keeps in hand.
const UNCOUNTED_BYTES: usize = 64 << 20;
const STACK_BYTES: usize = 16 << 20;

impl Limits {
    /// The clock starts now.
    pub fn budget(&self) -> Budget {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let budget = Budget::unlimited()
            .with_memory(self.bytes())
            .with_threads(self.threads.map_or_else(cores, usize::from));
        match self.timeout.and_then(|timeout| Instant::now().checked_add(timeout)) {
            Some(deadline) => budget.with_clock(move || Instant::now() >= deadline),
            None => budget,
        }
    }

    fn bytes(&self) -> usize {
        self.memory.saturating_mul(1 << 20)
    }

    /// The limit that the engine should have noticed by now, if there is one.
    fn overrun(&self, elapsed: Duration) -> Option<Exhausted> {
        let held = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem);
        if self.timeout.is_some_and(|timeout| elapsed.saturating_sub(GRACE) > timeout) {
            Some(Exhausted::Time)
        } else {
            let most = self.bytes().saturating_add(self.bytes() / 4 + UNCOUNTED_BYTES);
            (held > most).then_some(Exhausted::Memory)
        }
    }
}

/// The latest that the engine has said.
#[derive(Default)]
struct News {
    progress: String,
    partial: Option<Box<Report>>,
}

/// The engine may still be running when this returns, so the process should then end.
pub fn to_completion(request: &Request, limits: &Limits) -> Report {
    let (news, (finish, finished)) = (Arc::new(Mutex::new(News::default())), channel());
    let (request, budget, outbox) = (request.clone(), limits.budget(), news.clone());
    let work = move || {
        orrery_engine::answer(&request, &budget, &mut |event| match event.body {
            EventBody::Progress(progress) => outbox.lock().unwrap().progress = progress.message,
            EventBody::Partial(report) => outbox.lock().unwrap().partial = Some(report),
            EventBody::Done(report) => drop(finish.send(report)),
            _ => {}
        });
    };
    if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        return cut_short(None, format!("the engine could not be started ({error})"));
    }
    let mut display = Display::new();
    let reason = loop {
        match finished.recv_timeout(GLANCE) {
            Ok(report) => return *report,
            Err(RecvTimeoutError::Disconnected) => break "Orrery met a fault of its own".into(),
            Err(RecvTimeoutError::Timeout) => display.show(&news.lock().unwrap()),
        }
        if let Some(exhausted) = limits.overrun(display.bar.elapsed()) {
            break exhausted.to_string();
        }
    };
    let partial = news.lock().unwrap().partial.take();
    cut_short(partial, reason)
}

fn cut_short(partial: Option<Box<Report>>, reason: String) -> Report {
    match partial {
        Some(report) => Report {
            verdict: report.verdict.min(Verdict::Unknown),
            summary: format!("{} The run ended early: {reason}.", report.summary),
            ..*report
        },
        None => Refusal::Unknown(reason).report(&Lines::new("")),
    }
}

/// It draws on standard error, and only if that is a terminal.
struct Display {
    bar: ProgressBar,
    announced: HashSet<String>,
}

impl Display {
    fn new() -> Self {
        let style =
            ProgressStyle::with_template("{elapsed:>4} {wide_msg}").expect("valid template");
        Self { bar: ProgressBar::new_spinner().with_style(style), announced: HashSet::new() }
    }

    fn show(&mut self, news: &News) {
        for property in news.partial.iter().flat_map(|report| report.properties.chunks(1)) {
            if property[0].verdict == Verdict::Violated
                && self.announced.insert(property[0].name.clone())
            {
                self.bar.println(format!("{}; still searching.", headline(property, "")));
            }
        }
        if self.bar.elapsed() > QUIET_START {
            self.bar.set_message(news.progress.clone());
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
