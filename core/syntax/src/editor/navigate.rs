//! Hover, and go to definition.

use orrery_logic::Span;

use crate::Parsed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// Such as `relation has_lock(node)` or `N: node`.
    pub text: String,
}

impl Parsed {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let (span, declaration) = self.context.index.mention_at(offset)?;
        Some(Hover { span, text: declaration.detail.clone() })
    }

    /// Where the name at `offset` is declared. For a capital that no binder binds, its first use.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let (_, declaration) = self.context.index.mention_at(offset)?;
        Some(declaration.span).filter(|span| span.start < span.end)
    }
}
