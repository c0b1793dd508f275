//! The complete reachable set of one instance, held by whichever engine finished first.

use itertools::Itertools;
use num_bigint::BigUint;
use orrery_finite::{End, Exploration, Instance, Options, Violation, bits, explore};
use orrery_logic::{Budget, Claim, Exhausted, Expr, Protocol, Span};
use orrery_symbolic::{Engine, Found, Set, Space, survey};

use crate::Error;
use crate::atoms::{Atoms, Literal};
use crate::effort::{MILLI, attempt};
use crate::sample::{Sample, blank_row};

/// Each engine gets this much, and then four times more in each round.
const FIRST_TURN: u64 = 10 * MILLI;
/// Past this many states, rows are read off a decision diagram instead.
const MOST_LISTED_STATES: u32 = 400_000;
const MOST_CUBES: usize = 2_000_000;

pub(crate) enum Outcome {
    Complete(Box<Reach>),
    Violated(Vec<Violation>),
}

pub(crate) struct Reach {
    pub instance: Instance,
    pub states: BigUint,
    listed: Option<Exploration>,
    space: Option<Space>,
    set: Option<Set>,
}

impl Reach {
    pub fn of(instance: &Instance, found: Found) -> Self {
        let instance = instance.clone();
        match found {
            Found::Listed(listed) => {
                let states = listed.states();
                Self { instance, states, listed: Some(*listed), space: None, set: None }
            }
            Found::Diagram(space, set) => {
                let states = space.count(set);
                Self { instance, states, listed: None, space: Some(*space), set: Some(set) }
            }
        }
    }

    /// Properties and obligations are judged only if `check` is set.
    pub fn explore(instance: &Instance, check: bool, budget: &Budget) -> Result<Outcome, Error> {
        let options = Options { check, ..Options::default() };
        let states = BigUint::ZERO;
        let mut reach =
            Self { instance: instance.clone(), states, listed: None, space: None, set: None };
        let mut turn = FIRST_TURN;
        loop {
            let listed = explore(instance, &options, &budget.slice(turn), &mut |_| {})?;
            if !listed.violations().is_empty() {
                return Ok(Outcome::Violated(listed.violations().to_vec()));
            }
            let End::Exhausted(reason) = listed.end() else {
                return Ok(Outcome::Complete(
                    Self::of(instance, Found::Listed(listed.into())).into(),
                ));
            };
            drop(listed);
            budget.check()?;
            let share = if reason == Exhausted::Memory { u64::MAX } else { turn };
            if let Some(set) = attempt(budget, share, |budget| reach.set(budget))? {
                return reach.judged(set, check, budget);
            } else if reason == Exhausted::Memory {
                return Err(reason.into());
            }
            turn = turn.saturating_mul(4);
        }
    }

    fn judged(mut self, set: Set, check: bool, budget: &Budget) -> Result<Outcome, Error> {
        let space = self.space(budget)?;
        if check && !space.failing(set)?.is_empty() {
            let options = Options { first: true, ..Options::default() };
            let found = survey(&self.instance, Engine::Auto, &options, budget, &mut |_| {})?;
            return match found.end {
                End::Exhausted(reason) => Err(reason.into()),
                _ if found.violations.is_empty() => {
                    Err(Error::Unconfirmed("a violation has no trace".into()))
                }
                _ => Ok(Outcome::Violated(found.violations)),
            };
        }
        self.states = space.count(set);
        Ok(Outcome::Complete(self.into()))
    }

    fn space(&mut self, budget: &Budget) -> Result<&mut Space, Error> {
        let space = self.space.take().map_or_else(|| Space::new(&self.instance, budget), Ok)?;
        let space = self.space.insert(space);
        space.set_budget(budget);
        Ok(space)
    }

    fn set(&mut self, budget: &Budget) -> Result<Set, Error> {
        let set = match self.set {
            Some(set) => set,
            None => self.space(budget)?.reachable()?,
        };
        Ok(*self.set.insert(set))
    }

    pub fn orbits(&mut self, budget: &Budget) -> Result<BigUint, Error> {
        if let Some(listed) = &self.listed {
            return Ok(listed.orbits().into());
        }
        let set = self.set(budget)?;
        Ok(self.space(budget)?.orbits(set)?)
    }

    /// Whether every reachable state satisfies `formula`.
    pub fn satisfies(&mut self, formula: &Expr, budget: &Budget) -> Result<bool, Error> {
        if let Some(listed) = &self.listed {
            return Ok(listed.satisfying(formula, budget)?.len() == listed.orbits());
        }
        let set = self.set(budget)?;
        Ok(self.space(budget)?.restrict(set, formula)? == set)
    }

    /// Whether the models of `formulas` are the reachable states: they include them, and are as
    /// many. This starts from the formulas as printed, and shares nothing with how they were found.
    pub fn equals(&mut self, formulas: &[Expr], budget: &Budget) -> Result<bool, Error> {
        if !self.satisfies(&Expr::and(formulas.iter().cloned()), budget)? {
            return Ok(false);
        }
        let mut turn = FIRST_TURN;
        loop {
            match self.count_models(formulas, &budget.slice(turn)) {
                Err(Error::Exhausted(Exhausted::Work)) => budget.check()?,
                counted => return Ok(counted? == self.states),
            }
            if self.listed.is_some() {
                let models = self.list_models(formulas, turn, budget)?;
                if models.end() == End::Complete || models.states() > self.states {
                    return Ok(models.states() == self.states);
                }
            }
            turn = turn.saturating_mul(4);
        }
    }

    fn count_models(&mut self, formulas: &[Expr], budget: &Budget) -> Result<BigUint, Error> {
        let space = self.space(budget)?;
        let mut models = space.all()?;
        for formula in formulas {
            models = space.restrict(models, formula)?;
        }
        Ok(space.count(models))
    }

    /// They are the states of a protocol that may start in any of them and never moves.
    fn list_models(
        &self,
        formulas: &[Expr],
        work: u64,
        budget: &Budget,
    ) -> Result<Exploration, Error> {
        let Protocol { signature, axioms, .. } = self.instance.protocol().clone();
        let mut still = Protocol { signature, axioms, ..Protocol::default() };
        let formula = Expr::and(formulas.iter().cloned());
        still.init.guards.push(Claim { name: "R_min".into(), formula, span: Span::default() });
        let instance = Instance::new(&still, &self.instance.request(), budget)?;
        Ok(explore(&instance, &Options::default(), &budget.slice(work), &mut |_| {})?)
    }

    pub fn sample(&mut self, budget: &Budget) -> Result<Sample, Error> {
        if let Some(listed) =
            self.listed.as_ref().filter(|_| self.states <= MOST_LISTED_STATES.into())
        {
            let states = (0..listed.orbits()).map(|orbit| listed.packed(orbit));
            return Sample::new(&self.instance, states, budget);
        }
        let atoms = Atoms::new(&self.instance, budget)?;
        let tuples = (0..atoms.len()).map(|atom| atoms.layout.tuple(atom));
        let tuples = tuples.map(|(block, tuple)| (atoms.symbols[block], tuple)).collect_vec();
        let set = self.set(budget)?;
        let cubes = self.space(budget)?.cubes(set, &tuples, MOST_CUBES)?.ok_or_else(|| {
            let millions = MOST_CUBES / 1_000_000;
            Error::TooLarge(format!("the reachable states take more than {millions} million cubes"))
        })?;
        let row_of = |cube: Vec<Option<bool>>| {
            let mut row = blank_row(&atoms);
            let known = cube.into_iter().enumerate().filter_map(|(atom, is)| Some((atom, is?)));
            known.for_each(|(atom, is)| bits::set(&mut row, Literal::new(atom, !is).index()));
            row
        };
        let rows = cubes.into_iter().map(row_of).collect();
        Ok(Sample::from_rows(atoms, rows))
    }
}
