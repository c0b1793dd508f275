//! The literals that are false in one state, with a variable for each of its elements. Any clause
//! over them excludes that state.

use itertools::Itertools;
use orrery_logic::{
    Budget, Element, Exhausted, Reorder, Role, Signature, SortId, Symbol, SymbolId,
};

use crate::Language;
use crate::form::{Form, Slot, Term};
use crate::samples::{Binding, Block};

/// A relation with more atoms than this takes no function terms as arguments.
const MOST_ATOMS: usize = 400;
/// For each existential quantifier.
const MOST_CUBES: usize = 1500;

pub struct Feature {
    pub form: Form,
    pub cost: usize,
}

pub struct Features<'a> {
    signature: &'a Signature,
    state: &'a Block,
    language: Language,
    binding: Binding,
    pub vars: Vec<Slot>,
    pub all: Vec<Feature>,
}

/// A literal about a bound variable, and the set of the elements that satisfy it.
type Condition = (Form, u64);

impl<'a> Features<'a> {
    fn none(signature: &'a Signature, state: &'a Block, language: Language) -> Self {
        let (mut binding, mut vars) = (Binding::default(), Vec::new());
        for sort in signature.uninterpreted_sorts() {
            for element in 0..state.size(sort) {
                vars.push(Slot::nth(signature, sort, element));
                binding.set(Slot::nth(signature, sort, element), element);
            }
        }
        Self { signature, state, language, binding, vars, all: Vec::new() }
    }

    /// Cheapest first, and among those the plainest.
    pub fn of(
        signature: &'a Signature,
        state: &'a Block,
        language: Language,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut features = Self::none(signature, state, language);
        let atoms = features.atoms(None);
        budget.spend(30 * atoms.len() as u64)?;
        for atom in atoms {
            let form = features.falsified(atom);
            features.all.push(Feature { form, cost: 1 });
        }
        if language >= Language::Quorums {
            memberships(signature).for_each(|member| features.add_quorums(member));
        }
        if language == Language::Existential {
            for sort in signature.uninterpreted_sorts() {
                let slot = features.bound(sort, 0);
                let conditions = features.conditions(slot);
                budget.spend(conditions.len().pow(2) as u64)?;
                features.add_cubes(slot, None, &conditions);
            }
            features.add_projections();
        }
        budget.spend(30 * features.all.len() as u64)?;
        features.all.order_by_key(|feature| (feature.cost, crate::samples::effort(&feature.form)));
        Ok(features)
    }

    /// The negation of the state's diagram: it excludes exactly the states that contain this one.
    pub fn of_diagram(signature: &'a Signature, state: &'a Block) -> Vec<Form> {
        let mut features = Self::none(signature, state, Language::Universal);
        let names = features.names(None);
        let mut forms = Vec::new();
        for (id, symbol) in features.symbols() {
            for arguments in tuples(&symbol.arguments, &names) {
                if symbol.is_relation() {
                    forms.push(features.falsified(Form::Holds(id, arguments)));
                    continue;
                }
                let term = Term::Apply(id, symbol.result, arguments);
                let values = names.iter().filter(|name| name.sort() == symbol.result);
                let differs = values.map(|value| !Form::Equal([term.clone(), value.clone()]));
                forms.extend(differs.filter(|form| !features.holds(form)));
            }
        }
        forms.order_by_key(|form| !matches!(form, Form::Not(_)));
        forms.extend(equalities(&names));
        forms
    }

    fn holds(&mut self, form: &Form) -> bool {
        self.state.truth(form, &mut self.binding, 1) != 0
    }

    fn falsified(&mut self, atom: Form) -> Form {
        if self.holds(&atom) { !atom } else { atom }
    }

    fn bound(&self, sort: SortId, offset: usize) -> Slot {
        Slot::nth(self.signature, sort, self.state.size(sort) + offset)
    }

    fn symbols(&self) -> impl Iterator<Item = (SymbolId, &'a Symbol)> + use<'a> {
        let (signature, has_derived) = (self.signature, self.language >= Language::Definitions);
        let all = signature.vocabulary().map(move |id| (id, &signature[id]));
        all.filter(move |(_, symbol)| symbol.is_state() || has_derived)
    }

    /// The variables, and the members of the sorts that have a fixed size.
    fn names(&self, bound: Option<Slot>) -> Vec<Term> {
        let values = self.signature.sort_ids().flat_map(|sort| {
            let size = self.signature[sort].fixed_size().unwrap_or(0);
            (0..size as Element).map(move |element| Term::Value(sort, element))
        });
        self.vars.iter().copied().chain(bound).map(Term::Var).chain(values).collect()
    }

    /// Over terms of depth one. If a variable is `bound`, only those that mention it.
    fn atoms(&self, bound: Option<Slot>) -> Vec<Form> {
        let names = self.names(bound);
        let mut terms = names.clone();
        for (id, symbol) in self.symbols().filter(|(_, symbol)| !symbol.is_relation()) {
            let all = tuples(&symbol.arguments, &names).take(MOST_ATOMS);
            terms.extend(all.map(|arguments| Term::Apply(id, symbol.result, arguments)));
        }
        let mut atoms = Vec::new();
        for (id, symbol) in self.symbols().filter(|(_, symbol)| symbol.is_relation()) {
            let is_small = tuples(&symbol.arguments, &terms).nth(MOST_ATOMS).is_none();
            let all = tuples(&symbol.arguments, if is_small { &terms } else { &names });
            atoms.extend(all.take(8 * MOST_ATOMS).map(|arguments| Form::Holds(id, arguments)));
        }
        atoms.extend(equalities(&terms).take(8 * MOST_ATOMS));
        atoms.retain(|atom| bound.is_none_or(|slot| atom.terms().iter().any(|t| t.mentions(slot))));
        atoms
    }

    fn satisfying(&mut self, slot: Slot, form: &Form) -> u64 {
        let elements = 0..self.state.size(slot.sort).min(64);
        elements.fold(0, |set, element| {
            self.binding.set(slot, element);
            set | u64::from(self.holds(form)) << element
        })
    }

    fn conditions(&mut self, slot: Slot) -> Vec<Condition> {
        // To say that the witness is some term is only to speak of that term.
        let names_it =
            |form: &Form| matches!(form, Form::Equal(sides) if sides.contains(&Term::Var(slot)));
        let literals = self.atoms(Some(slot)).into_iter().flat_map(|atom| [atom.clone(), !atom]);
        let literals = literals.filter(|form| !names_it(form)).take(MOST_ATOMS);
        literals.map(|form| (form.clone(), self.satisfying(slot, &form))).collect()
    }

    fn offer(&mut self, form: Form, cost: usize) {
        if !self.holds(&form) {
            self.all.push(Feature { form, cost });
        }
    }

    /// The conjunctions that no element satisfies, of up to three literals with `first` among
    /// them. A longer one than it takes would be true less often, and so is of no use.
    fn add_cubes(&mut self, slot: Slot, first: Option<&Condition>, conditions: &[Condition]) {
        let scope = first.map_or(u64::MAX, |condition| condition.1);
        let (empty, others): (Vec<_>, Vec<_>) = conditions.iter().partition(|c| c.1 & scope == 0);
        let meet = |a: &Condition, b: &Condition| a.1 & b.1 & scope != 0;
        let is_opposite =
            |a: &Condition, b: &Condition| matches!(&b.0, Form::Not(atom) if **atom == a.0);
        let pairs = others.iter().copied().tuple_combinations();
        let pairs =
            pairs.filter(|&(a, b)| !meet(a, b) && !is_opposite(a, b)).map(|(a, b)| vec![a, b]);
        let few = others.iter().copied().filter(|_| first.is_none()).take(60).collect_vec();
        let triples = few
            .into_iter()
            .tuple_combinations()
            .filter(|&(a, b, c)| a.1 & b.1 & c.1 == 0 && meet(a, b) && meet(a, c) && meet(b, c));
        let cubes = empty.into_iter().map(|a| vec![a]).chain(pairs);
        for cube in cubes.chain(triples.map(|(a, b, c)| vec![a, b, c])).take(MOST_CUBES) {
            let cost = if first.is_some() { cube.len() } else { cube.len().max(2) };
            let parts = first.into_iter().chain(cube).map(|condition| condition.0.clone());
            self.offer(Form::Exists(slot, parts.collect()), cost);
        }
    }

    fn add_quorums(&mut self, member: SymbolId) {
        let [element_sort, set_sort] = self.signature[member].arguments[..] else { return };
        let (element, some_set) = (self.bound(element_sort, 0), self.bound(set_sort, 0));
        let belongs = |set| Form::Holds(member, vec![Term::Var(element), Term::Var(set)]);
        let mut conditions = self.conditions(element);
        conditions.retain(|(form, _)| form.terms().iter().all(|term| term.sort() != set_sort));
        for rank in 0..self.state.size(set_sort) {
            let form = belongs(Slot::nth(self.signature, set_sort, rank));
            let members = self.satisfying(element, &form);
            self.add_cubes(element, Some(&(form, members)), &conditions);
        }
        for (form, _) in conditions.into_iter().filter(|c| matches!(c.0, Form::Holds(..))) {
            let exception = Form::Exists(element, vec![belongs(some_set), !form]);
            self.offer(Form::Exists(some_set, vec![!exception]), 1);
        }
    }

    /// "Some tuple of this relation matches", with two or more of its columns left open.
    fn add_projections(&mut self) {
        let names = self.names(None);
        for (id, symbol) in self.symbols().filter(|(_, symbol)| symbol.is_relation()) {
            let columns = symbol.arguments.iter().enumerate();
            let open = columns.map(|(column, &sort)| self.bound(sort, column)).collect_vec();
            let options = open.iter().map(|&slot| {
                let named = names.iter().filter(|name| name.sort() == slot.sort).cloned();
                [Term::Var(slot)].into_iter().chain(named).collect_vec()
            });
            for arguments in options.multi_cartesian_product().take(MOST_ATOMS) {
                let used = open.iter().filter(|&&slot| arguments.contains(&Term::Var(slot)));
                let used = used.copied().collect_vec();
                if used.len() > 1 {
                    let close = |form, slot| Form::Exists(slot, vec![form]);
                    self.offer(used.into_iter().rev().fold(Form::Holds(id, arguments), close), 2);
                }
            }
        }
    }
}

/// The relations that may say which elements a set has: immutable, and between two sorts.
pub fn memberships(signature: &Signature) -> impl Iterator<Item = SymbolId> {
    signature.state_symbols().filter(|&id| {
        let (symbol, is_open) =
            (&signature[id], |sort: SortId| signature[sort].fixed_size().is_none());
        symbol.role == Role::Immutable
            && symbol.is_relation()
            && matches!(symbol.arguments[..], [a, b] if a != b && is_open(a) && is_open(b))
    })
}

fn tuples<'t>(sorts: &[SortId], terms: &'t [Term]) -> impl Iterator<Item = Vec<Term>> + use<'t> {
    let of_sort = |&sort: &SortId| terms.iter().filter(move |term| term.sort() == sort).cloned();
    sorts.iter().map(of_sort).multi_cartesian_product()
}

fn equalities(terms: &[Term]) -> impl Iterator<Item = Form> {
    let pairs = terms.iter().tuple_combinations().filter(|(a, b)| a.sort() == b.sort());
    pairs.filter_map(|pair| match pair {
        (Term::Value(..), Term::Value(..)) => None,
        (a, b @ Term::Apply(..)) => Some(Form::Equal([b.clone(), a.clone()])),
        (a, b) => Some(Form::Equal([a.clone(), b.clone()])),
    })
}
