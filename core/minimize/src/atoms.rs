//! The ground atoms of one instance, over which cubes are written.
//!
//! Derived symbols have atoms like any other. A symbol whose table the instance decides, such as
//! majority membership or a fixed order, has *facts* instead: they never occur in a cube, but a
//! formula may use them to say which elements it means.

use std::ops::{Not, Range};

use itertools::Itertools;
use orrery_finite::{Circuit, Grounder, Instance, Layout, Permutation, Tseitin};
use orrery_logic::{Budget, Element, Reorder, Role, Signature, SortId, SortKind, SymbolId, Table};
use orrery_sat::{Answer, Solver};
use smallvec::SmallVec;

use crate::Error;

/// Searches recurse once for each literal of a cube, and WebAssembly's stack is small.
const MOST_ATOMS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Literal(u16);

/// A conjunction, in ascending order.
pub(crate) type Cube = SmallVec<[Literal; 8]>;

impl Literal {
    pub fn new(atom: usize, holds: bool) -> Self {
        Self::from_index(2 * atom + usize::from(!holds))
    }

    pub fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn atom(self) -> usize {
        self.index() / 2
    }

    pub fn holds(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Says that `symbol(arguments) = value`, or denies it. The value of a relation is always 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroundLiteral {
    pub symbol: SymbolId,
    pub arguments: Vec<Element>,
    pub value: Element,
    pub holds: bool,
}

/// A symmetry, as the image of each atom.
pub(crate) struct Renaming(Vec<u16>);

impl Renaming {
    pub fn atom(&self, atom: usize) -> usize {
        self.0[atom].into()
    }

    pub fn literal(&self, literal: Literal) -> Literal {
        Literal::new(self.atom(literal.atom()), literal.holds())
    }

    pub fn cube(&self, cube: &[Literal]) -> Cube {
        let mut image: Cube = cube.iter().map(|&literal| self.literal(literal)).collect();
        image.sort_unstable();
        image
    }
}

/// The atoms that stand for one entry of a table: one for a relation, and one for each value of
/// a function.
#[derive(Clone)]
pub(crate) struct Cell {
    pub atoms: Range<usize>,
    pub result: SortId,
}

pub(crate) struct Atoms {
    pub instance: Instance,
    pub layout: Layout,
    /// By block. State symbols come first, then derived ones, then those with facts.
    pub symbols: Vec<SymbolId>,
    pub cells: Vec<Cell>,
    pub generators: Vec<Renaming>,
    pub circuit: Circuit,
    /// Each atom as a function of the packed state.
    pub gates: Vec<orrery_finite::Lit>,
    pub background: orrery_finite::Lit,
    cell_of: Vec<usize>,
    open_blocks: usize,
    facts: Vec<bool>,
}

impl Atoms {
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Self, Error> {
        let signature = &instance.protocol().signature;
        let mut grounder = Grounder::new(instance, budget);
        let background = grounder.background()?;
        let decided = decided_tables(instance, &mut grounder, budget)?;
        let mut symbols = signature.vocabulary().collect_vec();
        symbols.retain(|symbol| decided.iter().all(|(other, _)| other != symbol));
        symbols.order_by_key(|&symbol| !signature[symbol].is_state());
        let open_blocks = symbols.len();
        symbols.extend(decided.iter().map(|(symbol, _)| symbol));
        let columns = symbols.iter().map(|&symbol| Layout::columns_of(&signature[symbol]));
        let layout = Layout::new(instance.sizes(), columns)?;
        let len: usize = (0..open_blocks).map(|block| layout.range(block).len()).sum();
        if len > MOST_ATOMS {
            return Err(Error::TooLarge(format!(
                "a state has {len} atoms at these sizes, and minimising takes at most {MOST_ATOMS}"
            )));
        }
        let mut gates = Vec::new();
        for (block, tuple) in (0..len).map(|atom| layout.tuple(atom)) {
            gates.push(grounder.atom(symbols[block], &tuple)?);
        }
        let cells = cells(instance, &layout, &symbols[..open_blocks]);
        let cell_of = cells.iter().enumerate().flat_map(|(at, c)| c.atoms.clone().map(move |_| at));
        let mut atoms = Self {
            instance: instance.clone(),
            cell_of: cell_of.collect(),
            facts: decided.iter().flat_map(|(id, table)| facts(instance, *id, table)).collect(),
            generators: Vec::new(),
            circuit: grounder.circuit,
            layout,
            symbols,
            cells,
            gates,
            background,
            open_blocks,
        };
        atoms.generators = instance.generators().iter().map(|g| atoms.renaming(g)).collect();
        Ok(atoms)
    }

    /// Facts are numbered from here on.
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    pub fn signature(&self) -> &Signature {
        &self.instance.protocol().signature
    }

    pub fn cell(&self, atom: usize) -> &Cell {
        &self.cells[self.cell_of[atom]]
    }

    /// Whether no state satisfies both, by their form alone.
    pub fn clash(&self, a: Literal, b: Literal) -> bool {
        let one_cell = self.cell_of[a.atom()] == self.cell_of[b.atom()];
        one_cell && a != b && (a == !b || a.holds() && b.holds())
    }

    pub fn fact(&self, atom: usize) -> Option<bool> {
        atom.checked_sub(self.len()).map(|at| self.facts[at])
    }

    pub fn open_blocks(&self) -> Range<usize> {
        0..self.open_blocks
    }

    pub fn fact_blocks(&self) -> Range<usize> {
        self.open_blocks..self.symbols.len()
    }

    pub fn block_of(&self, symbol: SymbolId) -> usize {
        self.symbols.iter().position(|&other| other == symbol).expect("a symbol of the vocabulary")
    }

    /// Whether the elements of `sort` have no names, so that a formula needs variables for them.
    pub fn is_anonymous(&self, sort: SortId) -> bool {
        self.signature()[sort].kind == SortKind::Uninterpreted
    }

    /// The exchanges of two elements.
    pub fn transpositions(&self) -> Vec<Renaming> {
        let instance = &self.instance;
        let mut all = Vec::new();
        for sort in self.signature().sort_ids().filter(|&sort| instance.is_permuted(sort)) {
            for (a, b) in (0..instance.size(sort)).tuple_combinations() {
                let mut images = vec![Vec::new(); instance.sizes().len()];
                images[sort.index()].extend(0..instance.size(sort) as Element);
                images[sort.index()].swap(a, b);
                all.push(self.renaming(&instance.permutation(images)));
            }
        }
        all
    }

    fn renaming(&self, permutation: &Permutation) -> Renaming {
        Renaming((0..self.len()).map(|a| self.layout.permute_atom(permutation, a) as u16).collect())
    }

    pub fn describe(&self, literal: Literal) -> GroundLiteral {
        let (block, mut arguments) = self.layout.tuple(literal.atom());
        let symbol = self.symbols[block];
        let value = arguments.split_off(self.signature()[symbol].arguments.len());
        let value = value.first().copied().unwrap_or(1);
        GroundLiteral { symbol, arguments, value, holds: literal.holds() }
    }

    /// `None` for a fact.
    pub fn literal(&self, ground: &GroundLiteral) -> Option<Literal> {
        let is_relation = self.signature()[ground.symbol].is_relation();
        let value = (!is_relation).then_some(ground.value);
        let tuple = ground.arguments.iter().copied().chain(value).collect_vec();
        let atom = self.layout.atom(self.block_of(ground.symbol), &tuple);
        (atom < self.len()).then(|| Literal::new(atom, ground.holds))
    }
}

fn cells(instance: &Instance, layout: &Layout, symbols: &[SymbolId]) -> Vec<Cell> {
    let of_block = |(block, &symbol): (usize, &SymbolId)| {
        let result = instance.protocol().signature[symbol].result;
        let width = if result == SortId::BOOL { 1 } else { instance.size(result) };
        layout.range(block).step_by(width).map(move |at| Cell { atoms: at..at + width, result })
    };
    symbols.iter().enumerate().flat_map(of_block).collect()
}

fn facts(instance: &Instance, symbol: SymbolId, table: &Table) -> Vec<bool> {
    let result = instance.protocol().signature[symbol].result;
    let values = if result == SortId::BOOL { 1..2 } else { 0..instance.size(result) as Element };
    table.iter().flat_map(|&entry| values.clone().map(move |value| value == entry)).collect()
}

/// The fixed tables, and the constants that the axioms pin to one place in a fixed order.
fn decided_tables(
    instance: &Instance,
    grounder: &mut Grounder,
    budget: &Budget,
) -> Result<Vec<(SymbolId, Table)>, Error> {
    let signature = &instance.protocol().signature;
    let (mut solver, mut tseitin) = (Solver::new(), Tseitin::default());
    let mut decided = Vec::new();
    for id in signature.state_symbols() {
        let symbol = &signature[id];
        let is_ordered = instance.orders().iter().any(|order| order.sort == symbol.result);
        if let Some(table) = instance.fixed_table(id) {
            decided.push((id, table.clone()));
        } else if is_ordered && symbol.role == Role::Immutable && symbol.arguments.is_empty() {
            for end in [0, instance.size(symbol.result) as Element - 1].into_iter().dedup() {
                let elsewhere = [grounder.background()?, !grounder.atom(id, &[end])?]
                    .map(|gate| tseitin.literal(&grounder.circuit, &mut solver, gate));
                if solver.solve(&elsewhere, budget)? == Answer::Unsat {
                    decided.push((id, vec![end]));
                    break;
                }
            }
        }
    }
    Ok(decided)
}
