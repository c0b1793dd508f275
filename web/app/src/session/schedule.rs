//! Decides what the disposable worker runs next, and records what it reports.

use std::rc::Rc;

use orrery_api::{EventBody, Report, Task};
use yew::Callback;

use super::run::same_kind;
use super::{Input, Run, State, Status};
use crate::workers::{Allowance, Order, Outcome, Runner};

/// The time limit of a run that nobody asked for.
pub const SHORT_SECONDS: f64 = 5.0;

pub struct Schedule {
    runner: Runner,
    /// The current order's latest report.
    report: Option<Rc<Report>>,
}

impl Schedule {
    pub fn new(on_outcome: Callback<Outcome>) -> Self {
        Self { runner: Runner::new(on_outcome), report: None }
    }

    /// The input has settled: drops the work that it makes pointless, and puts `task` first.
    pub fn follow(&mut self, state: &mut State, task: Task) {
        let input = state.input.clone();
        let is_stale = |order: &Order| !order.input.agrees_on(&order.task, &input);
        self.runner.waiting.retain(|order| !is_stale(order));
        if self.runner.current().is_some_and(is_stale) {
            self.abandon(state);
        }
        if !self.runner.orders().any(|order| order.task == task) {
            self.runner.waiting.push_front(order(state, task, input, SHORT_SECONDS));
        }
    }

    /// Queues the task, unless its answer is known or on its way.
    pub fn want(&mut self, state: &mut State, task: Task) {
        let Some(input) = state.checked.clone() else { return };
        let serves = |other: &Task, of: &Input| *other == task && of.agrees_on(&task, &input);
        if state.runs.iter().any(|run| serves(&run.task, &run.input))
            || self.runner.orders().any(|order| serves(&order.task, &order.input))
        {
            return;
        }
        let is_replaced = |order: &Order| same_kind(&order.task, &task) && !order.is_asked();
        self.runner.waiting.retain(|order| !is_replaced(order));
        if self.runner.current().is_some_and(is_replaced) {
            self.abandon(state);
        }
        self.runner.waiting.push_back(order(state, task, input, SHORT_SECONDS));
    }

    /// Runs the task now and without a time limit. Automatic work that it displaces comes after.
    pub fn start(&mut self, state: &mut State, task: Task, depth: Option<usize>) {
        if let Some(displaced) = self.abandon(state).filter(|order| !order.is_asked()) {
            self.runner.waiting.push_front(displaced);
        }
        self.runner.waiting.retain(|order| !same_kind(&order.task, &task));
        let order = Order { depth, ..order(state, task, state.input.clone(), f64::INFINITY) };
        record(state, &order, None, Status::Running, 0.0);
        self.runner.waiting.push_front(order);
    }

    pub fn stop(&mut self, state: &mut State) {
        self.end(state, Status::Stopped);
        for order in self.runner.waiting.drain(..) {
            record(state, &order, None, Status::Stopped, 0.0);
        }
    }

    pub fn receive(&mut self, state: &mut State, outcome: Outcome) {
        match outcome {
            Outcome::Event(EventBody::Partial(report)) => {
                self.report = Some(report.into());
                if let Some(order) = self.runner.current() {
                    record(state, order, self.report.clone(), Status::Running, 0.0);
                }
            }
            Outcome::Event(EventBody::Done(report)) => {
                self.report = Some(report.into());
                self.end(state, Status::Done);
            }
            Outcome::Event(_) => {}
            Outcome::Failed(reason) => self.end(state, Status::Failed(reason)),
        }
    }

    /// Starts the next order if the worker is free. Says whether it did.
    pub fn advance(&mut self) -> bool {
        self.runner.advance()
    }

    pub fn running(&self) -> Option<&Task> {
        self.runner.current().map(|order| &order.task)
    }

    fn end(&mut self, state: &mut State, status: Status) {
        if let Some(order) = self.runner.finish() {
            record(state, &order, self.report.take(), status, self.runner.millis());
        }
    }

    /// Ends the current order. If it has shown nothing yet, the run before it stays on show.
    fn abandon(&mut self, state: &mut State) -> Option<Order> {
        let order = self.runner.current()?.clone();
        if order.is_asked() || self.report.is_some() {
            self.end(state, Status::Stopped);
        } else {
            self.runner.finish();
        }
        Some(order)
    }
}

fn order(state: &State, task: Task, input: Rc<Input>, seconds: f64) -> Order {
    Order { task, input, depth: None, allowance: Allowance { seconds, megabytes: state.megabytes } }
}

fn record(
    state: &mut State,
    order: &Order,
    report: Option<Rc<Report>>,
    status: Status,
    millis: f64,
) {
    state.runs.retain(|run| !same_kind(&run.task, &order.task));
    let (task, input, asked) = (order.task.clone(), order.input.clone(), order.is_asked());
    state.runs.push(Run { task, input, report, status, millis, asked });
}
