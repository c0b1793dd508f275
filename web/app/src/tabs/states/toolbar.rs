//! Highlighting by a formula, and export.

use orrery_api::{EventBody, Graph, GraphAnswer, GraphFormat, GraphOptions, GraphQuery, Job};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::browser::download;
use crate::session::Session;
use crate::tabs::parts::{Reply, Shared, on_text, use_reply};
use crate::widgets::Icon;

/// Whether each node satisfies the formula.
#[hook]
pub fn use_matches(graph: Option<&Shared<Graph>>, formula: &str) -> Reply<Vec<bool>> {
    let job = graph.filter(|_| !formula.trim().is_empty()).map(|graph| {
        let states = graph.nodes.iter().map(|node| node.state.clone()).collect();
        Job::Graph(GraphQuery::Satisfy { formula: formula.into(), states })
    });
    use_reply(graph.map(|graph| graph.input.clone()), job, |body| match body {
        EventBody::Graph(GraphAnswer::Satisfied(matches)) => Some(matches),
        _ => None,
    })
}

pub fn highlight_field(formula: &UseStateHandle<String>, matches: &Reply<Vec<bool>>) -> Html {
    let count = matches
        .value
        .as_ref()
        .map(|all| format!("true in {} of {}", all.iter().filter(|is| **is).count(), all.len()));
    html! {
        <div class="highlight">
            <input class="field" type="text" spellcheck="false" autocapitalize="off" autocomplete="off"
                aria-label="Highlight where a formula is true" placeholder="Highlight a formula…"
                aria-invalid={matches.refusal.is_some().to_string()}
                value={(**formula).clone()} oninput={on_text(formula)} />
            <output class={classes!(matches.refusal.is_some().then_some("problem"))}>
                {matches.refusal.clone().or(count)}
            </output>
        </div>
    }
}

pub fn export_buttons(session: &Session, options: &GraphOptions) -> Html {
    let button = |format, name: &'static str| {
        let options = options.clone();
        let onclick = session.on(move |session, _| {
            spawn_local(export(session.clone(), options.clone(), format));
        });
        html! {
            <button class="button small quiet" aria-label={format!("Download as {name}")} {onclick}>
                <Icon name="download" />{name}
            </button>
        }
    };
    html! { <div class="exports">{button(GraphFormat::Svg, "SVG")}{button(GraphFormat::Dot, "DOT")}</div> }
}

async fn export(session: Session, options: GraphOptions, format: GraphFormat) {
    let Some(input) = session.checked() else { return };
    let (extension, mime) = match format {
        GraphFormat::Svg => ("svg", "image/svg+xml"),
        GraphFormat::Dot => ("dot", "text/vnd.graphviz"),
    };
    let stem = session.name().rsplit_once('.').map_or(session.name(), |(stem, _)| stem);
    match session.ask(input, Job::Graph(GraphQuery::Export(options, format))).await {
        EventBody::Graph(GraphAnswer::File(text)) => {
            download(&format!("{stem}.{extension}"), mime, &text)
        }
        EventBody::Done(report) => session.notify(report.summary),
        _ => {}
    }
}
