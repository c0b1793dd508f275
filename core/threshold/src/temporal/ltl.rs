//! Temporal formulas, and their meaning on a word that ends in a loop.

use super::Letter;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ltl {
    Constant(bool),
    Layer(usize),
    /// An index into the property's predicates.
    Predicate(usize),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    Implies(Box<Self>, Box<Self>),
    Next(Box<Self>),
    Eventually(Box<Self>),
    Always(Box<Self>),
    Until(Box<Self>, Box<Self>),
}

impl Ltl {
    /// The truth at each position of a word of layers and letters, straight from the definitions.
    pub(crate) fn truth(&self, word: &[(usize, Letter)], loop_start: usize) -> Vec<bool> {
        let of = |formula: &Self| formula.truth(word, loop_start);
        let each = |at: &dyn Fn(usize) -> bool| (0..word.len()).map(at).collect();
        let future = |now: usize| (now..word.len()).chain(loop_start..word.len());
        match self {
            Self::Constant(value) => each(&|_| *value),
            Self::Layer(layer) => each(&|i| word[i].0 == *layer),
            Self::Predicate(index) => each(&|i| word[i].1 >> index & 1 == 1),
            Self::Not(a) => of(a).iter().map(|value| !value).collect(),
            Self::And(parts) => {
                let parts: Vec<_> = parts.iter().map(of).collect();
                each(&|i| parts.iter().all(|part| part[i]))
            }
            Self::Or(parts) => {
                let parts: Vec<_> = parts.iter().map(of).collect();
                each(&|i| parts.iter().any(|part| part[i]))
            }
            Self::Implies(a, b) => of(a).iter().zip(of(b)).map(|(a, b)| !a || b).collect(),
            Self::Next(a) => {
                let a = of(a);
                each(&|i| future(i).nth(1).is_some_and(|next| a[next]))
            }
            Self::Eventually(a) => {
                let a = of(a);
                each(&|i| future(i).any(|later| a[later]))
            }
            Self::Always(a) => {
                let a = of(a);
                each(&|i| future(i).all(|later| a[later]))
            }
            Self::Until(a, b) => {
                let (a, b) = (of(a), of(b));
                each(&|i| future(i).find(|&j| b[j] || !a[j]).is_some_and(|j| b[j]))
            }
        }
    }
}
