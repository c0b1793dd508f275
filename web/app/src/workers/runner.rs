//! The queue of long runs.

use std::collections::VecDeque;
use std::rc::Rc;

use orrery_api::{Job, Task};
use yew::Callback;

use super::process::{Allowance, Outcome, Process};
use crate::browser::now;
use crate::session::Input;

#[derive(Clone)]
pub struct Order {
    pub task: Task,
    pub input: Rc<Input>,
    /// Replaces the input's own depth.
    pub depth: Option<usize>,
    pub allowance: Allowance,
}

impl Order {
    /// Whether the user asked for it, which lifts the time limit.
    pub fn is_asked(&self) -> bool {
        self.allowance.seconds.is_infinite()
    }
}

pub struct Runner {
    process: Process,
    current: Option<Order>,
    started: f64,
    pub waiting: VecDeque<Order>,
}

impl Runner {
    pub fn new(on_outcome: Callback<Outcome>) -> Self {
        let process = Process::new(on_outcome);
        Self { process, current: None, started: 0.0, waiting: VecDeque::new() }
    }

    pub fn current(&self) -> Option<&Order> {
        self.current.as_ref()
    }

    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        self.current.iter().chain(&self.waiting)
    }

    /// How long the latest order has been running.
    pub fn millis(&self) -> f64 {
        now() - self.started
    }

    /// Starts the next order, if there is one and the worker is free. Says whether it did.
    pub fn advance(&mut self) -> bool {
        if self.current.is_some() {
            return false;
        }
        let Some(order) = self.waiting.pop_front() else { return false };
        let mut request = order.input.request(Job::Run(order.task.clone()));
        request.settings.depth = order.depth.or(request.settings.depth);
        self.process.send(&request, order.allowance);
        self.started = now();
        self.current = Some(order);
        true
    }

    /// Frees the worker, ending its run if that has not ended by itself.
    pub fn finish(&mut self) -> Option<Order> {
        self.process.cancel();
        self.current.take()
    }
}
