//! From one size to all. Two searches take turns under a growing allowance of work: one for an
//! R_min that stops changing, and one for an over-approximation to fall back on.

mod bound;
mod exact;
mod proof;
mod report;
mod support;
mod table;

use itertools::Itertools;
use orrery_finite::{Instance, Sizes, Violation};
use orrery_logic::{Budget, Failure, Protocol, Verdict};
use orrery_prove::{Outcome, bmc, check_invariant};

use crate::Error;
use crate::effort::{MILLI, attempt};
use crate::lift::{Vocabulary, with_lifted_guards};
use exact::Exact;
use proof::{Finding, sizes_of};
pub use report::{Invariant, Judgement, Row, Search, Status};
use table::Table;

/// The work that each stage may use, round by round.
const ROUNDS: [u64; 4] = [300 * MILLI, 900 * MILLI, 2700 * MILLI, 8000 * MILLI];
/// How many steps the prover looks ahead for a violation at sizes that were not explored.
const VIOLATION_DEPTH: usize = 8;
/// For finding the fewest clauses that prove one property, and that prove each of them.
const SUBSET_WORK: u64 = 500 * MILLI;
const ALL_SUBSETS_WORK: u64 = 8 * SUBSET_WORK;

/// Grows the instance until R_min stops changing, proves it for every size, and settles each
/// property with it. `on_row` hears of each row of the table whenever it is added or changed.
/// When the budget ends, the result is whatever had been established.
pub fn find_cutoff(
    protocol: &Protocol,
    budget: &Budget,
    on_row: &mut dyn FnMut(usize, &Row),
) -> Search {
    let mut search = until_violation(protocol, budget, on_row);
    let budget = budget.slice(ROUNDS[0]);
    let is_violated = |judgement: &Judgement| judgement.verdict() == Verdict::Violated;
    // A violation is the news, so the other properties get only a short second look.
    let mut is_broken = search.properties.iter().any(is_violated);
    while is_broken && !search.properties.iter().all(is_violated) {
        let open = search.properties.iter().positions(|known| !is_violated(known)).collect_vec();
        let properties = open.iter().map(|&at| protocol.properties[at].clone()).collect();
        let rest = Protocol { properties, ..protocol.clone() };
        let rest = until_violation(&rest, &budget, &mut |_, _| {});
        is_broken = rest.properties.iter().any(is_violated);
        open.iter().zip(rest.properties).for_each(|(&at, later)| search.properties[at] = later);
        search.obligations.take_if(|known| !is_violated(known));
        search.obligations = search.obligations.or(rest.obligations);
        search.invariant = rest.invariant;
    }
    search
}

fn until_violation(
    protocol: &Protocol,
    budget: &Budget,
    on_row: &mut dyn FnMut(usize, &Row),
) -> Search {
    let lifted = with_lifted_guards(protocol);
    let declared = protocol.signature.symbols.len();
    let vocabulary = Vocabulary { signature: &lifted.signature, declared };
    let mut progress = Progress { protocol, budget, best: None, note: None, is_vacuous: false };
    match Instance::new(&lifted, &Sizes::default(), budget) {
        Ok(usual) => {
            let mut table = Table::new(usual, vocabulary, on_row);
            if let Err(error) = progress.run(&mut table) {
                progress.note = Some(error.to_string());
            }
            progress.conclude(table.rows, &table.violations, &table.violated_at)
        }
        Err(error) => {
            progress.note = Some(error.to_string());
            progress.conclude(Vec::new(), &[], &Sizes::default())
        }
    }
}

struct Progress<'a> {
    protocol: &'a Protocol,
    budget: &'a Budget,
    best: Option<Finding>,
    note: Option<String>,
    is_vacuous: bool,
}

impl Progress<'_> {
    fn run(&mut self, table: &mut Table) -> Result<(), Error> {
        let (protocol, budget) = (self.protocol, self.budget);
        let mut exact = Exact::new(protocol, table, budget)?;
        if table.reaches.is_empty() && table.violations.is_empty() {
            let report = check_invariant(protocol, &[], &budget.slice(ROUNDS[1]));
            self.is_vacuous = report.verdict == Verdict::Vacuous;
            self.note = Some("no size that was tried has an initial state".into());
            return Ok(());
        }
        for (round, work) in ROUNDS.into_iter().enumerate() {
            let outcome = attempt(budget, work, |budget| exact.run(table, budget));
            self.consider(exact.finding.take());
            let has_ended = outcome?.is_some();
            if self.is_settled(table, has_ended || round > 0) {
                break;
            }
            self.consider(bound::over_approximate(protocol, table, work, budget)?);
            if self.is_settled(table, has_ended || round > 0) {
                break;
            }
            if self.best.as_ref().is_none_or(|best| best.unproved() > 0) {
                self.look_for_violation(table, &budget.slice(work / 4));
            }
            if !table.violations.is_empty() {
                break;
            }
        }
        self.note = self.shortfall().filter(|_| table.violations.is_empty()).map(String::from);
        Ok(())
    }

    /// Proving more comes first, and being exact second.
    fn consider(&mut self, finding: Option<Finding>) {
        let rank = |f: &Finding| (f.unproved(), f.invariant.exact_at.is_empty());
        let both = finding.into_iter().chain(self.best.take());
        self.best = both.min_by_key(rank);
    }

    /// A proof by over-approximation will do once R_min has had its chance.
    fn is_settled(&self, table: &Table, will_compromise: bool) -> bool {
        let is_enough = |best: &Finding| {
            let is_exact = best.is_complete() && !best.invariant.exact_at.is_empty();
            is_exact || will_compromise && best.unproved() == 0
        };
        !table.violations.is_empty() || self.best.as_ref().is_some_and(is_enough)
    }

    fn look_for_violation(&self, table: &mut Table, budget: &Budget) {
        let found = bmc(self.protocol, VIOLATION_DEPTH, budget, &mut |_| {});
        if found.verdict == Verdict::Violated
            && let Some(Outcome::Found(example)) = found.cells.last().map(|cell| &cell.outcome)
            && let Some(failure) = example.failure.clone()
        {
            table.violated_at = sizes_of(&self.protocol.signature, &example.trace.last().sizes);
            table.violations.push(Violation { failure, trace: example.trace.clone() });
        }
    }

    fn shortfall(&self) -> Option<&'static str> {
        match &self.best {
            None => Some("the instances grew too large before any invariant was found"),
            Some(best) if best.invariant.exact_at.is_empty() => Some(
                "no R_min that stays the same as the sizes grow was found and proved, \
                 so this is an over-approximation",
            ),
            Some(best) if best.invariant.inductive != Some(true) => {
                Some("R_min stopped changing, but was not proved inductive")
            }
            Some(_) => None,
        }
    }

    fn conclude(self, rows: Vec<Row>, violations: &[Violation], sizes: &Sizes) -> Search {
        let (protocol, subsets) = (self.protocol, self.budget.slice(ALL_SUBSETS_WORK));
        let judge = |property: Option<usize>| {
            let is_about = |violation: &&Violation| match violation.failure {
                Failure::Property(index) => property == Some(index),
                _ => property.is_none(),
            };
            if let Some(Violation { failure, trace }) = violations.iter().find(is_about).cloned() {
                return Judgement::Violated { sizes: sizes.clone(), trace, failure };
            }
            match &self.best {
                _ if self.is_vacuous => Judgement::Vacuous,
                Some(best) => best.judge(protocol, property, &subsets.slice(SUBSET_WORK)),
                None => Judgement::Unknown(
                    (self.note.as_deref().unwrap_or("the search stopped at a violation")).into(),
                ),
            }
        };
        let mut actions = protocol.actions.iter().chain([&protocol.init]);
        Search {
            rows,
            properties: (0..protocol.properties.len()).map(Some).map(judge).collect(),
            obligations: actions.any(|action| !action.obligations.is_empty()).then(|| judge(None)),
            invariant: self.best.map(|best| best.invariant),
            is_vacuous: self.is_vacuous,
            note: self.note,
        }
    }
}
