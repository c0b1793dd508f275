//! Boxes in layers, and routes between them that cross no box and no label.
//!
//! The work is done top to bottom, and mirrored in the diagonal for a drawing that runs sideways.

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, LayoutError, NodeLabel, WorkControl, WorkError};
use itertools::Itertools;
use orrery_api::{Point, Rect};
use orrery_logic::{Budget, Reorder};

use super::router::{LOOP_REACH, Router, turn};
use crate::Refusal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Down,
    Right,
}

#[derive(Default)]
pub struct Plan {
    pub direction: Direction,
    pub boxes: Vec<Slot>,
    pub links: Vec<Link>,
    pub groups: usize,
}

pub struct Slot {
    pub size: Point,
    /// Links run from lesser depths to greater. Without that, a cyclic graph becomes one column.
    pub depth: usize,
    pub group: Option<usize>,
}

/// A box has at most one link to itself.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Point,
    /// The fewest layers that it descends or climbs. With none, it dips and comes back.
    pub span: usize,
}

pub struct Layout {
    pub boxes: Vec<Rect>,
    pub groups: Vec<Rect>,
    pub routes: Vec<Route>,
}

pub struct Route {
    pub curve: Vec<Point>,
    pub label: Point,
}

pub(super) type Dagre = Graph<NodeLabel, EdgeLabel, GraphLabel>;

impl Direction {
    pub(crate) fn mirror(self, point: Point) -> Point {
        if self == Self::Down { point } else { Point::new(point.y, point.x) }
    }
}

impl Plan {
    pub fn lay_out(mut self, budget: &Budget) -> Result<Layout, Refusal> {
        let (box_count, link_count) = (self.boxes.len(), self.links.len());
        let second_halves = self.split_level_links();
        let mut graph = self.graph();
        if let Err(error) = dugong::layout_controlled(&mut graph, &mut Metered(budget)) {
            return Err(refusal(&error, budget));
        }
        let mirror = |point| self.direction.mirror(point);
        let mirror_rect = |rect: Rect| Rect::around(mirror(rect.centre()), mirror(rect.size()));
        let area = |name: String| graph.node(&name).map(area_of).unwrap_or_default();
        // A box stands at the left of its room. The rest is for its loop.
        let boxes = self.boxes.iter().enumerate().map(|(index, slot)| {
            let (room, size) = (area(index.to_string()), mirror(slot.size));
            Rect::new(room.x, room.centre().y - size.y / 2.0, size.x, size.y)
        });
        let router = Router::new(&self, &graph, boxes.collect());
        let routes = (0..link_count).map(|index| match second_halves[index] {
            Some(half) => turn(router.route(index), &router.route(half)),
            None => router.route(index),
        });
        let routes = routes.map(|route| Route {
            curve: route.curve.into_iter().map(mirror).collect(),
            label: mirror(route.label),
        });
        Ok(Layout {
            routes: routes.collect(),
            boxes: router.boxes[..box_count].iter().copied().map(mirror_rect).collect(),
            groups: (0..self.groups).map(|group| mirror_rect(area(format!("g{group}")))).collect(),
        })
    }

    /// Dagre has no links within a layer, so both ends of one are led to a point in the next.
    fn split_level_links(&mut self) -> Vec<Option<usize>> {
        let indices = 0..self.links.len();
        let split = |index: usize| {
            let Link { from, to, span, .. } = self.links[index];
            (span == 0 && from != to).then(|| {
                let (point, depth) = (self.boxes.len(), self.boxes[from].depth + 1);
                self.boxes.push(Slot { size: Point::new(1.0, 1.0), depth, group: None });
                self.links[index].to = point;
                self.links.push(Link { from: to, to: point, label: Point::default(), span: 1 });
                self.links.len() - 1
            })
        };
        indices.map(split).collect()
    }

    /// The ends of a link, the upper one first.
    pub(super) fn ends(&self, link: &Link) -> [usize; 2] {
        let mut ends = [link.from, link.to];
        ends.order_by_key(|&end| (self.boxes[end].depth, end));
        ends
    }

    fn graph(&self) -> Dagre {
        let options = GraphOptions { multigraph: true, compound: self.groups > 0, directed: true };
        let mut graph = Dagre::new(options);
        // The routes of a wide drawing travel far sideways, and need more room to fan out.
        let widest = self.boxes.iter().counts_by(|slot| slot.depth).into_values().max();
        let ranksep = (10.0 * widest.unwrap_or(0) as f64).clamp(56.0, 300.0);
        let gaps = GraphLabel { nodesep: 28.0, edgesep: 12.0, ranksep, ..Default::default() };
        graph.set_graph(gaps);
        let mut rooms: Vec<_> = self.boxes.iter().map(|b| self.direction.mirror(b.size)).collect();
        for link in self.links.iter().filter(|link| link.from == link.to) {
            let (room, label) = (&mut rooms[link.from], self.direction.mirror(link.label));
            *room = Point::new(room.x + LOOP_REACH + label.x, room.y.max(label.y));
        }
        for (index, (slot, room)) in self.boxes.iter().zip(rooms).enumerate() {
            let (width, height) = (room.x.into(), room.y.into());
            graph.set_node(index.to_string(), NodeLabel { width, height, ..Default::default() });
            if let Some(group) = slot.group {
                graph.set_parent(index.to_string(), format!("g{group}"));
            }
        }
        for (index, link) in self.links.iter().enumerate().filter(|(_, l)| l.from != l.to) {
            let label = self.direction.mirror(link.label);
            let (width, height, minlen) = (label.x.into(), label.y.into(), link.span.max(1));
            let label = EdgeLabel { width, height, minlen, weight: 1.0, ..Default::default() };
            let [upper, lower] = self.ends(link).map(|end| end.to_string());
            graph.set_edge_named(upper, lower, Some(index.to_string()), Some(label));
        }
        graph
    }
}

fn area_of(node: &NodeLabel) -> Rect {
    let centre = Point::new(node.x.unwrap_or(0.0) as f32, node.y.unwrap_or(0.0) as f32);
    Rect::around(centre, Point::new(node.width as f32, node.height as f32))
}

fn refusal(error: &LayoutError, budget: &Budget) -> Refusal {
    match budget.check() {
        Err(exhausted) => exhausted.into(),
        Ok(()) => Refusal::Unknown(format!("the drawing could not be laid out: {error}")),
    }
}

struct Metered<'a>(&'a Budget);

impl WorkControl for Metered<'_> {
    fn charge(&mut self, units: usize) -> Result<(), WorkError> {
        self.0.spend(units as u64).map_err(|_| WorkError::Interrupted)
    }
}
