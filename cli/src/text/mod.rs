//! A report as text for people.

mod diagnostics;
mod invariants;
mod runs;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use orrery_engine::api::{Figure, PropertyReport, Report, Verdict};

pub use diagnostics::diagnostics;

const HEADING: Style = Style::new().bold();
const ASIDE: Style = Style::new().dimmed();

#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, indent: usize, text: impl Display) {
        self.0 += &format!("{:indent$}{text}\n", "", indent = 2 * indent);
    }

    fn heading(&mut self, title: impl Display) {
        self.0 += &format!("\n{HEADING}{title}{HEADING:#}\n");
    }

    fn captions(&mut self, indent: usize, figures: &[Figure]) {
        for figure in figures.iter().filter(|figure| !figure.caption.is_empty()) {
            self.line(indent, format!("{}:", figure.title));
            figure.caption.iter().for_each(|line| self.line(indent + 1, line));
        }
    }
}

pub fn report(report: &Report) -> String {
    let mut page = Page::default();
    page.line(0, format!("{}  {}", badge(report.verdict, 0), report.summary));
    for note in &report.notes {
        page.line(0, format!("{ASIDE}note:{ASIDE:#} {note}"));
    }
    invariants::cutoff_search(&mut page, report);
    invariants::list(&mut page, report);
    if !report.properties.is_empty() {
        page.heading("Properties");
    }
    let width = report.properties.iter().map(|each| each.verdict.word().len()).max();
    for each in &report.properties {
        property(&mut page, each, width.unwrap_or(0));
    }
    runs::counterexamples(&mut page, report);
    for (index, completion) in report.completions.iter().enumerate() {
        page.heading(format!("Completion {}", index + 1));
        for hole in &completion.holes {
            page.line(1, format!("line {}: {}", hole.location.line, hole.text));
        }
    }
    page.captions(0, &report.figures);
    page.0
}

fn property(page: &mut Page, property: &PropertyReport, width: usize) {
    let mut line = format!("{}  {}", badge(property.verdict, width), property.name);
    if let Some(sizes) = &property.smallest {
        line += &format!(", first {}", sizes.place());
    }
    line.extend(invariants::proved_by(property));
    line.extend(property.reason.iter().map(|reason| format!(": {reason}")));
    page.line(1, line);
    runs::trace(page, &property.trace, property.loop_start);
    property.breach.iter().for_each(|breach| runs::breach(page, 2, breach));
    page.captions(2, &property.figures);
}

fn badge(verdict: Verdict, width: usize) -> String {
    let colour = match verdict {
        Verdict::Ok | Verdict::Proved | Verdict::Holds | Verdict::Reachable => AnsiColor::Green,
        Verdict::Bounded | Verdict::Unknown | Verdict::NotInductive => AnsiColor::Yellow,
        Verdict::Error | Verdict::Violated | Verdict::Vacuous | Verdict::Unmet => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{:width$}{style:#}", verdict.word())
}
