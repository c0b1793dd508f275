//! The cutoff search: a row for each size tried, with the clauses that came and went.

use orrery_api::{CutoffMinimum, CutoffRow, Report};
use yew::prelude::*;

use crate::tabs::parts::{counted, formula, grouped};
use crate::widgets::{Prose, Term};

pub fn cutoff_table(report: &Report) -> Html {
    if report.cutoff_search.is_empty() {
        return Html::default();
    }
    let mut previous = None;
    let rows = report.cutoff_search.iter().map(|entry| {
        let is_cutoff = report.converged == Some(true)
            && entry.minimum.is_some()
            && report.sizes.as_ref() == Some(&entry.sizes);
        let html = row(entry, previous, is_cutoff);
        previous = entry.minimum.as_ref().or(previous);
        html
    });
    html! {
        <div class="scroller" role="group" aria-label="The cutoff search" tabindex="0">
            <table class="cutoff" data-testid="cutoff">
                <thead>
                    <tr>
                        <th>{"Sizes"}</th><th class="count">{"States"}</th><th class="count">{"Orbits"}</th>
                        <th>{"Formula"}</th><th>{"Outcome"}</th>
                    </tr>
                </thead>
                <tbody>{for rows}</tbody>
            </table>
        </div>
    }
}

fn row(entry: &CutoffRow, previous: Option<&CutoffMinimum>, is_cutoff: bool) -> Html {
    html! {
        <tr class={classes!(is_cutoff.then_some("chosen"))}>
            <th scope="row">
                {entry.sizes.to_string()}
                if is_cutoff { {" "}<span class="tag accent"><Term name="cutoff">{"cutoff"}</Term></span> }
            </th>
            <td class="count">{grouped(&entry.states)}</td>
            <td class="count">{entry.orbits.as_ref().map(grouped)}</td>
            <td>{for entry.minimum.iter().map(|minimum| changes(minimum, previous))}</td>
            <td><Prose text={entry.outcome.clone()} /></td>
        </tr>
    }
}

fn changes(minimum: &CutoffMinimum, previous: Option<&CutoffMinimum>) -> Html {
    let (now, before) = (&minimum.formulas[..], previous.map_or(&[][..], |each| &each.formulas));
    let added: Vec<_> = now.iter().filter(|each| !before.contains(each)).collect();
    let dropped: Vec<_> = before.iter().filter(|each| !now.contains(each)).collect();
    let uniqueness = match minimum.solutions {
        0 | 1 => "unique".into(),
        count => format!("{count} tied"),
    };
    let line = |sign: &'static str, text: &String| html! { <li><strong>{sign}</strong>{formula(text)}</li> };
    html! {
        <details>
            <summary>
                {format!("{}, cost {}, {uniqueness} ", counted(now.len(), "clause"), minimum.cost)}
                if previous.is_some() && added.len() + dropped.len() > 0 {
                    <span class="tag warn">{format!("+{} −{}", added.len(), dropped.len())}</span>
                }
                if minimum.same_as_next == Some(true) { {" "}<span class="tag good">{"same as next"}</span> }
            </summary>
            <ul class="changes">
                {for now.iter().map(|text| line(if added.contains(&text) { "+" } else { "=" }, text))}
                {for dropped.iter().map(|text| line("−", text))}
            </ul>
        </details>
    }
}
