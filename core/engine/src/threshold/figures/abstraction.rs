//! The guard automaton, with a table of what its states say, and the refinements that made it.

use std::cmp::Reverse;

use indexmap::IndexSet;
use itertools::Itertools;
use orrery_api::{Figure, Fill, Line, Point, Rect, Scene, Tone};
use orrery_logic::{Budget, Ordered};
use orrery_threshold::{GuardAutomaton, Model, Outcome, Refinement, Report};

use crate::draw::{Align, Canvas, Diagram, Edge, Node, Text};
use crate::wording::counted;

/// More cannot be read. The nodes of a counterexample that stayed open are drawn in any case.
const MOST_NODES: usize = 10;
const MOST_EDGES: usize = 24;
const ROW: f32 = 19.0;
const COLUMN: f32 = 34.0;

pub fn abstraction(model: &Model, report: &Report, budget: &Budget) -> Vec<Figure> {
    if report.automaton.nodes.is_empty() {
        return Vec::new();
    }
    let refinements =
        (!report.refinements.is_empty()).then(|| refinements(model, &report.refinements));
    [Excerpt::new(model, report).figure(budget)].into_iter().chain(refinements).collect()
}

/// The part of the guard automaton that is drawn.
struct Excerpt<'a> {
    model: &'a Model,
    report: &'a Report,
    automaton: &'a GuardAutomaton,
    nodes: IndexSet<usize>,
    /// The transitions of the abstract counterexample, if it is the reason for `unknown`.
    open_path: Vec<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    fn new(model: &'a Model, report: &'a Report) -> Self {
        let automaton = &report.automaton;
        let is_open = matches!(report.outcome, Outcome::Unknown { .. });
        let open_path = automaton.counterexample.iter().filter(|_| is_open).flat_map(|path| {
            path.nodes
                .iter()
                .chain(path.loop_start.map(|start| &path.nodes[start]))
                .copied()
                .tuple_windows()
        });
        let open_path: Vec<(usize, usize)> = open_path.collect();
        let mut nodes: IndexSet<_> =
            [0].into_iter().chain(open_path.iter().map(|hop| hop.1)).collect();
        // A few successors of each node show more of the automaton than all those of the first, and
        // those with many transitions more than those in which every process has stopped.
        let degrees = automaton.edges.iter().counts_by(|edge| edge.0);
        for few in [2, MOST_NODES] {
            let mut next = 0;
            while let Some(&from) = nodes.get_index(next) {
                let targets =
                    automaton.edges.iter().filter(|edge| edge.0 == from).map(|edge| edge.1);
                let new = targets
                    .filter(|to| !nodes.contains(to))
                    .ordered_by_key(|to| Reverse(degrees.get(to)));
                nodes.extend(
                    new.take(few.min(MOST_NODES.saturating_sub(nodes.len()))).collect_vec(),
                );
                next += 1;
            }
        }
        Self { model, report, automaton, nodes, open_path }
    }

    fn name(&self, node: usize) -> String {
        match self.nodes.get_index_of(&node) {
            Some(0) | None => "start".into(),
            Some(number) => format!("q{number}"),
        }
    }

    /// Between indices into `nodes`: those that first reach each node, then others while they fit.
    fn edges(&self) -> Vec<Edge> {
        let index = |node| self.nodes.get_index_of(&node);
        let among =
            self.automaton.edges.iter().filter_map(|&(from, to)| Some((index(from)?, index(to)?)));
        let among = among.ordered().collect_vec();
        let open = self
            .open_path
            .iter()
            .filter_map(|&(from, to)| index(from).zip(index(to)))
            .collect_vec();
        let tree = among.iter().unique_by(|edge| edge.1);
        let edges = open.iter().chain(tree).chain(&among).unique().take(MOST_EDGES.max(open.len()));
        let edge = |pair @ &(from, to): &(usize, usize)| match open.contains(pair) {
            true => Edge { style: Tone::Warn.line(Line::Bold), ..Edge::new(from, to, "") },
            false => Edge::new(from, to, ""),
        };
        edges.map(edge).collect()
    }

    fn figure(&self, budget: &Budget) -> Figure {
        let nodes = self.nodes.iter().map(|&node| {
            let layer = self.automaton.nodes[node].layer;
            let title = format!("{} {}", self.name(node), self.model.layers[layer].name);
            Node { initial: node == 0, ..Node::new(title) }
        });
        let diagram = Diagram { nodes: nodes.collect(), edges: self.edges(), ..Diagram::default() };
        let mut canvas = Canvas::default();
        // With no budget left for a layout, the table still says what the states are.
        if let Ok(scene) = diagram.scene(budget) {
            canvas.inset(&scene, Point::default(), 1.0);
        }
        (0..self.model.layers.len()).for_each(|layer| self.table(&mut canvas, layer));
        Figure {
            title: "The guard automaton".into(),
            caption: self.caption(diagram.edges.len()),
            scene: canvas.finish(),
        }
    }

    fn caption(&self, edges_drawn: usize) -> Vec<String> {
        let GuardAutomaton { nodes, edges, predicates, .. } = self.automaton;
        let whole =
            format!("{} and {}", counted(nodes.len(), "state"), counted(edges.len(), "transition"));
        let predicates = counted(predicates.iter().map(Vec::len).sum::<usize>(), "predicate");
        let is_whole = (self.nodes.len(), edges_drawn) == (nodes.len(), edges.len());
        let part = if is_whole {
            String::new()
        } else {
            format!("; the drawing has {} and {edges_drawn}", self.nodes.len())
        };
        let open = self.open_path.first().map(|first| {
            let nodes = [first.0].into_iter().chain(self.open_path.iter().map(|hop| hop.1));
            format!(
                "The counterexample that stayed open: {}.",
                nodes.map(|node| self.name(node)).join(" → ")
            )
        });
        [format!("{whole} over {predicates}{part}.")].into_iter().chain(open).collect()
    }

    /// A row for each predicate of the layer, and a column for each of its nodes.
    fn table(&self, canvas: &mut Canvas, layer: usize) {
        let columns = self.nodes.iter().filter_map(|&node| {
            let state = &self.automaton.nodes[node];
            Some((node, state.valuation.as_ref().filter(|_| state.layer == layer)?))
        });
        let (columns, top) = (columns.collect_vec(), canvas.bounds().bottom() + 26.0);
        let (predicates, x) =
            (&self.automaton.predicates[layer], |column: usize| (column as f32 + 0.5) * COLUMN);
        if predicates.is_empty() {
            return;
        }
        let left = columns.len() as f32 * COLUMN + 8.0;
        let heading =
            Text::small(format!("predicates of {} (filled: true)", self.model.layers[layer].name));
        canvas.text(Point::new(left, top), Align::Start, &heading.bold());
        for (column, (node, _)) in columns.iter().enumerate() {
            canvas.text(
                Point::new(x(column), top),
                Align::Middle,
                &Text::small(self.name(*node)).bold(),
            );
        }
        for (row, atom) in predicates.iter().enumerate() {
            let y = top + (row + 1) as f32 * ROW;
            let written = self.model.show_atom(layer, atom);
            let text = canvas.text(Point::new(left, y), Align::Start, &Text::small(written));
            let added = |each: &Refinement| each.predicates.contains(&(layer, atom.clone()));
            if let Some(round) = self.report.refinements.iter().position(added) {
                let tag = Text::small(format!("refinement {}", round + 1)).tone(Tone::Accent);
                canvas.text(Point::new(text.right() + 12.0, y), Align::Start, &tag);
            }
            for (column, (_, valuation)) in columns.iter().enumerate() {
                let style = if valuation[row] {
                    Tone::Accent.fill(Fill::Solid)
                } else {
                    Tone::Muted.into()
                };
                canvas.circle(Point::new(x(column), y), 4.5, style);
            }
        }
    }
}

fn refinements(model: &Model, refinements: &[Refinement]) -> Figure {
    let caption = refinements.iter().enumerate().map(|(index, refinement)| {
        let added = counted(refinement.predicates.len(), "predicate");
        format!("{}. {} added {added}.", index + 1, spurious(refinement))
    });
    Figure {
        title: "Refinements".into(),
        caption: caption.collect(),
        scene: cards(model, refinements),
    }
}

fn spurious(Refinement { steps, loop_start, .. }: &Refinement) -> String {
    match loop_start {
        None => format!("An impossible path of {}", counted(steps, "step")),
        Some(start) => {
            format!("An impossible loop of {}, after {start},", counted(steps - start, "step"))
        }
    }
}

fn cards(model: &Model, refinements: &[Refinement]) -> Scene {
    let (mut canvas, mut top) = (Canvas::default(), 0.0);
    for (index, refinement) in refinements.iter().enumerate() {
        let predicates = refinement.predicates.iter().ordered_by_key(|predicate| predicate.0);
        let mut lines = predicates.map(|(layer, atom)| {
            format!("{}: {}", model.layers[*layer].name, model.show_atom(*layer, atom))
        });
        let (title, body) =
            (Text::new(format!("Refinement {}", index + 1)).bold(), Text::small(lines.join("\n")));
        let size =
            Point::new(title.size().x.max(body.size().x), title.size().y + body.size().y + 4.0);
        canvas.rect(
            Rect::new(0.0, top, size.x, size.y).grown(10.0),
            9.0,
            Tone::Accent.fill(Fill::Tint),
        );
        canvas.text(Point::new(0.0, top + title.size().y / 2.0), Align::Start, &title);
        canvas.text(Point::new(0.0, top + size.y - body.size().y / 2.0), Align::Start, &body);
        top += size.y + 32.0;
    }
    canvas.finish()
}
