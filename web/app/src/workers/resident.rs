//! The queue of quick requests. One that nobody waits for any more is never sent.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use orrery_api::{EventBody, Job, Report, Request, Verdict};
use yew::Callback;

use super::process::{Allowance, Outcome, Process};

const ALLOWANCE: Allowance = Allowance { seconds: 3.0, megabytes: 256 };

#[derive(Clone)]
pub struct Resident(Rc<RefCell<Queue>>);

/// Dropping it withdraws the request.
#[must_use]
pub struct Ticket {
    _on_answer: Rc<Callback<EventBody>>,
}

type Waiter = Weak<Callback<EventBody>>;

struct Queue {
    process: Process,
    current: Option<Waiter>,
    waiting: VecDeque<(Request, Waiter)>,
}

impl Resident {
    pub fn start() -> Self {
        Self(Rc::new_cyclic(|queue: &Weak<RefCell<Queue>>| {
            let queue = queue.clone();
            let process = Process::new(Callback::from(move |outcome| {
                if let Some(queue) = queue.upgrade() {
                    Self(queue).receive(outcome);
                }
            }));
            RefCell::new(Queue { process, current: None, waiting: VecDeque::new() })
        }))
    }

    pub fn ask(&self, request: Request, on_answer: Callback<EventBody>) -> Ticket {
        let on_answer = Rc::new(on_answer);
        let mut queue = self.0.borrow_mut();
        queue.waiting.retain(|(_, waiter)| waiter.strong_count() > 0);
        // Someone who is typing notices a wait more than someone who is looking at a picture.
        let place = if matches!(request.job, Job::Editor(_)) { 0 } else { queue.waiting.len() };
        queue.waiting.insert(place, (request, Rc::downgrade(&on_answer)));
        queue.advance();
        Ticket { _on_answer: on_answer }
    }

    fn receive(&self, outcome: Outcome) {
        let answer = match outcome {
            Outcome::Event(body) if !body.is_final() => return,
            Outcome::Event(body) => body,
            Outcome::Failed(summary) => {
                let report = Report { verdict: Verdict::Unknown, summary, ..Report::default() };
                EventBody::Done(Box::new(report))
            }
        };
        let waiter = self.0.borrow_mut().current.take();
        self.0.borrow_mut().advance();
        if let Some(on_answer) = waiter.and_then(|waiter| waiter.upgrade()) {
            on_answer.emit(answer);
        }
    }
}

impl Queue {
    fn advance(&mut self) {
        while self.current.is_none()
            && let Some((request, waiter)) = self.waiting.pop_front()
        {
            if waiter.strong_count() > 0 {
                self.process.send(&request, ALLOWANCE);
                self.current = Some(waiter);
            }
        }
    }
}
