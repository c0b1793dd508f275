//! What a language gives the engine, and what it gets in return.

use orrery_api::{
    Completion, EventBody, Message, OptionControl, Progress, Report, Settings, Severity,
    SizeControl, Task, TokenClass, Verdict,
};
use orrery_logic::{Budget, Diagnostic, Exhausted, Span};

use crate::{Lines, System, wording};

/// A text that has been read, perhaps with errors. Offsets here count bytes.
pub trait Model {
    fn diagnostics(&self) -> &[Diagnostic];

    fn outline(&self) -> Outline;

    fn fixtures(&self) -> Fixtures {
        Fixtures::default()
    }

    fn hover(&self, offset: usize) -> Option<(Span, String)>;

    fn completions(&self, offset: usize) -> Vec<Completion>;

    fn definition(&self, offset: usize) -> Option<Span>;

    /// Whether `Task::Diagram` has anything to draw.
    fn has_diagram(&self) -> bool {
        true
    }

    fn is_sketch(&self) -> bool {
        false
    }

    /// The instance at the context's sizes. Asked only of a text without errors, as is `run`.
    fn system<'a>(&'a self, context: &Context<'a>) -> Result<Box<dyn System + 'a>, Refusal>;

    fn run(&self, task: &Task, context: &Context) -> Result<Report, Refusal>;
}

#[derive(Default)]
pub struct Outline {
    pub tokens: Vec<(Span, TokenClass)>,
    pub sizes: Vec<SizeControl>,
    pub options: Vec<OptionControl>,
}

/// What the repair of an exercise must leave alone, in words, such as "axiom `r(X)`". Only a
/// language in which an action's body could smuggle in a declaration needs any.
#[derive(Default)]
pub struct Fixtures {
    pub exactly: Vec<String>,
    /// A repair may add to these.
    pub at_least: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    pub lines: &'a Lines<'a>,
    send: Sender<'a>,
}

type Sender<'a> = &'a dyn Fn(EventBody);

impl<'a> Context<'a> {
    pub fn new(
        settings: &'a Settings,
        budget: &'a Budget,
        lines: &'a Lines<'a>,
        send: Sender<'a>,
    ) -> Self {
        Self { settings, budget, lines, send }
    }

    pub fn progress(&self, message: impl Into<String>) {
        (self.send)(EventBody::Progress(Progress { message: message.into() }));
    }

    /// Sends all that is known so far, so that it survives if the run is stopped.
    pub fn partial(&self, report: Report) {
        (self.send)(EventBody::Partial(Box::new(report)));
    }
}

/// Why there is no answer.
#[derive(Clone, Debug)]
pub enum Refusal {
    Source(Vec<Diagnostic>),
    /// Bad sizes or options, or a task that the language does not have.
    Request(String),
    /// A limit was reached, or the method cannot tell.
    Unknown(String),
}

impl From<Exhausted> for Refusal {
    fn from(exhausted: Exhausted) -> Self {
        Self::Unknown(exhausted.to_string())
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Source(vec![diagnostic])
    }
}

impl Refusal {
    pub fn request(message: impl Into<String>) -> Self {
        Self::Request(message.into())
    }

    pub fn report(self, lines: &Lines) -> Report {
        let diagnostics: Vec<_> = match self {
            Self::Source(diagnostics) => diagnostics.iter().map(|d| lines.message(d)).collect(),
            Self::Request(message) => {
                vec![Message { severity: Severity::Error, message, location: None, hints: vec![] }]
            }
            Self::Unknown(reason) => {
                let summary = format!("No answer: {reason}.");
                return Report { verdict: Verdict::Unknown, summary, ..Report::default() };
            }
        };
        let summary = wording::errors(&diagnostics);
        Report { verdict: Verdict::Error, summary, diagnostics, ..Report::default() }
    }
}
