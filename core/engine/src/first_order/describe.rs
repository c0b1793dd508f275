//! Formulas, states, steps and failures in the user's own names.

use indexmap::IndexMap;
use orrery_api::{
    Breach, Facts, GroundLiteral, Invariant, Move, PropertyReport, Size, Sizes, State, TraceStep,
    Verdict,
};
use orrery_logic::{
    Claim, Element, Evaluator, Expr, Failure, Role, Step, Structure, SymbolId, Trace,
};
use orrery_syntax::{Notation, print_formula};

use super::{Subject, facts};
use crate::Refusal;

pub fn pack(state: &Structure) -> State {
    State(state.tables.values().flatten().copied().collect())
}

impl<'a> Subject<'a> {
    pub fn print(&self, formula: &Expr) -> String {
        print_formula(formula, &self.protocol.signature, Notation::Source(self.parsed.dialect))
    }

    pub fn invariant(&self, formula: &Expr, cost: usize) -> Invariant {
        let typeset = print_formula(formula, &self.protocol.signature, Notation::Typeset);
        Invariant { formula: self.print(formula), typeset, cost, ..Invariant::default() }
    }

    pub fn evaluator<'s>(&self, state: &'s Structure) -> Evaluator<'s>
    where
        'a: 's,
    {
        Evaluator::new(&self.protocol.signature, state, self.context.budget)
    }

    pub fn sizes(&self, sizes: &orrery_finite::Sizes) -> Sizes {
        let named = sizes.0.iter().map(|(&sort, size)| {
            let size = match *size {
                orrery_finite::Size::Count(count) => Size::Count(count),
                orrery_finite::Size::Majority => Size::Majority,
            };
            (&self.protocol.signature[sort].name, size)
        });
        named.collect()
    }

    /// The state, with a table for each derived symbol too.
    pub fn with_derived(&self, state: &Structure) -> Result<Structure, Refusal> {
        let (mut evaluator, mut full) = (self.evaluator(state), state.clone());
        for id in self.protocol.signature.vocabulary() {
            if let Role::Derived(_) = self.protocol.signature[id].role {
                full.tables.insert(id, evaluator.table(id)?.clone());
            }
        }
        Ok(full)
    }

    pub fn facts(&self, state: &Structure) -> Result<Facts, Refusal> {
        let full = self.with_derived(state)?;
        Ok(self.facts_about(&full, full.tables.keys().copied()))
    }

    fn facts_about(&self, state: &Structure, symbols: impl Iterator<Item = SymbolId>) -> Facts {
        let signature = &self.protocol.signature;
        let rows = symbols.map(|id| {
            let text = facts::write(signature, state, &signature[id], &state.tables[&id]);
            (signature[id].name.clone(), text)
        });
        rows.collect()
    }

    pub fn literal(
        &self,
        id: SymbolId,
        tuple: &[Element],
        value: Element,
        holds: bool,
    ) -> GroundLiteral {
        let signature = &self.protocol.signature;
        let symbol = &signature[id];
        let names = symbol.arguments.iter().zip(tuple).map(|(&s, &e)| signature.element_name(s, e));
        let arguments: Vec<_> = names.collect();
        let value = (!symbol.is_relation()).then(|| signature.element_name(symbol.result, value));
        let mut text = symbol.name.clone();
        if !arguments.is_empty() {
            text += &format!("({})", arguments.join(", "));
        }
        let text = match (&value, holds) {
            (None, true) => text,
            (None, false) => format!("¬{text}"),
            (Some(value), true) => format!("{text} = {value}"),
            (Some(value), false) => format!("{text} ≠ {value}"),
        };
        GroundLiteral { positive: holds, symbol: symbol.name.clone(), arguments, value, text }
    }

    pub fn first_move(&self, state: &Structure) -> Move {
        let choices = self.facts_about(state, state.tables.keys().copied());
        Move { action: Move::INIT.into(), choices, ..Move::default() }
    }

    /// A step's choices are named by their outcome, the new value of each symbol that depends on
    /// them, so that a stored move does not depend on how the action was lowered.
    pub fn move_of(&self, step: &Step, after: Option<&Structure>) -> Move {
        let (signature, action) = (&self.protocol.signature, &self.protocol[step.action]);
        let arguments =
            action.parameters.iter().zip(&step.inputs.arguments).map(|(&id, &value)| {
                (signature[id].name.clone(), signature.element_name(signature[id].result, value))
            });
        let chosen = action.updates.iter().filter(|update| {
            let read = || signature.symbols_read([&update.value.body]);
            !action.choices.is_empty() && read().iter().any(|id| action.choices.contains(id))
        });
        let choices =
            after.map(|after| self.facts_about(after, chosen.map(|update| update.symbol)));
        Move {
            action: action.name.clone(),
            arguments: arguments.collect(),
            choices: choices.unwrap_or_default(),
        }
    }

    pub fn trace(&self, trace: &Trace) -> Result<Vec<TraceStep>, Refusal> {
        let later = trace.steps.iter().zip(&trace.states[1..]);
        let moves = std::iter::once(self.first_move(&trace.states[0]))
            .chain(later.map(|(step, after)| self.move_of(step, Some(after))));
        let steps = moves.zip(&trace.states);
        steps.map(|(step, state)| Ok(TraceStep { step, state: self.facts(state)? })).collect()
    }

    /// Why `claim` is false for this evaluator.
    pub fn breach(&self, claim: &Claim, evaluator: &mut Evaluator) -> Result<Breach, Refusal> {
        let unfounded = || Refusal::Unknown(format!("{} did not fail on replay", claim.name));
        let falsified = evaluator.falsify(&claim.formula)?.ok_or_else(unfounded)?;
        let witnesses = falsified.witnesses.iter().map(|(var, element)| {
            (var.name.to_string(), self.protocol.signature.element_name(var.sort, *element))
        });
        Ok(Breach {
            name: claim.name.clone(),
            location: self.context.lines.locate(claim.span),
            conjunct: self.print(&falsified.conjunct),
            witnesses: witnesses.collect(),
            attempt: None,
        })
    }

    pub fn claim_of(&self, failure: &Failure) -> &'a Claim {
        match failure {
            Failure::Property(index) => &self.protocol.properties[*index].claim,
            Failure::Obligation { step, index } => &self.protocol[step.action].obligations[*index],
            Failure::InitObligation(index) => &self.protocol.init.obligations[*index],
        }
    }

    pub fn failure(&self, trace: &Trace, failure: &Failure) -> Result<Breach, Refusal> {
        let (mut evaluator, _) = trace.judge_of(self.protocol, failure, self.context.budget)?;
        let mut breach = self.breach(self.claim_of(failure), &mut evaluator)?;
        if let Failure::Obligation { step, .. } = failure {
            breach.attempt = Some(self.move_of(step, None));
        }
        Ok(breach)
    }

    pub fn judged(&self, claim: &Claim, verdict: Verdict) -> PropertyReport {
        let location = self.context.lines.locate(claim.span);
        PropertyReport { name: claim.name.clone(), verdict, location, ..PropertyReport::default() }
    }

    pub fn violated(
        &self,
        trace: &Trace,
        failure: &Failure,
        sizes: Sizes,
    ) -> Result<PropertyReport, Refusal> {
        let attempt = usize::from(matches!(failure, Failure::Obligation { .. }));
        Ok(PropertyReport {
            steps: Some(trace.steps.len() + attempt),
            trace: self.trace(trace)?,
            sizes: Some(sizes),
            breach: Some(self.failure(trace, failure)?),
            ..self.judged(self.claim_of(failure), Verdict::Violated)
        })
    }

    pub fn obligations(&self) -> impl Iterator<Item = &'a Claim> + use<'a> {
        let actions = std::iter::once(&self.protocol.init).chain(&self.protocol.actions);
        actions.flat_map(|action| &action.obligations)
    }

    /// Every property and obligation with `verdict`, except those that `known` says more about.
    pub fn judge_all(
        &self,
        verdict: Verdict,
        reason: Option<String>,
        known: Vec<PropertyReport>,
    ) -> Vec<PropertyReport> {
        let properties = self.protocol.properties.iter().map(|property| &property.claim);
        let plain = properties
            .chain(self.obligations())
            .map(|claim| PropertyReport { reason: reason.clone(), ..self.judged(claim, verdict) });
        let mut known = by_claim(known.into_iter());
        let all = by_claim(plain).into_iter();
        all.map(|(claim, plain)| known.swap_remove(&claim).unwrap_or(plain)).collect()
    }
}

/// One `assert` is an obligation of every action that calls it, but is reported once.
pub fn worst_of_each(reports: impl Iterator<Item = PropertyReport>) -> Vec<PropertyReport> {
    by_claim(reports).into_values().collect()
}

/// Of reports with one verdict, the one with the shortest run is kept.
fn by_claim(
    reports: impl Iterator<Item = PropertyReport>,
) -> IndexMap<(usize, String), PropertyReport> {
    let rank = |report: &PropertyReport| (report.verdict, report.steps.unwrap_or(usize::MAX));
    let mut merged = IndexMap::new();
    for report in reports {
        let key = (report.location.from, report.name.clone());
        if merged.get(&key).is_none_or(|kept| rank(&report) < rank(kept)) {
            merged.insert(key, report);
        }
    }
    merged
}
