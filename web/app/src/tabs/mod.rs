//! The views of a model's results, one a tab. None of them knows which language it is showing.

pub mod classroom;
mod invariant;
mod model;
mod parts;
mod proof;
mod states;
mod step;

use orrery_api::ExerciseKind;
use yew::prelude::*;

use crate::session::Session;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    Exercise,
    #[default]
    States,
    Step,
    Invariant,
    Proof,
    Model,
    Author,
}

impl Tab {
    pub const ALL: [Self; 7] = [
        Self::Exercise,
        Self::States,
        Self::Step,
        Self::Invariant,
        Self::Proof,
        Self::Model,
        Self::Author,
    ];

    /// Stored in links.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exercise => "exercise",
            Self::Author => "author",
            Self::States => "states",
            Self::Step => "step",
            Self::Invariant => "invariant",
            Self::Proof => "proof",
            Self::Model => "model",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Exercise => "Exercise",
            Self::Author => "Author",
            Self::States => "States",
            Self::Step => "Step",
            Self::Invariant => "Invariant",
            Self::Proof => "Proof",
            Self::Model => "Model",
        }
    }

    /// In an exercise, a tab that would give the answer away does not apply.
    pub fn applies(self, session: &Session) -> bool {
        let kind = session.coursework().map(|work| work.exercise().kind);
        match self {
            Self::Exercise => kind.is_some(),
            Self::States => kind.is_none_or(ExerciseKind::is_written),
            Self::Step => true,
            Self::Invariant => kind.is_none() && session.language().is_first_order(),
            Self::Proof => matches!(kind, None | Some(ExerciseKind::Repair | ExerciseKind::Lemmas)),
            Self::Model => session.analysis().is_some_and(|analysis| analysis.has_diagram),
            Self::Author => session.is_authoring(),
        }
    }

    pub fn view(self) -> Html {
        match self {
            Self::Exercise => html! { <classroom::ExerciseTab /> },
            Self::Author => html! { <classroom::AuthorTab /> },
            Self::States => html! { <states::StatesTab /> },
            Self::Step => html! { <step::StepTab /> },
            Self::Invariant => html! { <invariant::InvariantTab /> },
            Self::Proof => html! { <proof::ProofTab /> },
            Self::Model => html! { <model::ModelTab /> },
        }
    }
}
