//! Grounds a rule case by case: one for each value of its listed inputs.

use orrery_logic::{Element, Exhausted, Reorder, SymbolId};

use super::code::Change;
use super::value::Value;
use super::{Grounder, Rule};
use crate::Lit;
use crate::instance::Source;

/// Goes through the values in lexicographic order. Each guard is tested as soon as its inputs
/// are bound, so that one false guard skips every value of the inputs after it.
pub struct Cases<'r> {
    rule: &'r Rule,
    values: Vec<Element>,
    /// The guard up to each prefix of `values`.
    guards: Vec<Lit>,
    has_begun: bool,
}

impl<'r> Cases<'r> {
    pub fn new(rule: &'r Rule) -> Self {
        Self { rule, values: Vec::new(), guards: Vec::new(), has_begun: false }
    }

    /// The listed inputs' values in the present case.
    pub fn values(&self) -> &[Element] {
        &self.values
    }

    /// Binds the next case of which every prefix is `wanted`, and gives its guard.
    pub fn next(
        &mut self,
        grounder: &mut Grounder,
        wanted: impl Fn(&[Element]) -> bool,
    ) -> Result<Option<Lit>, Exhausted> {
        grounder.scope.clear();
        if std::mem::replace(&mut self.has_begun, true) && !self.skip(grounder) {
            return Ok(None);
        }
        loop {
            grounder.spend(2)?;
            let guard = if wanted(&self.values) { self.guard(grounder)? } else { Lit::FALSE };
            if guard == Lit::FALSE {
                if !self.skip(grounder) {
                    return Ok(None);
                }
            } else if self.values.len() == self.rule.listed.len() {
                return Ok(Some(guard));
            } else {
                self.guards.push(guard);
                self.values.push(0);
            }
        }
    }

    fn guard(&self, grounder: &mut Grounder) -> Result<Lit, Exhausted> {
        let level = self.values.len();
        let earlier = match level.checked_sub(1) {
            Some(last) => {
                grounder.bind(self.rule.listed[last], self.values[last]);
                self.guards[last]
            }
            None => grounder.open(self.rule)?,
        };
        let own = grounder.junction(true, &self.rule.guards[level])?;
        let is_plain = earlier == Lit::TRUE || own == Lit::FALSE;
        Ok(if is_plain { own } else { grounder.circuit.and([earlier, own]) })
    }

    /// Moves past every case that begins with the present values, and is false at the end.
    fn skip(&mut self, grounder: &Grounder) -> bool {
        let instance = grounder.instance;
        while let Some(value) = self.values.pop() {
            let sort = instance.protocol().signature[self.rule.listed[self.values.len()]].result;
            if value as usize + 1 < instance.size(sort) {
                self.values.push(value + 1);
                return true;
            }
            self.guards.pop();
        }
        false
    }
}

impl Grounder<'_> {
    /// Frees the inputs that `rule` does not list, which another rule may have bound, and gives
    /// the condition that they are well formed.
    fn open(&mut self, rule: &Rule) -> Result<Lit, Exhausted> {
        self.known[1].clear();
        if rule.open_functions.is_empty() {
            return Ok(Lit::TRUE);
        }
        rule.open_functions.iter().for_each(|input| self.bound[input.index()] = None);
        self.single_valued(&rule.open_functions)
    }

    pub(super) fn single_valued<'s>(
        &mut self,
        functions: impl IntoIterator<Item = &'s SymbolId>,
    ) -> Result<Lit, Exhausted> {
        let mut conditions = Vec::new();
        for &id in functions {
            let symbol = &self.instance.protocol().signature[id];
            let size = self.instance.size(symbol.result);
            for position in 0..symbol.arguments.iter().map(|&s| self.instance.size(s)).product() {
                self.spend(8 * size)?;
                let value = self.entry((id, position))?;
                let options: Vec<Lit> = (0..size as Element).map(|e| self.is(value, e)).collect();
                conditions.push(self.circuit.exactly_one(&options));
            }
        }
        Ok(self.circuit.and(conditions))
    }

    /// The atoms that the bound case of `rule` may change, and their next values.
    pub(crate) fn effects(&mut self, rule: &Rule) -> Result<Vec<(usize, Lit)>, Exhausted> {
        let mut effects = Vec::new();
        for change in &rule.changes {
            let symbol = &self.instance.protocol().signature[change.symbol];
            let &Source::State(first) = self.instance.source(change.symbol) else {
                unreachable!("a symbol that an action updates is never fixed");
            };
            let size = self.instance.size(symbol.result) as Element;
            let elements = if symbol.is_relation() { 1..2 } else { 0..size };
            for position in self.positions(change)? {
                self.spend(4)?;
                let old = self.entry((change.symbol, position))?;
                let new = self.value_at(&change.value, (change.symbol, position))?;
                let atoms = (first + position * elements.len()..).zip(elements.clone());
                let changed = atoms.filter(|&(_, e)| self.is(new, e) != self.is(old, e));
                effects.extend(changed.map(|(atom, e)| (atom, self.is(new, e))));
            }
        }
        Ok(effects)
    }

    fn positions(&mut self, change: &Change) -> Result<Vec<usize>, Exhausted> {
        let sorts = &self.instance.protocol().signature[change.symbol].arguments;
        let mut all = Vec::new();
        for pattern in &change.footprint {
            let start = all.len();
            all.push(0);
            for (term, &sort) in pattern.iter().zip(sorts) {
                let size = self.instance.size(sort);
                match term.as_ref().map(|term| self.value(term)).transpose()? {
                    Some(Value::Element(e)) => {
                        all[start..].iter_mut().for_each(|at| *at = *at * size + e as usize);
                    }
                    _ => {
                        let prefixes = all.split_off(start);
                        all.extend(prefixes.into_iter().flat_map(|at| at * size..(at + 1) * size));
                    }
                }
            }
            all.order();
            all.dedup();
        }
        Ok(all)
    }
}
