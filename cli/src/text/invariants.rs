//! R_min, inferred proofs and the cutoff search.

use itertools::Itertools;
use orrery_engine::api::{Invariant, PropertyReport, Report};
use orrery_engine::wording::counted;

use super::{ASIDE, Page};

/// More ties than this are left to `--json`.
const TIES_SHOWN: usize = 3;

pub fn cutoff_search(page: &mut Page, report: &Report) {
    let rows = &report.cutoff_search;
    let Some(width) = rows.iter().map(|row| row.sizes.to_string().len()).max() else { return };
    page.heading("Cutoff search");
    for row in rows {
        let mut parts = vec![counted(&row.states, "state")];
        if let Some(minimum) = &row.minimum {
            parts.push(format!("cost {}", minimum.cost));
            parts.push(match minimum.solutions {
                1 => "unique".into(),
                ties => format!("{ties} ties"),
            });
            parts.extend(minimum.same_as_next.map(|same| {
                if same { "same text as the next size" } else { "the next size differs" }.into()
            }));
        }
        page.line(
            1,
            format!("{:width$}  {}: {}", row.sizes.to_string(), parts.join(", "), row.outcome),
        );
    }
}

pub fn list(page: &mut Page, report: &Report) {
    let Some(invariants) = &report.invariants else { return };
    let cost = report.cost.map_or(String::new(), |cost| format!(", cost {cost}"));
    page.heading(format!("{}{cost}", counted(invariants.len(), "invariant")));
    for (index, invariant) in invariants.iter().enumerate() {
        page.line(1, format!("{:>2}. {}", index + 1, describe(invariant)));
    }
    for tie in report.ties.iter().take(TIES_SHOWN) {
        let missing_from = |others: &[Invariant], one: &Invariant| {
            others.iter().all(|other| other.formula != one.formula)
        };
        let replaced = invariants.iter().positions(|each| missing_from(tie, each));
        page.heading(format!("At the same cost, in place of {}", numbers(replaced)));
        for invariant in tie.iter().filter(|each| missing_from(invariants, each)) {
            page.line(3, describe(invariant));
        }
    }
    if report.ties.len() > TIES_SHOWN {
        page.line(0, format!("\n--json lists {} more.", report.ties.len() - TIES_SHOWN));
    }
}

pub fn proved_by(property: &PropertyReport) -> Option<String> {
    let used = property.proved_by.as_ref().filter(|used| !used.is_empty())?;
    Some(format!(", by {}", numbers(used.iter().copied())))
}

fn numbers(indices: impl Iterator<Item = usize>) -> String {
    indices.map(|index| index + 1).join(", ")
}

fn describe(invariant: &Invariant) -> String {
    let phase = invariant.phase.as_ref().map_or(String::new(), |phase| format!("[{phase}] "));
    format!("{phase}{}  {ASIDE}# cost {}{ASIDE:#}", invariant.formula, invariant.cost)
}
