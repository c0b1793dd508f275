//! Free variables, substitution and renaming.

use crate::{Definition, Expr, ExprKind, SymbolId, Var};

impl Expr {
    /// The same operator over rewritten children, with constants folded.
    pub fn map_children(&self, mut rewrite: impl FnMut(&Self) -> Self) -> Self {
        match self.kind() {
            ExprKind::Bool(_) | ExprKind::Enumerated(..) | ExprKind::Var(_) => self.clone(),
            ExprKind::Apply(symbol, all) => Self::apply(*symbol, all.iter().map(rewrite)),
            ExprKind::Equal(a, b) => Self::equal(rewrite(a), rewrite(b)),
            ExprKind::Not(a) => !rewrite(a),
            ExprKind::And(all) => Self::and(all.iter().map(rewrite)),
            ExprKind::Or(all) => Self::or(all.iter().map(rewrite)),
            ExprKind::Implies(a, b) => Self::implies(rewrite(a), rewrite(b)),
            ExprKind::Ite(a, b, c) => Self::ite(rewrite(a), rewrite(b), rewrite(c)),
            ExprKind::Quantified(quantifier, vars, body) => {
                Self::quantified(*quantifier, vars.clone(), rewrite(body))
            }
        }
    }

    /// Replaces each symbol by one of the same sorts. Definitions are not entered.
    pub fn rename_symbols(&self, rename: &mut impl FnMut(SymbolId) -> SymbolId) -> Self {
        match self.kind() {
            ExprKind::Apply(symbol, arguments) => {
                let symbol = rename(*symbol);
                Self::apply(symbol, arguments.iter().map(|term| term.rename_symbols(rename)))
            }
            _ => self.map_children(|child| child.rename_symbols(rename)),
        }
    }

    /// In order of first occurrence.
    pub fn free_vars(&self) -> Vec<Var> {
        let mut free = Vec::new();
        self.collect_free_vars(&mut Vec::new(), &mut free);
        free
    }

    fn collect_free_vars<'a>(&'a self, bound: &mut Vec<&'a str>, free: &mut Vec<Var>) {
        let outer = bound.len();
        match self.kind() {
            ExprKind::Var(var) if !bound.contains(&&*var.name) && !free.contains(var) => {
                free.push(var.clone());
            }
            ExprKind::Quantified(_, vars, _) => bound.extend(vars.iter().map(|var| &*var.name)),
            _ => {}
        }
        self.children().for_each(|child| child.collect_free_vars(bound, free));
        bound.truncate(outer);
    }

    /// Replaces free variables all at once, renaming any binder that would capture.
    pub fn substitute(&self, bindings: &[(Var, Self)]) -> Self {
        match self.kind() {
            _ if bindings.is_empty() => self.clone(),
            ExprKind::Var(var) => {
                let binding = bindings.iter().rfind(|(bound, _)| bound.name == var.name);
                binding.map_or(self, |(_, term)| term).clone()
            }
            ExprKind::Quantified(quantifier, vars, body) => {
                let free = self.free_vars();
                let is_free = |var: &Var| free.iter().any(|other| other.name == var.name);
                let mut inner: Vec<_> =
                    bindings.iter().filter(|(var, _)| is_free(var)).cloned().collect();
                let incoming: Vec<_> = inner.iter().flat_map(|(_, to)| to.free_vars()).collect();
                let mut taken = [&incoming[..], &free, vars].concat();
                let mut binders = vars.clone();
                for binder in &mut binders {
                    if incoming.iter().any(|var| var.name == binder.name) {
                        let fresh = binder.renamed_apart(&taken);
                        taken.push(fresh.clone());
                        inner.push((binder.clone(), Self::from(&fresh)));
                        *binder = fresh;
                    }
                }
                Self::quantified(*quantifier, binders, body.substitute(&inner))
            }
            _ => self.map_children(|child| child.substitute(bindings)),
        }
    }
}

impl Var {
    /// A variable of the same sort and a similar name, which none of `taken` has.
    pub fn renamed_apart(&self, taken: &[Self]) -> Self {
        let mut name = self.name.to_string();
        let mut suffix = 0;
        while taken.iter().any(|var| *var.name == name) {
            suffix += 1;
            name = format!("{}{suffix}", self.name);
        }
        Self::new(name, self.sort)
    }
}

impl Definition {
    pub fn instantiate(&self, arguments: &[Expr]) -> Expr {
        let bindings: Vec<_> = self.parameters.iter().cloned().zip(arguments.to_vec()).collect();
        self.body.substitute(&bindings)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Expr, SortId, SymbolId, Var};

    #[test]
    fn substitution_does_not_capture() {
        let [x, y, y1] = ["X", "Y", "Y1"].map(|name| Var::new(name, SortId(1)));
        let edge = |a: &Var, b: &Var| Expr::apply(SymbolId(0), [a.into(), b.into()]);
        let has_successor = Expr::exists(vec![y.clone()], edge(&x, &y));
        assert_eq!(
            has_successor.substitute(&[(x, Expr::from(&y))]),
            Expr::exists(vec![y1.clone()], edge(&y, &y1))
        );
    }
}
