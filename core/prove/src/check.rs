//! The questions into which a verification is split.

use orrery_logic::{Action, ActionId, Protocol, Verdict};

use crate::Outcome;

/// One first-order query, which looks for a run that the claim rules out.
///
/// An `invariant` is an index into the list being checked, which for [`verify`](crate::verify) is
/// the protocol's properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// The hypotheses are the axioms and then the guards of `init`.
    InitialState,
    Initiation {
        invariant: usize,
    },
    Consecution {
        invariant: usize,
        action: ActionId,
    },
    /// Without an action, an obligation of `init`.
    Obligation {
        action: Option<ActionId>,
        index: usize,
    },
    /// The invariants imply this property of the protocol.
    Implication {
        property: usize,
    },
    Theorem(usize),
    TraceQuery(usize),
    /// A property of the initial phase.
    PhaseInitiation {
        property: usize,
    },
    /// A property of the edge's target. The hypotheses are the properties of `phase`.
    PhaseEdge {
        phase: usize,
        edge: usize,
        property: usize,
    },
    /// Every step by `action` from `phase` matches an edge.
    Covering {
        phase: usize,
        action: ActionId,
    },
    /// Being in some phase implies this property of the protocol.
    PhasesImply {
        property: usize,
    },
    PhasesImplyObligation {
        action: ActionId,
        index: usize,
    },
    /// A property or an obligation fails after exactly this many steps.
    Violation {
        steps: usize,
    },
}

impl Check {
    /// The claim in words, with the protocol's properties as the invariants.
    pub fn describe(&self, protocol: &Protocol) -> String {
        let property = |index: usize| &protocol.properties[index].claim.name;
        let phase = |index: usize| &crate::phases::automaton(protocol).phases[index];
        let obligation = |action, index: usize| {
            let action = action_or_init(protocol, action);
            format!("obligation `{}` of `{}`", action.obligations[index].name, action.name)
        };
        match *self {
            Self::InitialState => "there is an initial state".into(),
            Self::Initiation { invariant } => format!("`{}` holds initially", property(invariant)),
            Self::Consecution { invariant, action } => {
                format!("`{}` preserves `{}`", protocol[action].name, property(invariant))
            }
            Self::Obligation { action, index } => format!("{} holds", obligation(action, index)),
            Self::Implication { property: index } => {
                format!("the invariants imply `{}`", property(index))
            }
            Self::Theorem(index) => {
                format!("theorem `{}` holds", protocol.theorems[index].claim.name)
            }
            Self::TraceQuery(index) => {
                let query = &protocol.trace_queries[index];
                let runs = if query.expects_run { "a run" } else { "no run" };
                format!("trace `{}` has {runs}", query.name)
            }
            Self::PhaseInitiation { property } => {
                let first = phase(crate::phases::automaton(protocol).initial_phase);
                let name = &first.properties[property].claim.name;
                format!("`{name}` of phase `{}` holds initially", first.name)
            }
            Self::PhaseEdge { phase: source, edge, property } => {
                let edge = &phase(source).edges[edge];
                let (from, to) = (&phase(source).name, phase(edge.target_phase));
                let (action, name) =
                    (&protocol[edge.call.action].name, &to.properties[property].claim.name);
                format!(
                    "`{action}` from phase `{from}` establishes `{name}` of phase `{}`",
                    to.name
                )
            }
            Self::Covering { phase: index, action } => {
                format!(
                    "phase `{}` covers transition `{}`",
                    phase(index).name,
                    protocol[action].name
                )
            }
            Self::PhasesImply { property: index } => {
                format!("the phases imply `{}`", property(index))
            }
            Self::PhasesImplyObligation { action, index } => {
                format!("the phases imply {}", obligation(Some(action), index))
            }
            Self::Violation { steps: 1 } => "nothing fails after 1 step".into(),
            Self::Violation { steps } => format!("nothing fails after {steps} steps"),
        }
    }

    /// What `outcome` means for this check alone.
    pub(crate) fn verdict(self, protocol: &Protocol, outcome: &Outcome) -> Verdict {
        let (found, refuted) = match self {
            Self::InitialState => (Verdict::Ok, Verdict::Vacuous),
            Self::TraceQuery(index) if protocol.trace_queries[index].expects_run => {
                (Verdict::Reachable, Verdict::Unmet)
            }
            Self::Violation { .. } => (Verdict::Violated, Verdict::Bounded),
            Self::Initiation { .. }
            | Self::Obligation { action: None, .. }
            | Self::Theorem(_)
            | Self::TraceQuery(_) => (Verdict::Violated, Verdict::Proved),
            Self::Consecution { .. }
            | Self::Obligation { .. }
            | Self::PhaseInitiation { .. }
            | Self::PhaseEdge { .. }
            | Self::Covering { .. } => (Verdict::NotInductive, Verdict::Proved),
            Self::Implication { .. }
            | Self::PhasesImply { .. }
            | Self::PhasesImplyObligation { .. } => (Verdict::Unknown, Verdict::Proved),
        };
        match outcome {
            Outcome::Found(_) => found,
            Outcome::Refuted { .. } => refuted,
            Outcome::Unknown(_) => Verdict::Unknown,
        }
    }

    /// Whether the hypotheses are the invariants.
    pub(crate) fn assumes_invariants(self) -> bool {
        matches!(
            self,
            Self::Consecution { .. }
                | Self::Obligation { action: Some(_), .. }
                | Self::Implication { .. }
        )
    }

    pub(crate) fn is_of_automaton(self) -> bool {
        matches!(
            self,
            Self::PhaseInitiation { .. } | Self::PhaseEdge { .. } | Self::Covering { .. }
        )
    }

    /// The invariant that this check helps to establish.
    pub(crate) fn invariant(self) -> Option<usize> {
        match self {
            Self::Initiation { invariant } | Self::Consecution { invariant, .. } => Some(invariant),
            _ => None,
        }
    }

    pub(crate) fn induction(protocol: &Protocol, invariant: usize) -> impl Iterator<Item = Self> {
        let steps =
            protocol.action_ids().map(move |action| Self::Consecution { invariant, action });
        [Self::Initiation { invariant }].into_iter().chain(steps)
    }

    pub(crate) fn obligations(protocol: &Protocol) -> impl Iterator<Item = Self> {
        [None].into_iter().chain(protocol.action_ids().map(Some)).flat_map(|action| {
            let count = action_or_init(protocol, action).obligations.len();
            (0..count).map(move |index| Self::Obligation { action, index })
        })
    }
}

pub(crate) fn action_or_init(protocol: &Protocol, action: Option<ActionId>) -> &Action {
    action.map_or(&protocol.init, |action| &protocol[action])
}
