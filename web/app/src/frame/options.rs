//! The dialog of options: the language's own, the memory budget and the theme.

use orrery_api::OptionControl;
use yew::prelude::*;

use super::theme;
use crate::session::{Session, use_session};

const MEGABYTES: [(u32, &str); 5] =
    [(64, "64 MB"), (256, "256 MB"), (1024, "1 GB"), (2048, "2 GB"), (3072, "3 GB")];

#[component]
pub fn Options() -> Html {
    let session = use_session();
    let chosen_theme = use_state(theme::chosen);
    let memory = MEGABYTES.map(|(megabytes, label)| {
        let choose = session.on(move |session, _| session.set_megabytes(megabytes));
        choice(label, megabytes == session.megabytes(), choose)
    });
    let themes = theme::THEMES.map(|name| {
        let setter = chosen_theme.setter();
        let choose = move |_| {
            theme::choose(name);
            setter.set(name.into());
        };
        choice(name, *chosen_theme == name, choose.into())
    });
    html! {
        <>
            if let Some(analysis) = session.analysis().filter(|it| !it.options.is_empty()) {
                <h3>{"This model"}</h3>
                {for analysis.options.iter().map(|control| option(&session, control))}
            }
            <h3>{"This browser"}</h3>
            {row("Memory budget", memory)}
            {row("Theme", themes)}
        </>
    }
}

fn option(session: &Session, control: &OptionControl) -> Html {
    let chosen = session.input().settings.options.get(&control.key).or(control.values.first());
    let choices = control.values.iter().map(|value| {
        let entry = (control.key.clone(), value.clone());
        let choose = session.on(move |session, _| {
            let mut settings = session.input().settings.clone();
            settings.options.extend([entry.clone()]);
            session.set_settings(settings);
        });
        choice(value, Some(value) == chosen, choose)
    });
    row(&control.label, choices)
}

fn row(label: &str, choices: impl IntoIterator<Item = Html>) -> Html {
    html! {
        <div class="dialog-row option">
            <span>{label}</span>
            <div class="segmented" role="group" aria-label={label.to_owned()}>{for choices}</div>
        </div>
    }
}

fn choice(label: &str, chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button aria-pressed={chosen.to_string()} {onclick}>{label}</button> }
}
