//! The steppers for each size and for the depth bound.

use orrery_api::{Settings, Size, SizeControl, limits};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::picking;
use crate::session::{Session, use_session};
use crate::widgets::Icon;

#[component]
pub fn SizeControls() -> Html {
    let session = use_session();
    let set_depth = session.on(|session, depth| {
        session.set_settings(Settings { depth, ..session.input().settings.clone() });
    });
    let explored = session.live().and_then(|run| run.report.as_ref()?.depth);
    html! {
        <>
            {for session.analysis().iter().flat_map(|it| &it.sizes).map(|control| size_stepper(&session, control))}
            <Stepper name="depth" value={session.input().settings.depth} word="all" least=0
                first={explored.map_or(3, |depth| depth.saturating_sub(1))} on_change={set_depth} />
        </>
    }
}

fn size_stepper(session: &Session, control: &SizeControl) -> Html {
    let name = control.name.clone();
    let explored = session.live().and_then(|run| run.report.as_ref()?.sizes.as_ref()?.0.get(&name));
    let chosen = session.input().settings.sizes.0.get(&name);
    let value = match *chosen.or(explored).unwrap_or(&control.default) {
        Size::Majority => None,
        Size::Count(count) => Some(count),
    };
    let on_change = session.on(move |session, count: Option<usize>| {
        let mut settings = session.input().settings.clone();
        settings.sizes.0.insert(name.clone(), count.map_or(Size::Majority, Size::Count));
        session.set_settings(settings);
    });
    html! {
        <Stepper key={&*control.name} name={control.name.clone()} {value} {on_change}
            word={control.allows_majority.then_some("majority")}
            least={control.least} most={limits::SORT_SIZE} first={control.least} />
    }
}

#[derive(PartialEq, Properties)]
struct StepperProps {
    name: AttrValue,
    /// `None` is shown as `word`, and lies one step below the least number.
    value: Option<usize>,
    word: Option<&'static str>,
    least: usize,
    /// Where the buttons stop. A larger number can be typed, and the engine then names its limit.
    #[prop_or(usize::MAX)]
    most: usize,
    /// Where a step from the word leads.
    first: usize,
    on_change: Callback<Option<usize>>,
}

#[component]
fn Stepper(props: &StepperProps) -> Html {
    let &StepperProps { value, word, least, most, first, .. } = props;
    // Each is `None` where that step leads nowhere.
    let (down, up) = match value {
        None => ((first > least).then_some(Some(first)), Some(Some(first))),
        Some(count) => (
            if count > least { Some(Some(count - 1)) } else { word.map(|_| None) },
            (count < most).then(|| Some(count + 1)),
        ),
    };
    // What has been typed but not yet entered.
    let typed = use_state(|| None::<String>);
    let shown = value.map_or(word.unwrap_or_default().into(), |count| count.to_string());
    let shown = (*typed).clone().unwrap_or(shown);
    let text_of = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(Some(text_of(&event)))
    };
    let onchange = picking(&props.on_change, move |event: Event| {
        let count = text_of(&event).trim().parse().ok();
        typed.set(None);
        (count.is_some() || word.is_some()).then_some(count)
    });
    let onkeydown = picking(&props.on_change, move |event: KeyboardEvent| match &*event.key() {
        "ArrowDown" => down,
        "ArrowUp" => up,
        _ => None,
    });
    let button = |verb: &str, icon, to: Option<_>| {
        html! {
            <button class="button quiet square" aria-label={format!("{verb} {}", props.name)}
                tabindex="-1" disabled={to.is_none()} onclick={picking(&props.on_change, move |_| to)}>
                <Icon name={icon} />
            </button>
        }
    };
    html! {
        <div class="stepper">
            <span class="stepper-name" title={&props.name}>{&props.name}</span>
            {button("Decrease", "minus", down)}
            <input aria-label={&props.name} inputmode="numeric" autocomplete="off"
                title={word.map(|word| format!("A number, or “{word}”"))}
                style={format!("width:{}ch", shown.len() + 1)} value={shown.clone()}
                {oninput} {onchange} {onkeydown} />
            {button("Increase", "plus", up)}
        </div>
    }
}
