//! The lemma builder: from facts of a counterexample to a formula, judged at once.

use indexmap::IndexMap;
use itertools::Itertools;
use orrery_api::{GroundLiteral, Report, Verdict};
use orrery_logic::{Claim, Expr, ExprKind, Property, PropertyKind, SortId, SortKind, Span, Var};

use super::Subject;
use super::verify::EVERY_SIZE;
use crate::Refusal;
use crate::wording::headline;

const NAME: &str = "This lemma";
/// Work for looking for a reachable state that the lemma rejects, about 50 ms.
const TRIAL_WORK: u64 = 5_000_000;

impl Subject<'_> {
    /// "No distinct elements make all these facts true."
    pub fn lemma_against(&self, literals: &[GroundLiteral]) -> Result<Expr, Refusal> {
        let mut vars = IndexMap::new();
        let facts = literals.iter().map(|literal| Some(!self.generalised(literal, &mut vars)?));
        let facts: Option<Vec<_>> = facts.collect();
        let facts = facts.ok_or(Refusal::request("those facts belong to another text"))?;
        let vars = vars.into_values().collect_vec();
        let pairs = vars.iter().tuple_combinations().filter(|(a, b)| a.sort == b.sort);
        let coincide = pairs.map(|(a, b)| Expr::equal(a.into(), b.into())).collect_vec();
        Ok(Expr::forall(vars, Expr::or(facts.into_iter().chain(coincide))))
    }

    fn generalised(
        &self,
        literal: &GroundLiteral,
        vars: &mut IndexMap<String, Var>,
    ) -> Option<Expr> {
        let id = self.protocol.signature.symbol_named(&literal.symbol)?;
        let symbol = &self.protocol.signature[id];
        if symbol.arguments.len() != literal.arguments.len()
            || symbol.is_relation() != literal.value.is_none()
        {
            return None;
        }
        let arguments = symbol.arguments.iter().zip(&literal.arguments);
        let arguments: Option<Vec<_>> =
            arguments.map(|(&sort, name)| self.term(sort, name, vars)).collect();
        let mut atom = Expr::apply(id, arguments?);
        if let Some(value) = &literal.value {
            atom = Expr::equal(atom, self.term(symbol.result, value, vars)?);
        }
        Some(if literal.positive { atom } else { !atom })
    }

    fn term(&self, sort: SortId, element: &str, vars: &mut IndexMap<String, Var>) -> Option<Expr> {
        let declared = &self.protocol.signature[sort];
        Some(match &declared.kind {
            SortKind::Bool => Expr::bool(element.parse().ok()?),
            SortKind::Enumerated(names) => {
                ExprKind::Enumerated(sort, names.iter().position(|name| name == element)? as u32)
                    .into()
            }
            SortKind::Uninterpreted => {
                let initial = declared
                    .name
                    .chars()
                    .find(char::is_ascii_alphabetic)
                    .unwrap_or('x')
                    .to_ascii_uppercase();
                let earlier = vars.values().filter(|var| var.name.starts_with(initial)).count();
                let var = vars
                    .entry(element.into())
                    .or_insert(Var::new(format!("{initial}{earlier}"), sort));
                (var.sort == sort).then(|| Expr::from(&*var))?
            }
        })
    }

    pub fn try_lemma(&self, formula: Expr) -> Result<Report, Refusal> {
        let mut protocol = self.protocol.clone();
        let claim = Claim { name: NAME.into(), formula: formula.clone(), span: Span::default() };
        protocol.properties.push(Property { claim, kind: PropertyKind::Lemma });
        let extended = Subject { protocol: &protocol, ..*self };
        let mut report = extended.verify(false)?;
        let own = report.properties.iter().position(|property| property.name == NAME);
        let mut lemma = report.properties.remove(own.ok_or(Refusal::request("no lemma"))?);
        if matches!(lemma.verdict, Verdict::NotInductive | Verdict::Unknown) {
            lemma = extended.refute_by_exploring().unwrap_or(lemma);
        }
        if !report.properties.is_empty() && lemma.verdict != Verdict::Violated {
            report.notes.push(format!("With it, {}.", headline(&report.properties, EVERY_SIZE)));
        }
        report.verdict = lemma.verdict;
        report.properties.insert(0, lemma);
        report.summary = headline(&report.properties[..1], EVERY_SIZE) + ".";
        report.invariants = Some(vec![
            self.invariant(&formula, orrery_minimize::cost(&formula, &protocol.signature)),
        ]);
        report.emitted = Some(self.emit([&formula].into_iter()));
        Ok(report)
    }

    fn refute_by_exploring(&self) -> Option<orrery_api::PropertyReport> {
        let trial = self.context.budget.slice(TRIAL_WORK);
        let quiet = crate::Context::new(self.context.settings, &trial, self.context.lines, &|_| {});
        let subject = Subject { context: quiet, ..*self };
        let (report, _) = subject.explore(&subject.instance().ok()?).ok()?;
        report
            .properties
            .into_iter()
            .find(|each| each.name == NAME && each.verdict == Verdict::Violated)
    }
}
