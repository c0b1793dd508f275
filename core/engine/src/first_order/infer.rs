//! `infer`: the search for a proof, and what it comes to.

use itertools::Itertools;
use orrery_api::{InferMethod, Invariant, PropertyReport, Report, Verdict};
use orrery_infer::{Inference, Language, Lemma, Method, Route, goals_and_hints, infer};
use orrery_logic::{Budget, Claim};
use orrery_prove::{Check, Example};
use orrery_syntax::NewInvariant;

use super::Subject;
use super::counterexample::Examples;
use super::describe::worst_of_each;
use super::verify::{EVERY_SIZE, GRACE, REPORT_PERIOD, named};
use crate::Refusal;
use crate::wording::{counted, headline};

impl Subject<'_> {
    pub fn infer(&self, method: InferMethod) -> Result<Report, Refusal> {
        let method = match method {
            InferMethod::Auto => Method::Auto,
            InferMethod::Updr => Method::Updr,
            InferMethod::Phases if self.protocol.automaton.is_some() => Method::Phases,
            InferMethod::Phases => {
                return Err(Refusal::request("this file has no phase automaton"));
            }
        };
        let (goals, hints) = goals_and_hints(self.protocol);
        let (subject, budget) = (Subject { protocol: &goals, ..*self }, self.context.budget);
        let mut next_report = 0;
        let found = infer(&goals, &hints, method, budget, &mut |lemmas| {
            if budget.spent() >= next_report && !lemmas.is_empty() {
                next_report = budget.spent() + REPORT_PERIOD;
                subject.show_candidates(&lemmas);
            }
        });
        let grace = Budget::unlimited().slice(GRACE);
        subject.unhurried(&grace).inference_report(found)
    }

    fn show_candidates(&self, lemmas: &[Lemma]) {
        let trying = format!("Looking for a proof: trying {}", counted(lemmas.len(), "lemma"));
        self.context.progress(&trying);
        self.context.partial(Report {
            verdict: Verdict::Unknown,
            summary: trying + ".",
            invariants: Some(self.inferred(lemmas)),
            ..Report::default()
        });
    }

    fn inferred(&self, lemmas: &[Lemma]) -> Vec<Invariant> {
        let invariant = |Lemma { phase, formula }: &Lemma| {
            let phase = self.protocol.automaton.as_ref().zip(*phase);
            Invariant {
                phase: phase.map(|(automaton, index)| automaton.phases[index].name.clone()),
                ..self.invariant(formula, orrery_minimize::cost(formula, &self.protocol.signature))
            }
        };
        lemmas.iter().map(invariant).collect()
    }

    fn inference_report(&self, found: Inference) -> Result<Report, Refusal> {
        let reason = match found {
            Inference::Inductive { lemmas, route, check } => {
                return self.found_proof(&lemmas, route, &check);
            }
            Inference::Violated(example) => return self.found_violation(&example),
            Inference::WrongAutomaton { example, fault } => {
                return self.wrong_automaton(&example, fault);
            }
            Inference::Vacuous => {
                return Ok(Report {
                    verdict: Verdict::Vacuous,
                    summary: "There is no initial state at any size.".into(),
                    properties: self.judge_all(Verdict::Vacuous, None, Vec::new()),
                    ..Report::default()
                });
            }
            Inference::NoUniversalInvariant => "no universal invariant exists".into(),
            Inference::Undecided => "the prover could not decide a query".into(),
            Inference::Exhausted(exhausted) => exhausted.to_string(),
        };
        Ok(Report {
            verdict: Verdict::Unknown,
            summary: format!("Neither a proof nor a violation was found: {reason}."),
            properties: self.judge_all(Verdict::Unknown, Some(reason), Vec::new()),
            ..Report::default()
        })
    }

    fn found_violation(&self, example: &Example) -> Result<Report, Refusal> {
        let properties = self.stopped_at(example)?;
        Ok(Report {
            verdict: Verdict::Violated,
            summary: headline(&properties, EVERY_SIZE) + ".",
            sizes: properties.iter().find_map(|property| property.sizes.clone()),
            properties,
            ..Report::default()
        })
    }

    fn wrong_automaton(&self, example: &Example, fault: String) -> Result<Report, Refusal> {
        let (example, sizes) = Examples::new(*self, 1).in_order(example)?;
        let (steps, trace) = (example.trace.steps.len(), self.trace(&example.trace)?);
        let summary = format!(
            "The automaton is wrong after {} {}: {fault}.",
            counted(steps, "step"),
            sizes.place()
        );
        let mut properties = Vec::from_iter(self.automaton_claim().map(|claim| PropertyReport {
            steps: Some(steps),
            trace,
            sizes: Some(sizes.clone()),
            reason: Some(fault),
            ..self.judged(&claim, Verdict::Violated)
        }));
        let reason = "the search stopped at the automaton's fault".into();
        properties.extend(self.judge_all(Verdict::Unknown, Some(reason), Vec::new()));
        Ok(Report {
            verdict: Verdict::Violated,
            summary,
            sizes: Some(sizes),
            properties,
            ..Report::default()
        })
    }

    fn automaton_claim(&self) -> Option<Claim> {
        self.protocol.automaton.as_ref().map(|it| named("the automaton", it.span))
    }

    /// Every property, after a search that has ended at this violation.
    pub fn stopped_at(&self, example: &Example) -> Result<Vec<PropertyReport>, Refusal> {
        let (example, sizes) = Examples::new(*self, 1).in_order(example)?;
        let failures = example.failure.iter();
        let violated = failures.map(|each| self.violated(&example.trace, each, sizes.clone()));
        let reason = "the search stopped at another violation".into();
        Ok(self.judge_all(Verdict::Unknown, Some(reason), violated.try_collect()?))
    }

    fn found_proof(
        &self,
        lemmas: &[Lemma],
        route: Route,
        check: &orrery_prove::Report,
    ) -> Result<Report, Refusal> {
        let (properties, invariants) = (self.consequences(check), self.inferred(lemmas));
        let automaton = self.protocol.automaton.iter().filter(|_| check.automaton.is_some());
        let added =
            lemmas.iter().cloned().map(|Lemma { phase, formula }| NewInvariant { formula, phase });
        let mut summary = headline(&properties, EVERY_SIZE);
        summary += &match lemmas.len() {
            _ if properties.is_empty() => ".".into(),
            0 => ". No lemma is needed.".into(),
            count => format!(". The proof has {}.", counted(count, "lemma")),
        };
        if !check.initial_state_found {
            summary += " No initial state was found.";
        }
        let unused = self.protocol.automaton.is_some() && check.automaton.is_none();
        let engine = match route {
            Route::Updr => "UPDR",
            Route::Learning(Language::Universal) => "universal lemmas from runs",
            Route::Learning(Language::Quorums) => "quorum lemmas from runs",
            Route::Learning(Language::Definitions) => "lemmas over definitions, from runs",
            Route::Learning(Language::Existential) => "existential lemmas from runs",
        };
        Ok(Report {
            verdict: Verdict::overall(properties.iter().map(|property| property.verdict)),
            summary,
            notes: unused
                .then(|| "This proof neither uses nor judges the automaton.".into())
                .into_iter()
                .collect(),
            engine: Some(engine.into()),
            properties,
            // A picture that takes too long to lay out must not cost the proof.
            figures: automaton.flat_map(|it| self.automaton_figure(it, &[], &invariants)).collect(),
            cost: Some(invariants.iter().map(|invariant| invariant.cost).sum()),
            invariants: Some(invariants),
            inductive: Some(true),
            emitted: Some(self.parsed.emit(&added.collect_vec())),
            ..Report::default()
        })
    }

    /// Only a proof by phases can leave a property or an obligation open.
    fn consequences(&self, check: &orrery_prove::Report) -> Vec<PropertyReport> {
        let properties = self.protocol.properties.iter().map(|property| &property.claim);
        let obligations = check.obligations.iter().filter_map(|&(check, verdict)| {
            let Check::Obligation { action, index } = check else { return None };
            let action = action.map_or(&self.protocol.init, |id| &self.protocol[id]);
            Some((&action.obligations[index], verdict))
        });
        let automaton = self.automaton_claim();
        let claims = properties.zip(check.properties.iter().copied()).chain(obligations);
        let claims = claims.chain(automaton.as_ref().zip(check.automaton));
        worst_of_each(claims.map(|(claim, verdict)| match verdict {
            Verdict::Proved => self.judged(claim, verdict),
            _ => PropertyReport {
                reason: Some("the invariants of the phases were not shown to imply it".into()),
                ..self.judged(claim, Verdict::Unknown)
            },
        }))
    }
}
