//! What one process does when something happens to it. Both checkers are built on this alone.

use crate::evaluate::Scope;
use crate::local::{LocalState, Message, Processes};
use crate::program::{
    Address, Choice, Expr, Handler, HoleSet, InstanceId, Op, Pid, Range, Tag, Trigger, Who,
};
use crate::{Model, Overflow, Stop};
use orrery_logic::{Budget, Span};
use smallvec::SmallVec;

/// What a consensus decides, in ascending order.
pub type Values = SmallVec<[i32; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stimulus {
    /// An `on _` handler, or the send at which the process is parked.
    Own,
    Receive(Message, Processes),
    Win(InstanceId),
    Lose(InstanceId),
    Decide(InstanceId, Values),
    /// An agreement takes place without the process.
    Aside(InstanceId),
}

/// A send to other processes. A rendezvous may name its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Send {
    pub message: Message,
    pub target: Option<Processes>,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub to: LocalState,
    pub send: Option<Send>,
    /// Sent to the environment on the way.
    pub outputs: Vec<Message>,
    /// The first statement whose value was out of range.
    pub overflow: Option<Span>,
    /// Every completion that agrees on these holes has this move.
    pub holes: HoleSet,
}

#[derive(Default)]
pub struct Reaction {
    pub moves: Vec<Move>,
    /// Also those of `where` tests that failed.
    pub holes: HoleSet,
}

/// How a process stands towards an agreement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Outside,
    /// A participant that is not at a handler for it, and so holds it up.
    Absent,
    Ready {
        proposal: Option<i32>,
    },
}

impl Model<'_> {
    /// Membership of an `idSet` is left to the caller, who knows the other processes.
    pub(crate) fn role(&self, state: &LocalState, instance: InstanceId) -> Role {
        let selected = match self.program.instances[instance].who {
            Who::Tagged(cell, tag) => state.cells[cell] == tag as i32,
            Who::All | Who::Set(_) => true,
        };
        if !selected || self.program.locations[state.location].passive_instances.contains(&instance)
        {
            return Role::Outside;
        }
        let triggers = [Trigger::Win(instance), Trigger::Decide(instance)];
        match self.handlers(state).iter().find(|handler| triggers.contains(&handler.trigger)) {
            Some(handler) => {
                Role::Ready { proposal: handler.proposal.map(|cell| state.cells[cell]) }
            }
            None => Role::Absent,
        }
    }

    fn handlers(&self, state: &LocalState) -> &[Handler] {
        if state.parked.is_some() { &[] } else { &self.program.locations[state.location].handlers }
    }

    /// Whether some payload of the action might be received.
    pub(crate) fn listens(&self, state: &LocalState, action: usize) -> bool {
        self.program.locations[state.location].passive_actions.contains(&action)
            || self
                .handlers(state)
                .iter()
                .any(|handler| handler.trigger == Trigger::Receive(action))
    }

    /// The moves of the process `own` from `state`.
    pub(crate) fn react(
        &self,
        state: &LocalState,
        own: Processes,
        stimulus: &Stimulus,
        budget: &Budget,
    ) -> Result<Reaction, Stop> {
        let mut to = state.clone();
        let (trigger, stays) = self.arrive(&mut to, stimulus);
        let blank = Move { to, send: None, outputs: Vec::new(), overflow: None, holes: 0 };
        let handlers = self.handlers(state);
        budget.spend(3 + (state.cells.len() + handlers.len()) as u64 / 4)?;
        let handlers = handlers.iter().filter(|handler| Some(handler.trigger) == trigger);
        let resumed =
            state.parked.filter(|_| *stimulus == Stimulus::Own).map(|address| (None, address));
        let mut reaction = Reaction::default();
        for (guard, start) in handlers.map(|h| (h.guard.as_ref(), h.code.start)).chain(resumed) {
            let mut guesses = Vec::new();
            loop {
                let holes = Holes { model: self, guesses: &mut guesses, read: 0 };
                let mut run =
                    Run { model: self, own, stimulus, holes, result: blank.clone(), work: 8 };
                let enabled = guard.is_none_or(|guard| run.evaluate(guard) != 0);
                if enabled {
                    run.execute(start);
                }
                budget.spend(run.work)?;
                reaction.holes |= run.holes.read;
                reaction
                    .moves
                    .extend(enabled.then_some(Move { holes: run.holes.read, ..run.result }));
                budget.fits(reaction.moves.len().saturating_mul(size_of::<Move>()))?;
                if !self.next_guess(&mut guesses) {
                    break;
                }
            }
        }
        reaction.moves.extend(stays.then_some(blank));
        Ok(reaction)
    }

    /// Notes the sender or the outcome. Gives the handlers' trigger, and whether it may just stay.
    fn arrive(&self, state: &mut LocalState, stimulus: &Stimulus) -> (Option<Trigger>, bool) {
        let tag = |instance: usize, tag| {
            self.program.instances[instance].tag.map(|cell| (cell, tag as i32))
        };
        let (trigger, stays, note) = match *stimulus {
            Stimulus::Own => (Some(Trigger::Own), false, None),
            Stimulus::Receive(Message { action, .. }, sender) => (
                Some(Trigger::Receive(action)),
                self.program.locations[state.location].passive_actions.contains(&action),
                self.program.actions[action].sender.map(|cell| (cell, sender)),
            ),
            Stimulus::Win(instance) => {
                (Some(Trigger::Win(instance)), false, tag(instance, Tag::Win))
            }
            Stimulus::Lose(instance) => {
                (Some(Trigger::Lose(instance)), false, tag(instance, Tag::Lose))
            }
            Stimulus::Decide(instance, _) => (Some(Trigger::Decide(instance)), false, None),
            Stimulus::Aside(instance) => (None, true, tag(instance, Tag::None)),
        };
        if let Some((cell, value)) = note {
            state.cells[cell] = value;
        }
        (trigger, stays)
    }

    /// Counts through the alternatives of the open holes that a run has met.
    fn next_guess(&self, guesses: &mut Vec<(usize, usize)>) -> bool {
        while let Some((hole, choice)) = guesses.pop() {
            if choice + 1 < self.program.holes[hole].alternatives.len() {
                guesses.push((hole, choice + 1));
                return true;
            }
        }
        false
    }
}

struct Holes<'a> {
    model: &'a Model<'a>,
    guesses: &'a mut Vec<(usize, usize)>,
    read: HoleSet,
}

impl Holes<'_> {
    fn choose(&mut self, hole: usize) -> usize {
        self.read |= 1 << hole;
        let guessed = || self.guesses.iter().find(|guess| guess.0 == hole).map(|guess| guess.1);
        self.model.choices[hole].or_else(guessed).unwrap_or_else(|| {
            self.guesses.push((hole, 0));
            0
        })
    }
}

/// One run of a handler, to a `goto`, its end or a parking point.
struct Run<'a> {
    model: &'a Model<'a>,
    own: Processes,
    stimulus: &'a Stimulus,
    holes: Holes<'a>,
    result: Move,
    work: u64,
}

impl Run<'_> {
    fn execute(&mut self, start: Address) {
        self.result.to.parked = None;
        let mut next = Some(start);
        while let Some(address) = next {
            self.work += 1;
            next = self.instruction(address);
        }
    }

    /// The address at which the run goes on, if it does.
    fn instruction(&mut self, address: Address) -> Option<Address> {
        let program = self.model.program;
        let (op, span) = &program.code[address];
        match *op {
            Op::Assign(cell, ref value) => {
                self.result.to.cells[cell] =
                    self.fit(value, program.variables[cell].range?, *span)?;
            }
            Op::Goto(ref target) => {
                self.result.to.location = match target {
                    Choice::Fixed(location) => *location,
                    Choice::Hole(hole, locations) => locations[self.holes.choose(*hole)],
                };
                return None;
            }
            Op::JumpUnless(ref test, target) if self.evaluate(test) == 0 => return Some(target),
            Op::JumpUnless(..) => {}
            Op::Jump(target) => return Some(target),
            Op::Send { action, ref payload, target } => {
                let declared = &program.actions[action];
                if !declared.env && (*self.stimulus != Stimulus::Own || self.result.send.is_some())
                {
                    self.result.to.parked = Some(address);
                    return None;
                }
                let payload = payload.as_ref().zip(declared.payload);
                let payload =
                    payload.map_or(Some(0), |(value, range)| self.fit(value, range, *span))?;
                let message = Message { action, payload };
                if declared.env {
                    self.result.outputs.push(message);
                } else {
                    self.result.send =
                        Some(Send { message, target: target.map(|pid| self.process(pid)) });
                }
            }
            Op::Add(set, pid) => self.result.to.cells[set] |= self.process(pid),
            Op::Remove(set, pid) => self.result.to.cells[set] &= !self.process(pid),
            Op::End => return None,
        }
        Some(address + 1)
    }

    fn process(&self, pid: Pid) -> Processes {
        match pid {
            Pid::Own => self.own,
            Pid::Stored(cell) => self.result.to.cells[cell],
        }
    }

    /// The value within the range, or `None` once the process has gone to `RangeError`.
    fn fit(&mut self, value: &Expr, range: Range, span: Span) -> Option<i32> {
        let value = self.evaluate(value);
        let (least, greatest) = (i64::from(range.least), i64::from(range.greatest));
        if (least..=greatest).contains(&value) {
            return Some(value as i32);
        }
        self.result.overflow.get_or_insert(span);
        match self.model.options.overflow {
            Overflow::Saturate => Some(value.clamp(least, greatest) as i32),
            Overflow::Wrap => {
                Some((least + (value % range.size() - least).rem_euclid(range.size())) as i32)
            }
            Overflow::Error => {
                let (program, state) = (self.model.program, &mut self.result.to);
                state.location = program.range_error();
                state
                    .cells
                    .iter_mut()
                    .zip(&program.variables)
                    .for_each(|(cell, v)| *cell = v.initial);
                None
            }
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> i64 {
        let (cells, stimulus) = (&self.result.to.cells, self.stimulus);
        let mut scope =
            Scope { cells, stimulus, choose: &mut |hole| self.holes.choose(hole), work: 0 };
        let value = scope.value(expr);
        self.work += scope.work / 2;
        value
    }
}
