//! States that every lemma must admit, stored so that a formula is evaluated in 64 at once.

use orrery_finite::Layout;
use orrery_logic::{Budget, Element, Evaluator, Exhausted, Signature, SortId, Structure, SymbolId};

use crate::form::{Clause, Form, Slot, Term};

/// The work of scanning the block at place `n` is limited to this over `n + 4`. A clause with many
/// variables is then only spot-checked, and most closely in the blocks that last refuted one.
const SCAN_WORK: u64 = 1 << 16;
const LEAST_SCAN_WORK: u64 = 400;

/// The values of variables, by slot.
#[derive(Clone, Default)]
pub struct Binding(Vec<Element>);

impl Binding {
    #[inline]
    pub fn set(&mut self, slot: Slot, element: usize) {
        if self.0.len() <= slot.index {
            self.0.resize(slot.index + 1, 0);
        }
        self.0[slot.index] = element as Element;
    }
}

/// Up to 64 states of the same sizes. Each is a *lane*: one bit of every word.
#[derive(Clone)]
pub struct Block {
    sizes: Vec<usize>,
    /// By symbol: its first word. A function's result is its last column.
    offsets: Vec<usize>,
    words: Vec<u64>,
    lanes: u64,
}

impl Block {
    /// The tuples that the words stand for, in their order.
    pub fn entries(
        signature: &Signature,
        sizes: &[usize],
    ) -> impl Iterator<Item = (SymbolId, Vec<Element>)> {
        let universe = Structure { sizes: sizes.to_vec(), tables: <_>::default() };
        signature.vocabulary().flat_map(move |id| {
            universe.tuples(&Layout::columns_of(&signature[id])).map(move |tuple| (id, tuple))
        })
    }

    pub fn empty(
        signature: &Signature,
        sizes: &[usize],
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let universe = Structure { sizes: sizes.to_vec(), tables: <_>::default() };
        let (mut offsets, mut length) = (vec![0; signature.symbols.len()], 0_usize);
        for id in signature.vocabulary() {
            offsets[id.index()] = length;
            length =
                length.saturating_add(universe.tuple_count(&Layout::columns_of(&signature[id])));
        }
        budget.spend((length as u64).min(1 << 40) * 16)?;
        budget.fits(length.saturating_mul(64))?;
        Ok(Self { sizes: universe.sizes, offsets, words: vec![0; length], lanes: 0 })
    }

    pub fn of(
        signature: &Signature,
        state: &Structure,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut block = Self::empty(signature, &state.sizes, budget)?;
        let (mut evaluator, mut bits) = (Evaluator::new(signature, state, budget), Vec::new());
        for id in signature.vocabulary() {
            let results = state.size(signature[id].result) as Element;
            let columns = if signature[id].is_relation() { 1..2 } else { 0..results };
            for &value in evaluator.table(id)? {
                bits.extend(columns.clone().map(|column| u64::from(column == value)));
            }
        }
        block.push(&bits, 0);
        Ok(block)
    }

    pub fn is_full(&self) -> bool {
        self.lanes == u64::MAX
    }

    /// Copies one lane of `words` into the first free one.
    pub fn push(&mut self, words: &[u64], lane: u32) {
        let free = self.lanes.trailing_ones();
        self.lanes |= 1 << free;
        for (own, word) in self.words.iter_mut().zip(words) {
            *own |= (word >> lane & 1) << free;
        }
    }

    pub fn size(&self, sort: SortId) -> usize {
        self.sizes[sort.index()]
    }

    /// Those of `lanes` in which `form` is true.
    pub fn truth(&self, form: &Form, binding: &mut Binding, lanes: u64) -> u64 {
        match form {
            Form::Holds(symbol, terms) => self.look_up(terms, (0, lanes), binding, &|at| {
                self.words[self.offsets[symbol.index()] + at]
            }),
            Form::Equal([term, Term::Var(slot)] | [Term::Var(slot), term]) => {
                lanes & self.is(term, binding.0[slot.index] as usize, binding)
            }
            Form::Equal([a, b]) => {
                let both = |element| self.is(a, element, binding) & self.is(b, element, binding);
                lanes & (0..self.size(a.sort())).map(both).fold(0, |any, both| any | both)
            }
            Form::Not(inner) => lanes & !self.truth(inner, binding, lanes),
            Form::Exists(slot, parts) => {
                let mut open = lanes;
                for element in 0..self.size(slot.sort) {
                    binding.set(*slot, element);
                    let witness =
                        |all, part| if all == 0 { 0 } else { self.truth(part, binding, all) };
                    open &= !parts.iter().fold(open, witness);
                }
                lanes & !open
            }
        }
    }

    /// The lanes in which `term` is `element`.
    fn is(&self, term: &Term, element: usize, binding: &Binding) -> u64 {
        let all_if = |holds: bool| u64::from(holds).wrapping_neg();
        match term {
            Term::Var(slot) => all_if(binding.0[slot.index] as usize == element),
            Term::Value(_, value) => all_if(*value as usize == element),
            Term::Apply(symbol, sort, terms) => {
                let (first, size) = (self.offsets[symbol.index()] + element, self.size(*sort));
                self.look_up(terms, (0, u64::MAX), binding, &|at| self.words[first + at * size])
            }
        }
    }

    /// Follows `terms` through a table, from a position so far and the lanes that lead there.
    fn look_up(
        &self,
        terms: &[Term],
        (mut at, lanes): (usize, u64),
        binding: &Binding,
        word: &impl Fn(usize) -> u64,
    ) -> u64 {
        for (column, term) in terms.iter().enumerate() {
            let size = self.size(term.sort());
            if let Term::Var(slot) = term {
                at = at * size + binding.0[slot.index] as usize;
                continue;
            }
            let branches = (0..size).map(|e| (at * size + e, lanes & self.is(term, e, binding)));
            let taken = branches.filter(|branch| branch.1 != 0);
            return taken
                .fold(0, |any, to| any | self.look_up(&terms[column + 1..], to, binding, word));
        }
        lanes & word(at)
    }
}

/// The states of one phase.
#[derive(Clone, Default)]
pub struct Samples {
    pub blocks: Vec<Block>,
}

impl Samples {
    /// A block, and lanes of it in which `clause` is false for the values left in `binding`.
    pub fn counterexample(
        &mut self,
        clause: &Clause,
        binding: &mut Binding,
        budget: &Budget,
    ) -> Result<Option<(&Block, u64)>, Exhausted> {
        let plan = plan(clause);
        for at in 0..self.blocks.len() {
            let block = &self.blocks[at];
            // A lone state was added to refute some clause, and must not let it through again.
            let rank = if block.lanes == 1 { 1 } else { at as u64 + 4 };
            let limit = LEAST_SCAN_WORK.max(SCAN_WORK / rank);
            let mut scan = Scan { block, binding, work: 0, limit, rotation: at };
            let lanes = scan.falsify(&plan, block.lanes);
            budget.spend(scan.work)?;
            if lanes != 0 {
                // A block that refutes one candidate tends to refute the next.
                self.blocks[..=at].rotate_right(1);
                return Ok(Some((&self.blocks[0], lanes)));
            }
        }
        Ok(None)
    }

    pub fn admit(&mut self, clause: &Clause, budget: &Budget) -> Result<bool, Exhausted> {
        Ok(self.counterexample(clause, &mut Binding::default(), budget)?.is_none())
    }
}

enum Stage<'a> {
    Bind(Slot),
    /// With its work.
    Test(&'a Form, u64),
}

/// Tests each literal as soon as its variables are bound. Relations are sparse, so a negated one
/// is seldom false, and prunes the most.
fn plan(clause: &Clause) -> Vec<Stage<'_>> {
    let mut pending: Vec<_> = clause.0.iter().map(|form| (form, Vec::new())).collect();
    pending.iter_mut().for_each(|(form, free)| form.collect_free(free));
    let rank = |(form, free): &(&Form, Vec<Slot>)| {
        (!free.is_empty(), !matches!(form, Form::Not(_)), free.len())
    };
    let mut stages = Vec::new();
    while let Some(next) = (0..pending.len()).min_by_key(|&at| rank(&pending[at])) {
        if let Some(&slot) = pending[next].1.first() {
            pending.iter_mut().for_each(|(_, free)| free.retain(|other| *other != slot));
            stages.push(Stage::Bind(slot));
        } else {
            let form = pending.swap_remove(next).0;
            stages.push(Stage::Test(form, 1 + effort(form)));
        }
    }
    stages
}

/// The work of evaluating `form` once.
pub fn effort(form: &Form) -> u64 {
    match form {
        Form::Exists(_, parts) => 2 * parts.iter().map(effort).sum::<u64>(),
        Form::Not(inner) => effort(inner),
        _ => {
            1 + 3 * form.terms().iter().filter(|term| !matches!(term, Term::Var(_))).count() as u64
        }
    }
}

struct Scan<'a> {
    block: &'a Block,
    binding: &'a mut Binding,
    work: u64,
    limit: u64,
    /// Scans that are cut short begin at different elements.
    rotation: usize,
}

impl Scan<'_> {
    fn falsify(&mut self, plan: &[Stage], mut lanes: u64) -> u64 {
        for (at, stage) in plan.iter().enumerate() {
            match *stage {
                Stage::Test(form, effort) => {
                    self.work += effort;
                    lanes &= !self.block.truth(form, self.binding, lanes);
                    if lanes == 0 {
                        break;
                    }
                }
                Stage::Bind(_) if self.work > self.limit => return 0,
                Stage::Bind(slot) => {
                    let size = self.block.size(slot.sort);
                    let first = (self.rotation >> at.min(8)) % size;
                    let mut found = (first..size).chain(0..first).map(|element| {
                        self.binding.set(slot, element);
                        self.falsify(&plan[at + 1..], lanes)
                    });
                    return found.find(|&lanes| lanes != 0).unwrap_or(0);
                }
            }
        }
        lanes
    }
}
