//! A run as one lane a process, with time going down.

use itertools::Itertools;
use orrery_api::Figure;
use orrery_mercury::program::Property;
use orrery_mercury::{Breach, Event, LocalState, Part, Program, Trace, TraceStep, process_name};

use super::picture::{badge, details};
use super::runs::event_name;
use crate::draw::{Align, Canvas, Fill, Line, Point, Rect, Text, Tone, shortened};

const MOST_LANES: usize = 24;
/// Of a longer run, only the end is drawn.
const MOST_STEPS: usize = 60;
const LEAST_WIDTH: f32 = 120.0;

struct Lanes<'a> {
    program: &'a Program,
    canvas: Canvas,
    width: f32,
    states: Vec<Option<LocalState>>,
    /// How far down each lane's line has been drawn.
    reached: Vec<f32>,
    y: f32,
}

pub fn of_trace(program: &Program, property: &Property, trace: &Trace) -> Option<Figure> {
    figure(program, trace.processes, &trace.steps, Some((property, &trace.breach)))
}

/// `ending` marks the processes that break a property or meet a goal.
pub fn figure(
    program: &Program,
    processes: usize,
    steps: &[TraceStep],
    ending: Option<(&Property, &Breach)>,
) -> Option<Figure> {
    if processes > MOST_LANES {
        return None;
    }
    let (skipped, shown) = steps.split_at(steps.len().saturating_sub(MOST_STEPS));
    let states = skipped.last().map_or(vec![Some(program.initial_state()); processes], |step| {
        step.lanes.iter().map(|lane| lane.state.clone()).collect()
    });
    let all = states
        .iter()
        .chain(shown.iter().flat_map(|step| step.lanes.iter().map(|lane| &lane.state)));
    let widths = all
        .map(Option::as_ref)
        .map(|state| badge(program, state).0.pill_size().x.max(details(program, state).size().x));
    let width = widths.fold(LEAST_WIDTH, f32::max) + 18.0;
    let mut lanes = Lanes {
        program,
        canvas: Canvas::default(),
        width,
        states,
        reached: vec![10.0; processes],
        y: 22.0,
    };
    lanes.heading();
    for (index, step) in shown.iter().enumerate() {
        lanes.step(skipped.len() + index + 1, step);
    }
    lanes.finish(ending);
    Some(Figure {
        title: "One lane a process".into(),
        caption: Vec::new(),
        scene: lanes.canvas.finish(),
    })
}

impl Lanes<'_> {
    /// The environment's lane is at 0.
    fn x(&self, process: usize) -> f32 {
        (process + 1) as f32 * self.width
    }

    fn heading(&mut self) {
        self.canvas.text(Point::default(), Align::Middle, &Text::new("env").tone(Tone::Muted));
        for process in 0..self.states.len() {
            self.canvas.text(
                Point::new(self.x(process), 0.0),
                Align::Middle,
                &Text::new(process_name(process)).bold(),
            );
        }
        self.boxes(0..self.states.len());
    }

    /// The current states of these processes, side by side.
    fn boxes(&mut self, processes: impl Iterator<Item = usize>) {
        let top = self.y;
        for process in processes {
            let state = self.states[process].as_ref();
            let ((name, style), details) =
                (badge(self.program, state), details(self.program, state));
            let (x, pill) = (self.x(process), name.pill_size());
            let width = pill.x.max(details.size().x + 12.0);
            let rect = Rect::new(x - width / 2.0, top, width, pill.y + details.size().y);
            self.extend(process, top);
            self.canvas.rect(rect, 8.0, style);
            self.canvas.text(Point::new(x, top + pill.y / 2.0), Align::Middle, &name);
            self.canvas.text(
                Point::new(x, rect.bottom() - 3.0 - details.size().y / 2.0),
                Align::Middle,
                &details,
            );
            self.reached[process] = rect.bottom();
            self.y = self.y.max(rect.bottom());
        }
    }

    fn extend(&mut self, process: usize, y: f32) {
        let x = self.x(process);
        self.canvas.line(Point::new(x, self.reached[process]), Point::new(x, y), Tone::Muted);
        self.reached[process] = y;
    }

    fn step(&mut self, number: usize, step: &TraceStep) {
        self.y += 26.0;
        self.canvas.text(
            Point::new(-14.0, self.y),
            Align::End,
            &Text::small(number.to_string()).tone(Tone::Muted),
        );
        let involved = step.lanes.iter().positions(|lane| lane.part != Part::None).collect_vec();
        involved.iter().for_each(|&process| self.extend(process, self.y));
        match step.event {
            Event::Message(message) => {
                let sender = step.lanes.iter().position(|lane| lane.part == Part::Sends);
                let receivers = involved
                    .iter()
                    .filter(|&&process| Some(process) != sender)
                    .map(|&process| self.x(process));
                let from = sender.map_or(0.0, |sender| self.x(sender));
                self.message(
                    from,
                    &receivers.collect_vec(),
                    &self.program.describe_message(message),
                );
            }
            Event::Partition(_) | Event::Consensus(..) => self.agreement(step, &involved),
            Event::Internal | Event::Crash => {
                for &process in &involved {
                    self.canvas.circle(
                        Point::new(self.x(process), self.y),
                        3.0,
                        Tone::Plain.fill(Fill::Solid),
                    );
                    let name = Text::small(event_name(self.program, &step.event));
                    self.canvas.text(
                        Point::new(self.x(process) + 8.0, self.y),
                        Align::Start,
                        &name,
                    );
                }
            }
        }
        for (process, lane) in
            step.lanes.iter().enumerate().filter(|(_, lane)| !lane.outputs.is_empty())
        {
            self.y += 26.0;
            let outputs = lane
                .outputs
                .iter()
                .map(|&message| self.program.describe_message(message))
                .join(", ");
            self.message(self.x(process), &[0.0], &outputs);
        }
        let changed = step
            .lanes
            .iter()
            .zip(&self.states)
            .positions(|(lane, state)| lane.state != *state)
            .collect_vec();
        self.states = step.lanes.iter().map(|lane| lane.state.clone()).collect();
        self.y += if changed.is_empty() { 6.0 } else { 17.0 };
        self.boxes(changed.into_iter());
    }

    fn message(&mut self, from: f32, receivers: &[f32], label: &str) {
        let start = Point::new(from, self.y);
        self.canvas.circle(start, 3.0, Tone::Plain.fill(Fill::Solid));
        receivers
            .iter()
            .for_each(|&x| self.canvas.arrow(start, Point::new(x, self.y), Tone::Plain));
        let leftwards = receivers.last().is_some_and(|&x| x < from);
        let (align, shift) = if leftwards { (Align::End, -8.0) } else { (Align::Start, 8.0) };
        self.canvas.text(
            start + Point::new(shift, -9.0),
            align,
            &Text::small(shortened(label, 28)),
        );
    }

    /// A bar joins the participants, and each says what became of it.
    fn agreement(&mut self, step: &TraceStep, participants: &[usize]) {
        let name = shortened(event_name(self.program, &step.event), 12);
        for (&one, &next) in participants.iter().tuple_windows() {
            self.canvas.line(
                Point::new(self.x(one), self.y),
                Point::new(self.x(next), self.y),
                Tone::Accent.line(Line::Bold),
            );
        }
        for &process in participants {
            let text = match (&step.event, step.lanes[process].part) {
                (Event::Consensus(_, values), _) => {
                    Text::small(format!("{name} = {}", values.iter().join(", ")))
                }
                (_, Part::Wins) => Text::small(format!("wins {name}")).bold(),
                _ => Text::small(format!("loses {name}")),
            };
            let centre = Point::new(self.x(process), self.y);
            self.reached[process] = self
                .canvas
                .pill(centre, &text.tone(Tone::Accent), Tone::Accent.fill(Fill::Paper))
                .bottom();
        }
    }

    fn finish(&mut self, ending: Option<(&Property, &Breach)>) {
        self.y += 24.0;
        self.canvas.line(
            Point::new(0.0, 10.0),
            Point::new(0.0, self.y),
            Tone::Muted.line(Line::Dotted),
        );
        for process in 0..self.states.len() {
            if self.states[process].is_some() {
                self.extend(process, self.y);
            }
        }
        let Some((property, breach)) = ending else { return };
        let (sign, tone) = if property.goal { ("✓", Tone::Good) } else { ("✕", Tone::Bad) };
        let text = Text::small(format!("{sign} {}", shortened(&property.name, 14)))
            .bold()
            .tone(Tone::Paper);
        for &process in &breach.witnesses {
            self.canvas.pill(Point::new(self.x(process), self.y), &text, tone.fill(Fill::Solid));
        }
    }
}
