//! Why a query lies outside EPR: a cycle of sorts along which terms can be built without end.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use orrery_logic::{SortId, Span, SymbolId};
use rustc_hash::FxHashSet;

use crate::normal::{Fact, Formulas, Head, Kind, Node, Term, TermNode};

/// Each element of `from` calls for an element of `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alternation {
    pub from: SortId,
    pub to: SortId,
    /// The claim or guard that causes it.
    pub span: Span,
    /// The function that does so, or `None` for an `exists` inside a `forall`.
    pub function: Option<SymbolId>,
}

/// The sorts of the universal variables on which a term depends.
type Sources = BTreeSet<SortId>;

/// A shortest cycle, or nothing if the facts are in EPR.
pub fn shortest_cycle(formulas: &Formulas, facts: &[(Fact, Span)]) -> Vec<Alternation> {
    let mut graph = Graph {
        formulas,
        edges: BTreeMap::new(),
        span: Span::default(),
        pending: Vec::new(),
        values: Vec::new(),
        seen: FxHashSet::default(),
    };
    for &(fact, span) in facts {
        graph.span = span;
        graph.pending.push((fact, Vec::new()));
        graph.drain();
    }
    let cycles = formulas.sorts().filter_map(|sort| graph.cycle_through(sort));
    cycles.min_by_key(Vec::len).unwrap_or_default()
}

struct Graph<'a> {
    formulas: &'a Formulas,
    edges: BTreeMap<(SortId, SortId), Alternation>,
    span: Span,
    /// Bodies and values of definitions that have still to be walked, with their slots.
    pending: Vec<(Fact, Vec<Sources>)>,
    values: Vec<(Term, Vec<Sources>)>,
    seen: FxHashSet<(Head, bool, Vec<Sources>)>,
}

impl Graph<'_> {
    fn drain(&mut self) {
        loop {
            if let Some((fact, slots)) = self.pending.pop() {
                self.walk(fact, &slots);
            } else if let Some((term, slots)) = self.values.pop() {
                self.sources(term, &slots);
            } else {
                return;
            }
        }
    }

    fn walk(&mut self, fact: Fact, slots: &[Sources]) {
        let sign = fact.is_positive();
        match &self.formulas[fact] {
            Node::And(parts) => parts.iter().for_each(|part| self.walk(part.is(sign), slots)),
            Node::Equal(a, b) => drop([a, b].map(|&term| self.sources(term, slots))),
            Node::Atom(head, arguments) => drop(self.apply(*head, sign, arguments, slots)),
        }
    }

    fn sources(&mut self, term: Term, slots: &[Sources]) -> Sources {
        match &self.formulas[term] {
            TermNode::Var(slot, _) => slots[*slot].clone(),
            TermNode::Apply(head, arguments) => self.apply(*head, true, arguments, slots),
        }
    }

    fn apply(&mut self, head: Head, sign: bool, arguments: &[Term], slots: &[Sources]) -> Sources {
        let arguments: Vec<Sources> = arguments.iter().map(|&t| self.sources(t, slots)).collect();
        let all: Sources = arguments.iter().flatten().copied().collect();
        let info = &self.formulas[head];
        if !self.seen.insert((head, sign, arguments.clone())) {
            return all;
        }
        match &info.kind {
            Kind::Free(symbol) => {
                info.result.iter().for_each(|&to| self.connect(&all, to, *symbol))
            }
            Kind::Forall { vars, body } => {
                if !sign {
                    vars.iter().for_each(|&to| self.connect(&all, to, None));
                }
                let bound = vars.iter().map(|&sort| if sign { [sort].into() } else { all.clone() });
                self.pending.push((body.is(sign), bound.chain(arguments).collect()));
            }
            Kind::Relation(body) => self.pending.push((body.is(sign), arguments)),
            Kind::Function(cases) => {
                for &(condition, value) in cases {
                    self.pending.push((!condition, arguments.clone()));
                    self.values.push((value, arguments.clone()));
                }
            }
            Kind::Value(_) | Kind::Witness => {}
        }
        all
    }

    fn connect(&mut self, sources: &Sources, to: SortId, function: Option<SymbolId>) {
        for &from in sources {
            if !self.formulas.is_enumerated(from) && !self.formulas.is_enumerated(to) {
                let edge = Alternation { from, to, span: self.span, function };
                self.edges.entry((from, to)).or_insert(edge);
            }
        }
    }

    fn cycle_through(&self, start: SortId) -> Option<Vec<Alternation>> {
        let mut reached = Sources::new();
        let mut paths = VecDeque::from([(start, Vec::new())]);
        while let Some((at, path)) = paths.pop_front() {
            for (_, edge) in self.edges.range((at, SortId(0))..(SortId(at.0 + 1), SortId(0))) {
                let longer = [&path[..], std::slice::from_ref(edge)].concat();
                if edge.to == start {
                    return Some(longer);
                } else if reached.insert(edge.to) {
                    paths.push_back((edge.to, longer));
                }
            }
        }
        None
    }
}
