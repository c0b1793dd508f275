//! What a drawing of a large or dense graph leaves out.

use orrery_api::{Graph, Report};
use yew::prelude::*;

use super::layers::routed;
use crate::tabs::parts::{counted, grouped};

const MOST_BARS: usize = 60;

pub fn density_note(graph: &Graph) -> Html {
    let (shown, all) = (routed(graph).count(), graph.edges.len());
    html! {
        if shown < all {
            <p class="neighbourhood muted">
                {format!("Showing {} of {}. Select a node to see all of its own.", grouped(shown), counted(all, "arrow"))}
            </p>
        }
    }
}

pub fn neighbourhood_note(
    graph: &Graph,
    report: Option<&Report>,
    reset: Option<Callback<MouseEvent>>,
) -> Html {
    let total =
        report.and_then(|report| if graph.full { &report.states } else { &report.orbits }.as_ref());
    let noun = if graph.full { "state" } else { "orbit" };
    let shown = match total {
        Some(total) => format!("{} of {}", graph.nodes.len(), counted(total, noun)),
        None => format!("the first {}", counted(graph.nodes.len(), noun)),
    };
    html! {
        <div class="neighbourhood" data-testid="neighbourhood">
            <p>
                <strong>{format!("Showing {shown}.")}</strong>
                {" Press + on a node to see where it leads. "}
                if let Some(onclick) = reset { <button class="link" {onclick}>{"Fold all"}</button> }
            </p>
            {for report.map(|report| histogram(&report.histogram, "orbit"))}
            {for report.map(|report| histogram(&report.state_histogram, "state"))}
        </div>
    }
}

fn histogram(counts: &[String], noun: &str) -> Html {
    if counts.is_empty() {
        return Html::default();
    }
    let width = counts.len().div_ceil(MOST_BARS);
    let sum = |depths: &[String]| depths.iter().filter_map(|count| count.parse::<f64>().ok()).sum();
    let sums: Vec<f64> = counts.chunks(width).map(sum).collect();
    let tallest = sums.iter().copied().fold(1.0, f64::max);
    let titles = sums.iter().enumerate().map(|(bar, sum)| {
        let (first, last) = (bar * width, (bar * width + width).min(counts.len()) - 1);
        let depths = if first == last { first.to_string() } else { format!("{first} to {last}") };
        format!("depth {depths}: {}", counted(sum, noun))
    });
    let titles: Vec<_> = titles.collect();
    let bars = sums.iter().zip(&titles).map(|(sum, title)| {
        html! { <span title={title.clone()} style={format!("--share:{:.3}", sum / tallest)} /> }
    });
    html! {
        <div class="histogram" role="img" aria-label={format!("The {noun}s by depth. {}", titles.join("; "))}>
            <span class="axis">{format!("{noun}s by depth")}<br />{format!("up to {}", grouped(tallest))}</span>
            <div class="bars">{for bars}</div>
            <span class="axis">{format!("0–{}", counts.len() - 1)}</span>
        </div>
    }
}
