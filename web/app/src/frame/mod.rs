//! What surrounds the results: the bar, the editor, the banner and the tab strip.

mod results;

use yew::prelude::*;

#[component]
pub fn Frame() -> Html {
    html! { <div class="frame"><main class="panes"><div /><div /><results::Results /></main></div> }
}
