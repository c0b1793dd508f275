//! The one form to which Ivy and mypyvy both lower. No later stage knows which was typed.
//!
//! Every formula here is closed and speaks of one state. What an action leaves open, be it
//! Ivy's `*` or a symbol that a mypyvy transition only constrains, is an input that its guards
//! constrain and its updates copy.

use std::ops::Index;
use std::sync::LazyLock;

use crate::{Definition, Expr, Signature, Span, SymbolId, Var};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Protocol {
    pub signature: Signature,
    /// True in every state. Where one reads a mutable symbol, the guards of each action already
    /// make sure that it holds afterwards.
    pub axioms: Vec<Claim>,
    /// Reads no symbol that it updates, even through a definition. So a structure is initial
    /// if it satisfies the axioms and, for some choices, `init` is enabled and changes nothing.
    pub init: Action,
    pub actions: Vec<Action>,
    pub properties: Vec<Property>,
    pub theorems: Vec<Theorem>,
    pub trace_queries: Vec<TraceQuery>,
    pub automaton: Option<Automaton>,
}

/// A closed formula and its origin. One without a label is named after its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub name: String,
    pub formula: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub claim: Claim,
    pub kind: PropertyKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyKind {
    /// A goal: mypyvy's `safety`, and every invariant of an Ivy file.
    Safety,
    /// A helper: mypyvy's `invariant`.
    Lemma,
    /// `sketch invariant` in a phase: a hint that `verify` does not use.
    Sketch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionId(pub usize);

impl ActionId {
    /// The step that changes nothing, which mypyvy's `any transition` allows. Only a trace query
    /// and its runs have it. It is not among the actions, but a [`Protocol`] can be indexed by it.
    pub const STUTTER: Self = Self(usize::MAX);
}

static STUTTER: LazyLock<Action> =
    LazyLock::new(|| Action { name: "stutter".into(), ..Action::default() });

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    pub name: String,
    pub span: Span,
    /// Input constants: the arguments that label a step.
    pub parameters: Vec<SymbolId>,
    /// The other inputs, of any arity.
    pub choices: Vec<SymbolId>,
    /// The action is enabled for the inputs that make all of these true.
    pub guards: Vec<Claim>,
    /// Simultaneous, and at most one a symbol. Any other symbol keeps its value.
    pub updates: Vec<Update>,
    /// Must hold in every reachable state for all inputs, whatever the guards say: each already
    /// has the conditions under which it is reached as its premise.
    pub obligations: Vec<Claim>,
}

/// `symbol(parameters) := body`, for every tuple at once.
#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub symbol: SymbolId,
    pub value: Definition,
}

/// A formula that must follow from the axioms alone, for all values of its inputs. The second
/// state of a two-state theorem is a set of inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Theorem {
    pub claim: Claim,
    pub inputs: Vec<SymbolId>,
}

/// mypyvy's `sat trace` and `unsat trace`.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceQuery {
    pub name: String,
    pub span: Span,
    pub expects_run: bool,
    /// Otherwise the run may start in any state that satisfies the axioms.
    pub starts_initial: bool,
    pub items: Vec<TraceItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TraceItem {
    Assert(Expr),
    /// One step, by any of these.
    Step(Vec<TransitionCall>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TransitionCall {
    pub action: ActionId,
    /// Over the state before the step and the action's parameters.
    pub condition: Expr,
}

/// Watches the protocol without restricting it. Global components are already in each phase.
#[derive(Clone, Debug, PartialEq)]
pub struct Automaton {
    pub span: Span,
    pub initial_phase: usize,
    pub phases: Vec<Phase>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub name: String,
    pub span: Span,
    pub properties: Vec<Property>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub call: TransitionCall,
    pub target_phase: usize,
    pub span: Span,
}

impl Protocol {
    pub fn action_ids(&self) -> impl Iterator<Item = ActionId> + use<> {
        (0..self.actions.len()).map(ActionId)
    }

    /// Forgets every helper invariant, those inside phases too.
    pub fn keep_safety_only(&mut self) {
        let phases = self.automaton.iter_mut().flat_map(|automaton| &mut automaton.phases);
        for properties in phases.map(|phase| &mut phase.properties).chain([&mut self.properties]) {
            properties.retain(|property| property.kind == PropertyKind::Safety);
        }
    }

    /// True of exactly the initial structures, given the axioms and for some choices of `init`.
    pub fn initial_condition(&self) -> Expr {
        let guards = self.init.guards.iter().map(|guard| guard.formula.clone());
        Expr::and(guards.chain(self.init.updates.iter().map(Update::as_equation)))
    }
}

impl Index<ActionId> for Protocol {
    type Output = Action;

    fn index(&self, action: ActionId) -> &Action {
        if action == ActionId::STUTTER { &STUTTER } else { &self.actions[action.0] }
    }
}

impl Update {
    fn as_equation(&self) -> Expr {
        let parameters: &[Var] = &self.value.parameters;
        let target = Expr::apply(self.symbol, parameters.iter().map(Expr::from));
        Expr::forall(parameters.to_vec(), Expr::equal(target, self.value.body.clone()))
    }
}
