//! The bar across the top.

use yew::prelude::*;

use super::{examples::Examples, help::Help, options::Options, share::Share, sizes::SizeControls};
use crate::browser;
use crate::session::{Session, use_session};
use crate::tabs::classroom::Exercises;
use crate::widgets::{DialogButton, Icon};

#[derive(PartialEq, Properties)]
pub struct BarProps {
    pub on_tour: Callback<()>,
}

#[component]
pub fn Bar(props: &BarProps) -> Html {
    let session = use_session();
    let whole = !browser::is_embedded();
    let (icon, label) = if session.is_busy() { ("stop", "Stop") } else { ("play", "Run") };
    html! {
        <header class="bar">
            <div class="bar-group">
                <h1 class="brand">{logo()}<span class="brand-name">{"Orrery"}</span></h1>
                if whole {
                    <DialogButton title="Examples" wide=true label={html! {
                        <>{"Examples"}<Icon name="chevron-down" /></>
                    }}><Examples /></DialogButton>
                    <DialogButton title="Exercises" wide=true label={html! { "Exercises" }}>
                        <Exercises />
                    </DialogButton>
                }
            </div>
            <div class="bar-group bar-settings">
                <SizeControls />
                if whole {
                    <DialogButton title="Options" class="square" label={html! { <Icon name="sliders" /> }}>
                        <Options />
                    </DialogButton>
                }
            </div>
            <div class="bar-group">
                <button class="button primary run" onclick={session.on(|session, _| run_or_stop(session))}>
                    <Icon name={icon} />{label}
                </button>
                if whole {
                    <DialogButton title="Share" label={html! {
                        <><Icon name="link" /><span class="wide-only">{"Share"}</span></>
                    }}><Share /></DialogButton>
                    <DialogButton title="Help" class="square" wide=true label={html! { <Icon name="help" /> }}>
                        <Help on_tour={&props.on_tour} />
                    </DialogButton>
                } else {
                    <button class="button" onclick={session.on(|session, _| open_whole(session))}>
                        <Icon name="external" /><span class="wide-only">{"Open in Orrery"}</span>
                    </button>
                }
            </div>
        </header>
    }
}

pub fn run_or_stop(session: &Session) {
    if session.is_busy() { session.stop() } else { session.start(session.live_task()) }
}

fn open_whole(session: &Session) {
    let opened = session.link().to_fragment().ok().and_then(|fragment| {
        gloo::utils::window()
            .open_with_url(&format!("{}#{fragment}", browser::base_address()))
            .ok()?
    });
    if opened.is_none() {
        session.notify("A new tab could not be opened. Download the file instead.");
    }
}

fn logo() -> Html {
    html! {
        <svg viewBox="0 0 32 32" aria-hidden="true" fill="currentColor">
            <g fill="none" stroke="currentColor" stroke-width="1.5">
                <circle cx="16" cy="16" r="13" /><circle cx="16" cy="16" r="7.5" />
            </g>
            <circle cx="16" cy="16" r="3.5" />
            <circle cx="25.2" cy="6.8" r="3.5" />
            <circle cx="10.7" cy="21.3" r="2.6" />
        </svg>
    }
}
