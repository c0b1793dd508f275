//! Paints a sketch: flags on top, the stage in the middle, and tables below.

use itertools::Itertools;
use orrery_api::{Fill, LegendEntry, Line, Point, Rect, Scene, Tone};
use orrery_logic::Ordered;

use super::sketch::{
    Arrangement, Arrow, Badge, Cluster, Device, Key, Row, Sketch, Status, stack_size,
};
use super::stage::{Place, Stage};
use crate::draw::{Align, Canvas, Text, shortened};

const LEAST_WIDTH: f32 = 250.0;
const LINE_HEIGHT: f32 = 19.0;
const MOST_TUPLES_IN_A_ROW: usize = 24;

impl Sketch {
    pub fn scene(&self) -> Scene {
        let (stage, mut canvas) = (Stage::new(&self.clusters), Canvas::default());
        if let Some(radius) = stage.ring {
            canvas.circle(Point::default(), radius, Tone::Muted.fill(Fill::Wash).line(Line::None));
        }
        let paths = self.arrows.iter().map(|arrow| (arrow, path(arrow, &stage))).collect_vec();
        for (_, path) in paths.iter().filter(|(arrow, _)| arrow.status == Status::NowTrue) {
            canvas.curve(path.clone(), Tone::Changed.line(Line::Marker));
        }
        for (arrow, path) in paths {
            paint_arrow(&mut canvas, arrow, path);
        }
        for ((cluster, places), &title) in
            self.clusters.iter().zip(&stage.places).zip(&stage.titles)
        {
            canvas.text(title, Align::Middle, &Text::small(&cluster.title).tone(Tone::Muted));
            paint_cluster(&mut canvas, cluster, places);
        }
        let area = canvas.bounds();
        let width = area.width.max(LEAST_WIDTH);
        let area = Rect::around(area.centre(), Point::new(width, area.height));
        paint_flags(&mut canvas, &self.flags, area);
        paint_rows(&mut canvas, &self.rows, area);
        Scene { legend: self.keys.iter().map(legend_entry).collect(), ..canvas.finish() }
    }
}

fn paint_cluster(canvas: &mut Canvas, cluster: &Cluster, places: &[Place]) {
    if cluster.arrangement == Arrangement::Line {
        for (lesser, greater) in places.iter().map(|place| place.body).tuple_windows() {
            let x = lesser.centre().x;
            canvas.arrow(Point::new(x, lesser.bottom()), Point::new(x, greater.y), Tone::Muted);
        }
    }
    for (member, place) in cluster.members.iter().zip(places) {
        let is_set = cluster.arrangement == Arrangement::Rows;
        let style =
            if is_set { Tone::Muted.fill(Fill::Tint) } else { Tone::Plain.fill(Fill::Paper) };
        canvas.rect(place.body, place.radius(), style);
        canvas.text(place.body.centre(), Align::Middle, &Text::small(&member.label));
        canvas.reserve(place.badge_area(cluster.room));
        let stack = place.badge_area(stack_size(member.badges.iter().map(Badge::size)));
        let mut top = stack.y;
        for badge in &member.badges {
            let size = badge.size();
            let x = stack.centre().x - place.side() * (stack.width - size.x) / 2.0;
            paint_badge(canvas, Point::new(x, top + size.y / 2.0), badge);
            top += size.y;
        }
    }
}

fn paint_badge(canvas: &mut Canvas, centre: Point, badge: &Badge) {
    let text = Text::small(&badge.text).tone(badge.tone);
    match badge.status {
        Status::True => canvas.pill(centre, &text, badge.tone.fill(Fill::Tint)),
        Status::NowTrue => {
            canvas.rect(
                Rect::around(centre, text.pill_size()),
                7.0,
                Tone::Changed.line(Line::Marker),
            );
            canvas.pill(centre, &text.bold(), badge.tone.fill(Fill::Tint))
        }
        Status::False | Status::NowFalse => {
            let line = if badge.status == Status::False { Line::Dotted } else { Line::Dashed };
            canvas.pill(centre, &text.tone(Tone::Muted).struck(), Tone::Muted.line(line))
        }
    };
}

/// Bends to its left, by more in each lane, so that opposite and parallel arrows stay apart.
fn path(arrow: &Arrow, stage: &Stage) -> Vec<Point> {
    let (from, to) = (stage.place(arrow.from), stage.place(arrow.to));
    let (start, end, lane) = (from.hub(), to.hub(), (arrow.pen.lane % 6) as f32);
    let chord = end - start;
    let controls = if arrow.from == arrow.to {
        let (out, apart) =
            (from.inward * (40.0 + 7.0 * lane), from.inward.left() * (20.0 + 2.0 * lane));
        [start + out + apart, start + out - apart]
    } else if stage.ring.is_none() && from.side() == to.side() {
        let back = if chord.y < 0.0 { 11.0 } else { 0.0 };
        let out = from.inward * (32.0 + chord.y.abs() * 0.12 + 7.0 * lane + back);
        [start + out + chord * 0.15, end + out - chord * 0.15]
    } else {
        let least = if arrow.from.0 == arrow.to.0 { 9.0 } else { 0.0 };
        let bend = chord.unit().left() * (least + 9.0 * lane);
        [start + chord * 0.35 + bend, end - chord * 0.35 + bend]
    };
    let rim = |place: Place, toward: Point| {
        place.hub() + (toward - place.hub()).unit() * (place.radius() + 1.5)
    };
    vec![rim(from, controls[0]), controls[0], controls[1], rim(to, controls[1])]
}

fn paint_arrow(canvas: &mut Canvas, arrow: &Arrow, path: Vec<Point>) {
    let mut style = arrow.pen.style();
    if arrow.status == Status::NowFalse {
        style = Tone::Muted.line(Line::Dotted);
    }
    let middle = Point::on_curve(&path, 0.45);
    canvas.curved_arrow(path, style);
    if !arrow.status.holds() {
        canvas.circle(middle, 6.0, style.fill(Fill::Paper).line(Line::None));
        for stroke in [Point::new(3.5, 3.5), Point::new(3.5, -3.5)] {
            canvas.line(middle - stroke, middle + stroke, style.line(Line::Bold));
        }
    }
}

/// Splits items into lines no wider than `room`.
fn flow<T>(
    items: impl IntoIterator<Item = T>,
    width: impl Fn(&T) -> f32,
    room: f32,
) -> Vec<Vec<T>> {
    let (mut lines, mut used): (Vec<Vec<T>>, f32) = (Vec::new(), 0.0);
    for item in items {
        used += width(&item);
        match lines.last_mut() {
            Some(line) if used <= room => line.push(item),
            _ => {
                used = width(&item);
                lines.push(vec![item]);
            }
        }
    }
    lines
}

fn paint_flags(canvas: &mut Canvas, flags: &[Badge], stage: Rect) {
    let width = |flag: &&Badge| flag.size().x + 3.0;
    for (above, line) in flow(flags, width, stage.width).into_iter().rev().enumerate() {
        let mut left = stage.centre().x - line.iter().map(width).sum::<f32>() / 2.0;
        let y = stage.y - 15.0 - 22.0 * above as f32;
        for flag in line {
            paint_badge(canvas, Point::new(left + width(&flag) / 2.0, y), flag);
            left += width(&flag);
        }
    }
}

fn paint_rows(canvas: &mut Canvas, rows: &[Row], stage: Rect) {
    let name = |row: &Row| Text::small(shortened(&row.name, 22)).bold().tone(row.tone);
    let indent = rows.iter().map(|row| name(row).size().x + 8.0).fold(0.0, f32::max);
    let width = |(text, _): &(Text, bool)| text.size().x + 8.0;
    let room = (stage.width - indent).max(190.0);
    let mut at = Point::new(stage.x, stage.bottom() + LINE_HEIGHT);
    for row in rows {
        canvas.text(at, Align::Start, &name(row));
        for line in flow(cells(row), width, room) {
            let mut left = at.x + indent;
            for cell @ (text, is_new) in &line {
                let centre = Point::new(left + width(cell) / 2.0, at.y);
                if *is_new {
                    let marker = Tone::Changed.fill(Fill::Solid).line(Line::None);
                    canvas.rect(Rect::around(centre, text.size()).grown(1.5), 4.0, marker);
                }
                canvas.text(centre, Align::Middle, text);
                left += width(cell);
            }
            canvas.reserve(Rect::new(at.x, at.y, indent + room, 0.0));
            at.y += LINE_HEIGHT;
        }
    }
}

/// Each with whether it is new. When there are too many, those that changed are kept first.
fn cells(row: &Row) -> Vec<(Text, bool)> {
    let changed = |status: Status| matches!(status, Status::NowTrue | Status::NowFalse);
    let by_interest = row.tuples.iter().enumerate().ordered_by_key(|(_, (_, s))| !changed(*s));
    let kept = by_interest.take(MOST_TUPLES_IN_A_ROW).ordered_by_key(|(index, _)| *index);
    let cells = kept.map(|(_, (text, status))| match status {
        Status::True => (Text::small(text), false),
        Status::NowTrue => (Text::small(text).bold(), true),
        Status::False | Status::NowFalse => (Text::small(text).struck().tone(Tone::Muted), false),
    });
    let remark = match row.tuples.len() {
        0 => Some("none".into()),
        count if count > MOST_TUPLES_IN_A_ROW => {
            Some(format!("+{} more", count - MOST_TUPLES_IN_A_ROW))
        }
        _ => None,
    };
    cells.chain(remark.map(|text| (Text::small(text).tone(Tone::Muted), false))).collect()
}

fn legend_entry(key: &Key) -> LegendEntry {
    let (mut canvas, area) = (Canvas::default(), Rect::new(0.0, 0.0, 22.0, 10.0));
    let (left, right) = (Point::new(0.0, 5.0), Point::new(22.0, 5.0));
    canvas.reserve(area);
    match key.device {
        Device::Badge => canvas.rect(area, 5.0, key.tone.fill(Fill::Tint)),
        Device::Members => canvas.rect(area, 5.0, Tone::Muted.fill(Fill::Tint)),
        Device::Arrow(pen) => canvas.arrow(left, right, pen.style()),
        Device::Table => {
            canvas.rect(area, 1.0, key.tone);
            canvas.line(left, right, key.tone);
        }
    }
    LegendEntry { name: key.name.clone(), swatch: canvas.finish() }
}
