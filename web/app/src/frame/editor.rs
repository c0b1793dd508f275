//! Keeps CodeMirror and the session in step.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Promise;
use orrery_api::{EventBody, Job, PropertyReport, Verdict};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Element;
use yew::prelude::*;

use super::banner::leading_run;
use crate::session::{Session, use_session};
use crate::widgets::VerdictLook;

#[wasm_bindgen(js_namespace = Orrery)]
extern "C" {
    /// See `web/js/editor/editor.ts`.
    #[wasm_bindgen(js_name = Editor)]
    type CodeMirror;

    #[wasm_bindgen(constructor, js_class = Editor)]
    fn new(parent: &Element, on_edit: JsValue, ask: JsValue) -> CodeMirror;

    #[wasm_bindgen(method)]
    fn open(this: &CodeMirror, text: &str);

    #[wasm_bindgen(method)]
    fn replace(this: &CodeMirror, text: &str);

    #[wasm_bindgen(method, js_name = showAnalysis)]
    fn show_analysis(this: &CodeMirror, json: &str);

    #[wasm_bindgen(method, js_name = showMarks)]
    fn show_marks(this: &CodeMirror, json: &str);

    #[wasm_bindgen(method, js_name = setCommentToken)]
    fn set_comment_token(this: &CodeMirror, token: &str);

    #[wasm_bindgen(method)]
    fn reveal(this: &CodeMirror, from: usize, to: usize);
}

#[component]
pub fn Editor() -> Html {
    let session = use_session();
    let node = use_node_ref();
    let latest = use_mut_ref(|| session.clone());
    let mounted = use_mut_ref(|| None);
    latest.replace(session.clone());
    use_effect_with(session.clone(), {
        let node = node.clone();
        move |session| {
            let (editor, before) = match mounted.take() {
                Some((editor, before)) => (editor, Some(before)),
                None => (mount(&node.cast().unwrap_throw(), &latest), None),
            };
            update(&editor, before.as_ref(), session);
            mounted.replace(Some((editor, session.clone())));
        }
    });
    let stale = leading_run(&session).is_none_or(|run| session.is_stale(run));
    html! { <div ref={node} class={classes!("editor", stale.then_some("marks-stale"))} data-testid="editor" /> }
}

fn mount(parent: &Element, latest: &Rc<RefCell<Session>>) -> CodeMirror {
    let session = latest.borrow().clone();
    let on_edit = Closure::<dyn Fn(String, bool)>::new(move |text, is_whole| {
        session.note_typing(text, is_whole)
    });
    let latest = latest.clone();
    let ask = Closure::<dyn Fn(String) -> Promise>::new(move |query: String| {
        future_to_promise(answer(latest.borrow().clone(), query))
    });
    CodeMirror::new(parent, on_edit.into_js_value(), ask.into_js_value())
}

async fn answer(session: Session, query: String) -> Result<JsValue, JsValue> {
    let query = serde_json::from_str(&query).map_err(JsError::from)?;
    let answer = match session.ask(session.input(), Job::Editor(query)).await {
        EventBody::Editor(answer) => Some(answer),
        _ => None,
    };
    Ok(serde_json::to_string(&answer).map_err(JsError::from)?.into())
}

/// Passes on what has changed since the session was `before`.
fn update(editor: &CodeMirror, before: Option<&Session>, session: &Session) {
    let before = before.filter(|before| before.opened() == session.opened());
    let text = &session.input().document.text;
    match before {
        None => editor.open(text),
        Some(before) if before.rewritten() != session.rewritten() => editor.replace(text),
        Some(_) => {}
    }
    if before.is_none_or(|before| before.language() != session.language()) {
        editor.set_comment_token(session.language().comment_mark());
    }
    let shown = before.filter(|it| it.fresh_analysis().is_some() && it.input() == session.input());
    if let Some(analysis) = session.fresh_analysis().filter(|_| shown.is_none()) {
        editor.show_analysis(&serde_json::to_string(analysis).unwrap_throw());
    }
    if let Some(run) = leading_run(session).filter(|run| !session.is_stale(run))
        && shown.is_none_or(|before| leading_run(before) != Some(run))
    {
        editor.show_marks(&marks(session));
    }
    if let Some(place) = session.revealed()
        && !before.and_then(Session::revealed).is_some_and(|old| Rc::ptr_eq(old, place))
    {
        editor.reveal(place.from, place.to);
    }
}

/// The verdicts of the run that the banner speaks of, the worst first.
fn marks(session: &Session) -> String {
    let report = leading_run(session).and_then(|run| run.report.as_ref());
    let mut properties: Vec<_> = report.iter().flat_map(|report| &report.properties).collect();
    properties.retain(|property| property.verdict != Verdict::Ok);
    properties.sort_by_key(|property| property.verdict);
    let mark = |property: &PropertyReport| {
        let VerdictLook { tone, glyph, .. } = VerdictLook::of(property.verdict);
        let title = format!("{}: {}", property.name, property.verdict.word());
        json!({ "from": property.location.from, "tone": tone, "glyph": glyph, "title": title })
    };
    serde_json::Value::from_iter(properties.into_iter().map(mark)).to_string()
}
