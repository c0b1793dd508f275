//! A [`Request`] in, a stream of [`Event`]s out. The engine keeps nothing between requests.
//!
//! Each language implements [`Model`], and [`System`] for one of its instances. Everything
//! else here, and both front ends, are written once against those two traits.

pub mod classroom;
pub mod draw;
mod editor;
mod first_order;
mod graph;
mod languages;
mod lines;
mod mercury;
mod model;
pub mod picture;
mod step;
mod system;
mod threshold;
pub mod wording;

pub use lines::Lines;
pub use model::{Context, Fixtures, Model, Outline, Refusal};
pub use orrery_api as api;
pub use orrery_logic::{Budget, Exhausted};
pub use system::{Disabled, Moves, System};

use std::cell::RefCell;

use orrery_api::{Event, EventBody, Job, Report, Request, Task, Verdict, limits};

use first_order::FirstOrder;

/// Answers one request. The last event, and no other, is final.
pub fn answer(request: &Request, budget: &Budget, send: &mut dyn FnMut(Event)) {
    respond(request, budget, send, |request, context| {
        if let Job::Run(task) = &request.job
            && let Some(report) = classroom::answer(task, context.budget)
        {
            return Ok(EventBody::Done(Box::new(report)));
        }
        let (document, settings) = (&request.document, &request.settings);
        dispatch(request, &*languages::open(document.language(), &document.text, settings), context)
    });
}

/// Like [`answer`], for a request that [is basic](Request::is_basic). A program that calls only
/// this links no prover and no other language, and is half the size.
pub fn answer_basic(request: &Request, budget: &Budget, send: &mut dyn FnMut(Event)) {
    respond(request, budget, send, |request, context| {
        if !request.is_basic() {
            return Err(Refusal::request("this needs the whole engine"));
        }
        let (document, settings) = (&request.document, &request.settings);
        dispatch(
            request,
            &FirstOrder::basic(&document.text, document.language(), settings),
            context,
        )
    });
}

fn respond(
    request: &Request,
    budget: &Budget,
    send: &mut dyn FnMut(Event),
    work: fn(&Request, &Context) -> Result<EventBody, Refusal>,
) {
    let send = RefCell::new(send);
    let send = |body| send.borrow_mut()(Event { revision: request.revision, body });
    let lines = Lines::new(&request.document.text);
    let outcome = if request.document.text.len() > limits::SOURCE_BYTES {
        Err(Refusal::request("the text is over the limit of 1 MB"))
    } else {
        work(request, &Context::new(&request.settings, budget, &lines, &send))
    };
    send(outcome.unwrap_or_else(|refusal| EventBody::Done(Box::new(refusal.report(&lines)))));
}

fn dispatch(request: &Request, model: &dyn Model, context: &Context) -> Result<EventBody, Refusal> {
    let language = request.document.language();
    Ok(match &request.job {
        Job::Editor(query) => EventBody::Editor(editor::answer(query, language, model, context)),
        _ if model.diagnostics().iter().any(|diagnostic| diagnostic.is_error()) => {
            return Err(Refusal::Source(model.diagnostics().to_vec()));
        }
        Job::Graph(query) => EventBody::Graph(graph::answer(query, model, context)?),
        Job::Step(query) => EventBody::Step(step::answer(query, model, context)?),
        Job::Run(task) => EventBody::Done(Box::new(run(task, model, context))),
    })
}

fn run(task: &Task, model: &dyn Model, context: &Context) -> Report {
    let outcome = match task {
        Task::Check => {
            Ok(Report { verdict: Verdict::Ok, summary: "No errors.".into(), ..Report::default() })
        }
        _ => model.run(task, context),
    };
    let mut report = outcome.unwrap_or_else(|refusal| refusal.report(context.lines));
    report.diagnostics.extend(model.diagnostics().iter().map(|d| context.lines.message(d)));
    report
}
