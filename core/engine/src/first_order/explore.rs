//! `explore`: the reachable states of one instance, and each property on them.

use itertools::Itertools;
use orrery_api::{PropertyReport, Report, Sizes, Verdict, option};
use orrery_finite::{End, Event, Instance, Options, Vacuity};
use orrery_logic::SortId;
use orrery_symbolic::{Engine, Found, Survey, survey};

use super::Subject;
use crate::Refusal;
use crate::wording::{counted, headline, listed};

const PROMPT_VIOLATIONS: usize = 16;

impl Subject<'_> {
    /// Also gives the reachable states, if it found them all.
    pub fn explore(&self, instance: &Instance) -> Result<(Report, Option<Found>), Refusal> {
        let (settings, sizes) = (self.context.settings, self.sizes(&instance.request()));
        let engine = match settings.option(option::ENGINE) {
            None | Some("auto") => Engine::Auto,
            Some("explicit") => Engine::Explicit,
            Some("symbolic") => Engine::Symbolic,
            Some(other) => return Err(Refusal::Request(format!("there is no `{other}` engine"))),
        };
        let options =
            Options { depth: settings.depth, first: settings.is_on(option::FIRST), check: true };
        let mut violated = Vec::new();
        let survey =
            survey(instance, engine, &options, self.context.budget, &mut |event| match event {
                Event::Progress { orbits, states, depth } => {
                    let orbits = if orbits > 0 {
                        format!(" in {}", counted(orbits, "orbit"))
                    } else {
                        String::new()
                    };
                    self.context.progress(format!(
                        "Exploring: {}{orbits}, depth {depth}",
                        counted(states, "state")
                    ));
                }
                Event::Violation(found) => {
                    violated.extend(self.violated(&found.trace, &found.failure, sizes.clone()));
                    // Each report repeats the ones before, so a flood of violations gets few.
                    if violated.len() <= PROMPT_VIOLATIONS || violated.len().is_power_of_two() {
                        let reason = Some("the search is not over".into());
                        let properties = self.judge_all(Verdict::Unknown, reason, violated.clone());
                        self.context.partial(Self::report_at(&sizes, properties));
                    }
                }
            })?;
        // A violation that could not be put into words must still not pass for `holds`.
        let unexplained = survey.violations.iter().map(|found| self.claim_of(&found.failure));
        violated.extend(unexplained.map(|claim| self.judged(claim, Verdict::Violated)));
        Ok((self.exploration_report(instance, &sizes, &survey, violated), survey.found))
    }

    fn report_at(sizes: &Sizes, properties: Vec<PropertyReport>) -> Report {
        Report {
            verdict: Verdict::overall(properties.iter().map(|property| property.verdict)),
            summary: headline(&properties, &sizes.place()) + ".",
            sizes: Some(sizes.clone()),
            properties,
            ..Report::default()
        }
    }

    fn exploration_report(
        &self,
        instance: &Instance,
        sizes: &Sizes,
        survey: &Survey,
        violated: Vec<PropertyReport>,
    ) -> Report {
        let (verdict, reason) = match survey.end {
            _ if survey.vacuity.is_some() => (Verdict::Vacuous, None),
            End::Complete => (Verdict::Holds, None),
            End::Depth => (Verdict::Bounded, None),
            End::Violation => (Verdict::Unknown, Some("the search stopped at a violation".into())),
            End::Exhausted(exhausted) => (Verdict::Unknown, Some(exhausted.to_string())),
        };
        let mut report = Report {
            states: Some(survey.states.to_string()),
            orbits: survey.orbits.as_ref().map(ToString::to_string),
            depth: Some(survey.depth),
            complete: Some(survey.end == End::Complete),
            histogram: survey.histogram.iter().map(ToString::to_string).collect(),
            state_histogram: survey.state_histogram.iter().map(ToString::to_string).collect(),
            engine: Some(
                if survey.engine == Engine::Symbolic { "symbolic" } else { "explicit" }.into(),
            ),
            notes: self.assumptions(instance),
            ..Self::report_at(sizes, self.judge_all(verdict, reason.clone(), violated))
        };
        if matches!(verdict, Verdict::Vacuous | Verdict::Unknown) {
            report.verdict = report.verdict.min(verdict);
        }
        if let Some(vacuity) = &survey.vacuity {
            report.summary =
                format!("There is no initial state {}: {}.", sizes.place(), self.blame(vacuity));
            return report;
        }
        if let (Some(reason), []) = (reason, &report.properties[..]) {
            report.summary = format!("The search {} is unfinished: {reason}.", sizes.place());
        }
        report.summary += &Self::extent(survey);
        if survey.end == End::Complete && !survey.never_fired.is_empty() {
            let idle = survey.never_fired.iter().map(|&action| &*self.protocol[action].name);
            report.never_fired = idle.clone().map(String::from).collect();
            report.notes.push(format!("Never enabled at these sizes: {}.", listed(idle)));
        }
        report
    }

    fn extent(survey: &Survey) -> String {
        let mut found = counted(&survey.states, "state");
        found
            .extend(survey.orbits.iter().map(|orbits| format!(" in {}", counted(orbits, "orbit"))));
        match survey.end {
            End::Complete => format!(" {found}."),
            End::Depth => format!(
                " {found} within {}; deeper states were not seen.",
                counted(survey.depth, "step")
            ),
            End::Violation | End::Exhausted(_) => format!(" {found} so far."),
        }
    }

    pub fn assumptions(&self, instance: &Instance) -> Vec<String> {
        let name = |sort: SortId| &self.protocol.signature[sort].name;
        let notes = instance.majorities().iter().map(|quorum| {
            let nodes = instance.size(quorum.of);
            let (quorum, node) = (name(quorum.sort), name(quorum.of));
            format!(
                "This assumes majorities: each {quorum} is {} of the {}.",
                nodes / 2 + 1,
                counted(nodes, node)
            )
        });
        notes.collect()
    }

    /// Such as "axioms a and b cannot hold together with the initial condition".
    pub fn blame(&self, vacuity: &Vacuity) -> String {
        let names = vacuity.axioms.iter().map(|&index| &*self.protocol.axioms[index].name).unique();
        let names = names.collect_vec();
        let axioms = match names.len() {
            0 => return "the initial condition cannot hold".into(),
            1 => format!("the axiom ({}) cannot hold", names[0]),
            _ => format!("the axioms ({}) cannot all hold", names.join(", ")),
        };
        if vacuity.init { axioms + " along with the initial condition" } else { axioms }
    }
}
