//! Property-directed reachability with universal clauses, for each phase of a system.
//!
//! Frame 0 is the initial states. A later frame of a phase is its goals and its clauses of at least
//! that level, and holds in whatever is reached within so many steps.

use itertools::Itertools;
use orrery_logic::{Budget, Exhausted, Expr, Signature, Structure, Var};

use crate::features::Features;
use crate::form::{Clause, Form, Slot};
use crate::oracle::{Oracles, Scene, Wanted};
use crate::samples::Block;
use crate::system::{Statement, System};

pub enum Conclusion {
    Invariant(Vec<Statement>),
    /// No universal invariant exists. If the protocol is to blame, it may fail within these steps.
    AbstractRun {
        steps: usize,
    },
}

pub struct Updr<'s> {
    system: &'s System<'s>,
    oracles: Oracles<'s>,
    learnt: Vec<Learnt>,
    /// The last frame.
    depth: usize,
}

struct Learnt {
    cube: Cube,
    formula: Expr,
    level: usize,
}

/// Part of a diagram: the states of a phase in which some elements make all the facts true.
#[derive(Clone)]
struct Cube {
    phase: usize,
    facts: Vec<Expr>,
    /// The negation of each fact.
    clause: Clause,
}

impl Cube {
    fn diagram(
        signature: &Signature,
        phase: usize,
        state: &Structure,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let forms = Features::of_diagram(signature, &Block::of(signature, state, budget)?);
        budget.spend(100 * forms.len() as u64)?;
        let mut name = |slot: Slot| Var::new(format!("element {}", slot.index), slot.sort);
        let facts = forms.iter().map(|form| !form.expr(&mut name)).collect();
        Ok(Self { phase, facts, clause: Clause(forms) })
    }

    fn part(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let kept = (0..self.facts.len()).filter(|&at| keeps(at));
        let (facts, forms): (_, Vec<Form>) =
            kept.map(|at| (self.facts[at].clone(), self.clause.0[at].clone())).unzip();
        Self { phase: self.phase, facts, clause: Clause(forms) }
    }
}

enum Reach {
    /// The cube has an initial state, or the successor of one.
    FromStart,
    /// By this move from the frame before. Its oracle has the example.
    By(usize),
    /// Not even this part of it is reached.
    Blocked(Cube),
}

impl<'s> Updr<'s> {
    pub fn new(system: &'s System<'s>) -> Self {
        Self { system, oracles: Oracles::new(system), learnt: Vec::new(), depth: 0 }
    }

    /// After running out, it can be called again and goes on.
    pub fn run(
        &mut self,
        budget: &Budget,
        on_lemmas: &mut dyn FnMut(Vec<Statement>),
    ) -> Result<Conclusion, Exhausted> {
        if self.depth == 0 {
            for goal in self.system.goals.iter().filter(|goal| goal.phase == self.system.start) {
                if self.oracles.of(Scene::START).is_possible(
                    [],
                    Wanted::Breaking(&goal.formula),
                    budget,
                )? {
                    return Ok(Conclusion::AbstractRun { steps: 0 });
                }
            }
            self.depth = 1;
        }
        loop {
            for (scene, phase, claim) in self.duties() {
                while self.ask(scene, (phase, self.depth), None, Wanted::Breaking(claim), budget)? {
                    let bad = self.example(scene, phase, budget)?;
                    if !self.block(bad, budget)? {
                        return Ok(Conclusion::AbstractRun { steps: self.depth + 1 });
                    }
                    on_lemmas(self.above(self.depth - 1));
                }
            }
            if let Some(level) = self.push(budget)? {
                return Ok(Conclusion::Invariant(self.above(level)));
            }
            self.depth += 1;
        }
    }

    /// What the last frame must make sure of, each with its scene and the phase before.
    fn duties(&self) -> Vec<(Scene, usize, &'s Expr)> {
        let system = self.system;
        let demands = system.demands.iter().map(|d| (Scene::STILL, d.phase, &d.formula));
        let goals = system.goals.iter().flat_map(|goal| {
            let moves = system.moves_into(goal.phase);
            moves.map(move |index| (Scene::step(index), system.moves[index].from, &goal.formula))
        });
        demands.chain(goals).collect()
    }

    fn above(&self, level: usize) -> Vec<Statement> {
        let kept = self.learnt.iter().filter(|learnt| learnt.level > level);
        kept.map(|l| Statement { phase: l.cube.phase, formula: l.formula.clone() }).collect()
    }

    /// Whether a state of a phase's frame, in which `also` holds, leads to what is wanted.
    fn ask(
        &mut self,
        scene: Scene,
        (phase, level): (usize, usize),
        also: Option<&Expr>,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<bool, Exhausted> {
        let goals = self.system.goals.iter().filter(|goal| goal.phase == phase).map(|g| &g.formula);
        let clauses = self.learnt.iter().filter(|l| l.cube.phase == phase && l.level >= level);
        let frame = goals.chain(clauses.map(|learnt| &learnt.formula)).chain(also);
        self.oracles.of(scene).is_possible(frame.filter(|_| level > 0), wanted, budget)
    }

    fn example(&mut self, scene: Scene, phase: usize, budget: &Budget) -> Result<Cube, Exhausted> {
        let oracle = self.oracles.of(scene);
        oracle.shrink(budget)?;
        Cube::diagram(&self.system.protocol.signature, phase, &oracle.state_before(budget)?, budget)
    }

    /// Whether `bad` could be excluded from the last frame.
    fn block(&mut self, bad: Cube, budget: &Budget) -> Result<bool, Exhausted> {
        let mut chain = vec![bad];
        while let Some(cube) = chain.last() {
            let level = self.depth + 1 - chain.len();
            match self.reach(cube, level, None, budget)? {
                Reach::FromStart => return Ok(false),
                Reach::By(index) => {
                    chain.push(self.example(
                        Scene::step(index),
                        self.system.moves[index].from,
                        budget,
                    )?);
                }
                Reach::Blocked(core) => {
                    self.learn(core, level, budget)?;
                    chain.pop();
                }
            }
        }
        Ok(true)
    }

    /// `outside` says that a state is not in the cube, which may be assumed of the state before.
    fn reach(
        &mut self,
        cube: &Cube,
        level: usize,
        outside: Option<&Expr>,
        budget: &Budget,
    ) -> Result<Reach, Exhausted> {
        let system = self.system;
        let start = (cube.phase == system.start).then_some((Scene::START, system.start, 0));
        let moves = system.moves_into(cube.phase).map(|index| {
            (
                Scene { is_initial: level == 1, by_move: Some(index) },
                system.moves[index].from,
                level - 1,
            )
        });
        let mut is_used = vec![false; cube.facts.len()];
        for (scene, from, level) in start.into_iter().chain(moves) {
            if level == 0 && from != system.start {
                continue;
            }
            let also = outside.filter(|_| from == cube.phase);
            if self.ask(scene, (from, level), also, Wanted::AllOf(&cube.facts), budget)? {
                return Ok(scene.by_move.filter(|_| level > 0).map_or(Reach::FromStart, Reach::By));
            }
            let oracle = self.oracles.of(scene);
            is_used
                .iter_mut()
                .zip(&cube.facts)
                .for_each(|(used, f)| *used |= oracle.used_wanted(f));
        }
        Ok(Reach::Blocked(cube.part(|at| is_used[at])))
    }

    /// Drops every fact that a blocked cube can do without, and excludes it from all frames it can.
    fn learn(
        &mut self,
        mut cube: Cube,
        mut level: usize,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        let signature = &self.system.protocol.signature;
        for fact in cube.facts.clone().iter().rev() {
            let Some(dropped) = cube.facts.iter().position(|each| each == fact) else { continue };
            let smaller = cube.part(|at| at != dropped);
            let outside = smaller.clause.formula(signature);
            if let Reach::Blocked(core) = self.reach(&smaller, level, Some(&outside), budget)? {
                cube = core;
            }
        }
        let formula = cube.clause.formula(signature);
        while level < self.depth
            && matches!(self.reach(&cube, level + 1, Some(&formula), budget)?, Reach::Blocked(_))
        {
            level += 1;
        }
        self.learnt.retain(|old| {
            let is_weaker = cube.facts.iter().all(|fact| old.cube.facts.contains(fact));
            !(old.cube.phase == cube.phase && old.level <= level && is_weaker)
        });
        self.learnt.push(Learnt { cube, formula, level });
        Ok(())
    }

    /// Moves clauses to later frames. A level that none is left at is a fixed point.
    fn push(&mut self, budget: &Budget) -> Result<Option<usize>, Exhausted> {
        for level in 1..=self.depth {
            for at in self.learnt.iter().positions(|learnt| learnt.level == level).collect_vec() {
                let cube = self.learnt[at].cube.clone();
                if let Reach::Blocked(_) = self.reach(&cube, level + 1, None, budget)? {
                    self.learnt[at].level += 1;
                }
            }
            if self.learnt.iter().all(|learnt| learnt.level != level) {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}
