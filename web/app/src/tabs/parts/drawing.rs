//! Scenes in the page.

use orrery_api::{Figure, Scene};
use yew::prelude::*;

use super::left_out;
use crate::widgets::Prose;

const MOST_SHAPES: usize = 8_000;
const MOST_CAPTION_LINES: usize = 500;

/// Only for what the scene writer wrote, which has escaped all text in it.
pub fn markup(svg: impl Into<AttrValue>) -> Html {
    Html::from_html_unchecked(svg.into())
}

/// The stylesheet scales it from its natural width, within limits that depend on where it is.
pub fn picture(scene: &Scene, label: &str) -> Html {
    if scene.shapes.len() > MOST_SHAPES {
        return html! { <p class="muted left-out">{"This is too large to draw."}</p> };
    }
    html! {
        <div class="picture" style={format!("--natural:{:.0}px", scene.bounds.width)}
            role="group" aria-label={label.to_string()} tabindex="0">
            {markup(scene.svg(label))}
        </div>
    }
}

pub fn figures(all: &[Figure]) -> Html {
    all.iter().map(figure).collect()
}

fn figure(Figure { title, caption, scene }: &Figure) -> Html {
    let lines = caption.iter().map(|line| html! { <li><Prose text={line.clone()} /></li> });
    let rest = left_out(caption.len(), MOST_CAPTION_LINES, "more line");
    let lines = html! { <><ul class="caption">{for lines.take(MOST_CAPTION_LINES)}</ul>{rest}</> };
    html! {
        <figure class="figure" data-testid="figure">
            <figcaption>{title}</figcaption>
            if !scene.shapes.is_empty() { {picture(scene, title)} }
            if caption.len() > 3 && !scene.shapes.is_empty() {
                <details><summary>{"In words"}</summary>{lines}</details>
            } else if !caption.is_empty() {
                {lines}
            }
        </figure>
    }
}
