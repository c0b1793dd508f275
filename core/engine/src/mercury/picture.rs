//! A configuration: a row for each process.

use orrery_api::Scene;
use orrery_mercury::{LocalState, Program, process_name};

use crate::draw::{Align, Canvas, Fill, Line, Point, Rect, Style, Text, Tone, shortened, wrapped};

const GAP: f32 = 7.0;
const DETAIL_COLUMNS: usize = 24;

/// The name of a process's location, and the style of the pill that holds it.
pub fn badge(program: &Program, state: Option<&LocalState>) -> (Text, Style) {
    let Some(LocalState { location, parked, .. }) = state else {
        return (
            Text::new("crashed").tone(Tone::Muted),
            Tone::Muted.fill(Fill::Paper).line(Line::Dotted),
        );
    };
    let line = if parked.is_some() { Line::Dashed } else { Line::Thin };
    (
        Text::new(shortened(&program.locations[*location].name, 20)),
        Tone::Series(*location).fill(Fill::Tint).line(line),
    )
}

pub fn details(program: &Program, state: Option<&LocalState>) -> Text {
    let details = state.map(|state| program.details(state)).unwrap_or_default();
    Text::small(wrapped(&shortened(&details.join(", "), 6 * DETAIL_COLUMNS), DETAIL_COLUMNS))
}

pub fn configuration(
    program: &Program,
    states: &[Option<LocalState>],
    previous: Option<&[Option<LocalState>]>,
) -> Scene {
    // Sizes come from the program, not the state, so that rows stay still across a run.
    let start = program.initial_state();
    let places =
        (0..program.range_error()).map(|location| Some(LocalState { location, ..start.clone() }));
    let width = places
        .chain([None])
        .map(|state| badge(program, state.as_ref()).0.pill_size().x)
        .fold(0.0, f32::max);
    let least_height = details(program, Some(&start)).size().y.max(26.0);
    let (mut canvas, mut top) = (Canvas::default(), 0.0);
    for (process, state) in states.iter().enumerate() {
        let ((name, style), details) =
            (badge(program, state.as_ref()), details(program, state.as_ref()));
        let height = details.size().y.max(least_height) + GAP;
        let pill = Rect::around(
            Point::new(GAP + width / 2.0, top + height / 2.0),
            Point::new(width, name.pill_size().y),
        );
        if previous.is_some_and(|previous| previous[process] != *state) {
            let row = Rect::new(pill.x, pill.y, width + GAP + details.size().x, pill.height);
            canvas.rect(row.grown(3.0), 10.0, Tone::Changed.fill(Fill::Solid).line(Line::None));
        }
        let middle = pill.centre().y;
        canvas.text(
            Point::new(0.0, middle),
            Align::End,
            &Text::small(process_name(process)).tone(Tone::Muted),
        );
        canvas.rect(pill, 8.0, style);
        canvas.text(pill.centre(), Align::Middle, &name);
        canvas.text(Point::new(pill.right() + GAP, middle), Align::Start, &details);
        canvas.reserve(Rect::new(0.0, top, pill.right() + 2.0 * GAP, height));
        top += height;
    }
    canvas.finish()
}
