//! Each property for every number of processes, with the reasons and the advice.

use itertools::Itertools;
use orrery_api::{Figure, PropertyReport, Report, Verdict};
use orrery_logic::Diagnostic;
use orrery_mercury::advice::Advisor;
use orrery_mercury::program::Property;
use orrery_mercury::{Model, Outcome, Overflow, Proof, Stop, Verifier};

use super::{assumption, diagram, lanes, picture, runs, sizes};
use crate::Context;
use crate::draw::{Align, Canvas, Point, Text, Tone};
use crate::wording::{counted, headline};

const MOST_CUBES_DRAWN: usize = 8;
/// Partial reports repeat all that came before, so only so many are sent.
const MOST_PARTIALS: usize = 16;

struct Run<'a> {
    model: &'a Model<'a>,
    verifier: Verifier<'a>,
    context: &'a Context<'a>,
}

pub fn report(model: &Model, context: &Context) -> Report {
    let run = Run { model, verifier: Verifier::new(model, context.budget), context };
    let pending = |property| {
        runs::judged(property, Verdict::Unknown, Some("not checked yet".into()), context)
    };
    let mut properties = model.properties().iter().map(pending).collect_vec();
    for (index, property) in model.properties().iter().enumerate() {
        if (1..=MOST_PARTIALS).contains(&index) {
            context.partial(run.summed_up(properties.clone()));
        }
        context.progress(format!("checking {} for every n", property.name));
        properties[index] = run.check(property);
    }
    let mut report = run.summed_up(properties);
    if let Err(stop) = run.advise(&mut report) {
        report.notes.push(format!("There is no further advice: {stop}."));
    }
    report
}

impl Run<'_> {
    fn summed_up(&self, properties: Vec<PropertyReport>) -> Report {
        let scope = format!("for every number of processes{}", assumption(self.model));
        let verdict = Verdict::overall(properties.iter().map(|property| property.verdict));
        Report {
            verdict,
            summary: format!("{}.", headline(&properties, &scope)),
            properties,
            ..Report::default()
        }
    }

    fn check(&self, property: &Property) -> PropertyReport {
        let mut report = match self.verifier.check(&property.claim) {
            Outcome::Unsafe(trace) => {
                let report = runs::witnessed(self.model.program, property, &trace, self.context);
                return PropertyReport { smallest: Some(sizes(trace.processes)), ..report };
            }
            Outcome::Safe(proof) => {
                let verdict = if property.goal { Verdict::Unmet } else { Verdict::Proved };
                let figures = self.cubes(&proof).into_iter().collect();
                PropertyReport {
                    figures,
                    ..runs::judged(property, verdict, Some(reason(&proof)), self.context)
                }
            }
            Outcome::Unknown { why, checked } => {
                let so_far = if property.goal { "it is not met" } else { "it holds" };
                let reason = if checked == 0 {
                    why.to_string()
                } else {
                    format!("{why}; {so_far} up to n={checked}")
                };
                runs::judged(property, Verdict::Unknown, Some(reason), self.context)
            }
        };
        let crash = (!self.model.options.crashes)
            .then(|| self.verifier.failure_with_crashes(&property.claim));
        if let Some(trace) = crash.flatten() {
            let outcome = if property.goal { "is met" } else { "fails" };
            let moves = trace.steps.iter().map(|step| runs::to_move(self.model.program, step));
            let title = format!("With crashes it {outcome} at n={}", trace.processes);
            let figure = lanes::of_trace(self.model.program, property, &trace).unwrap_or_default();
            report.figures.push(Figure {
                title,
                caption: vec![moves.format(", ").to_string()],
                ..figure
            });
        }
        report
    }

    /// A row of states for each of the first cubes.
    fn cubes(&self, proof: &Proof) -> Option<Figure> {
        let (program, gsp) =
            (self.model.program, self.verifier.gsp().filter(|_| !proof.cubes.is_empty())?);
        let (mut canvas, mut y) = (Canvas::default(), 0.0);
        for cube in proof.cubes.iter().take(MOST_CUBES_DRAWN) {
            let mut x = 0.0;
            for (count, &state) in cube.states.iter().dedup_with_count() {
                let state = &gsp.states[state as usize];
                let text = Text::small(format!(
                    "{count} × {}",
                    crate::draw::shortened(&program.describe(state), 48)
                ));
                let centre = Point::new(x + text.pill_size().x / 2.0, y);
                x = canvas.pill(centre, &text, picture::badge(program, Some(state)).1).right()
                    + 6.0;
            }
            if let Some(within) = &cube.within {
                let places = within
                    .ones()
                    .map(|state| &program.locations[gsp.states[state].location].name)
                    .unique()
                    .join(", ");
                let bound = format!(
                    "and the rest in {} of {places}",
                    counted(within.count_ones(..), "state")
                );
                canvas.text(Point::new(x, y), Align::Start, &Text::small(bound).tone(Tone::Muted));
            }
            y += 27.0;
        }
        if proof.cubes.len() > MOST_CUBES_DRAWN {
            let more = Text::small(format!("and {} more", proof.cubes.len() - MOST_CUBES_DRAWN))
                .tone(Tone::Muted);
            canvas.text(Point::new(0.0, y), Align::Start, &more);
        }
        Some(Figure {
            title: "The cubes: no run ever has all of one row".into(),
            caption: Vec::new(),
            scene: canvas.finish(),
        })
    }

    fn advise(&self, report: &mut Report) -> Result<(), Stop> {
        let Some(gsp) = self.verifier.gsp() else { return Ok(()) };
        if self.model.options.overflow == Overflow::Saturate {
            let warnings = self.verifier.overflows()?.iter().map(|&span| {
                let warning = Diagnostic::warning(
                    span,
                    "this value can be out of range, and is then clamped",
                );
                self.context
                    .lines
                    .message(&warning.hint("set overflow to `error` to get a run that shows it"))
            });
            report.diagnostics.extend(warnings);
        }
        let budget = self.context.budget.slice(diagram::ADVICE_WORK);
        let advisor = Advisor::new(self.model.program, gsp, &budget);
        let mut cutoffs = Vec::new();
        for (property, judged) in self.model.properties().iter().zip(&report.properties) {
            let Some(cutoff) = advisor.cutoff(&property.claim)? else { continue };
            let too_low = judged.trace.first().is_some_and(|start| start.state.len() > cutoff);
            cutoffs.push(format!(
                "{cutoff} for {}{}",
                property.name,
                if too_low { " (too low)" } else { "" }
            ));
        }
        if !cutoffs.is_empty() {
            report.notes.push(format!(
                "Predicted cutoff, on which no verdict rests: {}.",
                cutoffs.join(", ")
            ));
        }
        report.notes.extend(diagram::advice(&advisor, gsp, 1)?);
        Ok(())
    }
}

fn reason(proof: &Proof) -> String {
    let pairs = format!("{} of local states that never meet", counted(proof.apart, "pair"));
    match (proof.cubes.len(), proof.apart) {
        (0, 0) => "no process gets to those states".into(),
        (0, _) => format!("shown by {pairs}"),
        (cubes, 0) => format!("shown by {} closed under going back", counted(cubes, "cube")),
        (cubes, _) => {
            format!("shown by {} closed under going back, and {pairs}", counted(cubes, "cube"))
        }
    }
}
