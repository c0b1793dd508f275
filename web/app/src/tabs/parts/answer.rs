//! Quick answers, unpacked.

use std::ops::Deref;
use std::rc::Rc;

use orrery_api::{EventBody, Job};
use yew::prelude::*;

use crate::session::{Input, use_answer};

type Pick<T> = fn(&EventBody) -> Option<&T>;

/// Part of an answer. It is cheap to clone and to compare, however large it is.
pub struct Shared<T> {
    body: Rc<EventBody>,
    pick: Pick<T>,
    /// What it answers. The states in it mean nothing with any other input.
    pub input: Rc<Input>,
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { body: self.body.clone(), pick: self.pick, input: self.input.clone() }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.body, &other.body)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        (self.pick)(&self.body).expect("it was picked once already")
    }
}

pub struct Reply<T> {
    pub value: Option<Shared<T>>,
    /// Why there is no value, if the engine said.
    pub refusal: Option<String>,
    pub pending: bool,
}

#[hook]
pub fn use_reply<T>(input: Option<Rc<Input>>, job: Option<Job>, pick: Pick<T>) -> Reply<T>
where
    T: 'static,
{
    let answer = use_answer(input.clone(), job);
    let answered = use_mut_ref(|| None);
    if !answer.pending || answered.borrow().is_none() {
        answered.replace(input);
    }
    let refusal = answer.body.as_deref().and_then(|body| match body {
        EventBody::Done(report) => Some(match report.diagnostics.first() {
            Some(diagnostic) => diagnostic.message.clone(),
            None => report.summary.clone(),
        }),
        _ => None,
    });
    let body = answer.body.filter(|body| pick(body).is_some());
    let value =
        body.zip(answered.borrow().clone()).map(|(body, input)| Shared { body, pick, input });
    Reply { value, refusal, pending: answer.pending }
}
