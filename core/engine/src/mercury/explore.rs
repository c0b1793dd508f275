//! The configurations of a fixed number of processes, and each property on them.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_api::{PropertyReport, Report, Verdict, option};
use orrery_mercury::program::Property;
use orrery_mercury::{Exploration, Stop, System};

use super::{assumption, runs, sizes};
use crate::Context;
use crate::wording::{counted, headline};

const ORBITS_BETWEEN_REPORTS: usize = 20_000;

#[derive(Clone, Copy)]
enum End {
    Complete,
    Depth(usize),
    /// At the first violation, or for a partial report.
    Early,
    Stopped(Stop),
}

struct Tally<'a> {
    system: &'a System<'a>,
    context: &'a Context<'a>,
    states: BigUint,
    /// Orbits by depth.
    histogram: Vec<usize>,
    /// For each property, once a run breaks its claim.
    witnessed: Vec<Option<PropertyReport>>,
}

pub fn report(system: &System, context: &Context) -> Result<Report, Stop> {
    let witnessed = vec![None; system.model().properties().len()];
    let mut tally =
        Tally { system, context, states: BigUint::ZERO, histogram: Vec::new(), witnessed };
    match tally.explore() {
        Ok(end) => Ok(tally.report(end)),
        Err(fault @ Stop::Internal(_)) => Err(fault),
        Err(stop) => Ok(tally.report(End::Stopped(stop))),
    }
}

impl Tally<'_> {
    fn explore(&mut self) -> Result<End, Stop> {
        let (system, context) = (self.system, self.context);
        let mut exploration = Exploration::new(system);
        while let Some(orbit) = exploration.next_orbit()? {
            let (depth, configuration) =
                (exploration.depth(orbit), exploration.configuration(orbit));
            if let Some(bound) = context.settings.depth.filter(|&bound| depth > bound) {
                return Ok(End::Depth(bound));
            }
            self.histogram.resize(depth + 1, 0);
            self.histogram[depth] += 1;
            self.states += system.orbit_size(configuration)?;
            context.budget.spend((1 + self.witnessed.len() as u64) * configuration.len() as u64)?;
            let mut violated = false;
            for (property, witnessed) in system.model().properties().iter().zip(&mut self.witnessed)
            {
                if witnessed.is_none() && system.breach(&property.claim, configuration).is_some() {
                    let trace = exploration.trace(orbit, &property.claim)?;
                    *witnessed =
                        Some(runs::witnessed(system.model().program, property, &trace, context));
                    violated |= !property.goal;
                }
            }
            if violated && context.settings.is_on(option::FIRST) {
                return Ok(End::Early);
            } else if violated {
                context.partial(self.report(End::Early));
            } else if (orbit + 1).is_multiple_of(ORBITS_BETWEEN_REPORTS) {
                context.progress(format!(
                    "exploring: {} at depth {depth}",
                    counted(orbit + 1, "orbit")
                ));
            }
        }
        Ok(End::Complete)
    }

    fn unwitnessed(&self, property: &Property, end: End) -> PropertyReport {
        let (verdict, reason) = match (end, property.goal) {
            (End::Complete, false) => (Verdict::Holds, None),
            (End::Complete, true) => (Verdict::Unmet, Some("more processes may meet it".into())),
            (End::Depth(_), false) => (Verdict::Bounded, None),
            (End::Depth(_), true) => (Verdict::Unknown, Some("a longer run may meet it".into())),
            (End::Early, _) => (Verdict::Unknown, Some("the search has not finished".into())),
            (End::Stopped(stop), _) => (Verdict::Unknown, Some(stop.to_string())),
        };
        runs::judged(property, verdict, reason, self.context)
    }

    fn report(&self, end: End) -> Report {
        let (model, sizes) = (self.system.model(), sizes(self.system.processes()));
        let each = model.properties().iter().zip(&self.witnessed);
        let properties = each
            .map(|(property, found)| {
                found.clone().unwrap_or_else(|| self.unwitnessed(property, end))
            })
            .collect_vec();
        let (mut scope, mut notes) = (format!("at {sizes}{}", assumption(model)), Vec::new());
        match end {
            End::Depth(bound) => scope += &format!(" within {}", counted(bound, "step")),
            End::Stopped(stop) => notes.push(format!("The counts are partial: {stop}.")),
            _ => {}
        }
        let unfinished = matches!(end, End::Stopped(_)).then_some(Verdict::Unknown);
        let orbits: usize = self.histogram.iter().sum();
        Report {
            verdict: Verdict::overall(
                properties.iter().map(|property| property.verdict).chain(unfinished),
            ),
            summary: format!("{}.", headline(&properties, &scope)),
            notes,
            properties,
            sizes: Some(sizes),
            states: Some(self.states.to_string()),
            orbits: Some(orbits.to_string()),
            depth: self.histogram.len().checked_sub(1),
            complete: Some(matches!(end, End::Complete)),
            histogram: self.histogram.iter().map(usize::to_string).collect(),
            ..Report::default()
        }
    }
}
