//! Line icons on a 16 by 16 grid, drawn in the colour of the text.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct IconProps {
    pub name: &'static str,
}

#[component]
pub fn Icon(props: &IconProps) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path(props.name)} /></svg> }
}

fn path(name: &str) -> &'static str {
    match name {
        "alert" => "M8 3v6.2M8 12.6v.1",
        "arrow-right" => "M3 8h10M9 4l4 4-4 4",
        "check" => "M3 8.5l3.3 3.3L13 4.5",
        "check-all" => "M1 8.5l3.2 3.3L10.5 4.5M8 11.2l.6.6L15 4.5",
        "chevron-down" => "M4 6l4 4 4-4",
        "chevron-left" => "M10 4L6 8l4 4",
        "chevron-right" => "M6 4l4 4-4 4",
        "clock" => "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3.2l2.2 1.3",
        "copy" => "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
        "cross" => "M4 4l8 8M12 4l-8 8",
        "dice" => "M2.5 2.5h11v11h-11zM5.5 5.5v.1M8 8v.1M10.5 10.5v.1",
        "download" => "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10",
        "external" => "M9 2.5h4.5V7M13.5 2.5l-6 6M11.5 10v3.5h-9v-9H6",
        "fit" => "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
        "folder" => "M2 3.5h4.2L7.7 5H14v8H2z",
        "help" => "M5.4 5.6a2.6 2.6 0 114 2.2C8.5 8.4 8 8.9 8 10M8 13v.1",
        "link" => {
            "M6.5 9.5l3-3M7.2 4.3l1-1a3.2 3.2 0 014.5 4.5l-1 1M8.8 11.7l-1 1a3.2 3.2 0 01-4.5-4.5l1-1"
        }
        "minus" => "M3.5 8h9",
        "new" => "M3.5 2H9.5l3 3v9h-9zM8 6.8v4.4M5.8 9h4.4",
        "play" => "M4.5 3l8 5-8 5z",
        "plus" => "M3.5 8h9M8 3.5v9",
        "redo" => "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 000 7H9",
        "restart" => "M3.5 3v10M12.5 3.5L6.5 8l6 4.5z",
        "search" => "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.4 10.4l3.1 3.1",
        "sliders" => {
            "M2 5h6M12 5h2M2 11h2M8 11h6M10 3a2 2 0 100 4 2 2 0 000-4zM6 9a2 2 0 100 4 2 2 0 000-4z"
        }
        "stop" => "M4 4h8v8H4z",
        "theme" => "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5l4-1M8 8l5.5-1.5M8 11l5.8-1.6",
        "trash" => "M3 4.5h10M6.3 4.5v-2h3.4v2M4.3 4.5l.6 9h6.2l.6-9",
        "undo" => "M5.5 3l-3 3 3 3M2.5 6h7a3.5 3.5 0 010 7H7",
        "walk" => "M2.5 4l4.5 4-4.5 4zM9 4l4.5 4L9 12z",
        _ => "",
    }
}
