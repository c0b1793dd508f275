//! Lists the values that some outputs take in the models of a circuit, each once.
//!
//! The search is backtracking with unit propagation, which needs no blocking clauses and so no
//! memory for the models behind it. It cannot learn, so when it keeps failing it asks the SAT
//! solver how far back the mistake lies.

use orrery_logic::Exhausted;
use orrery_sat::{Answer, Lit as SatLit, Solver, Var};

use super::propagation::Propagator;
use crate::meter::Meter;
use crate::{Circuit, Lit, Tseitin};

const FIRST_PATIENCE: u64 = 128;
const CLAUSE_BYTES_PER_CIRCUIT_BYTE: usize = 4;
const SOLVER_WORK_PER_CONFLICT: u64 = 1000;

/// The outputs' values at one node of the search.
pub struct Partial<'a> {
    models: &'a Models,
}

impl Partial<'_> {
    pub fn output(&self, index: usize) -> Option<bool> {
        self.models.output(index)
    }

    /// The number of decisions that led here.
    pub fn depth(&self) -> usize {
        self.models.decisions.len()
    }
}

/// What to do at a node where an output is open.
pub enum Split {
    /// No model below it is wanted.
    Skip,
    /// Either the output is true, or it and all of these are false.
    Among(Vec<usize>),
}

struct Decision {
    /// The length of the trail before it.
    trail: usize,
    /// Into the order.
    position: usize,
    has_flipped: bool,
}

pub struct Models {
    propagator: Propagator,
    tseitin: Tseitin,
    outputs: Vec<SatLit>,
    /// The outputs in the order in which they are decided. All other variables follow them.
    order: Vec<usize>,
    decisions: Vec<Decision>,
    is_at_model: bool,
    solver: Option<Solver>,
    /// Conflicts since the last model or the last question to the solver.
    conflicts: u64,
    patience: u64,
}

impl Models {
    pub fn new(
        circuit: &Circuit,
        condition: Lit,
        outputs: impl IntoIterator<Item = Lit>,
        meter: &mut Meter,
    ) -> Result<Self, Exhausted> {
        let (mut propagator, mut tseitin) = (Propagator::new(), Tseitin::default());
        meter.budget().fits(circuit.bytes().saturating_mul(CLAUSE_BYTES_PER_CIRCUIT_BYTE))?;
        let bytes = |propagator: &Propagator| circuit.bytes() + propagator.bytes();
        for conjunct in circuit.conjuncts(condition) {
            let before = propagator.bytes();
            tseitin.assert_conjunct(circuit, &mut propagator, conjunct);
            meter.spend_holding(8 + (propagator.bytes() - before) / 16, || bytes(&propagator))?;
        }
        let encode = |output| {
            meter.spend_holding(12, || bytes(&propagator))?;
            Ok(tseitin.literal(circuit, &mut propagator, output))
        };
        let outputs: Vec<SatLit> = outputs.into_iter().map(encode).collect::<Result<_, _>>()?;
        meter.spend(propagator.propagate())?;
        let is_open = |&output: &usize| propagator.value(outputs[output]).is_none();
        Ok(Self {
            order: (0..outputs.len()).filter(is_open).collect(),
            propagator,
            tseitin,
            outputs,
            decisions: Vec::new(),
            is_at_model: false,
            solver: None,
            conflicts: 0,
            patience: FIRST_PATIENCE,
        })
    }

    /// The outputs that are open from the start. They may be reordered before the search.
    pub fn open_outputs(&mut self) -> &mut [usize] {
        &mut self.order
    }

    pub fn bytes(&self) -> usize {
        self.propagator.bytes()
    }

    pub fn output(&self, index: usize) -> Option<bool> {
        self.propagator.value(self.outputs[index])
    }

    /// A circuit variable in the present model. One that nothing reads is false.
    pub fn variable(&self, index: usize) -> bool {
        let lit = self.tseitin.get(Lit::variable(index));
        lit.and_then(|lit| self.propagator.value(lit)) == Some(true)
    }

    /// Moves to the next model, and is false if there is none. Call it no more after that.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<bool, Exhausted> {
        self.advance_by(meter, |_, _| Ok(Split::Among(Vec::new())))
    }

    /// Likewise, asking `split` about each output before it is decided.
    pub fn advance_by(
        &mut self,
        meter: &mut Meter,
        mut split: impl FnMut(&Partial, usize) -> Result<Split, Exhausted>,
    ) -> Result<bool, Exhausted> {
        let mut is_done_here = std::mem::take(&mut self.is_at_model);
        if is_done_here {
            // The decisions after the outputs' only had to be possible.
            let kept = self.decisions.partition_point(|d| d.position < self.order.len());
            self.decisions.truncate(kept);
        }
        loop {
            if std::mem::take(&mut is_done_here) && !self.backtrack() {
                return Ok(false);
            }
            meter.spend(self.propagator.propagate())?;
            if self.propagator.in_conflict() {
                self.conflicts += 1;
                if self.conflicts > self.patience {
                    self.drop_hopeless_decisions(meter)?;
                }
                is_done_here = true;
                continue;
            }
            let start = self.decisions.last().map_or(0, |decision| decision.position);
            let mut positions = start..self.order.len() + self.propagator.variables();
            let open = positions.find(|&at| self.propagator.value(self.lit_at(at)).is_none());
            meter.add((positions.start - start) / 8);
            let Some(position) = open else {
                (self.is_at_model, self.conflicts) = (true, 0);
                return Ok(true);
            };
            let choice = self.order.get(position).map(|&out| split(&Partial { models: self }, out));
            match choice.transpose()? {
                Some(Split::Skip) => is_done_here = true,
                Some(Split::Among(others)) => self.decide(position, &others),
                None => self.decide(position, &[]),
            }
        }
    }

    fn lit_at(&self, position: usize) -> SatLit {
        match self.order.get(position) {
            Some(&output) => self.outputs[output],
            None => Var::from_index(position - self.order.len()).lit(true),
        }
    }

    fn decide(&mut self, position: usize, also_false: &[usize]) {
        let trail = self.propagator.trail().len();
        self.decisions.push(Decision { trail, position, has_flipped: false });
        self.propagator.assume(!self.lit_at(position));
        also_false.iter().for_each(|&output| self.propagator.assume(!self.outputs[output]));
    }

    /// Takes the other branch of the latest decision that has one left.
    fn backtrack(&mut self) -> bool {
        while let Some(decision) = self.decisions.pop() {
            if !decision.has_flipped {
                self.propagator.retract(decision.trail);
                self.propagator.assume(self.lit_at(decision.position));
                self.decisions.push(Decision { has_flipped: true, ..decision });
                return true;
            }
        }
        false
    }

    /// Drops the decisions that were made when there was already no model.
    fn drop_hopeless_decisions(&mut self, meter: &Meter) -> Result<(), Exhausted> {
        let Some(first) = self.decisions.first() else { return Ok(()) };
        let (trail, facts) = (self.propagator.trail(), first.trail);
        let solver = self.solver.get_or_insert_with(|| {
            let mut solver = Solver::new();
            while solver.var_count() < self.propagator.variables() {
                solver.new_lit();
            }
            let units = trail[..facts].iter().map(std::slice::from_ref);
            units
                .chain(self.propagator.clauses())
                .for_each(|c| solver.add_clause(c.iter().copied()));
            solver
        });
        let slice = meter.budget().slice(self.patience * SOLVER_WORK_PER_CONFLICT);
        let mut hopeful = 0;
        self.conflicts = 0;
        while hopeful < self.decisions.len() {
            let middle = hopeful.midpoint(self.decisions.len());
            match solver.solve(&trail[facts..self.decisions[middle].trail], &slice) {
                Ok(Answer::Sat) => hopeful = middle + 1,
                Ok(Answer::Unsat) => self.decisions.truncate(middle),
                Err(Exhausted::Work) => {
                    // Symmetry, which the solver cannot use, may well settle this sooner.
                    self.patience *= 2;
                    return meter.budget().check();
                }
                Err(exhausted) => return Err(exhausted),
            }
        }
        Ok(())
    }
}
