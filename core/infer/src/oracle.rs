//! First-order questions about a system, each kind with an incremental solver of its own.

use orrery_logic::{Budget, Exhausted, Expr, Structure};
use orrery_prove::{Answer, Fact, Session, State};
use rustc_hash::FxHashMap;

use crate::system::System;

/// What a question gets on top of earlier instances, before it is asked afresh.
const WARM_WORK: u64 = 1 << 17;
const SHRINKING_WORK: u64 = 1 << 22;
/// Old instances slow every search, so they are dropped after this many questions.
const QUESTIONS_A_RESTART: usize = 24;

/// A state before and a state after, which are one and the same unless there is a move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scene {
    pub is_initial: bool,
    pub by_move: Option<usize>,
}

impl Scene {
    pub const START: Self = Self { is_initial: true, by_move: None };
    pub const STILL: Self = Self { is_initial: false, by_move: None };

    pub fn step(index: usize) -> Self {
        Self { is_initial: false, by_move: Some(index) }
    }
}

pub struct Oracles<'s> {
    system: &'s System<'s>,
    by_scene: FxHashMap<Scene, Oracle<'s>>,
}

impl<'s> Oracles<'s> {
    pub fn new(system: &'s System<'s>) -> Self {
        Self { system, by_scene: FxHashMap::default() }
    }

    pub fn of(&mut self, scene: Scene) -> &mut Oracle<'s> {
        self.by_scene.entry(scene).or_insert_with(|| Oracle::new(self.system, scene))
    }
}

/// What is asked of the state after.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Breaking(&'a Expr),
    /// Their free variables stand for some elements.
    AllOf(&'a [Expr]),
}

pub struct Oracle<'s> {
    session: Session<'s>,
    before: State,
    after: State,
    setting: Vec<Fact>,
    asked: Vec<Fact>,
    core: Vec<Fact>,
    questions: usize,
}

impl<'s> Oracle<'s> {
    fn new(system: &System<'s>, scene: Scene) -> Self {
        let mut session = Session::new(system.protocol);
        let (before, is_possible) = match scene.is_initial {
            true => session.initial_state(),
            false => (session.any_state(), Fact::TRUE),
        };
        let (after, is_enabled) = scene.by_move.map_or((before, Fact::TRUE), |index| {
            session.step(before, std::slice::from_ref(&system.moves[index].call))
        });
        let axioms = system.protocol.axioms.iter().map(|a| session.fact(&a.formula, before));
        let setting = axioms.chain([is_possible, is_enabled]).collect();
        Self { session, before, after, setting, asked: Vec::new(), core: Vec::new(), questions: 0 }
    }

    /// Whether a state that satisfies `given` can lead to what is wanted.
    pub fn is_possible<'a>(
        &mut self,
        given: impl IntoIterator<Item = &'a Expr>,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let Self { session, asked, .. } = self;
        asked.clone_from(&self.setting);
        asked.extend(given.into_iter().map(|formula| session.fact(formula, self.before)));
        budget.spend(100 + 10 * asked.len() as u64)?;
        match wanted {
            Wanted::AllOf(all) => asked.extend(all.iter().map(|f| session.fact(f, self.after))),
            Wanted::Breaking(formula) => {
                let holds = session.fact(formula, self.after);
                if asked.contains(&holds) {
                    self.core = vec![holds];
                    return Ok(false);
                }
                asked.push(!holds);
            }
        }
        self.questions += 1;
        if self.questions.is_multiple_of(QUESTIONS_A_RESTART) {
            session.restart();
        }
        let answer = session.solve(asked, &budget.slice(WARM_WORK)).or_else(|_| {
            budget.check()?;
            session.decide(asked, budget)
        })?;
        if answer == Answer::Unsat {
            self.core = session.core();
        }
        Ok(answer == Answer::Sat)
    }

    /// After "no": whether the reason includes this given formula.
    pub fn used_given(&mut self, formula: &Expr) -> bool {
        self.core.contains(&self.session.fact(formula, self.before))
    }

    /// After "no": whether the reason includes this wanted formula.
    pub fn used_wanted(&mut self, formula: &Expr) -> bool {
        self.core.contains(&self.session.fact(formula, self.after))
    }

    /// After "yes": moves to an example with the fewest elements, if that is quick.
    pub fn shrink(&mut self, budget: &Budget) -> Result<(), Exhausted> {
        self.session.shrink(&self.asked, &budget.slice(SHRINKING_WORK)).or_else(|_| budget.check())
    }

    pub fn holds_before(&mut self, formula: &Expr, budget: &Budget) -> Result<bool, Exhausted> {
        let fact = self.session.fact(formula, self.before);
        self.session.holds(fact, budget)
    }

    pub fn state_before(&mut self, budget: &Budget) -> Result<Structure, Exhausted> {
        self.session.structure(self.before, budget)
    }

    pub fn state_after(&mut self, budget: &Budget) -> Result<Structure, Exhausted> {
        self.session.structure(self.after, budget)
    }
}

/// Runs `task` on a slice of the budget, and gives `None` if only that slice ran out.
pub fn within<T>(
    budget: &Budget,
    work: u64,
    task: impl FnOnce(&Budget) -> Result<T, Exhausted>,
) -> Result<Option<T>, Exhausted> {
    task(&budget.slice(work)).map(Some).or_else(|_| budget.check().map(|()| None))
}
