//! Constructors that share equal nodes and fold constants, and substitution.

use orrery_logic::{Element, Signature, SortId};
use rustc_hash::FxHashSet;

use super::{
    Fact, Facts, Formulas, Head, HeadInfo, Kind, Node, Plan, Summary, Term, TermNode, Terms,
};

/// Up to here, a scan finds a repeated conjunct sooner than a hash set does.
const LONGEST_SCAN: usize = 16;

impl Formulas {
    pub fn new(signature: &Signature) -> Self {
        let mut formulas = Self::default();
        formulas.intern(Node::And(Facts::new()));
        for sort in &signature.sorts {
            formulas.add_sort(sort.fixed_size());
        }
        formulas
    }

    pub fn add_sort(&mut self, fixed_size: Option<usize>) -> SortId {
        let sort = SortId(self.members.len() as u32);
        let kinds = match fixed_size {
            Some(size) => (0..size as Element).map(Kind::Value).collect(),
            None => vec![Kind::Free(None)],
        };
        let members = kinds.into_iter().map(|kind| self.add_head(kind, Vec::new(), Some(sort)));
        let members = members.collect();
        self.members.push(members);
        sort
    }

    pub fn add_head(&mut self, kind: Kind, arguments: Vec<SortId>, result: Option<SortId>) -> Head {
        let mut named = Vec::new();
        let mut plan = |goal, sorts: &[SortId]| {
            self.collect_names(goal, &mut named);
            Plan::new(self, goal, sorts)
        };
        let plans = match &kind {
            Kind::Free(_) | Kind::Value(_) | Kind::Witness => Vec::new(),
            Kind::Forall { vars, body } => vec![plan(!*body, vars)],
            Kind::Relation(body) => vec![plan(*body, &arguments)],
            Kind::Function(cases) => {
                let plans = cases.iter().map(|case| plan(case.0, &arguments)).collect();
                cases.iter().for_each(|case| self.collect_term_names(case.1, &mut named));
                plans
            }
        };
        named.sort_unstable();
        named.dedup();
        self.heads.push(HeadInfo { kind, arguments, result, plans, named });
        Head(self.heads.len() as u32 - 1)
    }

    /// The one head with this definition.
    pub(super) fn define(&mut self, kind: Kind, arguments: &[Term]) -> Head {
        let key = (kind, arguments.iter().map(|&term| self.sort_of(term)).collect());
        if let Some(&head) = self.defined_heads.get(&key) {
            return head;
        }
        let (kind, sorts) = &key;
        let result = if let Kind::Function(cases) = kind { Some(cases[0].1) } else { None };
        let head = self.add_head(kind.clone(), sorts.clone(), result.map(|t| self.sort_of(t)));
        if let Kind::Forall { vars, .. } = kind {
            for &sort in vars {
                self.add_head(Kind::Witness, sorts.clone(), Some(sort));
            }
        }
        self.defined_heads.insert(key, head);
        head
    }

    pub fn var(&mut self, slot: usize, sort: SortId) -> Term {
        self.intern_term(TermNode::Var(slot, sort))
    }

    pub fn apply(&mut self, head: Head, arguments: Terms) -> Term {
        self.intern_term(TermNode::Apply(head, arguments))
    }

    pub fn fresh_constant(&mut self, sort: SortId) -> Term {
        let head = self.add_head(Kind::Free(None), Vec::new(), Some(sort));
        self.apply(head, Terms::new())
    }

    /// A member of an enumerated sort.
    pub fn value(&mut self, sort: SortId, element: Element) -> Term {
        self.apply(self.members(sort)[element as usize], Terms::new())
    }

    pub fn is_value(&self, term: Term) -> bool {
        matches!(self[term], TermNode::Apply(head, _) if matches!(self[head].kind, Kind::Value(_)))
    }

    pub fn atom(&mut self, head: Head, arguments: Terms) -> Fact {
        self.intern(Node::Atom(head, arguments))
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Fact {
        if a == b || self.is_value(a) && self.is_value(b) {
            return Fact::TRUE.is(a == b);
        }
        self.intern(Node::Equal(a.min(b), a.max(b)))
    }

    /// Keeps the order of the parts, by which a quantifier numbers its arguments.
    pub fn and(&mut self, parts: impl IntoIterator<Item = Fact>) -> Fact {
        let flat: Facts = parts.into_iter().flat_map(|part| self.conjuncts(part)).collect();
        let mut kept = Facts::new();
        let mut seen = FxHashSet::default();
        let is_long = flat.len() > LONGEST_SCAN;
        for part in flat {
            let has = |fact| if is_long { seen.contains(&fact) } else { kept.contains(&fact) };
            if part == Fact::FALSE || has(!part) {
                return Fact::FALSE;
            }
            if !has(part) {
                kept.push(part);
                seen.extend(is_long.then_some(part));
            }
        }
        if let [only] = kept[..] { only } else { self.intern(Node::And(kept)) }
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = Fact>) -> Fact {
        !self.and(parts.into_iter().map(|part| !part))
    }

    /// Replaces the outermost terms for which `replace` has an answer.
    pub(super) fn rewrite(
        &mut self,
        fact: Fact,
        replace: &mut impl FnMut(&mut Self, Term) -> Option<Term>,
    ) -> Fact {
        let rewritten = match self[fact].clone() {
            Node::And(parts) => {
                let parts: Facts = parts.iter().map(|&part| self.rewrite(part, replace)).collect();
                self.and(parts)
            }
            Node::Atom(head, arguments) => {
                let arguments = arguments.iter().map(|&t| self.rewrite_term(t, replace)).collect();
                self.atom(head, arguments)
            }
            Node::Equal(a, b) => {
                let (a, b) = (self.rewrite_term(a, replace), self.rewrite_term(b, replace));
                self.equal(a, b)
            }
        };
        rewritten.is(fact.is_positive())
    }

    pub(super) fn rewrite_term(
        &mut self,
        term: Term,
        replace: &mut impl FnMut(&mut Self, Term) -> Option<Term>,
    ) -> Term {
        replace(self, term).unwrap_or_else(|| match self[term].clone() {
            TermNode::Var(..) => term,
            TermNode::Apply(head, arguments) => {
                let arguments = arguments.iter().map(|&t| self.rewrite_term(t, replace)).collect();
                self.apply(head, arguments)
            }
        })
    }

    fn intern(&mut self, node: Node) -> Fact {
        if let Some(&fact) = self.node_ids.get(&node) {
            return fact;
        }
        let summary = match &node {
            Node::And(parts) => {
                let creates = |sign| parts.iter().any(|part| self.creates_terms(part.is(sign)));
                let summary = Summary::over(parts.iter().map(|&part| self.summary(part)));
                Summary { creates_terms: [true, false].map(creates), ..summary }
            }
            Node::Atom(head, arguments) => self.summarize_application(*head, arguments),
            Node::Equal(a, b) => Summary::over([a, b].map(|&term| self.term_summary(term))),
        };
        let fact = Fact(2 * self.nodes.len() as u32);
        self.node_ids.insert(node.clone(), fact);
        self.nodes.push((node, summary));
        fact
    }

    fn intern_term(&mut self, node: TermNode) -> Term {
        if let Some(&term) = self.term_ids.get(&node) {
            return term;
        }
        let term = Term(self.terms.len() as u32);
        let summary = match &node {
            TermNode::Var(..) => Summary { vars: Terms::from_slice(&[term]), ..Summary::over([]) },
            TermNode::Apply(head, arguments) => self.summarize_application(*head, arguments),
        };
        self.term_ids.insert(node.clone(), term);
        self.terms.push((node, summary));
        term
    }

    fn summarize_application(&self, head: Head, arguments: &[Term]) -> Summary {
        let mut summary = Summary::over(arguments.iter().map(|&term| self.term_summary(term)));
        let info = &self[head];
        let creates = match &info.kind {
            Kind::Forall { body, .. } => {
                summary.size += self.summary(*body).size;
                [false, true]
            }
            Kind::Relation(body) => [*body, !*body].map(|body| self.creates_terms(body)),
            Kind::Function(_) => [true; 2],
            _ => [!arguments.is_empty() && info.result.is_some_and(|s| !self.is_enumerated(s)); 2],
        };
        summary.creates_terms = [0, 1].map(|sign| summary.creates_terms[sign] || creates[sign]);
        summary.has_names |=
            !info.named.is_empty() || matches!(info.kind, Kind::Relation(_) | Kind::Function(_));
        summary
    }
}

impl Summary {
    fn over<'a>(children: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut summary = Self { size: 1, ..Self::default() };
        for child in children {
            summary.vars.extend_from_slice(&child.vars);
            summary.size = summary.size.saturating_add(child.size);
            summary.has_names |= child.has_names;
            summary.creates_terms =
                [0, 1].map(|sign| summary.creates_terms[sign] || child.creates_terms[sign]);
        }
        summary.vars.sort_unstable();
        summary.vars.dedup();
        summary
    }
}
