//! The views of a model's results, one a tab.

use yew::prelude::*;

use crate::session::Session;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    States,
    Step,
    Invariant,
    Proof,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::States, Self::Step, Self::Invariant, Self::Proof];

    /// Stored in links.
    pub fn name(self) -> &'static str {
        match self {
            Self::States => "states",
            Self::Step => "step",
            Self::Invariant => "invariant",
            Self::Proof => "proof",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::States => "States",
            Self::Step => "Step",
            Self::Invariant => "Invariant",
            Self::Proof => "Proof",
        }
    }

    pub fn applies(self, session: &Session) -> bool {
        self != Self::Invariant || session.language().is_first_order()
    }

    pub fn view(self) -> Html {
        Html::default()
    }
}
