//! The steps from a configuration.

use super::{CRASHED, Event, Part, Step, System};
use crate::interpreter::{Send, Stimulus};
use crate::{Message, StateId, Stop};
use smallvec::{SmallVec, smallvec};

/// Of the steps that differ only by swapping processes in equal states, how many are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alike {
    One,
    All,
}

/// Ends an enumeration early.
pub(super) enum Halt {
    Enough,
    Stop(Stop),
}

impl<E: Into<Stop>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Stop(error.into())
    }
}

pub(super) type Flow = Result<(), Halt>;

/// What one process may do in a joint step.
pub(super) type Menu = SmallVec<[(Part, StateId); 2]>;

pub(super) struct Enumeration<'a> {
    pub system: &'a System<'a>,
    pub before: &'a [StateId],
    /// For each process, the last one before it that it can be swapped with.
    twins: Vec<Option<usize>>,
    step: Step,
    visit: &'a mut dyn FnMut(&Step) -> Result<bool, Stop>,
}

impl System<'_> {
    /// Visits each step for as long as `visit` answers true.
    pub fn for_each_step(
        &self,
        before: &[StateId],
        alike: Alike,
        visit: &mut dyn FnMut(&Step) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let swappable = alike == Alike::One && !self.model.program.is_named();
        let twin =
            |index: usize| before[..index].iter().rposition(|&id| swappable && id == before[index]);
        let twins = (0..before.len()).map(twin).collect();
        let step = Step {
            event: Event::Internal,
            parts: vec![Part::None; before.len()],
            after: before.to_vec(),
        };
        match (Enumeration { system: self, before, twins, step, visit }).all() {
            Err(Halt::Stop(stop)) => Err(stop),
            _ => Ok(()),
        }
    }

    pub fn find_step(
        &self,
        before: &[StateId],
        mut wanted: impl FnMut(&Step) -> Result<bool, Stop>,
    ) -> Result<Option<Step>, Stop> {
        let mut found = None;
        self.for_each_step(before, Alike::One, &mut |step| {
            found = wanted(step)?.then(|| step.clone());
            Ok(found.is_none())
        })?;
        Ok(found)
    }
}

impl Enumeration<'_> {
    fn all(&mut self) -> Flow {
        let model = &self.system.model;
        let actors: SmallVec<[usize; 8]> =
            self.live().filter(|&index| self.twins[index].is_none()).collect();
        for &actor in &actors {
            self.own_steps(actor)?;
        }
        for action in (0..model.program.actions.len()).filter(|&id| model.program.actions[id].env) {
            self.inputs(action, &actors)?;
        }
        for instance in 0..model.program.instances.len() {
            self.agreement(instance)?;
        }
        for &actor in actors.iter().filter(|_| model.options.crashes) {
            self.emit(Event::Crash, &[(actor, Part::Crashes, CRASHED)])?;
        }
        Ok(())
    }

    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.before.len()).filter(|&index| self.before[index] != CRASHED)
    }

    fn own_steps(&mut self, actor: usize) -> Flow {
        for &(send, to) in self.system.moves(self.before, actor, Stimulus::Own)?.iter() {
            match send {
                None => self.emit(Event::Internal, &[(actor, Part::Acts, to)])?,
                Some(Send { message, .. })
                    if self.system.model.program.actions[message.action].broadcast =>
                {
                    self.broadcast(message, Some((actor, to)))?;
                }
                Some(send) => self.rendezvous(send, actor, to)?,
            }
        }
        Ok(())
    }

    fn inputs(&mut self, action: usize, actors: &[usize]) -> Flow {
        let (system, before) = (self.system, self.before);
        let declared = &system.model.program.actions[action];
        let listens = |actor: &&usize| system.model.listens(&system.state(before[**actor]), action);
        let mut messages = declared.payloads().map(|payload| Message { action, payload });
        system.budget.spend(1)?;
        if declared.broadcast {
            let heard = !actors.is_empty() && actors.iter().all(|actor| listens(&actor));
            return if heard {
                messages.try_for_each(|message| self.broadcast(message, None))
            } else {
                Ok(())
            };
        }
        for &actor in actors.iter().filter(listens) {
            for message in messages.clone() {
                for (part, to) in self.receptions(actor, message, None)? {
                    self.emit(Event::Message(message), &[(actor, part, to)])?;
                }
            }
        }
        Ok(())
    }

    pub fn menu(&self, process: usize, part: Part, stimulus: Stimulus) -> Result<Menu, Stop> {
        Ok(self
            .system
            .moves(self.before, process, stimulus)?
            .iter()
            .map(|&(_, to)| (part, to))
            .collect())
    }

    fn receptions(
        &self,
        receiver: usize,
        message: Message,
        sender: Option<usize>,
    ) -> Result<Menu, Stop> {
        let sender = sender.map_or(0, |sender| self.system.model.program.identity(sender));
        self.menu(receiver, Part::Receives, Stimulus::Receive(message, sender))
    }

    fn rendezvous(&mut self, Send { message, target }: Send, sender: usize, sent: StateId) -> Flow {
        let receivers = self.live().filter(|&receiver| {
            receiver != sender
                && self.twins[receiver].is_none_or(|twin| twin == sender)
                && target
                    .is_none_or(|target| target == self.system.model.program.identity(receiver))
        });
        for receiver in receivers.collect::<SmallVec<[usize; 8]>>() {
            for (part, to) in self.receptions(receiver, message, Some(sender))? {
                self.emit(
                    Event::Message(message),
                    &[(sender, Part::Sends, sent), (receiver, part, to)],
                )?;
            }
        }
        Ok(())
    }

    fn broadcast(&mut self, message: Message, sender: Option<(usize, StateId)>) -> Flow {
        let menus = self.menus(|process| match sender {
            Some((sender, to)) if sender == process => Ok(smallvec![(Part::Sends, to)]),
            _ => self.receptions(process, message, sender.map(|(sender, _)| sender)),
        })?;
        self.joint(Event::Message(message), &menus, 0)
    }

    pub fn menus(&self, menu: impl Fn(usize) -> Result<Menu, Stop>) -> Result<Vec<Menu>, Stop> {
        let each = self.before.iter().enumerate().map(|(process, &id)| match id {
            CRASHED => Ok(smallvec![(Part::None, CRASHED)]),
            _ => menu(process),
        });
        each.collect()
    }

    /// Every way for each process to pick from its menu, with exactly `winners` of them winning.
    pub fn joint(&mut self, event: Event, menus: &[Menu], winners: usize) -> Flow {
        if menus.iter().any(Menu::is_empty) {
            return Ok(());
        }
        let able = menus.iter().filter(|menu| menu[0].0 == Part::Wins).count();
        self.step.event = event;
        self.pick(menus, &mut SmallVec::new(), winners, able - winners)?;
        self.step.parts.fill(Part::None);
        self.step.after.copy_from_slice(self.before);
        Ok(())
    }

    fn pick(
        &mut self,
        menus: &[Menu],
        picks: &mut SmallVec<[usize; 16]>,
        winners: usize,
        losers: usize,
    ) -> Flow {
        let process = picks.len();
        let Some(menu) = menus.get(process) else { return self.visit() };
        self.system.budget.spend(1)?;
        let twin = self.twins[process].filter(|&twin| menus[twin] == *menu);
        for (index, &(part, to)) in menu.iter().enumerate().skip(twin.map_or(0, |twin| picks[twin]))
        {
            let winners = winners.checked_sub(usize::from(part == Part::Wins));
            let losers = losers.checked_sub(usize::from(part == Part::Loses));
            if let Some((winners, losers)) = winners.zip(losers) {
                (self.step.parts[process], self.step.after[process]) = (part, to);
                picks.push(index);
                self.pick(menus, picks, winners, losers)?;
                picks.pop();
            }
        }
        Ok(())
    }

    /// A step in which only these processes move.
    fn emit(&mut self, event: Event, movers: &[(usize, Part, StateId)]) -> Flow {
        self.step.event = event;
        for &(process, part, to) in movers {
            (self.step.parts[process], self.step.after[process]) = (part, to);
        }
        self.visit()?;
        for &(process, ..) in movers {
            (self.step.parts[process], self.step.after[process]) =
                (Part::None, self.before[process]);
        }
        Ok(())
    }

    fn visit(&mut self) -> Flow {
        self.system.budget.spend(5 + self.before.len() as u64 / 2)?;
        if (self.visit)(&self.step)? { Ok(()) } else { Err(Halt::Enough) }
    }
}
