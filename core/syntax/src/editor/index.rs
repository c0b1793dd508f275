//! Every declaration and every use of one, as the checker met them.

use std::collections::BTreeMap;

use orrery_logic::Span;

use super::TokenClass;
use crate::ast::Name;

#[derive(Clone, Copy, Debug)]
pub struct DeclarationId(usize);

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub span: Span,
    pub class: TokenClass,
    /// Such as `relation has_lock(node)`.
    pub detail: String,
    /// `None` for the whole file.
    pub visible: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub(super) declarations: Vec<Declaration>,
    /// The end and the declaration of each mention, by its start. Inside a module, the last
    /// instance wins.
    mentions: BTreeMap<usize, (usize, DeclarationId)>,
}

impl Index {
    pub fn declare(&mut self, name: &Name, class: TokenClass, detail: String) -> DeclarationId {
        let Name { text, span } = name.clone();
        self.declarations.push(Declaration { name: text, span, class, detail, visible: None });
        let declaration = DeclarationId(self.declarations.len() - 1);
        self.refer(span, declaration);
        declaration
    }

    pub fn declare_local(&mut self, name: &Name, detail: String, visible: Span) -> DeclarationId {
        let declaration = self.declare(name, TokenClass::Variable, detail);
        self[declaration].visible = Some(visible);
        declaration
    }

    pub fn refer(&mut self, span: Span, declaration: DeclarationId) {
        if span.start < span.end {
            self.mentions.insert(span.start, (span.end, declaration));
        }
    }

    /// The mention that `offset` is in, or just after.
    pub(super) fn mention_at(&self, offset: usize) -> Option<(Span, &Declaration)> {
        let (&start, &(end, declaration)) = self.mentions.range(..=offset).next_back()?;
        (offset <= end).then(|| (Span::new(start, end), &self[declaration]))
    }
}

impl std::ops::Index<DeclarationId> for Index {
    type Output = Declaration;

    fn index(&self, id: DeclarationId) -> &Declaration {
        &self.declarations[id.0]
    }
}

impl std::ops::IndexMut<DeclarationId> for Index {
    fn index_mut(&mut self, id: DeclarationId) -> &mut Declaration {
        &mut self.declarations[id.0]
    }
}
