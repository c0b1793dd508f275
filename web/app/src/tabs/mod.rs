//! The views of a model's results, one a tab. None of them knows which language it is showing.

mod invariant;
mod model;
mod parts;
mod proof;
mod states;
mod step;

use yew::prelude::*;

use crate::session::Session;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    States,
    Step,
    Invariant,
    Proof,
    Model,
}

impl Tab {
    pub const ALL: [Self; 5] =
        [Self::States, Self::Step, Self::Invariant, Self::Proof, Self::Model];

    /// Stored in links.
    pub fn name(self) -> &'static str {
        match self {
            Self::States => "states",
            Self::Step => "step",
            Self::Invariant => "invariant",
            Self::Proof => "proof",
            Self::Model => "model",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::States => "States",
            Self::Step => "Step",
            Self::Invariant => "Invariant",
            Self::Proof => "Proof",
            Self::Model => "Model",
        }
    }

    pub fn applies(self, session: &Session) -> bool {
        match self {
            Self::Invariant => session.language().is_first_order(),
            Self::Model => session.analysis().is_some_and(|analysis| analysis.has_diagram),
            Self::States | Self::Step | Self::Proof => true,
        }
    }

    pub fn view(self) -> Html {
        match self {
            Self::States => html! { <states::StatesTab /> },
            Self::Step => html! { <step::StepTab /> },
            Self::Invariant => html! { <invariant::InvariantTab /> },
            Self::Proof => html! { <proof::ProofTab /> },
            Self::Model => html! { <model::ModelTab /> },
        }
    }
}
