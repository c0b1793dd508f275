//! Layered threshold automata. Parameters are the sizes, and a state counts the processes in each
//! state of one layer.

mod editor;
mod figures;
mod moves;
mod reports;
mod simulator;
mod sizes;

use orrery_api::{Completion, Report, Task};
use orrery_logic::{Diagnostic, Span};
use orrery_threshold::{Analysis, analyse};

use crate::{Context, Model, Outline, Refusal, System};

pub struct Threshold<'a> {
    text: &'a str,
    analysis: Analysis,
}

impl<'a> Threshold<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, analysis: analyse(text) }
    }

    fn model(&self) -> Result<&orrery_threshold::Model, Refusal> {
        self.analysis.model.as_ref().ok_or_else(|| Refusal::Source(self.diagnostics().to_vec()))
    }
}

impl Model for Threshold<'_> {
    fn diagnostics(&self) -> &[Diagnostic] {
        &self.analysis.diagnostics
    }

    fn outline(&self) -> Outline {
        let sizes = self.analysis.model.as_ref().map(sizes::controls).unwrap_or_default();
        Outline { tokens: self.highlights(), sizes, options: Vec::new() }
    }

    fn hover(&self, offset: usize) -> Option<(Span, String)> {
        self.explain(offset)
    }

    fn completions(&self, offset: usize) -> Vec<Completion> {
        self.suggestions(offset)
    }

    fn definition(&self, offset: usize) -> Option<Span> {
        self.analysis.symbol_at(offset).map(|(_, symbol)| symbol.span)
    }

    fn system<'a>(&'a self, context: &Context<'a>) -> Result<Box<dyn System + 'a>, Refusal> {
        let model = self.model()?;
        let instance = sizes::instance(model, context)?;
        let instance =
            instance.ok_or_else(|| Refusal::request(sizes::no_instance(model, context)))?;
        Ok(Box::new(simulator::Simulator { instance, context: *context }))
    }

    fn run(&self, task: &Task, context: &Context) -> Result<Report, Refusal> {
        let model = self.model()?;
        match task {
            Task::Explore => reports::explore(model, context),
            Task::Verify { .. } => reports::verify(model, context),
            Task::Diagram => Ok(reports::diagram(model)),
            _ => {
                Err(Refusal::request("a threshold automaton can be checked, explored or verified"))
            }
        }
    }
}
