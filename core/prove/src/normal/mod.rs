//! The normal form on which the search works.
//!
//! The only connectives are "and" and "not". A quantified formula is an atom: a [`Head`] that
//! stands for `forall vars. body`, applied to the terms that the body takes from outside. Equal
//! subformulas therefore coincide whatever their variables were called, substitution cannot
//! capture, and a Skolem function is one more head over the same arguments.

mod build;
mod plan;
mod quantify;
mod states;
mod translate;

use std::ops::{Index, Not};

use orrery_logic::{Element, SortId, SymbolId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use plan::Plan;
pub use states::{Encoder, Meaning, State};

/// A formula in normal form. Equal formulas are the same `Fact`, and `!fact` is the negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact(u32);

impl Fact {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub(crate) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// This fact if `value` is true, and otherwise its negation.
    pub(crate) fn is(self, value: bool) -> Self {
        Self(self.0 ^ u32::from(!value))
    }
}

impl Not for Fact {
    type Output = Self;

    fn not(self) -> Self {
        self.is(false)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

/// What an atom or a term applies. A head's definition uses only lower heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Head(pub u32);

pub type Terms = SmallVec<[Term; 4]>;
pub type Facts = SmallVec<[Fact; 4]>;

/// A term by cases. Exactly one of the conditions holds.
pub type Cases = SmallVec<[(Fact, Term); 2]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    And(Facts),
    Atom(Head, Terms),
    Equal(Term, Term),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum TermNode {
    /// A slot of the enclosing head.
    Var(usize, SortId),
    Apply(Head, Terms),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Uninterpreted, and perhaps one of the user's symbols.
    Free(Option<SymbolId>),
    /// A member of an enumerated sort.
    Value(Element),
    /// The slots of `body` are the variables and then the arguments. The heads that follow this
    /// one are the [`Kind::Witness`] of each variable.
    Forall { vars: Vec<SortId>, body: Fact },
    /// Together, the witnesses make the body false if anything does.
    Witness,
    /// A name for a formula that is too large to copy. Its slots are the arguments.
    Relation(Fact),
    /// Likewise for a term.
    Function(Cases),
}

pub struct HeadInfo {
    pub kind: Kind,
    pub arguments: Vec<SortId>,
    /// `None` for the head of an atom.
    pub result: Option<SortId>,
    /// How to find what falsifies a `Forall`, satisfies a `Relation`, or falls under each case
    /// of a `Function`.
    pub plans: Vec<Plan>,
    /// The relations and functions that this head's own definition names.
    pub named: Vec<Head>,
}

#[derive(Clone, Default)]
pub struct Summary {
    /// Sorted.
    pub vars: Terms,
    /// As a tree, with the bodies of quantifiers.
    size: usize,
    /// Whether grounding it can create terms: when it is asserted, and when it is denied.
    creates_terms: [bool; 2],
    has_names: bool,
}

/// Owns every fact, term and head.
#[derive(Default)]
pub struct Formulas {
    nodes: Vec<(Node, Summary)>,
    terms: Vec<(TermNode, Summary)>,
    heads: Vec<HeadInfo>,
    node_ids: FxHashMap<Node, Fact>,
    term_ids: FxHashMap<TermNode, Term>,
    defined_heads: FxHashMap<(Kind, Vec<SortId>), Head>,
    /// By sort: all its members if it is enumerated, and otherwise one arbitrary constant.
    members: Vec<Vec<Head>>,
}

impl Formulas {
    pub fn sorts(&self) -> impl Iterator<Item = SortId> + use<> {
        (0..self.members.len() as u32).map(SortId)
    }

    /// Constants of the sort: all of its members if it is enumerated, and otherwise one.
    pub fn members(&self, sort: SortId) -> &[Head] {
        &self.members[sort.index()]
    }

    pub fn is_enumerated(&self, sort: SortId) -> bool {
        matches!(self[self.members(sort)[0]].kind, Kind::Value(_))
    }

    pub fn summary(&self, fact: Fact) -> &Summary {
        &self.nodes[fact.0 as usize >> 1].1
    }

    pub fn term_summary(&self, term: Term) -> &Summary {
        &self.terms[term.0 as usize].1
    }

    pub fn creates_terms(&self, fact: Fact) -> bool {
        self.summary(fact).creates_terms[usize::from(!fact.is_positive())]
    }

    /// Whether asserting `fact` can lead to new terms, at once or through its instances.
    pub fn breeds_terms(&self, fact: Fact) -> bool {
        let sign = fact.is_positive();
        self.creates_terms(fact)
            || match &self[fact] {
                Node::And(parts) => parts.iter().any(|part| self.breeds_terms(part.is(sign))),
                Node::Atom(head, _) => match self[*head].kind {
                    Kind::Forall { body, .. } => self.breeds_terms(body),
                    _ => false,
                },
                Node::Equal(..) => false,
            }
    }

    pub fn sort_of(&self, term: Term) -> SortId {
        match self[term] {
            TermNode::Var(_, sort) => sort,
            TermNode::Apply(head, _) => self[head].result.expect("the head of a term"),
        }
    }

    pub fn conjuncts(&self, fact: Fact) -> Facts {
        match &self[fact] {
            Node::And(parts) if fact.is_positive() => parts.clone(),
            _ => SmallVec::from_slice(&[fact]),
        }
    }

    /// Adds the named relations and functions in `fact`, without entering their definitions.
    pub fn collect_names(&self, fact: Fact, found: &mut Vec<Head>) {
        match &self[fact] {
            _ if !self.summary(fact).has_names => {}
            Node::And(parts) => parts.iter().for_each(|&part| self.collect_names(part, found)),
            Node::Atom(head, arguments) => self.collect_applied_names(*head, arguments, found),
            Node::Equal(a, b) => [a, b].iter().for_each(|&&t| self.collect_term_names(t, found)),
        }
    }

    pub fn collect_term_names(&self, term: Term, found: &mut Vec<Head>) {
        if let TermNode::Apply(head, arguments) = &self[term] {
            self.collect_applied_names(*head, arguments, found);
        }
    }

    fn collect_applied_names(&self, head: Head, arguments: &[Term], found: &mut Vec<Head>) {
        match self[head].kind {
            Kind::Relation(_) | Kind::Function(_) => found.push(head),
            _ => found.extend(&self[head].named),
        }
        arguments.iter().for_each(|&term| self.collect_term_names(term, found));
    }
}

impl Head {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The witness for the `position`th variable of this [`Kind::Forall`].
    pub fn witness(self, position: usize) -> Self {
        Self(self.0 + 1 + position as u32)
    }
}

/// The node of the fact, whatever its sign.
impl Index<Fact> for Formulas {
    type Output = Node;

    fn index(&self, fact: Fact) -> &Node {
        &self.nodes[fact.0 as usize >> 1].0
    }
}

impl Index<Term> for Formulas {
    type Output = TermNode;

    fn index(&self, term: Term) -> &TermNode {
        &self.terms[term.0 as usize].0
    }
}

impl Index<Head> for Formulas {
    type Output = HeadInfo;

    fn index(&self, head: Head) -> &HeadInfo {
        &self.heads[head.index()]
    }
}
