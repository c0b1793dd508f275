//! Boxes in layers, and routes between them that cross no box and no label.
//!
//! The work is done top to bottom, and mirrored in the diagonal for a drawing that runs sideways.

use std::collections::BTreeMap;

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, LayoutError, NodeLabel, WorkControl, WorkError};
use orrery_api::{Point, Rect};
use orrery_logic::Budget;

use crate::Refusal;

const LOOP_REACH: f32 = 22.0;
const PORT_GAP: f32 = 16.0;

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
    /// The fewest layers that it descends or climbs.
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

type Dagre = Graph<NodeLabel, EdgeLabel, GraphLabel>;

impl Direction {
    fn mirror(self, point: Point) -> Point {
        if self == Self::Down { point } else { Point::new(point.y, point.x) }
    }
}

impl Plan {
    pub fn lay_out(&self, budget: &Budget) -> Result<Layout, Refusal> {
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
        let router = Router::new(self, &graph, boxes.collect());
        let routes = (0..self.links.len()).map(|index| router.route(index)).map(|route| Route {
            curve: route.curve.into_iter().map(mirror).collect(),
            label: mirror(route.label),
        });
        Ok(Layout {
            routes: routes.collect(),
            boxes: router.boxes.iter().copied().map(mirror_rect).collect(),
            groups: (0..self.groups).map(|group| mirror_rect(area(format!("g{group}")))).collect(),
        })
    }

    /// The ends of a link, the upper one first.
    fn ends(&self, link: &Link) -> [usize; 2] {
        let mut ends = [link.from, link.to];
        ends.sort_by_key(|&end| (self.boxes[end].depth, end));
        ends
    }

    fn graph(&self) -> Dagre {
        let options = GraphOptions { multigraph: true, compound: self.groups > 0, directed: true };
        let mut graph = Dagre::new(options);
        let gaps = GraphLabel { nodesep: 28.0, edgesep: 12.0, ranksep: 56.0, ..Default::default() };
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

/// A route runs straight through each layer, and bends only in the gaps between them.
struct Router<'a> {
    plan: &'a Plan,
    boxes: Vec<Rect>,
    /// For each link: where it crosses the layers between its ends, and the centre of its label.
    crossings: Vec<(Vec<Point>, Point)>,
    /// Half the height of each layer, by its rounded centre.
    reach: BTreeMap<i32, f32>,
    /// For each link: where it meets its upper box and its lower box.
    ports: Vec<[Point; 2]>,
}

impl<'a> Router<'a> {
    fn new(plan: &'a Plan, graph: &Dagre, boxes: Vec<Rect>) -> Self {
        let crossings = plan.links.iter().enumerate().map(|(index, link)| {
            let [upper, lower] = plan.ends(link).map(|end| end.to_string());
            let Some(edge) = graph.edge(&upper, &lower, Some(&index.to_string())) else {
                return Default::default();
            };
            let inner = edge.points.get(1..edge.points.len().saturating_sub(1)).unwrap_or_default();
            let label = Point::new(edge.x.unwrap_or(0.0) as f32, edge.y.unwrap_or(0.0) as f32);
            (inner.iter().map(|point| Point::new(point.x as f32, point.y as f32)).collect(), label)
        });
        let ports = vec![Default::default(); plan.links.len()];
        let crossings = crossings.collect();
        let mut router = Self { plan, boxes, crossings, reach: BTreeMap::new(), ports };
        router.measure_layers();
        router.spread_ports();
        router
    }

    fn measure_layers(&mut self) {
        let labels = self.plan.links.iter().zip(&self.crossings).map(|(link, (_, centre))| {
            let y = if link.from == link.to { self.boxes[link.from].centre().y } else { centre.y };
            Rect::around(Point::new(0.0, y), self.plan.direction.mirror(link.label))
        });
        for rect in labels.chain(self.boxes.iter().copied()) {
            let reach = self.reach.entry(rect.centre().y.round() as i32).or_default();
            *reach = reach.max(rect.height / 2.0);
        }
    }

    /// Links leave a side in the order in which they head off, so that they do not cross there.
    fn spread_ports(&mut self) {
        let mut sides: BTreeMap<(usize, usize), Vec<(f32, usize)>> = BTreeMap::new();
        for (index, link) in self.plan.links.iter().enumerate() {
            let (crossings, ends) = (&self.crossings[index].0, self.plan.ends(link));
            for (end, next) in crossings.first().into_iter().chain(crossings.last()).enumerate() {
                sides.entry((ends[end], end)).or_default().push((next.x, index));
            }
        }
        for ((owner, end), mut links) in sides {
            links.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (rect, count) = (self.boxes[owner], links.len() as f32);
            let gap = PORT_GAP.min(rect.width * 0.8 / count);
            for (place, (_, index)) in links.into_iter().enumerate() {
                let x = rect.centre().x + gap * (place as f32 - (count - 1.0) / 2.0);
                self.ports[index][end] = Point::new(x, [rect.bottom(), rect.y][end]);
            }
        }
    }

    /// The top and bottom of the layer that is centred at `y`.
    fn layer(&self, y: f32) -> [f32; 2] {
        let near = self.reach.range(y.round() as i32 - 1..=y.round() as i32 + 1);
        let reach = near.map(|(_, &reach)| reach).fold(0.0, f32::max);
        [y - reach, y + reach]
    }

    fn route(&self, index: usize) -> Route {
        let link = &self.plan.links[index];
        if link.from == link.to {
            return self.self_loop(link);
        }
        let ([upper, lower], [start, end]) = (self.plan.ends(link), self.ports[index]);
        let (crossings, label) = &self.crossings[index];
        // The stubs at both ends give an arrowhead something straight to sit on.
        let below = self.layer(self.boxes[upper].centre().y)[1].max(start.y + 7.0);
        let above = self.layer(self.boxes[lower].centre().y)[0].min(end.y - 7.0);
        let through = crossings.iter().flat_map(|at| self.layer(at.y).map(|y| Point::new(at.x, y)));
        let stops = [Point::new(start.x, below)].into_iter().chain(through);
        let mut curve = vec![start];
        for next in stops.chain([Point::new(end.x, above), end]) {
            let last = curve[curve.len() - 1];
            let pull = Point::new(0.0, (next.y - last.y) * 0.6);
            if next != last {
                curve.extend([last + pull, next - pull, next]);
            }
        }
        if upper != link.from {
            curve.reverse();
        }
        Route { curve, label: *label }
    }

    fn self_loop(&self, link: &Link) -> Route {
        let rect = self.boxes[link.from];
        let side = Point::new(rect.right(), rect.centre().y);
        let (apart, out) = (Point::new(0.0, 7.0), Point::new(LOOP_REACH * 1.3, 0.0));
        let label = LOOP_REACH + self.plan.direction.mirror(link.label).x / 2.0;
        Route {
            curve: vec![
                side - apart,
                side + out - apart * 2.6,
                side + out + apart * 2.6,
                side + apart,
            ],
            label: side + Point::new(label, 0.0),
        }
    }
}
