//! Which entries of a table an update can change. `sent(a, b) := true` arrives as a definition
//! of the whole of `sent`, and is grounded at one entry.

use orrery_logic::{Definition, Expr, ExprKind, Reorder, Signature, SymbolId, Update, Var};
use rustc_hash::FxHashMap;

const MOST_PATTERNS: usize = 64;

/// For each argument, a closed term that it equals, or `None` for any value.
pub type Pattern = Vec<Option<Expr>>;

/// A superset of the entries in question. `None` is all of them.
type Region = Option<Vec<Pattern>>;

pub fn footprint(signature: &Signature, update: &Update) -> Vec<Pattern> {
    let target = &signature[update.symbol];
    let mut versions = FxHashMap::from_iter([(update.symbol, Some(Vec::new()))]);
    for id in signature.symbols_read([&update.value.body]) {
        let symbol = &signature[id];
        if let Some(definition) = symbol.definition()
            && (&symbol.arguments, symbol.result) == (&target.arguments, target.result)
        {
            versions.insert(id, changes(definition, &versions));
        }
    }
    changes(&update.value, &versions).unwrap_or_else(|| vec![vec![None; target.arguments.len()]])
}

fn changes(definition: &Definition, versions: &FxHashMap<SymbolId, Region>) -> Region {
    Analysis { parameters: &definition.parameters, versions }.differs(&definition.body)
}

struct Analysis<'a> {
    parameters: &'a [Var],
    /// Where each symbol of the target's shape can differ from the target.
    versions: &'a FxHashMap<SymbolId, Region>,
}

impl Analysis<'_> {
    /// Where `expr` can differ from the target's present value.
    fn differs(&self, expr: &Expr) -> Region {
        match expr.kind() {
            ExprKind::Apply(symbol, arguments) => {
                let positions = arguments.iter().map(|argument| self.position_of(argument));
                let is_same_entry = positions.eq((0..self.parameters.len()).map(Some));
                self.versions.get(symbol).filter(|_| is_same_entry)?.clone()
            }
            ExprKind::Ite(condition, then, otherwise) => union([
                meet(self.can_be(true, condition), self.differs(then)),
                meet(self.can_be(false, condition), self.differs(otherwise)),
            ]),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let decisive = matches!(expr.kind(), ExprKind::Or(_));
                let mut all = parts.iter().enumerate();
                let (kept, region) = all.find_map(|(at, part)| Some((at, self.differs(part)?)))?;
                let others = parts.iter().enumerate().filter(|&(at, _)| at != kept);
                union(others.map(|(_, part)| self.can_be(decisive, part)).chain([Some(region)]))
            }
            _ => None,
        }
    }

    /// Where `formula` can have the given value.
    fn can_be(&self, value: bool, formula: &Expr) -> Region {
        let each = |part| self.can_be(value, part);
        match (formula.kind(), value) {
            (ExprKind::Not(inner), _) => self.can_be(!value, inner),
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                parts.iter().map(each).fold(None, meet)
            }
            (ExprKind::And(parts) | ExprKind::Or(parts), _) => union(parts.iter().map(each)),
            (ExprKind::Equal(a, b), true) => self.pin(a, b).or_else(|| self.pin(b, a)),
            _ => None,
        }
    }

    fn pin(&self, parameter: &Expr, term: &Expr) -> Region {
        let position = self.position_of(parameter).filter(|_| term.free_vars().is_empty())?;
        let mut pattern = vec![None; self.parameters.len()];
        pattern[position] = Some(term.clone());
        Some(vec![pattern])
    }

    fn position_of(&self, expr: &Expr) -> Option<usize> {
        let ExprKind::Var(var) = expr.kind() else { return None };
        self.parameters.iter().rposition(|parameter| parameter.name == var.name)
    }
}

fn union(regions: impl IntoIterator<Item = Region>) -> Region {
    let mut all = Vec::new();
    for region in regions {
        all.extend(region?);
    }
    all.order();
    all.dedup();
    (all.len() <= MOST_PATTERNS).then_some(all)
}

fn meet(a: Region, b: Region) -> Region {
    match (a, b) {
        (Some(a), Some(b)) if a.len() * b.len() <= MOST_PATTERNS => {
            let both = |a: &Pattern, b: &Pattern| {
                a.iter().zip(b).map(|(a, b)| a.as_ref().or(b.as_ref()).cloned()).collect()
            };
            Some(a.iter().flat_map(|a| b.iter().map(move |b| both(a, b))).collect())
        }
        (a, b) => a.or(b),
    }
}
