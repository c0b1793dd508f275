//! Connectives, quantification and images.

use orrery_logic::{Exhausted, Reorder};

use super::{Bdd, Level, Store};

type Outcome = Result<Bdd, Exhausted>;

/// The third word of a cache key is one of these, or else a relation's cube of changed bits.
const AND: u32 = u32::MAX;
const OR: u32 = u32::MAX - 1;
const WITHOUT: u32 = u32::MAX - 2;
const EXISTS: u32 = u32::MAX - 3;

impl Store {
    pub fn literal(&mut self, level: Level, value: bool) -> Outcome {
        self.cube([(level, value)])
    }

    pub fn cube(&mut self, literals: impl IntoIterator<Item = (Level, bool)>) -> Outcome {
        let mut literals: Vec<_> = literals.into_iter().collect();
        literals.order();
        literals.dedup();
        literals.into_iter().try_rfold(Bdd::TRUE, |rest, (level, value)| match value {
            true => self.node(level, Bdd::FALSE, rest),
            false => self.node(level, rest, Bdd::FALSE),
        })
    }

    pub fn and(&mut self, a: Bdd, b: Bdd) -> Outcome {
        self.apply::<AND>(a, b)
    }

    pub fn or(&mut self, a: Bdd, b: Bdd) -> Outcome {
        self.apply::<OR>(a, b)
    }

    /// `a` and not `b`.
    pub fn without(&mut self, a: Bdd, b: Bdd) -> Outcome {
        self.apply::<WITHOUT>(a, b)
    }

    pub fn not(&mut self, a: Bdd) -> Outcome {
        self.without(Bdd::TRUE, a)
    }

    pub fn iff(&mut self, a: Bdd, b: Bdd) -> Outcome {
        let (both, either) = (self.and(a, b)?, self.or(a, b)?);
        let just_one = self.without(either, both)?;
        self.not(just_one)
    }

    fn apply<const OPERATOR: u32>(&mut self, a: Bdd, b: Bdd) -> Outcome {
        let (a, b) = if OPERATOR == WITHOUT { (a, b) } else { (a.min(b), a.max(b)) };
        match (OPERATOR, a, b) {
            (WITHOUT, Bdd::FALSE, _) | (WITHOUT, _, Bdd::TRUE) => return Ok(Bdd::FALSE),
            (WITHOUT, ..) if a == b => return Ok(Bdd::FALSE),
            (AND, Bdd::FALSE, _) | (OR, Bdd::TRUE, _) | (WITHOUT, _, Bdd::FALSE) => return Ok(a),
            (AND, Bdd::TRUE, _) | (OR, Bdd::FALSE, _) => return Ok(b),
            _ if a == b => return Ok(a),
            _ => {}
        }
        self.cached([a.0, b.0, OPERATOR], |store| {
            let level = store.top(a).min(store.top(b));
            let ((a0, a1), (b0, b1)) = (store.split(a, level), store.split(b, level));
            let (low, high) = (store.apply::<OPERATOR>(a0, b0)?, store.apply::<OPERATOR>(a1, b1)?);
            store.node(level, low, high)
        })
    }

    /// Forgets the variables of a positive cube.
    pub fn exists(&mut self, bdd: Bdd, mut variables: Bdd) -> Outcome {
        let node = self.get(bdd);
        while self.top(variables) < node.level {
            variables = self.get(variables).high;
        }
        if variables == Bdd::TRUE {
            return Ok(bdd);
        }
        self.cached([bdd.0, variables.0, EXISTS], |store| {
            let (low, high) =
                (store.exists(node.low, variables)?, store.exists(node.high, variables)?);
            if store.top(variables) == node.level {
                store.or(low, high)
            } else {
                store.node(node.level, low, high)
            }
        })
    }

    /// The successors of `states`. The positive cube `changed` lists the bits whose next value
    /// `relation` gives, by their current levels; every other bit keeps its value.
    pub fn image(&mut self, states: Bdd, relation: Bdd, changed: Bdd) -> Outcome {
        if states == Bdd::FALSE || relation == Bdd::FALSE {
            return Ok(Bdd::FALSE);
        }
        if changed == Bdd::TRUE {
            return self.and(states, relation);
        }
        self.cached([states.0, relation.0, changed.0], |store| {
            let level = store.top(states).min(store.top(relation)).min(store.top(changed));
            let ((s0, s1), (r0, r1)) = (store.split(states, level), store.split(relation, level));
            if store.top(changed) != level {
                let (low, high) = (store.image(s0, r0, changed)?, store.image(s1, r1, changed)?);
                return store.node(level, low, high);
            }
            let rest = store.get(changed).high;
            let ((r00, r01), (r10, r11)) = (store.split(r0, level + 1), store.split(r1, level + 1));
            let mut arriving = |from_low, from_high| {
                let (a, b) = (store.image(s0, from_low, rest)?, store.image(s1, from_high, rest)?);
                store.or(a, b)
            };
            let (low, high) = (arriving(r00, r10)?, arriving(r01, r11)?);
            store.node(level, low, high)
        })
    }
}
