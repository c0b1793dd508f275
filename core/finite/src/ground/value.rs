//! The value of a term, as far as it is known, and as circuit literals where it is not.

use orrery_logic::{Element, Exhausted, SortId, SymbolId};

use super::term::Term;
use super::{Entry, Grounder};
use crate::instance::{Source, advance, spell};
use crate::{Lit, bits};

/// Definitions are expanded within each other up to this height, to spare the stack.
const MOST_HEIGHT: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Element(Element),
    /// A truth value that is not constant.
    Truth(Lit),
    /// One literal for each element of the sort, from `start` in the grounder's options.
    OneOf {
        start: u32,
        size: u32,
    },
}

impl From<Lit> for Value {
    #[inline]
    fn from(lit: Lit) -> Self {
        lit.as_constant().map_or(Self::Truth(lit), |value| Self::Element(value.into()))
    }
}

impl Grounder<'_> {
    #[inline]
    pub(super) fn is(&self, value: Value, element: Element) -> Lit {
        match value {
            Value::Element(known) => Lit::constant(known == element),
            Value::Truth(lit) => lit.is(element != 0),
            Value::OneOf { start, .. } => self.options[(start + element) as usize],
        }
    }

    #[inline]
    pub(super) fn truth(&mut self, formula: &Term) -> Result<Lit, Exhausted> {
        self.value(formula).map(|value| self.is(value, 1))
    }

    #[inline]
    pub(super) fn value(&mut self, term: &Term) -> Result<Value, Exhausted> {
        match term {
            Term::Element(element) => Ok(Value::Element(*element)),
            Term::Var(slot) => Ok(Value::Element(self.scope[self.frame + slot])),
            _ => self.compound(term),
        }
    }

    fn compound(&mut self, term: &Term) -> Result<Value, Exhausted> {
        self.meter.add(1);
        match term {
            Term::Element(_) | Term::Var(_) => self.value(term),
            Term::Apply(symbol, arguments) => self.apply(*symbol, arguments),
            Term::Equal(sides) => {
                let (a, b) = (self.value(&sides[0])?, self.value(&sides[1])?);
                Ok(self.equal(a, b).into())
            }
            Term::Not(inner) => Ok((!self.truth(inner)?).into()),
            Term::Junction { all, parts } => self.junction(*all, parts).map(Value::from),
            Term::Ite(sort, parts) => self.ite(*sort, parts),
            Term::Quantified { all, sorts, body } => {
                self.quantified(*all, sorts, body).map(Value::from)
            }
        }
    }

    fn equal(&mut self, a: Value, b: Value) -> Lit {
        match (a, b) {
            (Value::Element(element), other) | (other, Value::Element(element)) => {
                self.is(other, element)
            }
            (Value::OneOf { size, .. }, _) => {
                self.meter.add(3 * size as usize);
                let agree = |e| self.circuit.and([self.is(a, e), self.is(b, e)]);
                let cases: Vec<Lit> = (0..size).map(agree).collect();
                self.circuit.or(cases)
            }
            (Value::Truth(lit), _) => self.circuit.iff(lit, self.is(b, 1)),
        }
    }

    pub(super) fn junction(&mut self, all: bool, parts: &[Term]) -> Result<Lit, Exhausted> {
        let start = self.operands.len();
        for part in parts {
            if self.add_operand(all, part)? {
                break;
            }
        }
        Ok(self.combine(all, start))
    }

    fn quantified(&mut self, all: bool, sorts: &[SortId], body: &Term) -> Result<Lit, Exhausted> {
        let (start, outer) = (self.operands.len(), self.scope.len());
        self.scope.resize(outer + sorts.len(), 0);
        while !self.add_operand(all, body)?
            && advance(self.instance.sizes(), sorts, &mut self.scope[outer..])
        {
            self.spend(1)?;
        }
        self.scope.truncate(outer);
        Ok(self.combine(all, start))
    }

    /// Whether this operand settles the junction.
    #[inline]
    fn add_operand(&mut self, all: bool, part: &Term) -> Result<bool, Exhausted> {
        let lit = self.truth(part)?.is(all);
        if lit != Lit::TRUE {
            self.operands.push(lit);
        }
        Ok(lit == Lit::FALSE)
    }

    #[inline]
    fn combine(&mut self, all: bool, start: usize) -> Lit {
        let lit = match self.operands[start..] {
            [] => Lit::TRUE,
            [only] | [.., only @ Lit::FALSE] => only,
            ref several => {
                self.meter.add(several.len() + 2);
                self.circuit.and(several.iter().copied())
            }
        };
        self.operands.truncate(start);
        lit.is(all)
    }

    fn ite(&mut self, sort: SortId, parts: &[Term; 3]) -> Result<Value, Exhausted> {
        let [condition, then, otherwise] = parts;
        let condition = self.truth(condition)?;
        if let Some(holds) = condition.as_constant() {
            return self.value(if holds { then } else { otherwise });
        }
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        self.by_element(sort, |this, e| {
            Ok(this.circuit.ite(condition, this.is(then, e), this.is(otherwise, e)))
        })
    }

    /// The value of `sort` that equals each element under the given condition.
    fn by_element(
        &mut self,
        sort: SortId,
        mut condition: impl FnMut(&mut Self, Element) -> Result<Lit, Exhausted>,
    ) -> Result<Value, Exhausted> {
        if sort == SortId::BOOL {
            return condition(self, 1).map(Value::from);
        }
        let (start, size) = (self.options.len(), self.instance.size(sort));
        self.spend(size)?;
        for element in 0..size as Element {
            match condition(self, element)? {
                Lit::TRUE => {
                    self.options.truncate(start);
                    return Ok(Value::Element(element));
                }
                lit => self.options.push(lit),
            }
        }
        Ok(Value::OneOf { start: start as u32, size: size as u32 })
    }

    fn apply(&mut self, id: SymbolId, arguments: &[Term]) -> Result<Value, Exhausted> {
        let symbol = &self.instance.protocol().signature[id];
        let mut position = 0;
        for (at, (argument, &sort)) in arguments.iter().zip(&symbol.arguments).enumerate() {
            match self.value(argument)? {
                Value::Element(e) => position = position * self.instance.size(sort) + e as usize,
                open => return self.apply_by_cases((id, position), open, &arguments[at + 1..]),
            }
        }
        self.entry((id, position))
    }

    /// The arguments are those that led to `position`, then `open`, then `later`.
    fn apply_by_cases(
        &mut self,
        (id, position): Entry,
        open: Value,
        later: &[Term],
    ) -> Result<Value, Exhausted> {
        let symbol = &self.instance.protocol().signature[id];
        let mut cases = vec![(position, Lit::TRUE)];
        let sorts = &symbol.arguments[symbol.arguments.len() - later.len() - 1..];
        for (at, &sort) in sorts.iter().enumerate() {
            let value = if at == 0 { open } else { self.value(&later[at - 1])? };
            let size = self.instance.size(sort);
            for (position, reached) in std::mem::take(&mut cases) {
                self.spend(size)?;
                for element in 0..size {
                    let lit = self.circuit.and([reached, self.is(value, element as Element)]);
                    cases.extend((lit != Lit::FALSE).then_some((position * size + element, lit)));
                }
            }
        }
        let entry = |(position, reached)| Ok((reached, self.entry((id, position))?));
        let entries: Vec<(Lit, Value)> = cases.into_iter().map(entry).collect::<Result<_, _>>()?;
        self.by_element(symbol.result, |this, e| {
            this.spend(3 * entries.len())?;
            let case =
                |&(reached, value): &(Lit, Value)| this.circuit.and([reached, this.is(value, e)]);
            let cases: Vec<Lit> = entries.iter().map(case).collect();
            Ok(this.circuit.or(cases))
        })
    }

    pub(super) fn entry(&mut self, entry @ (id, position): Entry) -> Result<Value, Exhausted> {
        let (first, is_pinned) = match self.instance.source(id) {
            Source::Fixed(table) => return Ok(Value::Element(table[position])),
            Source::Defined => return self.defined(entry),
            Source::State(first) => (*first, !self.state.is_empty()),
            Source::Input(first) => match self.bound[id.index()] {
                Some(element) => return Ok(Value::Element(element)),
                None => (*first, false),
            },
        };
        let variable = |this: &Self, index| match is_pinned {
            true => Lit::constant(bits::get(&this.state, index)),
            false => Lit::variable(index),
        };
        match self.instance.protocol().signature[id].result {
            SortId::BOOL => Ok(variable(self, first + position).into()),
            sort => {
                let first = first + position * self.instance.size(sort);
                self.by_element(sort, |this, e| Ok(variable(this, first + e as usize)))
            }
        }
    }

    /// A chain of definitions can be any length. So an entry that lies too deep is postponed:
    /// the walk unwinds to the outermost definition, works that entry out, and starts again.
    fn defined(&mut self, entry: Entry) -> Result<Value, Exhausted> {
        if self.height > 0 {
            return self.expand(entry);
        }
        let (operands, scope) = (self.operands.len(), self.scope.len());
        let (mut current, mut waiting) = (entry, Vec::new());
        loop {
            match self.expand(current) {
                Ok(value) => match waiting.pop() {
                    Some(outer) => current = outer,
                    None => return Ok(value),
                },
                Err(exhausted) => {
                    self.operands.truncate(operands);
                    self.scope.truncate(scope);
                    let inner = self.postponed.take().ok_or(exhausted)?;
                    waiting.push(std::mem::replace(&mut current, inner));
                }
            }
        }
    }

    fn expand(&mut self, entry @ (id, _): Entry) -> Result<Value, Exhausted> {
        let body = self.instance.code().bodies[id.index()].as_ref().expect("a defined symbol");
        let kind = usize::from(body.reads_inputs);
        if let Some(&value) = self.known[kind].get(&entry) {
            return Ok(value);
        }
        if self.height > MOST_HEIGHT {
            self.postponed = Some(entry);
            return Err(Exhausted::Work);
        }
        self.spend(4)?;
        self.height += body.height;
        let value = self.value_at(&body.term, entry);
        self.height -= body.height;
        self.known[kind].insert(entry, value?);
        value
    }

    /// The value of a term whose variables are the arguments of `entry`.
    pub(super) fn value_at(
        &mut self,
        term: &Term,
        (id, position): Entry,
    ) -> Result<Value, Exhausted> {
        let sorts = &self.instance.protocol().signature[id].arguments;
        let outer = std::mem::replace(&mut self.frame, self.scope.len());
        self.scope.resize(self.frame + sorts.len(), 0);
        spell(self.instance.sizes(), sorts, position, &mut self.scope[self.frame..]);
        let value = self.value(term);
        self.scope.truncate(self.frame);
        self.frame = outer;
        value
    }
}
