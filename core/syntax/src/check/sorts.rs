//! Sort inference by unification.

use orrery_logic::SortId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inferred {
    Known(SortId),
    Unknown(usize),
}

pub const BOOL: Inferred = Inferred::Known(SortId::BOOL);

#[derive(Default)]
pub struct Unifier {
    /// What each unknown has been found equal to.
    links: Vec<Option<Inferred>>,
    /// The unknowns that `fresh` has given, and how many of them since the last `rewind`.
    sequence: Vec<Inferred>,
    issued: usize,
}

impl Unifier {
    /// After [`Self::rewind`], the unknowns come again in the same order, already solved.
    pub fn fresh(&mut self) -> Inferred {
        if self.issued == self.sequence.len() {
            let unknown = self.lasting();
            self.sequence.push(unknown);
        }
        self.issued += 1;
        self.sequence[self.issued - 1]
    }

    /// An unknown that its owner keeps across [`Self::rewind`].
    pub fn lasting(&mut self) -> Inferred {
        self.links.push(None);
        Inferred::Unknown(self.links.len() - 1)
    }

    pub fn rewind(&mut self) {
        self.issued = 0;
    }

    pub fn known(&self, sort: Inferred) -> Option<SortId> {
        match self.root(sort) {
            Inferred::Known(sort) => Some(sort),
            Inferred::Unknown(_) => None,
        }
    }

    /// Fails with the two sorts if they differ.
    pub fn unify(&mut self, a: Inferred, b: Inferred) -> Result<(), (SortId, SortId)> {
        match (self.root(a), self.root(b)) {
            (a, b) if a == b => {}
            (Inferred::Known(a), Inferred::Known(b)) => return Err((a, b)),
            // Linking the newer to the older keeps chains short.
            (Inferred::Unknown(a), Inferred::Unknown(b)) => {
                self.links[a.max(b)] = Some(Inferred::Unknown(a.min(b)));
            }
            (Inferred::Unknown(unknown), known) | (known, Inferred::Unknown(unknown)) => {
                self.links[unknown] = Some(known);
            }
        }
        Ok(())
    }

    fn root(&self, mut sort: Inferred) -> Inferred {
        while let Inferred::Unknown(unknown) = sort
            && let Some(link) = self.links[unknown]
        {
            sort = link;
        }
        sort
    }
}
