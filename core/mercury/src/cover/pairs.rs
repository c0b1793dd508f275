//! Which two local states can occur together, for any n. The answer errs only towards yes. A cube
//! with two states that never meet is unreachable, and with data in the states most cubes are.

use crate::gsp::{Gsp, Rule, START};
use crate::{StateId, Stop};
use fixedbitset::FixedBitSet;
use itertools::{Itertools, iproduct};
use orrery_logic::Budget;

/// Symmetric. A state meets itself if two processes can be in it.
pub(crate) struct Pairs {
    rows: Vec<FixedBitSet>,
}

impl Pairs {
    pub fn meet(&self, one: StateId, other: StateId) -> bool {
        self.rows[one as usize].contains(other as usize)
    }

    /// The states that meet all of these.
    pub fn company(&self, states: &[StateId]) -> FixedBitSet {
        let mut company = self.rows[states[0] as usize].clone();
        states[1..].iter().for_each(|&state| company.intersect_with(&self.rows[state as usize]));
        company
    }

    pub fn apart(&self) -> usize {
        self.rows.iter().enumerate().map(|(state, row)| row.count_zeroes(state..)).sum()
    }

    /// `None` if the table is too large to pay for itself.
    pub fn of(gsp: &Gsp, budget: &Budget) -> Result<Option<Self>, Stop> {
        const MOST_BITS: usize = 1 << 30;
        let states = gsp.states.len();
        let slots: usize = gsp.rules.iter().map(|rule| rule.slots.len()).sum();
        let bits = states.saturating_mul(states + slots);
        if bits > MOST_BITS || budget.fits(bits / 4).is_err() {
            return Ok(None);
        }
        budget.spend(bits as u64 / 256)?;
        let empty = FixedBitSet::with_capacity(states);
        let mut fixpoint = Fixpoint {
            gsp,
            budget,
            pairs: Self { rows: vec![empty.clone(); states] },
            beside: gsp.rules.iter().map(|rule| vec![empty.clone(); rule.slots.len()]).collect(),
            fresh: Vec::new(),
        };
        fixpoint.run()?;
        fixpoint.pairs.check(gsp, budget)?;
        Ok(Some(fixpoint.pairs))
    }

    /// Checks by the definition that each rule takes pairs that meet to pairs that meet.
    fn check(&self, gsp: &Gsp, budget: &Budget) -> Result<(), Stop> {
        let mut closed = self.meet(START, START);
        for rule in &gsp.rules {
            let roles =
                (0..gsp.states.len() as StateId).map(|state| self.roles(rule, state)).collect_vec();
            budget.spend(4 * roles.len() as u64)?;
            for (one, row) in roles.iter().zip(&self.rows).filter(|(roles, _)| !roles.is_empty()) {
                let mut work = 1 + row.len() / 256;
                for other in row.ones().map(|other| &roles[other]) {
                    work += 1 + one.len() * other.len() / 2;
                    closed &=
                        iproduct!(one, other).all(|(&(slot, to), &(other_slot, other_to))| {
                            slot.is_some_and(|slot| {
                                Some(slot) == other_slot && rule.slots[slot].count == 1
                            }) || self.meet(to, other_to)
                        });
                }
                budget.spend(work as u64)?;
            }
        }
        if closed { Ok(()) } else { Err(Stop::Internal("the pairs of a proof are not closed")) }
    }

    /// The moves of a state in a rule, each with its slot if it has one.
    fn roles(&self, rule: &Rule, state: StateId) -> Vec<(Option<usize>, StateId)> {
        let slots = rule.slots.iter().enumerate();
        let acting = slots
            .flat_map(|(index, slot)| slot.moves.targets(state).map(move |to| (Some(index), to)));
        let accompanied = || {
            rule.slots
                .iter()
                .all(|slot| slot.moves.domain.iter().any(|&from| self.meet(state, from)))
        };
        let reacts = rule.other_targets(state).next().is_some() && accompanied();
        acting.chain(rule.other_targets(state).filter(|_| reacts).map(|to| (None, to))).collect()
    }
}

struct Fixpoint<'a> {
    gsp: &'a Gsp,
    budget: &'a Budget,
    pairs: Pairs,
    /// For each rule and slot, the states that meet one which can fill it. Only a state that is
    /// beside every slot can be among the rule's others.
    beside: Vec<Vec<FixedBitSet>>,
    fresh: Vec<(StateId, StateId)>,
}

impl Fixpoint<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        let mut rules_of = vec![Vec::new(); self.gsp.states.len()];
        for (index, rule) in self.gsp.rules.iter().enumerate() {
            for from in
                rule.acting().chain(rule.reacting()).map(|(from, _)| from).sorted_unstable().dedup()
            {
                rules_of[from as usize].push(index);
            }
        }
        self.add(START, START);
        while let Some((one, other)) = self.fresh.pop() {
            for &rule in &rules_of[one as usize] {
                self.introduce(rule, one, other)?;
                self.fire(rule, one, other)?;
            }
            self.budget.fits(2 * size_of_val(&self.fresh[..]))?;
        }
        Ok(())
    }

    fn add(&mut self, one: StateId, other: StateId) {
        for (one, other) in [(one, other), (other, one)] {
            if !self.pairs.rows[one as usize].put(other as usize) {
                self.fresh.push((one, other));
            }
        }
    }

    fn accompanies(&self, rule: usize, state: StateId) -> bool {
        self.beside[rule].iter().all(|beside| beside.contains(state as usize))
    }

    /// Notes that `other` is beside the slots that `one` can fill.
    fn introduce(&mut self, rule: usize, one: StateId, other: StateId) -> Result<(), Stop> {
        if self.accompanies(rule, other) {
            return Ok(());
        }
        for (slot, beside) in self.gsp.rules[rule].slots.iter().zip(&mut self.beside[rule]) {
            if slot.moves.domain.binary_search(&one).is_ok() {
                beside.insert(other as usize);
            }
        }
        if self.accompanies(rule, other)
            && self.gsp.rules[rule].other_targets(other).next().is_some()
        {
            for companion in self.pairs.rows[other as usize].ones().collect_vec() {
                self.fire(rule, companion as StateId, other)?;
            }
        }
        Ok(())
    }

    /// Adds what becomes of the pair, except where only `other` fills a slot: that is its mirror's.
    fn fire(&mut self, index: usize, one: StateId, other: StateId) -> Result<(), Stop> {
        let rule = &self.gsp.rules[index];
        let follows = self.accompanies(index, other);
        let mut work = 5;
        let mut add = |this: &mut Self, to, other_to| {
            work += 1;
            this.add(to, other_to);
        };
        for (position, slot) in rule.slots.iter().enumerate() {
            for to in slot.moves.targets(one) {
                let rest = rule
                    .slots
                    .iter()
                    .enumerate()
                    .filter(|&(p, slot)| p != position || slot.count > 1);
                rest.flat_map(|(_, slot)| slot.moves.targets(other))
                    .for_each(|other_to| add(self, to, other_to));
                rule.other_targets(other)
                    .filter(|_| follows)
                    .for_each(|other_to| add(self, to, other_to));
            }
        }
        if follows && rule.others.is_some() && self.accompanies(index, one) {
            iproduct!(rule.other_targets(one), rule.other_targets(other))
                .for_each(|(to, other_to)| add(self, to, other_to));
        }
        Ok(self.budget.spend(work)?)
    }
}
