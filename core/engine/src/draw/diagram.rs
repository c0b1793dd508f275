//! A directed diagram that lays itself out: state machines, automata and cycles.

use std::collections::VecDeque;

use indexmap::IndexMap;
use itertools::Itertools;
use orrery_api::{Fill, Line, Point, Rect, Scene, Style, Tone};
use orrery_logic::Budget;

use super::layers::{Link, Plan, Slot};
use super::{Align, Canvas, Direction, Text, wrapped};
use crate::Refusal;

const PADDING: Point = Point::new(12.0, 7.0);
const BODY_COLUMNS: usize = 52;
const LABEL_COLUMNS: usize = 30;

#[derive(Clone, Debug, Default)]
pub struct Diagram {
    pub direction: Direction,
    pub nodes: Vec<Node>,
    /// Edges with the same ends and style share one arrow, as do all the loops of a node.
    pub edges: Vec<Edge>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub title: String,
    /// Smaller lines under the title. Long ones are wrapped.
    pub body: Vec<String>,
    pub style: Style,
    /// Comes first in the layout, and has an arrow from a dot.
    pub initial: bool,
    /// Has a double outline.
    pub accepting: bool,
    pub group: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub style: Style,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub title: String,
    pub tone: Tone,
}

impl Node {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    fn texts(&self) -> [Text; 2] {
        let body = Text::small(wrapped(&self.body.join("\n"), BODY_COLUMNS));
        [Text::new(&self.title).bold().tone(self.style.tone), body]
    }

    fn size(&self) -> Point {
        let [title, body] = self.texts().map(|text| text.size());
        Point::new(title.x.max(body.x), title.y + body.y) + PADDING * 2.0
    }

    fn draw(&self, canvas: &mut Canvas, rect: Rect) {
        let fill = if self.style.tone == Tone::Plain { Fill::Paper } else { Fill::Tint };
        canvas.rect(rect, 9.0, self.style.fill(fill));
        if self.accepting {
            canvas.rect(rect.grown(-3.0), 6.0, self.style.tone);
        }
        let [title, body] = self.texts();
        let top = Point::new(rect.centre().x, rect.y + PADDING.y + title.size().y / 2.0);
        let title = canvas.text(top, Align::Middle, &title);
        let left = rect.centre().x - body.size().x / 2.0;
        canvas.text(Point::new(left, title.bottom() + body.size().y / 2.0), Align::Start, &body);
    }
}

impl Edge {
    pub fn new(from: usize, to: usize, label: impl Into<String>) -> Self {
        Self { from, to, label: label.into(), style: Style::default() }
    }

    fn text(&self) -> Text {
        Text::small(wrapped(&self.label, LABEL_COLUMNS)).tone(self.style.tone)
    }
}

impl Diagram {
    pub fn scene(&self, budget: &Budget) -> Result<Scene, Refusal> {
        let edges = self.arrows();
        let layout = self.plan(&edges).lay_out(budget)?;
        let mut canvas = Canvas::default();
        let groups = self.groups.iter().zip(&layout.groups).filter(|(_, rect)| rect.width > 0.0);
        for (group, &rect) in groups.clone() {
            canvas.rect(rect, 14.0, group.tone.fill(Fill::Wash).line(Line::Dashed));
        }
        for (edge, route) in edges.iter().zip(&layout.routes) {
            let tone = if edge.style.tone == Tone::Plain { Tone::Muted } else { edge.style.tone };
            canvas.curved_arrow(route.curve.clone(), tone.line(edge.style.line));
        }
        for (edge, route) in edges.iter().zip(&layout.routes).filter(|(e, _)| !e.label.is_empty()) {
            canvas.label(route.label, &edge.text());
        }
        for (group, rect) in groups {
            let title = Text::small(&group.title).bold().tone(group.tone);
            let centre = Point::new(rect.x + 10.0 + title.pill_size().x / 2.0, rect.y);
            canvas.pill(centre, &title, group.tone.fill(Fill::Tint));
        }
        for (index, &rect) in layout.boxes.iter().enumerate() {
            match self.nodes.get(index) {
                Some(node) => node.draw(&mut canvas, rect),
                None => canvas.circle(rect.centre(), 4.0, Tone::Plain.fill(Fill::Solid)),
            }
        }
        Ok(canvas.finish())
    }

    /// The merged edges, then one to each initial node from a dot numbered after the nodes.
    fn arrows(&self) -> Vec<Edge> {
        let mut merged: IndexMap<_, Vec<&Edge>> = IndexMap::new();
        for edge in &self.edges {
            let style = (edge.from != edge.to).then_some(edge.style);
            merged.entry((edge.from, edge.to, style)).or_default().push(edge);
        }
        let merged = merged.into_values().map(|edges| {
            let labels = edges.iter().map(|edge| &edge.label).filter(|label| !label.is_empty());
            Edge { label: labels.unique().join("\n"), ..edges[0].clone() }
        });
        let entries =
            self.initial().zip(self.nodes.len()..).map(|(to, dot)| Edge::new(dot, to, ""));
        merged.chain(entries).collect()
    }

    fn initial(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().positions(|node| node.initial)
    }

    fn plan(&self, edges: &[Edge]) -> Plan {
        let nodes = self.nodes.iter().zip(self.depths());
        let nodes = nodes.map(|(node, depth)| Slot { size: node.size(), depth, group: node.group });
        let dots =
            self.initial().map(|_| Slot { size: Point::new(8.0, 8.0), depth: 0, group: None });
        let links = edges.iter().map(|edge| {
            let label =
                if edge.label.is_empty() { Point::default() } else { edge.text().pill_size() };
            Link { from: edge.from, to: edge.to, label, span: 1 }
        });
        Plan {
            direction: self.direction,
            boxes: nodes.chain(dots).collect(),
            links: links.collect(),
            groups: self.groups.len(),
        }
    }

    /// Distances from the initial nodes, counted from one. What they miss starts afresh.
    fn depths(&self) -> Vec<usize> {
        let successors = self.edges.iter().map(|edge| (edge.from, edge.to)).into_group_map();
        let mut depths = vec![0; self.nodes.len()];
        let roots = std::iter::once(self.initial().collect_vec());
        for roots in roots.chain((0..self.nodes.len()).map(|node| vec![node])) {
            let mut queue: VecDeque<_> = roots.into_iter().map(|root| (root, 1)).collect();
            while let Some((node, depth)) = queue.pop_front() {
                if depths[node] == 0 {
                    depths[node] = depth;
                    let next = successors.get(&node).into_iter().flatten();
                    queue.extend(next.map(|&next| (next, depth + 1)));
                }
            }
        }
        depths
    }
}
