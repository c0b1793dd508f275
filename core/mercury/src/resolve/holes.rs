//! Holes. All uses of a name share one list of alternatives, which each use reads in its own scope.

use super::{Resolver, Space};
use crate::limits::{ALTERNATIVES, HOLES, SKETCH_BYTES};
use crate::program::Choice;
use crate::sketch::{Alternative, Hole, HoleUse};
use crate::syntax::{TokenKind, ast, tokens};
use orrery_logic::Diagnostic;

impl<'a> Resolver<'a> {
    pub(super) fn holes(&mut self) {
        for used in &self.tree.holes {
            let fresh = self.program.holes.len();
            if fresh == HOLES && self.known(Space::Hole, used.name).is_none() {
                return self.error(used.span, format!("a sketch is limited to {HOLES} holes"));
            }
            let id = *self.names.entry((Space::Hole, used.name.text)).or_insert(fresh);
            if id == fresh {
                let name = used.name.text.into();
                self.program.holes.push(Hole { name, alternatives: Vec::new(), uses: Vec::new() });
                self.listings.push(None);
            }
            self.program.holes[id].uses.push(HoleUse { span: used.span, operand: used.operand });
            if !used.alternatives.is_empty() {
                let first = *self.listings[id].get_or_insert(used);
                if !self.words(first).eq(self.words(used)) {
                    let message = format!("`??{}` has other alternatives above", used.name.text);
                    let hint = "list them once, and write the bare name elsewhere";
                    self.report(Diagnostic::error(used.span, message).hint(hint));
                }
            }
        }
        for id in 0..self.program.holes.len() {
            let alternatives = self.alternatives(id);
            if alternatives.len() > ALTERNATIVES {
                let message = format!("a hole is limited to {ALTERNATIVES} alternatives");
                self.error(self.program.holes[id].uses[0].span, message);
            }
            self.program.holes[id].alternatives = alternatives;
        }
    }

    fn words(&self, hole: &ast::Hole) -> impl Iterator<Item = &'a str> + use<'a> {
        let tokens = tokens(&self.source[hole.span.range()]);
        tokens.filter(|token| token.kind != TokenKind::Comment).map(|token| token.text)
    }

    fn alternatives(&self, id: usize) -> Vec<Alternative> {
        let alternative = |text: &str, compound| Alternative { text: text.into(), compound };
        let Some(listing) = self.listings[id] else {
            return self.tree.locations.iter().map(|l| alternative(l.name.text, false)).collect();
        };
        let listed = listing.alternatives.iter().map(|expr| {
            alternative(
                &self.source[expr.span.range()],
                matches!(expr.kind, ast::ExprKind::Chain(..)),
            )
        });
        listed.collect()
    }

    /// The hole at one use, and its alternatives. None are listed for a `goto` to any location.
    pub(super) fn hole(&mut self, index: usize) -> Option<(usize, &'a [ast::Expr<'a>])> {
        let used = &self.tree.holes[index];
        let id = self.known(Space::Hole, used.name)?;
        let listing = self.listings[id];
        let was_within = self.sketch_bytes <= SKETCH_BYTES;
        let bytes = listing.map_or(self.tree.locations.len(), |hole| hole.span.range().len());
        self.sketch_bytes = self.sketch_bytes.saturating_add(bytes);
        if self.sketch_bytes > SKETCH_BYTES {
            if was_within {
                let limit = SKETCH_BYTES >> 20;
                self.error(
                    used.span,
                    format!("the holes stand for more than the limit of {limit} MB"),
                );
            }
            return None;
        }
        if listing.is_none() && !used.after_goto {
            let error = Diagnostic::error(used.span, "this hole has no alternatives");
            self.report(error.hint(format!("list them, as in `??{}{{1, 2}}`", used.name.text)));
            return None;
        }
        Some((id, listing.map_or(&[], |hole| &hole.alternatives)))
    }

    /// A location or a cardinality, which `read` gets from one alternative.
    pub(super) fn choice(
        &mut self,
        expr: &'a ast::Expr<'a>,
        read: fn(&mut Self, &'a ast::Expr<'a>) -> Option<usize>,
    ) -> Option<Choice> {
        let ast::ExprKind::Hole(index) = expr.kind else {
            return read(self, expr).map(Choice::Fixed);
        };
        let (id, listed) = self.hole(index)?;
        let values = match listed {
            [] => (0..self.tree.locations.len()).collect(),
            _ => listed.iter().map(|expr| read(self, expr)).collect::<Option<_>>()?,
        };
        Some(Choice::Hole(id, values))
    }
}
