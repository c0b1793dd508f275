//! A model to its protocol. Rules and local states are found together: a rule whose slots all have
//! a move adds its targets, and each new state adds moves to the rules.

use super::{Gsp, Origin, Relation, Rule, Slot};
use crate::interpreter::{Move, Role, Stimulus, Values};
use crate::program::{HoleSet, InstanceId};
use crate::table::StateTable;
use crate::{LocalState, Message, Model, StateId, Stop};
use itertools::Itertools;
use orrery_logic::{Budget, Ordered, Span};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone)]
enum Subject {
    Alone,
    Message(Message),
    Partition(InstanceId),
    Consensus(InstanceId, Values),
}

#[derive(Clone, Copy)]
enum Place {
    Slot(usize),
    Others,
    /// Among the others, but only when the agreement reaches its cardinality: a process that
    /// loses, or whose proposal is passed over.
    Surplus,
}

/// The rules of one subject, as far as they are known.
struct Draft {
    subject: Subject,
    /// The states before this one have given their moves.
    asked: usize,
    filled: Vec<bool>,
    /// Held back until every slot is filled.
    waiting: Vec<(Place, StateId, Move)>,
    moves: Vec<(Place, StateId, StateId)>,
}

struct Lowering<'a> {
    model: &'a Model<'a>,
    budget: &'a Budget,
    table: StateTable,
    drafts: Vec<Draft>,
    draft_of: FxHashMap<Message, usize>,
    proposed: Vec<BTreeSet<i32>>,
    holes: HoleSet,
    overflows: BTreeSet<Span>,
    bytes: usize,
}

impl Gsp {
    pub fn lower(model: &Model, budget: &Budget) -> Result<Self, Stop> {
        if model.program.is_named() {
            return Err(Stop::Identities);
        }
        let mut lowering = Lowering {
            model,
            budget,
            table: StateTable::default(),
            drafts: Vec::new(),
            draft_of: FxHashMap::default(),
            proposed: vec![BTreeSet::new(); model.program.instances.len()],
            holes: 0,
            overflows: BTreeSet::new(),
            bytes: 0,
        };
        lowering.begin()?;
        while lowering.round()? {}
        let Lowering { table, drafts, holes, overflows, .. } = lowering;
        let mut rules = Vec::new();
        for draft in drafts.into_iter().filter(Draft::is_enabled) {
            budget.spend(4 * draft.moves.len() as u64)?;
            rules.extend(draft.rules(model));
        }
        Ok(Self { states: table.states, rules, holes, overflows: overflows.into_iter().collect() })
    }
}

impl Lowering<'_> {
    fn begin(&mut self) -> Result<(), Stop> {
        let program = self.model.program;
        self.table.id(program.initial_state());
        self.open(Subject::Alone, 1)?;
        for (action, declared) in
            program.actions.iter().enumerate().filter(|(_, a)| a.env && a.broadcast)
        {
            for payload in declared.payloads() {
                self.open(Subject::Message(Message { action, payload }), 0)?;
            }
        }
        for instance in program.instances.iter().positions(|instance| instance.partition) {
            self.open(Subject::Partition(instance), 1)?;
        }
        Ok(())
    }

    fn open(&mut self, subject: Subject, slots: usize) -> Result<usize, Stop> {
        self.grow(4 * size_of::<Draft>())?;
        self.drafts.push(Draft {
            subject,
            asked: 0,
            filled: vec![false; slots],
            waiting: Vec::new(),
            moves: Vec::new(),
        });
        Ok(self.drafts.len() - 1)
    }

    fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.budget.spend(5)?;
        Ok(self.budget.fits(self.bytes.saturating_add(self.table.bytes()))?)
    }

    /// Brings each draft up to date, and tells whether any was behind.
    fn round(&mut self) -> Result<bool, Stop> {
        let mut behind = false;
        for draft in 0..self.drafts.len() {
            while let Some(state) = self.table.states.get(self.drafts[draft].asked).cloned() {
                behind = true;
                self.ask(draft, &state)?;
                self.drafts[draft].asked += 1;
            }
        }
        self.budget.spend(self.drafts.len() as u64)?;
        Ok(behind)
    }

    fn ask(&mut self, draft: usize, state: &LocalState) -> Result<(), Stop> {
        let program = self.model.program;
        self.budget.spend(2)?;
        match self.drafts[draft].subject.clone() {
            Subject::Alone => self.alone(draft, state),
            Subject::Message(message) => {
                let place = if program.actions[message.action].broadcast {
                    Place::Others
                } else {
                    Place::Slot(1)
                };
                self.offer(draft, &[place], state, Stimulus::Receive(message, 0))
            }
            Subject::Partition(instance) => match self.model.role(state, instance) {
                Role::Absent => Ok(()),
                Role::Outside => {
                    self.offer(draft, &[Place::Others], state, Stimulus::Aside(instance))
                }
                Role::Ready { .. } => {
                    self.holes |= program.instances[instance].cardinality.holes();
                    self.offer(draft, &[Place::Slot(0)], state, Stimulus::Win(instance))?;
                    self.offer(draft, &[Place::Surplus], state, Stimulus::Lose(instance))
                }
            },
            Subject::Consensus(instance, decided) => {
                let places: &[Place] = match self.model.role(state, instance) {
                    Role::Absent => return Ok(()),
                    Role::Outside => {
                        return self.offer(
                            draft,
                            &[Place::Others],
                            state,
                            Stimulus::Aside(instance),
                        );
                    }
                    Role::Ready { proposal: None } => &[Place::Others],
                    Role::Ready { proposal: Some(value) } => match decided.binary_search(&value) {
                        Ok(slot) => &[Place::Slot(slot), Place::Others],
                        Err(_) => &[Place::Surplus],
                    },
                };
                self.offer(draft, places, state, Stimulus::Decide(instance, decided))
            }
        }
    }

    /// What a state does of its own accord. Its sends and proposals open further drafts.
    fn alone(&mut self, draft: usize, state: &LocalState) -> Result<(), Stop> {
        let (model, from) = (self.model, self.drafts[draft].asked as StateId);
        for taken in self.react(state, &Stimulus::Own)? {
            let owner = taken.send.map_or(Ok(draft), |send| self.draft_of(send.message))?;
            self.add(owner, Place::Slot(0), from, taken)?;
        }
        for (action, declared) in model.program.actions.iter().enumerate() {
            if declared.env && !declared.broadcast && model.listens(state, action) {
                for payload in declared.payloads() {
                    self.offer(
                        draft,
                        &[Place::Slot(0)],
                        state,
                        Stimulus::Receive(Message { action, payload }, 0),
                    )?;
                }
            }
        }
        for instance in 0..model.program.instances.len() {
            if let Role::Ready { proposal: Some(value) } = model.role(state, instance) {
                self.propose(instance, value)?;
            }
        }
        Ok(self
            .budget
            .spend((model.program.actions.len() + model.program.instances.len()) as u64)?)
    }

    fn draft_of(&mut self, message: Message) -> Result<usize, Stop> {
        if let Some(&draft) = self.draft_of.get(&message) {
            return Ok(draft);
        }
        let slots = if self.model.program.actions[message.action].broadcast { 1 } else { 2 };
        let draft = self.open(Subject::Message(message), slots)?;
        self.draft_of.insert(message, draft);
        Ok(draft)
    }

    fn propose(&mut self, instance: InstanceId, value: i32) -> Result<(), Stop> {
        if self.proposed[instance].contains(&value) {
            return Ok(());
        }
        let cardinality = &self.model.program.instances[instance].cardinality;
        self.holes |= cardinality.holes();
        let most = self.model.values(cardinality).iter().copied().max().unwrap_or(1);
        let earlier =
            if most > 1 { self.proposed[instance].iter().copied().collect() } else { Vec::new() };
        for companions in earlier.into_iter().powerset().take_while(|subset| subset.len() < most) {
            let decided: Values = companions.into_iter().chain([value]).ordered().collect();
            let slots = decided.len();
            self.open(Subject::Consensus(instance, decided), slots)?;
        }
        self.proposed[instance].insert(value);
        Ok(())
    }

    fn react(&mut self, state: &LocalState, stimulus: &Stimulus) -> Result<Vec<Move>, Stop> {
        let reaction = self.model.react(state, 0, stimulus, self.budget)?;
        self.holes |= reaction.holes;
        Ok(reaction.moves)
    }

    fn offer(
        &mut self,
        draft: usize,
        places: &[Place],
        state: &LocalState,
        stimulus: Stimulus,
    ) -> Result<(), Stop> {
        let from = self.drafts[draft].asked as StateId;
        for taken in self.react(state, &stimulus)? {
            places.iter().try_for_each(|&place| self.add(draft, place, from, taken.clone()))?;
        }
        Ok(())
    }

    fn add(&mut self, draft: usize, place: Place, from: StateId, taken: Move) -> Result<(), Stop> {
        let draft = &mut self.drafts[draft];
        if let Place::Slot(slot) = place {
            draft.filled[slot] = true;
        }
        draft.waiting.push((place, from, taken));
        if !draft.is_enabled() {
            return self.grow(2 * size_of::<Move>());
        }
        for (place, from, taken) in draft.waiting.drain(..) {
            self.overflows.extend(taken.overflow);
            draft.moves.push((place, from, self.table.id(taken.to)));
        }
        self.grow(3 * size_of::<(Place, StateId, StateId)>())
    }
}

impl Draft {
    fn is_enabled(&self) -> bool {
        !self.filled.contains(&false)
    }

    fn relation(&self, wanted: impl Fn(Place) -> bool) -> Rc<Relation> {
        let moves = self.moves.iter().filter(|&&(place, ..)| wanted(place));
        Rc::new(Relation::new(moves.map(|&(_, from, to)| (from, to)).collect()))
    }

    fn rules(self, model: &Model) -> Vec<Rule> {
        let slot =
            |index| self.relation(|place| matches!(place, Place::Slot(slot) if slot == index));
        let slots =
            || (0..self.filled.len()).map(|index| Slot { moves: slot(index), count: 1 }).collect();
        let others = |short: bool| {
            self.relation(|place| {
                matches!(place, Place::Others) || matches!(place, Place::Surplus) && !short
            })
        };
        let cardinalities =
            |instance: usize| model.values(&model.program.instances[instance].cardinality);
        match self.subject {
            Subject::Alone => {
                vec![Rule { origin: Origin::Alone, slots: slots(), others: None, short: false }]
            }
            Subject::Message(Message { action, .. }) => {
                let others = model.program.actions[action].broadcast.then(|| others(false));
                vec![Rule { origin: Origin::Action(action), slots: slots(), others, short: false }]
            }
            Subject::Consensus(instance, ref decided) => {
                let short = !cardinalities(instance).contains(&decided.len());
                vec![Rule {
                    origin: Origin::Agreement(instance),
                    slots: slots(),
                    others: Some(others(short)),
                    short,
                }]
            }
            Subject::Partition(instance) => {
                let (wins, others, counts) =
                    (slot(0), [false, true].map(others), cardinalities(instance));
                let rule = |count| {
                    let (slots, short) =
                        (vec![Slot { moves: wins.clone(), count }], !counts.contains(&count));
                    let others = Some(others[usize::from(short)].clone());
                    Rule { origin: Origin::Agreement(instance), slots, others, short }
                };
                (1..=counts.iter().copied().max().unwrap_or(1)).map(rule).collect()
            }
        }
    }
}
