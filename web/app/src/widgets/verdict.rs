//! How a verdict looks: a word and a shape, with colour only in support.

use orrery_api::Verdict;
use yew::prelude::*;

use super::Icon;

pub struct VerdictLook {
    /// `good`, `bad` or `warn`, as the style sheets name their colours.
    pub tone: &'static str,
    pub icon: &'static str,
    /// The icon as a character, for the editor's gutter.
    pub glyph: &'static str,
}

impl VerdictLook {
    pub fn of(verdict: Verdict) -> Self {
        let (tone, icon, glyph) = match verdict {
            Verdict::Proved => ("good", "check-all", "∀"),
            Verdict::Ok | Verdict::Holds | Verdict::Reachable => ("good", "check", "✓"),
            Verdict::Bounded => ("good", "check", "≤"),
            Verdict::Violated | Verdict::Unmet => ("bad", "cross", "✕"),
            Verdict::Error => ("bad", "alert", "!"),
            Verdict::Vacuous | Verdict::NotInductive => ("warn", "alert", "!"),
            Verdict::Unknown => ("warn", "help", "?"),
        };
        Self { tone, icon, glyph }
    }
}

#[derive(PartialEq, Properties)]
pub struct VerdictBadgeProps {
    pub verdict: Verdict,
}

#[component]
pub fn VerdictBadge(props: &VerdictBadgeProps) -> Html {
    let VerdictLook { tone, icon, .. } = VerdictLook::of(props.verdict);
    let word = props.verdict.word().replace('-', " ");
    html! { <span class={classes!("verdict-badge", tone)}><Icon name={icon} />{word}</span> }
}
