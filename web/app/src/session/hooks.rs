//! How a component reaches the session.

use std::rc::Rc;

use orrery_api::{EventBody, Job, Progress, Task};
use yew::prelude::*;

use super::action::Action;
use super::{Input, Run, Session};

#[hook]
pub fn use_session() -> Session {
    use_context().expect("every component is inside the provider")
}

/// The running task's latest word. It is kept apart from the session because it changes often.
#[hook]
pub fn use_progress() -> Progress {
    use_context().unwrap_or_default()
}

/// Keeps a task up to date, under the short budget, for as long as the component is shown.
#[hook]
pub fn use_run(task: Option<Task>) -> Option<Run> {
    let session = use_session();
    let send = session.send.clone();
    use_effect_with((task.clone(), session.checked().cloned()), move |(task, _)| {
        if let Some(task) = task {
            send.emit(Action::Want(task.clone()));
        }
    });
    session.run(&task?).cloned()
}

#[derive(Clone)]
pub struct Answer {
    /// The final event. A refusal or a crash is `Done`, with a report that says so.
    pub body: Option<Rc<EventBody>>,
    /// Whether `body` still answers an earlier question.
    pub pending: bool,
}

/// Asks the resident worker, and asks again whenever the input or the job changes.
#[hook]
pub fn use_answer(input: Option<Rc<Input>>, job: Option<Job>) -> Answer {
    let resident = use_session().resident;
    let question = input.zip(job);
    let latest = use_state(|| None);
    let setter = latest.setter();
    use_effect_with(question.clone(), move |question| {
        let ticket = question.clone().map(|question| {
            let request = question.0.request(question.1.clone());
            let keep = move |body| setter.set(Some((question.clone(), Rc::new(body))));
            resident.ask(request, Callback::from(keep))
        });
        move || drop(ticket)
    });
    let latest = latest.as_ref().filter(|_| question.is_some());
    Answer {
        body: latest.map(|(_, body)| body.clone()),
        pending: latest.map(|(answered, _)| answered) != question.as_ref(),
    }
}
