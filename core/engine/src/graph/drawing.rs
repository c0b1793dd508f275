//! Lays a neighbourhood out in layers by depth, and draws its parts.

use indexmap::IndexSet;
use itertools::Itertools;
use orrery_api::{
    Graph, GraphEdge, GraphNode, GraphOptions, LegendEntry, Line, Point, Rect, Scene, Tone,
};
use orrery_logic::Budget;

use super::node::Card;
use super::search::Neighbourhood;
use crate::draw::layers::{Link, Plan, Route, Slot};
use crate::draw::{Align, Canvas, Direction, Text, shortened};
use crate::{Refusal, System, wording};

/// How many crossings of a layer the routed edges may have in all. More would be slow to lay
/// out, and no easier to read.
const MOST_CROSSINGS: usize = 420;
/// Past this, the routes between two layers run together.
const MOST_ROUTES_IN_A_GAP: usize = 64;
const SCREEN_ASPECT: f32 = 1.8;
const MOST_ACTIONS_IN_A_LABEL: usize = 3;

pub struct Drawing {
    /// All but the markup.
    graph: Graph,
    backdrop: Scene,
    /// Each node's frame, near view and far view.
    cards: Vec<[Scene; 3]>,
    /// Each edge's line and label.
    arrows: Vec<[Scene; 2]>,
}

impl Drawing {
    pub fn new(
        system: &dyn System,
        found: Neighbourhood,
        options: &GraphOptions,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let Neighbourhood { mut nodes, edges, whole } = found;
        let picture = |node: &GraphNode| system.picture(&node.state, None, &options.hidden);
        let pictures: Vec<Scene> = nodes.iter().map(picture).try_collect()?;
        let legend = pictures.first().map(|picture| picture.legend.clone()).unwrap_or_default();
        let card = Card::new(&pictures, options.full);
        let mut edges =
            edges.into_iter().map(|((from, to), actions)| edge(from, to, actions)).collect_vec();

        // A neighbourhood is wide and shallow, and must not turn round as it grows.
        let upright = options.upright || !whole || fits_better_upright(&nodes, card.size());
        let direction = if upright { Direction::Down } else { Direction::Right };
        let routed = edges_to_route(&nodes, &edges);
        let slots =
            nodes.iter().map(|node| Slot { size: card.size(), depth: node.depth, group: None });
        let links = routed.iter().map(|&index| &edges[index]).map(|edge| Link {
            from: edge.from,
            to: edge.to,
            label: label(edge).pill_size(),
            span: span(&nodes, edge),
        });
        let plan = Plan { direction, boxes: slots.collect(), links: links.collect(), groups: 0 };
        let layout = plan.lay_out(budget)?;
        nodes.iter_mut().zip(&layout.boxes).for_each(|(node, &rect)| node.rect = rect);

        let arrows =
            edges.iter_mut().enumerate().map(|(index, edge)| match routed.get_index_of(&index) {
                Some(link) => {
                    edge.label_at = Some(layout.routes[link].label);
                    arrow(edge, &layout.routes[link], Line::Thin)
                }
                None => arrow(edge, &shortcut(&nodes, edge, direction), Line::Dotted),
            });
        let arrows = arrows.collect_vec();
        let cards = nodes
            .iter()
            .zip(pictures)
            .map(|(node, picture)| [card.frame(node), card.near(node, picture), card.far(node)]);
        let cards = cards.collect_vec();
        let parts = cards.iter().flatten().chain(arrows.iter().flatten());
        let inked = parts.map(|part| part.bounds).reduce(Rect::union).unwrap_or_default();
        let backdrop = headings(&nodes, inked, direction, whole);
        let (bounds, full) = (backdrop.bounds, options.full);
        let graph =
            Graph { bounds, nodes, edges, backdrop: String::new(), legend, whole, full, upright };
        Ok(Self { graph, backdrop, cards, arrows })
    }

    pub fn into_graph(self) -> Graph {
        let mut graph = Graph { backdrop: self.backdrop.svg_shapes(), ..self.graph };
        for (node, parts) in graph.nodes.iter_mut().zip(self.cards) {
            [node.frame, node.near, node.far] = parts.map(|part| part.svg_shapes());
        }
        for (edge, parts) in graph.edges.iter_mut().zip(self.arrows) {
            [edge.line, edge.label] = parts.map(|part| part.svg_shapes());
        }
        graph
    }

    /// Everything as seen from near, with the legend beneath.
    pub fn scene(&self) -> Scene {
        let labelled =
            self.arrows.iter().zip(&self.graph.edges).filter(|(_, e)| e.label_at.is_some());
        let parts = (self.arrows.iter().map(|[line, _]| line))
            .chain(labelled.map(|([_, label], _)| label))
            .chain(self.cards.iter().flat_map(|[frame, near, _]| [frame, near]));
        let mut canvas = Canvas::default();
        for part in parts.chain([&self.backdrop]) {
            canvas.inset(part, part.bounds.corner(), 1.0);
        }
        let mut at = Point::new(self.graph.bounds.x, self.graph.bounds.bottom() + 16.0);
        for LegendEntry { name, swatch } in &self.graph.legend {
            at.x =
                canvas.inset(swatch, at - Point::new(0.0, swatch.bounds.height / 2.0), 1.0).right();
            at.x = canvas.text(at, Align::Start, &Text::small(name)).right() + 12.0;
        }
        canvas.finish()
    }
}

/// Judged on a screen of the usual shape, from the number of layers and the widest one.
fn fits_better_upright(nodes: &[GraphNode], card: Point) -> bool {
    let layers = nodes.iter().counts_by(|node| node.depth);
    let (count, widest) = (layers.len() as f32, layers.into_values().max().unwrap_or(0) as f32);
    let extent = |width: f32, height: f32| width.max(height * SCREEN_ASPECT);
    extent(widest * (card.x + 50.0), count * (card.y + 80.0))
        < extent(count * (card.x + 130.0), widest * (card.y + 50.0))
}

fn edge(from: usize, to: usize, actions: IndexSet<String>) -> GraphEdge {
    GraphEdge { from, to, actions: actions.into_iter().collect(), ..GraphEdge::default() }
}

fn span(nodes: &[GraphNode], edge: &GraphEdge) -> usize {
    nodes[edge.from].depth.abs_diff(nodes[edge.to].depth)
}

/// All if there is room; else those to the next layer; else just the ones that found a node.
fn edges_to_route(nodes: &[GraphNode], edges: &[GraphEdge]) -> IndexSet<usize> {
    let standing = |edge: &GraphEdge| match &nodes[edge.to] {
        GraphNode { arrival: Some((Some(parent), _)), .. } if *parent == edge.from => 0,
        _ if edge.from == edge.to => 0,
        target if target.depth == nodes[edge.from].depth + 1 => 1,
        _ => 2,
    };
    let crossings = |edge: &GraphEdge| match span(nodes, edge) {
        0 => 2 * usize::from(edge.from != edge.to),
        layers => 2 * layers - 1,
    };
    let fits = |level: &usize| {
        let routed = || edges.iter().filter(|edge| standing(edge) <= *level);
        let by_gap = routed().counts_by(|edge| nodes[edge.from].depth.min(nodes[edge.to].depth));
        routed().map(crossings).sum::<usize>() <= MOST_CROSSINGS
            && by_gap.into_values().all(|count| count <= MOST_ROUTES_IN_A_GAP)
    };
    let level = [2, 1].into_iter().find(fits).unwrap_or(0);
    edges.iter().positions(|edge| standing(edge) <= level).collect()
}

fn label(edge: &GraphEdge) -> Text {
    let mut lines = edge.actions.iter().map(|action| shortened(action, 22)).collect_vec();
    if lines.len() > MOST_ACTIONS_IN_A_LABEL {
        let rest = lines.split_off(MOST_ACTIONS_IN_A_LABEL - 1);
        lines.push(format!("+{} more", rest.len()));
    }
    Text::new(lines.join("\n"))
}

/// A direct curve, which may pass behind other nodes.
fn shortcut(nodes: &[GraphNode], edge: &GraphEdge, direction: Direction) -> Route {
    let (from, to) = (&nodes[edge.from], &nodes[edge.to]);
    let onward = direction.mirror(Point::new(0.0, 1.0));
    let outward = [from.depth <= to.depth, to.depth <= from.depth]
        .map(|is_upper| if is_upper { onward } else { onward * -1.0 });
    let half = direction.mirror(from.rect.size()).y / 2.0;
    let (start, end) =
        (from.rect.centre() + outward[0] * half, to.rect.centre() + outward[1] * half);
    let curve = vec![start, start + outward[0] * 80.0, end + outward[1] * 80.0, end];
    Route { label: Point::on_curve(&curve, 0.5), curve }
}

fn arrow(edge: &GraphEdge, route: &Route, line: Line) -> [Scene; 2] {
    let [mut stroke, mut words] = [Canvas::default(), Canvas::default()];
    stroke.curved_arrow(route.curve.clone(), Tone::Muted.line(line));
    words.label(route.label, &label(edge));
    [stroke.finish(), words.finish()]
}

/// Names each layer, at the edge of all that is `inked`.
fn headings(nodes: &[GraphNode], inked: Rect, direction: Direction, whole: bool) -> Scene {
    let mut canvas = Canvas::default();
    canvas.reserve(inked);
    for node in nodes.iter().unique_by(|node| node.depth) {
        // Outside a whole graph there may be a shorter way, through nodes that are not drawn.
        let within = if whole || node.depth < 2 { "" } else { "≤ " };
        let text = Text::new(format!("{within}{}", wording::counted(node.depth, "step")))
            .tone(Tone::Muted);
        let (text, centre) = (Text { font_size: 16.0, ..text }, node.rect.centre());
        match direction {
            Direction::Right => {
                canvas.text(Point::new(centre.x, inked.y - 16.0), Align::Middle, &text)
            }
            Direction::Down => canvas.text(Point::new(inked.x - 8.0, centre.y), Align::End, &text),
        };
    }
    canvas.finish()
}
