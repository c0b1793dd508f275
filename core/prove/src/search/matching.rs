//! Evaluation in a candidate model, and the search for bindings that falsify a quantifier.
//!
//! Variables are bound one at a time. The true tuples narrow down each to a set of candidates,
//! so the cost follows the number of true tuples, not the number of bindings.

use orrery_logic::{Budget, Exhausted, SortId};

use super::model::Model;
use super::table::{OPEN, Set, Slot, TARGET};
use crate::normal::{Fact, Formulas, Head, Kind, Meaning, Node, Plan, Term, TermNode};
use crate::tuples::Tuple;

const WORK_PER_POLL: u64 = 1 << 12;
const BYTES_PER_CELL: usize = 32;

/// Collects the bindings that a plan finds.
struct Harvest<'a> {
    rows: Tuple,
    room: usize,
    /// By sort: only elements below this are tried.
    limits: Option<&'a [usize]>,
}

pub struct Matcher<'a> {
    formulas: &'a Formulas,
    pub model: &'a mut Model,
    budget: &'a Budget,
    /// Frames of slots. A `base` is where one starts.
    stack: Vec<Slot>,
    unpaid: u64,
    /// Once this is set, every search gives up at once and its result is void.
    stopped: Option<Exhausted>,
}

impl<'a> Matcher<'a> {
    pub fn new(formulas: &'a Formulas, model: &'a mut Model, budget: &'a Budget) -> Self {
        Self { formulas, model, budget, stack: Vec::new(), unpaid: 0, stopped: None }
    }

    /// Up to `most` bindings that falsify a quantified atom, one after another.
    pub fn violations(
        &mut self,
        (head, arguments): (Head, &[Slot]),
        most: usize,
        limits: Option<&[usize]>,
    ) -> Result<Tuple, Exhausted> {
        let info = &self.formulas[head];
        self.tabulate(&info.named)?;
        self.stack.clear();
        self.stack.resize(info.plans[0].levels.len(), OPEN);
        self.stack.extend_from_slice(arguments);
        let mut harvest = Harvest { rows: Tuple::new(), room: most, limits };
        self.run(&info.plans[0], 0, &mut harvest);
        self.settle().map(|()| harvest.rows)
    }

    /// Whether the closed `fact` is true.
    pub fn decides(&mut self, fact: Fact) -> Result<bool, Exhausted> {
        Ok(self.values(&Meaning::Formula(fact), [Vec::new()].into_iter())?[0] != 0)
    }

    /// The value of `meaning` at each of `tuples`.
    pub fn values(
        &mut self,
        meaning: &Meaning,
        tuples: impl Iterator<Item = Vec<Slot>>,
    ) -> Result<Vec<Slot>, Exhausted> {
        let mut names = Vec::new();
        match meaning {
            Meaning::Formula(fact) => self.formulas.collect_names(*fact, &mut names),
            Meaning::Term(cases) => cases.iter().for_each(|&(condition, term)| {
                self.formulas.collect_names(condition, &mut names);
                self.formulas.collect_term_names(term, &mut names);
            }),
        }
        self.tabulate(&names)?;
        let value = |tuple| {
            self.stack = tuple;
            let value = match meaning {
                Meaning::Formula(fact) => self.holds(*fact, 0).into(),
                Meaning::Term(cases) => {
                    let case = cases.iter().find(|case| self.holds(case.0, 0));
                    case.map_or(0, |case| self.term(case.1, 0))
                }
            };
            self.settle().map(|()| value)
        };
        tuples.map(value).collect()
    }

    fn settle(&mut self) -> Result<(), Exhausted> {
        self.stopped = self.stopped.or(self.budget.spend(std::mem::take(&mut self.unpaid)).err());
        self.stopped.map_or(Ok(()), Err)
    }

    /// Computes the tables of these named heads and of those they use, lowest first.
    fn tabulate(&mut self, names: &[Head]) -> Result<(), Exhausted> {
        let formulas = self.formulas;
        let mut pending = names.to_vec();
        let mut missing = std::collections::BTreeSet::new();
        while let Some(head) = pending.pop() {
            if self.model.table(head).is_none() && missing.insert(head) {
                pending.extend(&formulas[head].named);
            }
        }
        for head in missing {
            let rows = self.rows_of(head)?;
            self.model.table_mut(head);
            rows.iter().for_each(|row| self.model.add_row(head, row));
        }
        Ok(())
    }

    fn rows_of(&mut self, head: Head) -> Result<Vec<Tuple>, Exhausted> {
        let info = &self.formulas[head];
        let arity = info.arguments.len();
        let mut rows = Vec::new();
        for (case, plan) in info.plans.iter().enumerate() {
            self.stack = vec![OPEN; arity];
            let mut harvest = Harvest { rows: Tuple::new(), room: usize::MAX, limits: None };
            self.run(plan, 0, &mut harvest);
            self.settle()?;
            for at in 0..usize::MAX - harvest.room {
                let mut row = Tuple::from_slice(&harvest.rows[at * arity..][..arity]);
                if let Kind::Function(cases) = &info.kind {
                    self.stack.copy_from_slice(&row);
                    row.push(self.term(cases[case].1, 0));
                }
                rows.push(row);
            }
        }
        Ok(rows)
    }

    fn run(&mut self, plan: &Plan, base: usize, harvest: &mut Harvest) {
        if plan.upfront.iter().all(|&part| self.holds(part, base)) {
            self.bind(plan, 0, base, harvest);
        }
    }

    fn bind(&mut self, plan: &Plan, depth: usize, base: usize, harvest: &mut Harvest) {
        self.unpaid += 2;
        let Some(level) = plan.levels.get(depth) else {
            harvest.room -= 1;
            harvest.rows.extend_from_slice(&self.stack[base..base + depth]);
            return;
        };
        if self.unpaid > WORK_PER_POLL && self.settle().is_ok() {
            self.stopped = self.budget.fits(harvest.rows.len() * BYTES_PER_CELL).err();
        }
        let mut candidates = self.range(level.sort, harvest.limits).when(self.stopped.is_none());
        self.stack[base + level.slot] = TARGET;
        for &filter in &level.filters {
            if !candidates.is_empty() {
                candidates = self.narrow(filter, base, candidates);
            }
        }
        while harvest.room > 0
            && let Some(element) = candidates.pop()
        {
            self.stack[base + level.slot] = element;
            if level.checks.iter().all(|&part| self.holds(part, base)) {
                self.bind(plan, depth + 1, base, harvest);
            }
        }
        self.stack[base + level.slot] = OPEN;
    }

    fn range(&self, sort: SortId, limits: Option<&[usize]>) -> Set {
        Set::below(limits.map_or_else(|| self.model.size(sort), |limits| limits[sort.index()]))
    }

    /// For a fact whose slots are all known.
    fn holds(&mut self, fact: Fact, base: usize) -> bool {
        !self.narrow(fact, base, Set::default().with(0)).is_empty()
    }

    /// Those `candidates` for the target under which `fact` may be true. The answer is exact if
    /// no slot is open and the target is only a direct argument of equalities and relations.
    fn narrow(&mut self, fact: Fact, base: usize, candidates: Set) -> Set {
        self.unpaid += 3;
        let sign = fact.is_positive();
        match &self.formulas[fact] {
            Node::And(parts) => {
                // Under a negation, `rest` is the candidates that no alternative has yet taken.
                let mut rest = candidates;
                for part in parts {
                    rest = rest.filter(self.narrow(part.is(sign), base, rest), sign);
                    if rest.is_empty() {
                        break;
                    }
                }
                candidates.filter(rest, sign)
            }
            Node::Equal(a, b) => match (self.term(*a, base), self.term(*b, base)) {
                (OPEN, _) | (_, OPEN) => candidates,
                (TARGET, TARGET) => candidates.when(sign),
                (TARGET, known) | (known, TARGET) => {
                    candidates.filter(Set::default().with(known), sign)
                }
                (a, b) => candidates.when((a == b) == sign),
            },
            Node::Atom(head, arguments) => {
                let pattern = self.terms(arguments, base);
                if let Kind::Forall { vars, body } = &self.formulas[*head].kind {
                    let frame = self.stack.len();
                    self.stack.resize(frame + vars.len(), OPEN);
                    self.stack.extend_from_slice(&pattern);
                    let narrowed = if pattern.iter().all(|&slot| slot < TARGET) {
                        candidates.when(self.quantifier_holds(*head, pattern, frame) == sign)
                    } else {
                        self.narrow(body.is(sign), frame, candidates)
                    };
                    self.stack.truncate(frame);
                    narrowed
                } else {
                    self.narrow_by_table(*head, &pattern, sign, candidates)
                }
            }
        }
    }

    fn narrow_by_table(
        &mut self,
        head: Head,
        pattern: &[Slot],
        sign: bool,
        candidates: Set,
    ) -> Set {
        let Some(table) = self.model.table(head) else { return candidates.when(!sign) };
        self.unpaid += table.len() as u64 / 32;
        match pattern.iter().position(|&slot| slot == TARGET) {
            _ if !sign && pattern.contains(&OPEN) => candidates,
            Some(column) => candidates.filter(table.targets(pattern, column), sign),
            None => candidates.when(table.find(pattern).is_some() == sign),
        }
    }

    fn quantifier_holds(&mut self, head: Head, mut key: Tuple, frame: usize) -> bool {
        key.push(head.0);
        let (id, is_new) = self.model.evaluated.intern(&key);
        if is_new {
            self.model.values.push(None);
        }
        self.model.values[id as usize].unwrap_or_else(|| {
            let mut harvest = Harvest { rows: Tuple::new(), room: 1, limits: None };
            self.run(&self.formulas[head].plans[0], frame, &mut harvest);
            self.model.values[id as usize] = self.stopped.is_none().then_some(harvest.room > 0);
            harvest.room > 0
        })
    }

    fn terms(&self, terms: &[Term], base: usize) -> Tuple {
        let mut slots = Tuple::new();
        terms.iter().for_each(|&term| slots.push(self.term(term, base)));
        slots
    }

    #[inline]
    fn term(&self, term: Term, base: usize) -> Slot {
        match &self.formulas[term] {
            TermNode::Var(slot, _) => self.stack[base + slot],
            TermNode::Apply(head, arguments) => self.application(*head, arguments, base),
        }
    }

    fn application(&self, head: Head, arguments: &[Term], base: usize) -> Slot {
        if let Kind::Value(element) = self.formulas[head].kind {
            return element;
        }
        let pattern = self.terms(arguments, base);
        if pattern.iter().any(|&slot| slot >= TARGET) {
            return OPEN;
        }
        let row = self.model.table(head).and_then(|table| table.find(&pattern));
        row.map_or(0, |row| row[pattern.len()])
    }
}
