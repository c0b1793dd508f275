//! What was asked, and what came of it.

use std::rc::Rc;

use orrery_api::{Document, Job, Report, Request, Settings, Task, Verdict};

use super::schedule::SHORT_SECONDS;

pub struct Input {
    /// Grows with each change to the text or the settings.
    pub revision: u32,
    pub document: Document,
    pub settings: Settings,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

impl Input {
    pub fn request(&self, job: Job) -> Request {
        let (document, settings) = (self.document.clone(), self.settings.clone());
        Request { revision: self.revision, document, settings, job }
    }

    /// Whether the task has the same answer for both inputs.
    pub fn agrees_on(&self, task: &Task, other: &Self) -> bool {
        let for_one_size = matches!(
            task,
            Task::Check | Task::Explore | Task::Minimize | Task::ExplainClause { .. }
        );
        self == other
            || !for_one_size
                && self.document == other.document
                && self.settings.options == other.settings.options
    }
}

#[derive(Clone)]
pub struct Run {
    pub task: Task,
    pub input: Rc<Input>,
    /// The final report, or the latest partial one.
    pub report: Option<Rc<Report>>,
    pub status: Status,
    pub millis: f64,
    /// Whether the user asked for it, so that it had no time limit.
    pub asked: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Running,
    Done,
    Stopped,
    /// The worker died, and this sentence says why.
    Failed(String),
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.report.as_ref().map(Rc::as_ptr) == other.report.as_ref().map(Rc::as_ptr)
            && (&self.task, &self.input, &self.status) == (&other.task, &other.input, &other.status)
    }
}

impl Run {
    /// Whether it used up the short budget, so that more time might give more.
    pub fn was_hurried(&self) -> bool {
        !self.asked && self.millis >= SHORT_SECONDS * 1000.0
    }

    /// Absent until it is settled, which a violation does at once.
    pub fn verdict(&self) -> Option<Verdict> {
        let so_far = self.report.as_ref().map_or(Verdict::Unknown, |report| {
            // Exploring has judged the properties, whether or not R_min was found in time.
            let explored = self.task == Task::Minimize && report.complete == Some(true);
            match report.verdict {
                Verdict::Unknown if explored => {
                    Verdict::overall(report.properties.iter().map(|property| property.verdict))
                }
                verdict => verdict,
            }
        });
        (self.status != Status::Running || so_far == Verdict::Violated).then_some(so_far)
    }
}

pub fn same_kind(one: &Task, other: &Task) -> bool {
    std::mem::discriminant(one) == std::mem::discriminant(other)
}
