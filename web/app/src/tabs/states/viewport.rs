//! Panning and zooming, by mouse, fingers and keys.

use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_api::{Graph, Point, Rect, State};
use web_sys::Element;
use yew::prelude::*;

use super::camera::Camera;
use super::layers::{Layers, NEAR_SCALE};
use super::watchers::Watchers;
use crate::tabs::parts::{Shared, icon_button};

const ZOOM_STEP: f32 = 1.5;
/// Below this, not even the sizes of the orbits can be read.
const OVERVIEW_SCALE: f32 = 0.08;
const CLOSE_SCALE: f32 = 0.5;
/// A press that moves less than this is a click.
const DRAG_PIXELS: f32 = 4.0;

#[derive(PartialEq, Properties)]
pub struct ViewportProps {
    pub graph: Shared<Graph>,
    pub selected: usize,
    pub matches: Option<Rc<Vec<bool>>>,
    pub busy: bool,
    pub legend: Html,
    pub on_select: Callback<State>,
    pub on_expand: Callback<State>,
}

#[derive(Default)]
pub struct Viewport {
    element: NodeRef,
    screen: Point,
    /// Until the reader moves it, the camera fits the graph.
    moved: Option<Camera>,
    /// Where each pointer that is down was last seen.
    pointers: BTreeMap<i32, Point>,
    dragging: bool,
    watchers: Option<Watchers>,
}

pub enum Message {
    Resized,
    Fit,
    Zoom(f32),
    /// Close enough to read the selected node.
    Approach,
    Wheel(WheelEvent),
    Press(PointerEvent),
    Move(PointerEvent),
    Release(PointerEvent),
    Key(KeyboardEvent),
}

impl Component for Viewport {
    type Message = Message;
    type Properties = ViewportProps;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let Some(element) = self.element.cast::<Element>().filter(|_| first) else { return };
        let link = context.link();
        let (on_resize, on_wheel) =
            (link.callback(|()| Message::Resized), link.callback(Message::Wheel));
        self.watchers = Some(Watchers::new(&element, on_resize, on_wheel));
    }

    /// A new layout of the same model keeps the selected node still. Anything else is fitted anew.
    fn changed(&mut self, context: &Context<Self>, old: &ViewportProps) -> bool {
        let ViewportProps { graph, selected, .. } = context.props();
        if *graph != old.graph {
            let node = &graph.nodes[*selected];
            let is_alike = graph.input == old.graph.input && graph.full == old.graph.full;
            let before = old.graph.nodes.iter().find(|each| is_alike && each.state == node.state);
            let followed = self.moved.zip(before).map(|(camera, before)| Camera {
                centre: camera.centre + node.rect.centre() - before.rect.centre(),
                ..camera
            });
            self.moved = followed.or_else(|| self.close_up(context.props()));
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, camera) = (context.props(), self.camera(context.props()));
        match message {
            Message::Resized => {
                let is_untouched =
                    self.screen == Point::default() || self.moved == self.close_up(props);
                self.screen = self.area().size();
                if is_untouched {
                    self.moved = self.close_up(props);
                }
            }
            Message::Fit => self.moved = None,
            Message::Zoom(factor) => self.moved = Some(camera.zoomed(factor, Point::default())),
            Message::Approach => {
                let centre = props.graph.nodes[props.selected].rect.centre();
                self.moved = Some(Camera { centre, scale: camera.scale.max(1.0) });
            }
            Message::Wheel(event) => {
                let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
                let pixels = event.delta_y() as f32 * if is_in_pixels { 1.0 } else { 30.0 };
                // A pinch on a trackpad comes as small turns of the wheel with Ctrl held.
                let rate = if event.ctrl_key() { -0.01 } else { -0.002 };
                self.moved = Some(camera.zoomed((pixels * rate).exp(), self.offset(&event)));
            }
            Message::Press(event) if event.button() == 0 => {
                self.pointers.insert(event.pointer_id(), self.offset(&event));
            }
            Message::Press(_) => return false,
            Message::Move(event) => return self.drag(camera, &event),
            Message::Release(event) => {
                self.pointers.remove(&event.pointer_id());
                self.dragging = false;
            }
            Message::Key(event) => self.press_key(context, &event),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link, camera) = (context.props(), context.link(), self.camera(context.props()));
        let zoom = |factor| link.callback(move |_| Message::Zoom(factor));
        html! {
            <div class="viewport">
                <div ref={&self.element} class={classes!("graph", self.dragging.then_some("dragging"))}
                    data-testid="graph" data-nodes={props.graph.nodes.len().to_string()}
                    role="application" tabindex="0" aria-busy={props.busy.to_string()}
                    aria-label="Graph of states. Arrow keys select a node, Enter opens it, plus and minus zoom, and zero fits."
                    onpointerdown={link.callback(Message::Press)} onpointermove={link.callback(Message::Move)}
                    onpointerup={link.callback(Message::Release)} onpointercancel={link.callback(Message::Release)}
                    ondblclick={link.callback(|_| Message::Approach)} onkeydown={link.callback(Message::Key)}>
                    if self.screen.x > 0.0 {
                        <svg class={classes!("scene", (camera.scale < NEAR_SCALE).then_some("far"))} aria-hidden="true">
                            <g transform={camera.transform(self.screen)}>
                                <Layers graph={props.graph.clone()} selected={props.selected}
                                    sight={(camera.scale >= NEAR_SCALE).then(|| camera.sight(self.screen))}
                                    matches={props.matches.clone()}
                                    on_select={&props.on_select} on_expand={&props.on_expand} />
                            </g>
                        </svg>
                    }
                </div>
                <div class="zoom">
                    {props.legend.clone()}
                    {icon_button("plus", "Zoom in", zoom(ZOOM_STEP))}
                    {icon_button("minus", "Zoom out", zoom(ZOOM_STEP.recip()))}
                    {icon_button("fit", "Fit the graph", link.callback(|_| Message::Fit))}
                </div>
            </div>
        }
    }
}

impl Viewport {
    fn camera(&self, props: &ViewportProps) -> Camera {
        self.moved.unwrap_or_else(|| Camera::fitting(props.graph.bounds, self.screen))
    }

    /// Where to start if fitting would leave nothing to read: on the selected node.
    fn close_up(&self, props: &ViewportProps) -> Option<Camera> {
        let (graph, fit) = (&props.graph, Camera::fitting(props.graph.bounds, self.screen));
        let camera =
            Camera { centre: graph.nodes[props.selected].rect.centre(), scale: CLOSE_SCALE };
        let least = if graph.whole { OVERVIEW_SCALE } else { NEAR_SCALE };
        (fit.scale < least).then(|| camera.kept_within(graph.bounds, self.screen))
    }

    fn area(&self) -> Rect {
        let area = self.element.cast::<Element>().map(|element| element.get_bounding_client_rect());
        let sides = area.map(|area| [area.x(), area.y(), area.width(), area.height()]);
        let [x, y, width, height] = sides.unwrap_or_default().map(|side| side as f32);
        Rect::new(x, y, width, height)
    }

    /// From the middle of the screen.
    fn offset(&self, event: &MouseEvent) -> Point {
        Point::new(event.client_x() as f32, event.client_y() as f32) - self.area().centre()
    }

    /// Whether the camera moved.
    fn drag(&mut self, camera: Camera, event: &PointerEvent) -> bool {
        let id = event.pointer_id();
        if event.buttons() == 0 {
            // It was released outside, before it had been captured.
            self.pointers.remove(&id);
        }
        let Some(&last) = self.pointers.get(&id) else { return false };
        let now = self.offset(event);
        if !self.dragging && (now - last).length() < DRAG_PIXELS {
            return false;
        }
        // Capture waits until now because it would take a click away from the node under it.
        if let Some(element) = self.element.cast::<Element>() {
            self.dragging = element.set_pointer_capture(id).is_ok();
        }
        self.pointers.insert(id, now);
        self.moved = Some(match self.pointers.iter().find(|(other, _)| **other != id) {
            Some((_, &pivot)) => {
                camera.zoomed((now - pivot).length() / (last - pivot).length().max(1.0), pivot)
            }
            None => camera.dragged(now - last),
        });
        true
    }

    fn press_key(&mut self, context: &Context<Self>, event: &KeyboardEvent) {
        let (props, link) = (context.props(), context.link());
        let node = &props.graph.nodes[props.selected];
        match &*event.key() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" => self.select_towards(props, Point::new(-1.0, 0.0)),
            "ArrowRight" => self.select_towards(props, Point::new(1.0, 0.0)),
            "ArrowUp" => self.select_towards(props, Point::new(0.0, -1.0)),
            "ArrowDown" => self.select_towards(props, Point::new(0.0, 1.0)),
            "+" | "=" => link.send_message(Message::Zoom(ZOOM_STEP)),
            "-" => link.send_message(Message::Zoom(ZOOM_STEP.recip())),
            "0" => link.send_message(Message::Fit),
            "Enter" if node.expandable => props.on_expand.emit(node.state.clone()),
            "Enter" => link.send_message(Message::Approach),
            _ => return,
        }
        event.prevent_default();
    }

    /// Keys move within a layer or to the next one, so that every node can be reached.
    fn select_towards(&mut self, props: &ViewportProps, way: Point) {
        let (graph, camera) = (&props.graph, self.camera(props));
        let from = &graph.nodes[props.selected];
        let across = if graph.upright { way.y } else { way.x };
        let depth = from.depth.checked_add_signed(across as isize);
        let candidates = graph.nodes.iter().filter(|node| Some(node.depth) == depth);
        let candidates = candidates.map(|node| (node, node.rect.centre() - from.rect.centre()));
        let ahead = candidates.filter(|(_, offset)| offset.x * way.x + offset.y * way.y > 1.0);
        let Some((node, _)) = ahead.min_by(|a, b| a.1.length().total_cmp(&b.1.length())) else {
            return;
        };
        let window = camera.window(self.screen);
        if window.union(node.rect).size().length() > window.size().length() + 1.0 {
            self.moved = Some(Camera { centre: node.rect.centre(), ..camera });
        }
        props.on_select.emit(node.state.clone());
    }
}
