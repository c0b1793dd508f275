//! The tasks, and their results in words.

use itertools::Itertools;
use orrery_api::{PropertyReport, Report, Verdict};
use orrery_logic::Exhausted;
use orrery_threshold::{
    Count, Instance, Minimality, Model, Outcome, Property, Run, small_parameters,
};

use super::{figures, moves, sizes};
use crate::wording::{counted, headline, listed};
use crate::{Context, Refusal};

pub fn diagram(model: &Model) -> Report {
    let states: usize = model.layers.iter().map(|layer| layer.states.len()).sum();
    let summary =
        format!("{} in {}.", counted(states, "state"), counted(model.layers.len(), "layer"));
    Report { summary, figures: vec![figures::automaton(model)], ..Report::default() }
}

/// Every property starts undecided, so that a partial report never claims too much.
fn undecided(model: &Model, context: &Context) -> Report {
    let pending = |property: &Property| PropertyReport {
        name: property.name.clone(),
        verdict: Verdict::Unknown,
        location: context.lines.locate(property.span),
        reason: Some("not checked yet".into()),
        ..PropertyReport::default()
    };
    Report { properties: model.properties.iter().map(pending).collect(), ..Report::default() }
}

/// A partial report repeats all the earlier properties, so with many they must grow rare.
fn sends_partial(index: usize) -> bool {
    index < 16 || index.is_power_of_two()
}

fn summarised(mut report: Report, scope: &str, remark: &str) -> Report {
    report.verdict = Verdict::overall(report.properties.iter().map(|each| each.verdict));
    report.summary = format!("{}{remark}.", headline(&report.properties, scope));
    report
}

fn vacuous(reason: &str) -> Report {
    Report {
        verdict: Verdict::Vacuous,
        summary: format!("There is no run: {reason}."),
        ..Report::default()
    }
}

fn vacuity(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        _ => format!("; no run satisfies the assumptions of {}", listed(names.iter().copied())),
    }
}

pub fn explore(model: &Model, context: &Context) -> Result<Report, Refusal> {
    let Some(instance) = sizes::instance(model, context)? else {
        return Ok(vacuous(&sizes::no_instance(model, context)));
    };
    let sizes = sizes::of_instance(&instance);
    let scope = if sizes.0.is_empty() {
        format!("with {} processes", instance.population())
    } else {
        format!("at {sizes}")
    };
    let mut report = Report { sizes: Some(sizes), ..undecided(model, context) };
    let mut without_run = Vec::new();
    for (index, property) in model.properties.iter().enumerate() {
        context.progress(format!("checking {} {scope}", property.name));
        let entry = &mut report.properties[index];
        match instance.check(property, context.budget) {
            Ok(Some(run)) => {
                violation(entry, model, property, &run);
                entry.sizes = report.sizes.clone();
            }
            Ok(None) => {
                (entry.verdict, entry.reason) = (Verdict::Holds, None);
                if has_no_run(&instance, property, context) == Ok(true) {
                    entry.reason = Some("no run satisfies its assumptions at these sizes".into());
                    without_run.push(&*property.name);
                }
            }
            Err(exhausted) => entry.reason = Some(exhausted.to_string()),
        }
        if sends_partial(index) {
            context.partial(summarised(report.clone(), &scope, ""));
        }
    }
    count_configurations(&mut report, &instance, context);
    let all_vacuous = without_run.len() == model.properties.len();
    Ok(summarised(report, &scope, &if all_vacuous { vacuity(&without_run) } else { String::new() }))
}

fn has_no_run(
    instance: &Instance,
    property: &Property,
    context: &Context,
) -> Result<bool, Exhausted> {
    let Some(denied) = property.denied_assumption() else { return Ok(false) };
    Ok(instance.check(&denied, context.budget)?.is_none())
}

fn count_configurations(report: &mut Report, instance: &Instance, context: &Context) {
    context.progress("counting configurations");
    let found = instance.explore(context.settings.depth.unwrap_or(usize::MAX), context.budget);
    report.states = Some(found.histogram.iter().sum::<usize>().to_string());
    report.depth = found.histogram.len().checked_sub(1);
    report.complete = Some(found.is_complete);
    report.histogram = found.histogram.iter().map(usize::to_string).collect();
    report.notes.push(format!(
        "These are the runs that start with at most {} processes; the size `{}` sets that bound.",
        instance.population(),
        sizes::POPULATION,
    ));
    report.notes.extend(match found.stopped {
        Some(exhausted) => Some(format!("Not every state was counted: {exhausted}.")),
        None if found.is_complete => None,
        None => Some(
            "The depth bounds only the states shown: properties are judged on whole runs.".into(),
        ),
    });
}

pub fn verify(model: &Model, context: &Context) -> Result<Report, Refusal> {
    const SCOPE: &str = "for all parameters";
    if small_parameters(model, &vec![None; model.parameters.len()], context.budget) == Ok(None) {
        return Ok(vacuous(&format!("no parameters satisfy `{}`", model.relation_text)));
    }
    let mut report = undecided(model, context);
    if !model.relation_text.is_empty() {
        report.notes.push(format!("The parameters satisfy `{}`.", model.relation_text));
    }
    let mut without_run = Vec::new();
    for (index, property) in model.properties.iter().enumerate() {
        context.progress(format!("verifying {}", property.name));
        let result = orrery_threshold::verify(model, property, context.budget);
        let entry = &mut report.properties[index];
        report.notes.extend(record(entry, model, property, &result.outcome));
        if result.is_vacuous {
            entry.reason = Some("no run satisfies its assumptions".into());
            without_run.push(&*property.name);
        }
        entry.figures.extend(figures::abstraction(model, &result, context.budget));
        report.diagnostics.extend(result.warnings.iter().map(|each| context.lines.message(each)));
        if sends_partial(index) {
            context.partial(summarised(report.clone(), SCOPE, &vacuity(&without_run)));
        }
    }
    Ok(summarised(report, SCOPE, &vacuity(&without_run)))
}

/// Returns a note for the whole report, if there is more to say.
fn record(
    entry: &mut PropertyReport,
    model: &Model,
    property: &Property,
    outcome: &Outcome,
) -> Option<String> {
    (entry.verdict, entry.reason) = (outcome.verdict(), None);
    let name = &property.name;
    match outcome {
        Outcome::Proved => None,
        Outcome::Violated(run, minimality) => {
            violation(entry, model, property, run);
            let population = run.population().max(model.default_population(&run.parameters).into());
            entry.sizes = Some(sizes::with_population(model, &run.parameters, population));
            if *minimality == Minimality::Unknown {
                return Some(format!("{name} may also fail at smaller parameters."));
            }
            entry.smallest = Some(sizes::of_parameters(model, &run.parameters));
            None
        }
        Outcome::Unknown { reason, cleared } => {
            entry.reason = Some(reason.to_string());
            (!cleared.is_empty()).then(|| format!("{name} holds at {}.", instances(model, cleared)))
        }
    }
}

fn instances(model: &Model, cleared: &[Vec<Count>]) -> String {
    let ends = [&cleared[0], &cleared[cleared.len() - 1]];
    let ends = ends
        .iter()
        .dedup()
        .map(|values| format!("`{}`", model.show_parameters(values)))
        .join(" to ");
    format!("the {} that the search reached, {ends}", counted(cleared.len(), "small instance"))
}

fn violation(entry: &mut PropertyReport, model: &Model, property: &Property, run: &Run) {
    let taken = run.telling_steps(property);
    (entry.verdict, entry.reason, entry.steps) = (Verdict::Violated, None, Some(taken));
    entry.trace = moves::trace(model, &run.steps, taken);
    // The trace ends where its loop began, so the move after that one comes again.
    entry.loop_start = run.decisive.is_none().then_some(run.loop_start + 1);
    entry.figures.push(figures::counterexample(model, property, run));
}
