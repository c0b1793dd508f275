//! The incremental, budgeted solver.

use std::cell::Cell;

use batsat::{ClauseKind, SolverInterface, SolverOpts, lbool};
use orrery_logic::{Budget, Exhausted};

use crate::theory::{Adapter, Theory};
use crate::{Cnf, Lit, Var};

const WORK_PER_DECISION: u64 = 8;
const WORK_PER_CONFLICT: u64 = 400;
const WORK_PER_PROPAGATION: u64 = 5;
const WORK_PER_POLL: u64 = 1 << 10;

/// batsat sizes its store of learnt clauses by the problem. When that is too small, it sorts the
/// store again before every decision.
const LEAST_LEARNT_CLAUSES: i32 = 5000;

const BYTES_PER_VARIABLE: usize = 100;
const BYTES_PER_LITERAL: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Sat,
    Unsat,
}

pub struct Solver {
    inner: batsat::Solver<Meter>,
    record: Option<Cnf>,
    buffer: Vec<batsat::Lit>,
    literal_count: usize,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    pub fn new() -> Self {
        let options = SolverOpts { min_learnts_lim: LEAST_LEARNT_CLAUSES, ..SolverOpts::default() };
        let inner = batsat::Solver::new(options, Meter::new(&Budget::unlimited()));
        let mut solver = Self { inner, record: None, buffer: Vec::new(), literal_count: 0 };
        let truth = solver.new_lit();
        solver.add_clause([truth]);
        solver
    }

    /// A solver that keeps a copy of its clauses, for [`Self::confirm_unsat`].
    pub fn recording() -> Self {
        Self { record: Some(Cnf::default()), ..Self::new() }
    }

    /// The positive literal of a new variable. The search first tries it false, and afterwards
    /// with the value that it last had.
    pub fn new_lit(&mut self) -> Lit {
        self.new_var(lbool::UNDEF).lit(true)
    }

    /// The positive literal of a new variable that the search always tries with `value` first.
    pub fn new_lit_preferring(&mut self, value: bool) -> Lit {
        self.new_var(lbool::new(value)).lit(true)
    }

    fn new_var(&mut self, polarity: lbool) -> Var {
        Var::from_index(self.inner.new_var(polarity, true).idx() as usize)
    }

    pub fn var_count(&self) -> usize {
        self.inner.num_vars() as usize
    }

    /// An estimate, for [`Budget::fits`].
    pub fn bytes(&self) -> usize {
        self.var_count() * BYTES_PER_VARIABLE + self.literal_count * BYTES_PER_LITERAL
    }

    pub fn add_clause(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        self.buffer.extend(clause.into_iter().map(Lit::to_batsat));
        self.literal_count += self.buffer.len();
        if let Some(record) = &mut self.record {
            record.add(self.buffer.iter().copied().map(Lit::from_batsat));
        }
        self.inner.add_clause_reuse(&mut self.buffer);
    }

    /// After running out, the solver keeps what it has learnt and can be asked again.
    pub fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Answer, Exhausted> {
        self.search(&mut batsat::EmptyTheory::new(), assumptions, budget)
    }

    /// Finds only assignments that `theory` accepts. Its conflicts are not recorded: check them,
    /// and add them to a [`Cnf`] of your own.
    pub fn solve_modulo(
        &mut self,
        theory: &mut impl Theory,
        assumptions: &[Lit],
        budget: &Budget,
    ) -> Result<Answer, Exhausted> {
        self.search(&mut Adapter::new(theory), assumptions, budget)
    }

    fn search(
        &mut self,
        theory: &mut impl batsat::Theory,
        assumptions: &[Lit],
        budget: &Budget,
    ) -> Result<Answer, Exhausted> {
        budget.fits(self.bytes())?;
        *self.inner.cb_mut() = Meter::new(budget);
        self.buffer.clear();
        self.buffer.extend(assumptions.iter().map(|lit| lit.to_batsat()));
        let propagations = self.inner.num_propagations();
        let outcome = self.inner.solve_limited_th(theory, &self.buffer);
        let meter = self.inner.cb();
        let propagated = (self.inner.num_propagations() - propagations) * WORK_PER_PROPAGATION;
        meter.stopped.get().map_or(Ok(()), Err)?;
        budget.spend(meter.unpaid.get() + propagated.saturating_sub(meter.paid.get()) + 1)?;
        Ok(if outcome == lbool::TRUE { Answer::Sat } else { Answer::Unsat })
    }

    /// The value of `lit` in the model, after [`Answer::Sat`]. Adding clauses leaves the model in
    /// place; both literals of a variable that is newer than the model are false.
    pub fn value(&self, lit: Lit) -> bool {
        self.inner.value_lit(lit.to_batsat()) == lbool::TRUE
    }

    /// The value of `lit`, if the solver has found that the clauses alone force it.
    pub fn forced(&self, lit: Lit) -> Option<bool> {
        truth_of(self.inner.value_lvl_0(lit.to_batsat()))
    }

    /// After [`Answer::Unsat`]: some of the assumptions, which the clauses already refute.
    pub fn core(&self) -> impl Iterator<Item = Lit> {
        self.inner.unsat_core().iter().map(|&lit| !Lit::from_batsat(lit))
    }

    /// [`Cnf::confirm_unsat`] on the clauses of a [`Self::recording`] solver.
    pub fn confirm_unsat(&self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Exhausted> {
        self.record.as_ref().expect("a recording solver").confirm_unsat(assumptions, budget)
    }
}

pub(crate) fn truth_of(value: lbool) -> Option<bool> {
    (value != lbool::UNDEF).then(|| value == lbool::TRUE)
}

/// Charges the search to a budget. batsat asks whether to stop before each decision.
struct Meter {
    budget: Budget,
    unpaid: Cell<u64>,
    paid: Cell<u64>,
    stopped: Cell<Option<Exhausted>>,
}

impl Meter {
    fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), unpaid: 0.into(), paid: 0.into(), stopped: None.into() }
    }
}

impl batsat::Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[batsat::Lit], _: ClauseKind) {
        *self.unpaid.get_mut() += WORK_PER_CONFLICT;
    }

    fn stop(&self) -> bool {
        self.unpaid.update(|work| work + WORK_PER_DECISION);
        if self.unpaid.get() >= WORK_PER_POLL && self.stopped.get().is_none() {
            let work = self.unpaid.take();
            self.paid.update(|paid| paid + work);
            self.stopped.set(self.budget.spend(work).err());
        }
        self.stopped.get().is_some()
    }
}
