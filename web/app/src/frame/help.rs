//! The dialog of help: verdicts, keys and the glossary.

use orrery_api::Verdict;
use yew::prelude::*;

use crate::widgets::{GLOSSARY, VerdictBadge};

const VERDICTS: [(Verdict, &str); 7] = [
    (Verdict::Proved, "True at every size."),
    (Verdict::Holds, "True in every reachable state, at the sizes named."),
    (Verdict::Bounded, "Not violated within the depth bound. Deeper states were not seen."),
    (Verdict::Violated, "A real run breaks it, and you can step through that run."),
    (Verdict::NotInductive, "Induction fails. It may still be true, and need a lemma."),
    (Verdict::Vacuous, "There is no initial state, so there is nothing to check."),
    (Verdict::Unknown, "A limit was reached, or the method cannot tell."),
];

const KEYS: [(&str, &str); 8] = [
    ("Ctrl+Enter", "Run with no time limit, or stop."),
    ("Ctrl+Space", "Complete a name."),
    ("F12", "Go to a name's definition. So does Ctrl+click."),
    ("F8", "Go to the next error."),
    ("Ctrl+F", "Find and replace."),
    ("Ctrl+/", "Comment lines out, or back in."),
    ("Ctrl+]", "Indent. Tab itself leaves the editor."),
    ("↑ ↓", "Change the size that has the focus."),
];

#[derive(PartialEq, Properties)]
pub struct HelpProps {
    pub on_tour: Callback<()>,
}

#[component]
pub fn Help(props: &HelpProps) -> Html {
    html! {
        <>
            <div class="dialog-row">
                <p>
                    {"Write a distributed protocol on the left. On the right are the states that it can \
                      reach, the formula that describes them, and a proof or a counterexample. It all \
                      runs in this browser."}
                </p>
                <button class="button" data-closes="" onclick={props.on_tour.reform(drop)}>
                    {"Take the tour"}
                </button>
            </div>
            <div class="help-columns">
                <div>
                    <h3>{"Verdicts"}</h3>
                    {definitions(VERDICTS.map(|(verdict, text)| (html! { <VerdictBadge {verdict} /> }, text)))}
                    <h3>{"Keys (on a Mac, ⌘ for Ctrl)"}</h3>
                    {definitions(KEYS.map(|(key, text)| (html! { <kbd>{key}</kbd> }, text)))}
                </div>
                <div>
                    <h3>{"Terms"}</h3>
                    {definitions(GLOSSARY.iter().map(|&(term, text)| (term.into(), text)))}
                </div>
            </div>
        </>
    }
}

fn definitions(rows: impl IntoIterator<Item = (Html, &'static str)>) -> Html {
    html! { <dl class="definitions">for (term, text) in rows { <dt>{term}</dt><dd>{text}</dd> }</dl> }
}
