//! A protocol at fixed sizes: what is fixed, what is permuted, and the atoms of a state.

mod defaults;
mod features;
mod layout;
mod majority;
mod packing;
mod sizes;

use std::sync::Arc;

use num_bigint::BigUint;
use orrery_logic::{Budget, Protocol, Role, SortId, SymbolId, Table, limits};

pub use features::{Features, Order, Quorum};
pub use layout::Layout;
pub(crate) use layout::{advance, spell};
pub(crate) use majority::Majorities;
pub use sizes::{Size, Sizes};

use crate::Error;
use crate::ground::Code;

/// The ways in which an instance saves work. Neither changes a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reductions {
    /// Otherwise every state is an orbit of its own.
    pub symmetry: bool,
    /// Otherwise a total order is state like any other, and every order is counted.
    pub fixed_orders: bool,
}

impl Default for Reductions {
    fn default() -> Self {
        Self { symmetry: true, fixed_orders: true }
    }
}

/// Where the grounder finds a symbol's value.
pub(crate) enum Source {
    Fixed(Table),
    /// From this atom on.
    State(usize),
    /// From this circuit variable on, unless it is bound.
    Input(usize),
    Defined,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Instance(Arc<Parts>);

#[derive(Default)]
struct Setup {
    recognised: Features,
    fixed: Features,
    symmetry: bool,
}

struct Parts {
    code: Arc<Code>,
    sizes: Vec<usize>,
    setup: Setup,
    /// One for each quorum sort that is fixed.
    majority_sets: Vec<Majorities>,
    symbols: Vec<SymbolId>,
    layout: Layout,
    sources: Vec<Source>,
    variables: usize,
}

impl Instance {
    /// A quorum sort that `request` leaves out is `majority` if the axioms allow it. Other sorts
    /// start at 3 for the main one and 2 for the rest, and move to the nearest sizes that have
    /// an initial state.
    pub fn new(protocol: &Protocol, request: &Sizes, budget: &Budget) -> Result<Self, Error> {
        Self::with_reductions(protocol, request, Reductions::default(), budget)
    }

    pub fn with_reductions(
        protocol: &Protocol,
        request: &Sizes,
        reductions: Reductions,
        budget: &Budget,
    ) -> Result<Self, Error> {
        defaults::choose(&Arc::new(Code::new(protocol, budget)?), request, reductions, budget)
    }

    /// `sizes` says nothing about the sorts that are majorities.
    fn assemble(code: &Arc<Code>, mut sizes: Vec<usize>, setup: Setup) -> Result<Self, Error> {
        let fixed = &setup.fixed;
        let signature = &code.protocol.signature;
        let mut majority_sets = Vec::new();
        for quorum in &fixed.quorums {
            let sets = Majorities::new(signature, quorum, sizes[quorum.of.index()])?;
            sizes[quorum.sort.index()] = sets.len();
            majority_sets.push(sets);
        }
        if let Some(sort) = sizes.iter().position(|&size| size > limits::SORT_SIZE) {
            let (name, limit) = (&signature.sorts[sort].name, limits::SORT_SIZE);
            return Err(Error::Limit(format!(
                "`{name}` is past the limit of {limit} elements a sort"
            )));
        }
        let mut sources: Vec<Source> = signature.symbols.iter().map(|_| Source::Defined).collect();
        for (quorum, sets) in fixed.quorums.iter().zip(&majority_sets) {
            sources[quorum.member.index()] = Source::Fixed(sets.table(signature, quorum));
        }
        for order in &fixed.orders {
            sources[order.relation.index()] = Source::Fixed(order.table(sizes[order.sort.index()]));
        }
        let is_free = |symbol: &SymbolId| !matches!(sources[symbol.index()], Source::Fixed(_));
        let symbols: Vec<SymbolId> = signature.state_symbols().filter(is_free).collect();
        let columns = |&symbol: &SymbolId| Layout::columns_of(&signature[symbol]);
        let layout = Layout::new(&sizes, symbols.iter().map(columns))?;
        for (block, symbol) in symbols.iter().enumerate() {
            sources[symbol.index()] = Source::State(layout.range(block).start);
        }
        // Replaying a trace spells out every table, so the limit holds for each of the others.
        let mut variables = layout.len();
        for symbol in signature.symbol_ids().filter(|&symbol| !signature[symbol].is_state()) {
            let atoms = Layout::new(&sizes, [columns(&symbol)])?.len();
            if signature[symbol].role == Role::Input {
                sources[symbol.index()] = Source::Input(variables);
                variables += atoms;
            }
            if variables > MOST_VARIABLES {
                return Err(Error::Limit("the actions leave too many ground atoms open".into()));
            }
        }
        let code = code.clone();
        let parts =
            Parts { code, sizes, setup, majority_sets, symbols, layout, sources, variables };
        Ok(Self(Arc::new(parts)))
    }

    pub fn protocol(&self) -> &Protocol {
        &self.0.code.protocol
    }

    /// By sort id, as in a structure.
    pub fn sizes(&self) -> &[usize] {
        &self.0.sizes
    }

    pub fn size(&self, sort: SortId) -> usize {
        self.0.sizes[sort.index()]
    }

    /// The request that gives this very instance. It names every uninterpreted sort.
    pub fn request(&self) -> Sizes {
        let size = |sort| match self.is_majority(sort) {
            true => (sort, Size::Majority),
            false => (sort, Size::Count(self.size(sort))),
        };
        Sizes(self.protocol().signature.uninterpreted_sorts().map(size).collect())
    }

    /// All that the axioms were found to say, whether or not it is fixed here.
    pub fn features(&self) -> &Features {
        &self.0.setup.recognised
    }

    /// The quorum sorts that are `majority` here. That is an assumption, which verdicts report.
    pub fn majorities(&self) -> &[Quorum] {
        &self.0.setup.fixed.quorums
    }

    /// The total orders that are fixed to `0 < 1 < ...` here.
    pub fn orders(&self) -> &[Order] {
        &self.0.setup.fixed.orders
    }

    /// The value of a majority's membership or of a fixed order. These have no atoms.
    pub fn fixed_table(&self, symbol: SymbolId) -> Option<&Table> {
        if let Source::Fixed(table) = self.source(symbol) { Some(table) } else { None }
    }

    /// Whether the group holds every permutation of this sort.
    pub fn is_permuted(&self, sort: SortId) -> bool {
        self.0.setup.symmetry
            && self.protocol().signature[sort].fixed_size().is_none()
            && !self.is_majority(sort)
            && self.orders().iter().all(|order| order.sort != sort)
    }

    pub(crate) fn permuted_sorts(&self) -> impl Iterator<Item = SortId> {
        let sorts = self.protocol().signature.sort_ids();
        sorts.filter(|&sort| self.is_permuted(sort) && self.size(sort) > 1)
    }

    pub fn group_order(&self) -> BigUint {
        self.permuted_sorts().flat_map(|sort| 2..=self.size(sort)).product()
    }

    /// The atoms of a state. Block `i` belongs to `symbols()[i]`.
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// The state symbols that are not fixed.
    pub fn symbols(&self) -> &[SymbolId] {
        &self.0.symbols
    }

    pub fn block_of(&self, symbol: SymbolId) -> Option<usize> {
        self.0.symbols.binary_search(&symbol).ok()
    }

    fn is_majority(&self, sort: SortId) -> bool {
        self.majorities().iter().any(|quorum| quorum.sort == sort)
    }

    pub(crate) fn majorities_with_sets(&self) -> impl Iterator<Item = (&Quorum, &Majorities)> {
        self.majorities().iter().zip(&self.0.majority_sets)
    }

    pub(crate) fn code(&self) -> &Code {
        &self.0.code
    }

    pub(crate) fn source(&self, symbol: SymbolId) -> &Source {
        &self.0.sources[symbol.index()]
    }

    pub(crate) fn variables(&self) -> usize {
        self.0.variables
    }
}

/// What a circuit's literals can number, with room to spare.
const MOST_VARIABLES: usize = 1 << 29;
