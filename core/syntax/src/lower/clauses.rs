//! Takes a formula apart into clauses, `forall vars. conditions -> fact`, far enough to expose
//! each fact about an unknown symbol. For some values of the choices that this introduces, the
//! clauses together say just what the formula says.

use orrery_logic::{
    Expr, ExprKind, Quantifier, Role, SortId, Span, SymbolId, Var, limits::NESTING,
};
use rustc_hash::FxHashSet;

use super::Draft;
use super::walk::{definitions_in, size, symbols_in};
use crate::check::Conjunct;

/// A larger condition is named, since every clause under it repeats it.
const LARGEST_CONDITION: usize = 24;
const MOST_ALTERNATIVES: usize = 16;
/// The size to which definitions are unfolded in search of facts.
const MOST_UNFOLDED: usize = 50_000;

#[derive(Clone)]
pub struct Clause {
    pub vars: Vec<Var>,
    pub conditions: Vec<Expr>,
    pub fact: Expr,
    pub span: Span,
}

impl Clause {
    pub fn formula(&self) -> Expr {
        let body = Expr::implies(Expr::and(self.conditions.clone()), self.fact.clone());
        Expr::forall(body.free_vars(), body)
    }
}

pub struct Splitter<'a> {
    pub clauses: Vec<Clause>,
    pub choices: Vec<SymbolId>,
    draft: &'a mut Draft,
    /// The unknowns, and the defined symbols that read them.
    unsettled: FxHashSet<SymbolId>,
    chooses_alternatives: bool,
    unfolded: usize,
    depth: usize,
}

impl<'a> Splitter<'a> {
    pub fn split(
        draft: &'a mut Draft,
        conjuncts: &[Conjunct],
        unknowns: &[SymbolId],
        chooses_alternatives: bool,
    ) -> Self {
        let mut unsettled: FxHashSet<_> = unknowns.iter().copied().collect();
        for symbol in definitions_in(&draft.signature, conjuncts.iter().map(|(_, formula)| formula))
        {
            let definition = draft.signature[symbol].definition();
            if definition.is_some_and(|d| symbols_in(&d.body).any(|read| unsettled.contains(&read)))
            {
                unsettled.insert(symbol);
            }
        }
        let (clauses, choices) = (Vec::new(), Vec::new());
        let mut splitter = Self {
            clauses,
            choices,
            draft,
            unsettled,
            chooses_alternatives,
            unfolded: 0,
            depth: 0,
        };
        for (span, formula) in conjuncts {
            let fact = formula.clone();
            splitter.add(Clause { vars: Vec::new(), conditions: Vec::new(), fact, span: *span });
        }
        splitter
    }

    fn is_unsettled(&self, formula: &Expr) -> bool {
        symbols_in(formula).any(|symbol| self.unsettled.contains(&symbol))
    }

    fn add(&mut self, clause: Clause) {
        self.draft.work += 1 + clause.conditions.len();
        let may_split = self.depth < NESTING && self.is_unsettled(&clause.fact);
        match may_split.then(|| self.parts(&clause)).flatten() {
            Some(parts) => {
                self.depth += 1;
                parts.into_iter().for_each(|part| self.add(part));
                self.depth -= 1;
            }
            None => self.clauses.push(clause),
        }
    }

    fn parts(&mut self, clause: &Clause) -> Option<Vec<Clause>> {
        let with = |fact: Expr| Clause { fact, ..clause.clone() };
        Some(match clause.fact.kind() {
            ExprKind::And(parts) => parts.iter().cloned().map(with).collect(),
            ExprKind::Not(inner) => vec![with(negated_inside(inner)?)],
            ExprKind::Implies(premise, conclusion) if self.is_unsettled(conclusion) => {
                vec![self.under(premise.clone(), with(conclusion.clone()))]
            }
            ExprKind::Ite(condition, then, otherwise) => {
                let condition = self.condition(condition.clone());
                let then = self.under(condition.clone(), with(then.clone()));
                vec![then, self.under(!condition, with(otherwise.clone()))]
            }
            ExprKind::Or(parts) => self.alternatives(clause, parts)?,
            ExprKind::Quantified(Quantifier::Forall, vars, body) => {
                let mut inner = clause.clone();
                let mut renaming = Vec::new();
                for var in vars {
                    let fresh = var.renamed_apart(&inner.vars);
                    renaming.push((var.clone(), Expr::from(&fresh)));
                    inner.vars.push(fresh);
                }
                vec![Clause { fact: body.substitute(&renaming), ..inner }]
            }
            ExprKind::Quantified(Quantifier::Exists, vars, body)
                if clause.fact.free_vars().is_empty() =>
            {
                let witness =
                    |var: &Var| (var.clone(), self.choose(&var.name, var.sort, clause.span));
                vec![with(body.substitute(&vars.iter().map(witness).collect::<Vec<_>>()))]
            }
            ExprKind::Apply(symbol, arguments) if self.unfolded < MOST_UNFOLDED => {
                let Role::Auxiliary(definition) = &self.draft.signature[*symbol].role else {
                    return None;
                };
                let definition = definition.clone();
                self.unfolded += size(&definition.body);
                let arguments: Vec<_> =
                    arguments.iter().map(|a| self.condition(a.clone())).collect();
                vec![with(definition.instantiate(&arguments))]
            }
            _ => return None,
        })
    }

    /// Where several disjuncts speak of the unknowns, new choices say which one is meant.
    fn alternatives(&mut self, clause: &Clause, parts: &[Expr]) -> Option<Vec<Clause>> {
        let (open, settled): (Vec<_>, _) =
            parts.iter().cloned().partition(|p| self.is_unsettled(p));
        let may_choose = self.chooses_alternatives
            && open.len() <= MOST_ALTERNATIVES
            && open.iter().all(|part| part.free_vars().is_empty());
        if open.len() > 1 && !may_choose {
            return None;
        }
        let (last, earlier) = open.split_last()?;
        let mut rest =
            self.under(!Expr::or(settled), Clause { fact: last.clone(), ..clause.clone() });
        let mut cases = Vec::new();
        for part in earlier {
            let taken = self.choose("branch", SortId::BOOL, clause.span);
            cases.push(self.under(taken.clone(), Clause { fact: part.clone(), ..rest.clone() }));
            rest = self.under(!taken, rest);
        }
        cases.push(rest);
        Some(cases)
    }

    fn choose(&mut self, name: &str, sort: SortId, span: Span) -> Expr {
        let choice = self.draft.input(name, Vec::new(), sort, span);
        self.choices.push(choice);
        Expr::apply(choice, [])
    }

    fn under(&mut self, condition: Expr, mut clause: Clause) -> Clause {
        clause.conditions.push(self.condition(condition));
        clause
    }

    fn condition(&mut self, condition: Expr) -> Expr {
        match condition.kind() {
            ExprKind::Not(inner) => !self.condition(inner.clone()),
            _ => self.draft.share_if_above(LARGEST_CONDITION, condition),
        }
    }
}

/// The negation of `formula`, with the `not` moved one step inwards.
fn negated_inside(formula: &Expr) -> Option<Expr> {
    Some(match formula.kind() {
        ExprKind::And(parts) => Expr::or(parts.iter().map(|part| !part.clone())),
        ExprKind::Or(parts) => Expr::and(parts.iter().map(|part| !part.clone())),
        ExprKind::Implies(a, b) => Expr::and([a.clone(), !b.clone()]),
        ExprKind::Quantified(Quantifier::Exists, vars, body) => {
            Expr::forall(vars.clone(), !body.clone())
        }
        _ => return None,
    })
}
