//! Total orders and quorum sorts, recognised by what the axioms mean and never by a name.

use std::sync::Arc;

use orrery_logic::{
    Budget, Element, Exhausted, Expr, ExprKind, Protocol, Quantifier, Signature, SortId, SymbolId,
    Table, Var,
};

use super::{Instance, Setup};
use crate::Grounder;
use crate::ground::{Code, miniscope};

/// A sort of sets of nodes, any two of which share a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quorum {
    pub sort: SortId,
    /// The sort of the nodes.
    pub of: SortId,
    pub member: SymbolId,
}

/// A reflexive total order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub sort: SortId,
    pub relation: SymbolId,
}

impl Order {
    pub(super) fn table(&self, size: usize) -> Table {
        (0..size).flat_map(|a| (0..size).map(move |b| Element::from(a <= b))).collect()
    }
}

/// What an instance can fix rather than count. There is at most one of each for a sort.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub quorums: Vec<Quorum>,
    pub orders: Vec<Order>,
}

impl Features {
    pub fn of(protocol: &Protocol, budget: &Budget) -> Result<Self, Exhausted> {
        Self::recognise(&Arc::new(Code::new(protocol, budget)?), budget)
    }

    pub(super) fn recognise(code: &Arc<Code>, budget: &Budget) -> Result<Self, Exhausted> {
        let signature = &code.protocol.signature;
        let axioms = Axioms::new(code, budget);
        let is_open = |sort: SortId| signature[sort].fixed_size().is_none();
        let mut found = Self::default();
        for symbol in signature.state_symbols().filter(|&symbol| axioms.constrain(symbol)) {
            let [first, second] = signature[symbol].arguments[..] else { continue };
            if first == second {
                let order = Order { sort: first, relation: symbol };
                let is_first = found.orders.iter().all(|other| other.sort != first);
                if is_open(first) && is_first && axioms.make_total(order)? {
                    found.orders.push(order);
                }
                continue;
            }
            for (of, sort) in [(first, second), (second, first)] {
                let quorum = Quorum { sort, of, member: symbol };
                let clashes =
                    |other: &Quorum| other.sort == sort || other.sort == of || other.of == sort;
                let is_first = !found.quorums.iter().any(clashes);
                if is_open(sort) && is_first && axioms.make_intersect(quorum)? {
                    found.quorums.push(quorum);
                }
            }
        }
        Ok(found)
    }
}

/// Work after which a question about a tiny instance is answered "no", which is always safe.
const PROBE_WORK: u64 = 2_000_000;

/// The conjuncts of the axioms that read only relations which no action changes.
struct Axioms<'a> {
    code: &'a Arc<Code>,
    budget: &'a Budget,
    conjuncts: Vec<(Expr, Vec<SymbolId>)>,
}

impl<'a> Axioms<'a> {
    fn new(code: &'a Arc<Code>, budget: &'a Budget) -> Self {
        let Protocol { signature, axioms, actions, .. } = &code.protocol;
        let mut is_rigid: Vec<bool> = signature.symbols.iter().map(|s| s.is_relation()).collect();
        for update in actions.iter().flat_map(|action| &action.updates) {
            is_rigid[update.symbol.index()] = false;
        }
        let all = miniscope(&Expr::and(axioms.iter().map(|axiom| axiom.formula.clone())));
        let conjuncts = (all.conjuncts().iter())
            .map(|conjunct| (conjunct.clone(), signature.symbols_read([conjunct])))
            .filter(|(_, read)| read.iter().all(|symbol| is_rigid[symbol.index()]))
            .collect();
        Self { code, budget, conjuncts }
    }

    fn constrain(&self, symbol: SymbolId) -> bool {
        self.conjuncts.iter().any(|(_, read)| read.contains(&symbol))
    }

    /// Universal axioms over relations hold in every part of a model, and an order goes wrong on
    /// at most three elements. So what they imply up to size 3 they imply at every size.
    fn make_total(&self, Order { sort, relation }: Order) -> Result<bool, Exhausted> {
        let signature = &self.code.protocol.signature;
        let is_on_sort =
            |&symbol: &SymbolId| signature[symbol].arguments.iter().all(|&s| s == sort);
        let premise = self.those(|conjunct, read| {
            read.iter().all(is_on_sort) && is_universal(signature, conjunct, read)
        });
        let vars = ["X", "Y", "Z"].map(|name| Var::new(name, sort));
        let [x, y, z] = [&vars[0], &vars[1], &vars[2]];
        let le = |a: &Var, b: &Var| Expr::apply(relation, [a.into(), b.into()]);
        let laws = Expr::and([
            Expr::or([le(x, y), le(y, x)]),
            Expr::or([!le(x, y), !le(y, x), Expr::equal(x.into(), y.into())]),
            Expr::or([!le(x, y), !le(y, z), le(x, z)]),
        ]);
        let broken = Expr::and([premise.clone(), !Expr::forall(vars.to_vec(), laws)]);
        for size in 1..=3 {
            if self.has_model(&broken, &[(sort, size)], 1)? != Some(false) {
                return Ok(false);
            }
        }
        Ok(self.has_model(&premise, &[(sort, 3)], 1)? == Some(true))
    }

    /// Tried at one size. A mistake would only offer `majority`, which is checked against all
    /// the axioms and reported as an assumption.
    fn make_intersect(&self, Quorum { sort, of, member }: Quorum) -> Result<bool, Exhausted> {
        let premise = self.those(|_, read| read.contains(&member));
        let [a, b, node] = [Var::new("A", sort), Var::new("B", sort), Var::new("N", of)];
        let is_node_first = self.code.protocol.signature[member].arguments[0] == of;
        let is_in = |set: &Var| {
            let pair = if is_node_first { [&node, set] } else { [set, &node] };
            Expr::apply(member, pair.map(Expr::from))
        };
        let meet = Expr::exists(vec![node.clone()], Expr::and([is_in(&a), is_in(&b)]));
        let broken = Expr::and([premise.clone(), !Expr::forall(vec![a, b], meet)]);
        let sizes = [(of, 5), (sort, 2)];
        Ok(self.has_model(&broken, &sizes, 2)? == Some(false)
            && self.has_model(&premise, &sizes, 2)? == Some(true))
    }

    fn those(&self, wanted: impl Fn(&Expr, &[SymbolId]) -> bool) -> Expr {
        let chosen = self.conjuncts.iter().filter(|(conjunct, read)| wanted(conjunct, read));
        Expr::and(chosen.map(|(conjunct, _)| conjunct.clone()))
    }

    /// `None` if it is too hard to tell.
    fn has_model(
        &self,
        formula: &Expr,
        sizes: &[(SortId, usize)],
        other_sizes: usize,
    ) -> Result<Option<bool>, Exhausted> {
        let signature = &self.code.protocol.signature;
        let size = |sort: SortId| {
            let given = sizes.iter().find(|&&(other, _)| other == sort).map(|&(_, size)| size);
            signature[sort].fixed_size().or(given).unwrap_or(other_sizes)
        };
        let sizes = signature.sort_ids().map(size).collect();
        let Ok(probe) = Instance::assemble(self.code, sizes, Setup::default()) else {
            return Ok(None);
        };
        let mut grounder = Grounder::new(&probe, &self.budget.slice(PROBE_WORK));
        match grounder.formula(formula).and_then(|lit| grounder.is_satisfiable(lit)) {
            Err(Exhausted::Work) => self.budget.check().map(|()| None),
            answer => answer.map(Some),
        }
    }
}

/// Whether a miniscoped formula, which reads the symbols `read`, is universal.
fn is_universal(signature: &Signature, formula: &Expr, read: &[SymbolId]) -> bool {
    fn has_quantifier(expr: &Expr) -> bool {
        matches!(expr.kind(), ExprKind::Quantified(..)) || expr.children().any(has_quantifier)
    }
    fn only_forall(expr: &Expr) -> bool {
        match expr.kind() {
            ExprKind::Quantified(Quantifier::Forall, ..) | ExprKind::And(_) | ExprKind::Or(_) => {
                expr.children().all(only_forall)
            }
            _ => !has_quantifier(expr),
        }
    }
    let mut definitions = read.iter().filter_map(|&symbol| signature[symbol].definition());
    only_forall(formula) && definitions.all(|definition| !has_quantifier(&definition.body))
}
