//! What a picture shows, before anything has a place.

use orrery_api::{Line, Point, Style, Tone};

use crate::draw::{Text, shortened};

const BADGE_COLUMNS: usize = 36;

#[derive(Default)]
pub struct Sketch {
    /// Facts about no element.
    pub flags: Vec<Badge>,
    pub clusters: Vec<Cluster>,
    pub arrows: Vec<Arrow>,
    pub rows: Vec<Row>,
    pub keys: Vec<Key>,
}

/// The elements of one sort.
pub struct Cluster {
    pub title: String,
    pub arrangement: Arrangement,
    pub members: Vec<Member>,
    /// The most that any member's badges can take.
    pub room: Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    Ring,
    Line,
    /// Each member is a set, and lists what it holds.
    Rows,
}

#[derive(Default)]
pub struct Member {
    pub label: String,
    pub badges: Vec<Badge>,
}

/// A cluster, and a member of it.
pub type Seat = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    True,
    False,
    NowTrue,
    NowFalse,
}

impl Status {
    pub fn of(now: bool, before: bool) -> Self {
        match (now, before) {
            (true, true) => Self::True,
            (false, false) => Self::False,
            (true, false) => Self::NowTrue,
            (false, true) => Self::NowFalse,
        }
    }

    pub fn holds(self) -> bool {
        matches!(self, Self::True | Self::NowTrue)
    }
}

#[derive(Clone)]
pub struct Badge {
    pub text: String,
    pub tone: Tone,
    pub status: Status,
}

impl Badge {
    pub fn new(text: &str, tone: Tone, status: Status) -> Self {
        Self { text: shortened(text, BADGE_COLUMNS), tone, status }
    }

    /// The same whatever its status.
    pub fn size(&self) -> Point {
        Text::small(&self.text).pill_size() + Point::new(3.0, 3.0)
    }
}

pub struct Arrow {
    pub from: Seat,
    pub to: Seat,
    pub pen: Pen,
    pub status: Status,
}

/// How one symbol's arrows are drawn. No two symbols share a lane.
#[derive(Clone, Copy)]
pub struct Pen {
    pub tone: Tone,
    pub lane: usize,
}

impl Pen {
    pub fn style(self) -> Style {
        self.tone.line([Line::Thin, Line::Dashed, Line::Bold, Line::Dotted][self.lane % 4])
    }
}

/// The tuples of a symbol that is neither a badge nor an arrow.
pub struct Row {
    pub name: String,
    pub tone: Tone,
    pub tuples: Vec<(String, Status)>,
}

/// An entry of the legend.
pub struct Key {
    pub name: String,
    pub tone: Tone,
    pub device: Device,
}

#[derive(Clone, Copy)]
pub enum Device {
    Badge,
    Arrow(Pen),
    Members,
    Table,
}

impl Sketch {
    /// Enters a symbol in the legend, with the next colour.
    pub fn add_key(&mut self, name: &str, device: impl FnOnce(Pen) -> Device) -> Pen {
        let lane = self.keys.iter().filter(|key| matches!(key.device, Device::Arrow(_))).count();
        let pen = Pen { tone: Tone::Series(self.keys.len()), lane };
        self.keys.push(Key { name: name.into(), tone: pen.tone, device: device(pen) });
        pen
    }
}

/// The size of badges that stand one above another.
pub fn stack_size(sizes: impl IntoIterator<Item = Point>) -> Point {
    sizes.into_iter().fold(Point::default(), |all, one| Point::new(all.x.max(one.x), all.y + one.y))
}

/// The fewest first letters that tell `name` from the other names, at most three.
pub fn initials<'a>(name: &str, all: impl Iterator<Item = &'a str> + Clone) -> String {
    let prefix = |name: &str, length| name.chars().take(length).collect::<String>();
    let mut prefixes = (1..=3).map(|length| (prefix(name, length), length));
    let distinct = prefixes.find(|(own, length)| {
        all.clone().all(|other| other == name || prefix(other, *length) != *own)
    });
    distinct.map_or_else(|| name.into(), |(prefix, _)| prefix)
}
