//! A state as a picture or as a table, and the reader's choice of what to see.

use std::cell::RefCell;

use orrery_api::{LegendEntry, StateView};
use yew::prelude::*;

use super::{choice, markup, picture, set, toggled};
use crate::session::use_session;

thread_local! {
    /// The document that was opened last, and the symbols hidden in it. It outlives any one tab.
    static HIDDEN: RefCell<(u32, Vec<String>)> = RefCell::default();
}

#[derive(Clone, PartialEq)]
pub struct Display {
    hidden: UseStateHandle<Vec<String>>,
    as_table: UseStateHandle<bool>,
}

#[hook]
pub fn use_display() -> Display {
    let opened = use_session().opened();
    let hidden = use_state(|| {
        HIDDEN.with_borrow(|(of, names)| if *of == opened { names.clone() } else { Vec::new() })
    });
    use_effect_with((opened, (*hidden).clone()), |now| HIDDEN.set(now.clone()));
    Display { hidden, as_table: use_state(|| false) }
}

impl Display {
    pub fn hidden(&self) -> Vec<String> {
        (*self.hidden).clone()
    }

    pub fn switch(&self) -> Html {
        choice("Show a state as", &self.as_table, [(false, "Picture"), (true, "Table")])
    }

    pub fn state(&self, view: &StateView, label: &str) -> Html {
        if self.shows_table(view) {
            return table(view, label);
        }
        picture(&view.picture, label)
    }

    /// The table, for where there is room for both, unless it is on show already.
    pub fn table_beside(&self, view: &StateView) -> Html {
        html! { if !self.shows_table(view) { {table(view, "The state in words")} } }
    }

    fn shows_table(&self, view: &StateView) -> bool {
        *self.as_table || view.picture.shapes.is_empty()
    }

    pub fn legend(&self, entries: &[LegendEntry]) -> Html {
        let entry = |LegendEntry { name, swatch }: &LegendEntry| {
            let shown = !self.hidden.contains(name);
            html! {
                <button aria-pressed={shown.to_string()} title={if shown { "Hide" } else { "Show" }}
                    onclick={set(&self.hidden, toggled(&self.hidden, name))}>
                    <span aria-hidden="true">{markup(swatch.svg(name))}</span>{name}
                </button>
            }
        };
        html! {
            if !entries.is_empty() {
                <div class="legend" role="group" aria-label="Symbols shown">{for entries.iter().map(entry)}</div>
            }
        }
    }
}

fn table(view: &StateView, label: &str) -> Html {
    let row = |(name, value): (&String, &String)| {
        html! {
            <tr>
                <th scope="row">{name}</th>
                <td>
                    if let Some(former) = view.former.get(name) {
                        <del>{former}</del>{" "}<ins>{value}</ins>
                    } else {
                        {value}
                    }
                </td>
            </tr>
        }
    };
    html! {
        <div class="facts" role="group" aria-label={label.to_string()} tabindex="0">
            <table><tbody>{for view.facts.iter().map(row)}</tbody></table>
        </div>
    }
}
