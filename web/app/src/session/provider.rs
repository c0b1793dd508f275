//! The component that offers the session to all the others.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use orrery_api::Progress;
use yew::html::ChildrenProps;
use yew::prelude::*;

use super::Session;
use super::action::Action;
use super::controller::Controller;

pub struct SessionProvider {
    controller: Rc<RefCell<Controller>>,
    _listeners: [EventListener; 4],
}

impl Component for SessionProvider {
    type Message = ();
    type Properties = ChildrenProps;

    fn create(context: &Context<Self>) -> Self {
        let scope = context.link().clone();
        let controller = Rc::new_cyclic(|controller: &Weak<RefCell<Controller>>| {
            let controller = controller.clone();
            // Only the redrawing is left to Yew. Its queue may lag, and a page that is being
            // closed would never get to the last keystroke.
            RefCell::new(Controller::start(Callback::from(move |action| {
                if let Some(controller) = controller.upgrade() {
                    controller.borrow_mut().handle(action);
                    scope.send_message(());
                }
            })))
        });
        let _listeners = listen(controller.borrow().session());
        Self { controller, _listeners }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let controller = self.controller.borrow();
        html! {
            <ContextProvider<Session> context={controller.session()}>
                <ContextProvider<Progress> context={controller.progress.clone()}>
                    {context.props().children.clone()}
                </ContextProvider<Progress>>
            </ContextProvider<Session>>
        }
    }
}

fn listen(Session { send, drafts, .. }: Session) -> [EventListener; 4] {
    let send = |action: fn() -> Action| {
        let send = send.clone();
        move |_: &Event| send.emit(action())
    };
    let warn = move |event: &Event| {
        if drafts.borrow().has_stranded() {
            event.prevent_default();
        }
    };
    let may_prevent = EventListenerOptions::enable_prevent_default();
    [
        EventListener::new(&window(), "hashchange", send(|| Action::OpenFragment)),
        EventListener::new(&window(), "pagehide", send(|| Action::Save)),
        EventListener::new(&document(), "visibilitychange", send(|| Action::Save)),
        EventListener::new_with_options(&window(), "beforeunload", may_prevent, warn),
    ]
}
