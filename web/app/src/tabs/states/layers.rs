//! The graph's elements. They enter the page in batches, a frame apart, and pictures and labels
//! only while they are in sight and large enough, so that no frame has much to do.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use orrery_api::{Graph, GraphEdge, GraphNode, Point, Rect, State};
use yew::prelude::*;

use crate::tabs::parts::{Shared, markup};

/// From this scale on, nodes show their pictures.
pub const NEAR_SCALE: f32 = 0.3;
const NODES_A_BATCH: usize = 16;
const PICTURES_A_BATCH: usize = 4;
const LABELS_A_BATCH: usize = 16;
const EDGES_A_BATCH: usize = 32;
const FRAME_MILLIS: u32 = 20;

#[derive(PartialEq, Properties)]
pub struct LayersProps {
    pub graph: Shared<Graph>,
    /// Absent from afar.
    pub sight: Option<Rect>,
    pub selected: usize,
    pub matches: Option<Rc<Vec<bool>>>,
    pub on_select: Callback<State>,
    pub on_expand: Callback<State>,
}

/// Counts up to `wanted`, a frame at a time. It starts at zero, since the frame in which the tab
/// appears is busy enough, and again at one whenever `key` changes, so that nothing flickers.
#[hook]
fn use_batches<K>(key: K, wanted: usize) -> usize
where
    K: Clone + PartialEq + 'static,
{
    let progress = use_state(|| (key.clone(), 0));
    let count = if progress.0 == key { progress.1 } else { 1 };
    use_effect_with((key, count, count < wanted), move |(key, count, more)| {
        let next = (key.clone(), count + 1);
        let timer = more.then(|| Timeout::new(FRAME_MILLIS, move || progress.set(next)));
        move || drop(timer)
    });
    count
}

#[component]
pub fn Layers(props: &LayersProps) -> Html {
    let LayersProps { graph, sight, selected, on_select, on_expand, .. } = props;
    let in_sight = |rect: Rect| sight.is_some_and(|sight| sight.overlaps(rect));
    let near: Vec<_> =
        (0..graph.nodes.len()).filter(|&at| in_sight(graph.nodes[at].rect)).collect();
    let edge_batches = routed(graph).count().div_ceil(EDGES_A_BATCH);
    let batches =
        use_batches(graph.clone(), edge_batches.max(graph.nodes.len().div_ceil(NODES_A_BATCH)));
    let labels = graph.edges.iter().enumerate().filter(|(_, edge)| match edge.label_at {
        Some(at) => in_sight(Rect::around(at, Point::new(100.0, 40.0))),
        None => sight.is_some() && edge.from == *selected,
    });
    let wanted = match sight {
        Some(_) => (near.len().div_ceil(PICTURES_A_BATCH))
            .max(labels.clone().count().div_ceil(LABELS_A_BATCH)),
        None => graph.nodes.len().div_ceil(NODES_A_BATCH),
    };
    let filled = use_batches((graph.clone(), sight.is_some()), wanted);
    let near = &near[..near.len().min(filled * PICTURES_A_BATCH)];

    let lines = (0..batches.min(edge_batches))
        .map(|batch| html! { <Lines key={batch} graph={graph.clone()} {batch} /> });
    let touches = |edge: &&GraphEdge| edge.from == *selected || edge.to == *selected;
    let labels = labels.take(filled * LABELS_A_BATCH);
    let nodes = (0..graph.nodes.len().min(batches * NODES_A_BATCH)).map(|index| {
        let matched = props.matches.as_ref().and_then(|all| all.get(index).copied());
        let is_kin = graph.full && graph.nodes[index].orbit == graph.nodes[*selected].orbit;
        let inside = match sight {
            Some(_) => near.contains(&index).then_some(Inside::Picture),
            None => (index < filled * NODES_A_BATCH).then_some(Inside::Size),
        };
        html! {
            <Node key={index} graph={graph.clone()} {index} {inside} {matched} {is_kin}
                selected={index == *selected} {on_select} {on_expand} />
        }
    });
    html! {
        <>
            <g>{markup(graph.backdrop.clone())}</g>
            <g class="lines">{for lines}</g>
            <g class="lines touching">
                {markup(graph.edges.iter().filter(touches).map(|edge| &*edge.line).collect::<String>())}
            </g>
            <g>{for labels.map(|(key, edge)| html! { <g {key} class="label">{markup(edge.label.clone())}</g> })}</g>
            <g>{for nodes}</g>
        </>
    }
}

/// The other edges would bury these, so each is shown only while one of its ends is selected.
pub fn routed(graph: &Graph) -> impl Iterator<Item = &GraphEdge> {
    graph.edges.iter().filter(|edge| edge.label_at.is_some())
}

#[derive(PartialEq, Properties)]
struct LinesProps {
    graph: Shared<Graph>,
    batch: usize,
}

#[component]
fn Lines(LinesProps { graph, batch }: &LinesProps) -> Html {
    let edges = routed(graph).skip(batch * EDGES_A_BATCH).take(EDGES_A_BATCH);
    html! { <g>{markup(edges.map(|edge| &*edge.line).collect::<String>())}</g> }
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Picture,
    Size,
}

#[derive(PartialEq, Properties)]
struct NodeProps {
    graph: Shared<Graph>,
    index: usize,
    inside: Option<Inside>,
    selected: bool,
    /// In the full graph: it is in the selected state's orbit.
    is_kin: bool,
    matched: Option<bool>,
    on_select: Callback<State>,
    on_expand: Callback<State>,
}

#[component]
fn Node(props: &NodeProps) -> Html {
    let node = &props.graph.nodes[props.index];
    let with_state = |handler: &Callback<State>| {
        let state = node.state.clone();
        handler.reform(move |_: MouseEvent| state.clone())
    };
    let class = classes!(
        "node",
        props.selected.then_some("selected"),
        props.matched.map(|matched| if matched { "matched" } else { "unmatched" }),
        (!node.violates.is_empty()).then_some("violating"),
        node.frontier.then_some("frontier"),
    );
    let inside = props.inside.map(|inside| match inside {
        Inside::Picture => node.near.clone(),
        Inside::Size => node.far.clone(),
    });
    html! {
        <g {class} data-size={node.orbit_size.clone()} onclick={with_state(&props.on_select)}>
            if props.matched == Some(true) { {halo(node.rect.grown(7.0), "glow")} }
            if props.selected || props.is_kin {
                {halo(node.rect.grown(5.0), if props.selected { "ring" } else { "ring kin" })}
            }
            <g class="outline">{markup(node.frame.clone())}</g>
            <g>{inside.map(markup)}</g>
            if node.expandable { {expander(node, with_state(&props.on_expand))} }
        </g>
    }
}

fn halo(rect: Rect, class: &'static str) -> Html {
    let [x, y, width, height] =
        [rect.x, rect.y, rect.width, rect.height].map(|n| format!("{n:.1}"));
    html! { <rect {class} {x} {y} {width} {height} rx="16" /> }
}

fn expander(node: &GraphNode, onclick: Callback<MouseEvent>) -> Html {
    let transform =
        format!("translate({:.1} {:.1})", node.rect.right() + 4.0, node.rect.bottom() + 4.0);
    html! {
        <g {transform} {onclick}>
            <g class="expander"><circle r="13" /><path d="M-6 0H6M0-6V6" /></g>
        </g>
    }
}
