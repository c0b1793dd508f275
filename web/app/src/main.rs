//! Orrery's page. `session` holds its state, `workers` runs the engine, `frame` draws what
//! surrounds the results, and `tabs` draws the results.

pub mod browser;
mod coursework;
mod drafts;
mod frame;
pub mod session;
pub mod tabs;
pub mod widgets;
mod workers;

use yew::prelude::*;

#[component]
fn App() -> Html {
    html! { <session::SessionProvider><frame::Frame /></session::SessionProvider> }
}

fn main() {
    frame::theme::apply(&frame::theme::chosen());
    let root = gloo::utils::document().get_element_by_id("app").expect("index.html has #app");
    yew::Renderer::<App>::with_root(root).render();
}
