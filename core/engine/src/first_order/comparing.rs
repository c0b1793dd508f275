//! What grading asks of a first-order text: what it changed, and what its invariants admit.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_api::State;
use orrery_logic::{Exhausted, Expr, Protocol, SymbolId};
use orrery_symbolic::Space;
use orrery_syntax::{Notation, print_formula};

use super::FirstOrder;
use super::describe::pack;
use crate::{Context, Fixtures, Refusal};

impl FirstOrder {
    pub(super) fn fixtures_of(&self, protocol: &Protocol) -> Fixtures {
        let signature = &protocol.signature;
        let print =
            |formula| print_formula(formula, signature, Notation::Source(self.parsed.dialect));
        let sort_of = |&id: &SymbolId| &signature[signature[id].result].name;
        let sorts = signature.sorts.iter().map(|sort| format!("sort `{}`", sort.name));
        let axioms =
            protocol.axioms.iter().map(|axiom| format!("axiom `{}`", print(&axiom.formula)));
        let actions = protocol.actions.iter().map(|action| {
            format!(
                "action `{}({})`",
                action.name,
                action.parameters.iter().map(sort_of).join(", ")
            )
        });
        let symbols = signature.vocabulary().map(|id| match signature[id].definition() {
            Some(definition) => {
                format!("definition `{}` as `{}`", signature[id].name, print(&definition.body))
            }
            None => format!("symbol `{}`", signature[id].name),
        });
        let properties =
            protocol.properties.iter().map(|it| format!("property `{}`", print(&it.claim.formula)));
        let assertions = protocol.actions.iter().flat_map(|action| {
            (1..=action.obligations.len())
                .map(|nth| format!("assertion {nth} of `{}`", action.name))
        });
        Fixtures {
            exactly: sorts.chain(axioms).chain(actions).collect(),
            at_least: symbols.chain(properties).chain(assertions).collect(),
        }
    }

    /// The invariants that this text has after those of `base`, with which it begins. `None` if
    /// it differs in anything else.
    pub fn invariants_beyond(&self, base: &Self) -> Option<Vec<Expr>> {
        let (mut protocol, base) = (self.parsed.protocol.clone()?, base.parsed.protocol.as_ref()?);
        let added =
            protocol.properties.split_off(base.properties.len().min(protocol.properties.len()));
        (protocol == *base).then(|| added.into_iter().map(|it| it.claim.formula).collect())
    }

    pub fn cost(&self, formulas: &[Expr]) -> usize {
        let costs = self.parsed.protocol.iter().flat_map(|protocol| {
            formulas.iter().map(|formula| orrery_minimize::cost(formula, &protocol.signature))
        });
        costs.sum()
    }

    /// How many unreachable states satisfy all the formulas, and one of them.
    pub fn unreachable_models(
        &self,
        formulas: &[Expr],
        context: &Context,
    ) -> Result<Option<(BigUint, State)>, Refusal> {
        let mut space = Space::new(&self.subject(context)?.instance()?, context.budget)?;
        let (all, reachable) = (space.all()?, space.reachable()?);
        let models: Result<_, Exhausted> =
            formulas.iter().try_fold(all, |set, it| space.restrict(set, it));
        let extra = space.difference(models?, reachable)?;
        Ok(space.witness(extra).map(|state| (space.count(extra), pack(&state))))
    }
}
