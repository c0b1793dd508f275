//! Runs a rule in the one state that a grounder is pinned to.

use std::ops::ControlFlow;

use orrery_logic::{Action, Element, Exhausted, Inputs, SymbolId};

use crate::ground::{Cases, Rule};
use crate::instance::Source;
use crate::solve::Models;
use crate::{Grounder, Instance, Lit, bits};

/// One way in which a rule is enabled.
pub struct Firing<'a> {
    pub next: &'a [u64],
    rule: &'a Rule,
    listed: &'a [Element],
    choices: Option<&'a Models>,
}

impl Firing<'_> {
    pub fn inputs(&self, instance: &Instance, action: &Action) -> Inputs {
        let listed = |input| Some(self.listed[self.rule.listed.iter().position(|&i| i == input)?]);
        instance.inputs(action, listed, |index| self.choices.is_some_and(|m| m.variable(index)))
    }
}

impl Instance {
    /// An action's inputs: those that are listed, and the others from their circuit variables.
    pub(crate) fn inputs(
        &self,
        action: &Action,
        listed: impl Fn(SymbolId) -> Option<Element>,
        variable: impl Fn(usize) -> bool,
    ) -> Inputs {
        let table = |&input: &SymbolId| match (listed(input), self.source(input)) {
            (None, Source::Input(first)) => self.read_table(input, |atom| variable(first + atom)),
            (value, _) => Vec::from_iter(value),
        };
        Inputs {
            arguments: action.parameters.iter().flat_map(table).collect(),
            choices: action.choices.iter().map(table).collect(),
        }
    }
}

impl Grounder<'_> {
    /// Visits each next state once for each case of the listed inputs that is `wanted`. The other
    /// inputs are solved for, so values that lead to the same state are not told apart.
    pub(crate) fn fire<B>(
        &mut self,
        rule: &Rule,
        wanted: impl Fn(&[Element]) -> bool,
        mut visit: impl FnMut(&Firing) -> Result<ControlFlow<B>, Exhausted>,
    ) -> Result<Option<B>, Exhausted> {
        let mut cases = Cases::new(rule);
        let mut next = Vec::new();
        while let Some(guard) = cases.next(self, &wanted)? {
            let effects = self.effects(rule)?;
            let outputs = effects.iter().map(|&(_, lit)| lit);
            let is_settled =
                guard == Lit::TRUE && outputs.clone().all(|lit| lit.as_constant().is_some());
            let mut choices = match is_settled {
                true => None,
                false => Some(Models::new(&self.circuit, guard, outputs, &mut self.meter)?),
            };
            while choices.as_mut().map_or(Ok(true), |models| models.advance(&mut self.meter))? {
                self.spend(self.state().len() / 8 + effects.len())?;
                self.state().clone_into(&mut next);
                for (output, &(atom, lit)) in effects.iter().enumerate() {
                    let value = choices.as_ref().map_or(lit.as_constant(), |m| m.output(output));
                    if value != Some(bits::get(&next, atom)) {
                        bits::flip(&mut next, atom);
                    }
                }
                let (listed, choices) = (cases.values(), choices.as_ref());
                if let ControlFlow::Break(found) =
                    visit(&Firing { next: &next, rule, listed, choices })?
                {
                    return Ok(Some(found));
                }
                if is_settled {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// Some inputs of `action` that enable `rule`.
    pub(crate) fn witness(
        &mut self,
        rule: &Rule,
        action: &Action,
    ) -> Result<Option<Inputs>, Exhausted> {
        let instance = self.instance;
        self.fire(rule, |_| true, |firing| Ok(ControlFlow::Break(firing.inputs(instance, action))))
    }
}
