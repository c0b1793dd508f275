//! Recognises functional updates in a formula that only constrains some unknown symbols.
//!
//! A clause such as `forall X. c -> (s(X, a) <-> v)` is a *rule*: it gives the value of `s` at
//! some tuples. A symbol's rules are chained into one definition, which falls back on a choice
//! where they are silent. A rule whose case no earlier one overlaps then holds by construction.
//! Every other clause stays as a guard, so a pattern that is missed costs speed and nothing else.

use orrery_logic::{Claim, Definition, Expr, ExprKind, Reorder, Role, SortId, SymbolId, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::{atoms, is_contradictory};
use super::clauses::{Clause, Splitter};
use super::walk::{size, symbols_in};
use super::{Draft, applied, parameters_of};
use crate::check::Conjunct;
use crate::limits;
use crate::report::Report;

/// Of one symbol. Each is a level of nesting in its definition.
const MOST_RULES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Define as much of each unknown as the formula fixes.
    Step,
    /// Define an unknown only if the formula fixes all of it: guards can read an initial state.
    Initial,
}

pub struct Solution {
    guards: Vec<Conjunct>,
    /// The inputs that solving has added.
    pub choices: Vec<SymbolId>,
}

impl Solution {
    pub fn claims(&self, report: &Report) -> Vec<Claim> {
        self.guards.iter().map(|(span, guard)| report.claim(None, guard.clone(), *span)).collect()
    }
}

/// The `unknowns` are inputs. Each one that is solved becomes an auxiliary symbol.
pub fn solve(
    draft: &mut Draft,
    conjuncts: &[Conjunct],
    unknowns: &[SymbolId],
    goal: Goal,
) -> Solution {
    let Splitter { clauses, choices, .. } =
        Splitter::split(draft, conjuncts, unknowns, goal == Goal::Step);
    let mut equations: FxHashMap<SymbolId, Vec<Equation>> = FxHashMap::default();
    for (position, clause) in clauses.iter().enumerate() {
        for (target, value) in readings(&clause.fact, draft) {
            if let ExprKind::Apply(symbol, arguments) = target.kind() {
                let equation = Equation { clause: position, arguments: arguments.clone(), value };
                equations.entry(*symbol).or_default().push(equation);
            }
        }
    }
    let all = unknowns.iter().copied().collect();
    let mut solver = Solver {
        draft,
        clauses: &clauses,
        unknowns: all,
        satisfied: FxHashSet::default(),
        choices,
        goal,
    };
    for unknown in unknowns {
        solver.define(*unknown, equations.get(unknown).map_or(&[], Vec::as_slice));
    }
    let open =
        clauses.iter().enumerate().filter(|(position, _)| !solver.satisfied.contains(position));
    let guards = open.map(|(_, clause)| (clause.span, clause.formula())).collect();
    Solution { guards, choices: solver.choices }
}

/// A clause's fact, read as `symbol(arguments) = value`.
struct Equation {
    clause: usize,
    arguments: Vec<Expr>,
    value: Expr,
}

/// Over the symbol's parameters.
struct Rule {
    clause: usize,
    case: Expr,
    value: Expr,
}

/// The ways to read `fact` as "this term has that value".
fn readings(fact: &Expr, draft: &Draft) -> Vec<(Expr, Expr)> {
    let is_formula = |term: &Expr| draft.signature.sort_of(term) == SortId::BOOL;
    let sides = match fact.kind() {
        ExprKind::Equal(a, b) => vec![(a.clone(), b.clone()), (b.clone(), a.clone())],
        ExprKind::Not(inner)
            if let ExprKind::Equal(a, b) = inner.kind()
                && is_formula(a) =>
        {
            vec![(a.clone(), !b.clone()), (b.clone(), !a.clone())]
        }
        _ => vec![(fact.clone(), Expr::bool(true))],
    };
    let positive = |(target, value): (Expr, Expr)| match target.kind() {
        ExprKind::Not(inner) => (inner.clone(), !value),
        _ => (target, value),
    };
    sides.into_iter().map(positive).collect()
}

struct Solver<'a> {
    draft: &'a mut Draft,
    clauses: &'a [Clause],
    unknowns: FxHashSet<SymbolId>,
    /// The clauses that the definitions so far make true.
    satisfied: FxHashSet<usize>,
    choices: Vec<SymbolId>,
    goal: Goal,
}

impl Solver<'_> {
    fn define(&mut self, unknown: SymbolId, equations: &[Equation]) {
        let parameters = parameters_of(&self.draft.signature, unknown);
        let mut rules: Vec<_> = (equations.iter())
            .filter_map(|equation| self.rule(unknown, &parameters, equation))
            .take(MOST_RULES)
            .collect();
        rules.order_by_key(|rule| {
            let reads_unknown =
                symbols_in(&rule.value).any(|symbol| self.unknowns.contains(&symbol));
            (reads_unknown, rule.case.as_bool().is_none())
        });
        let (mut chain, mut satisfied, mut covered) = (Vec::new(), Vec::new(), Expr::bool(false));
        let mut is_total = false;
        for rule in rules {
            self.draft.work += size(&covered);
            if is_contradictory(&Expr::and([rule.case.clone(), covered.clone()])) {
                satisfied.push(rule.clause);
            }
            covered = Expr::or([covered, rule.case.clone()]);
            chain.push(rule);
            is_total = is_contradictory(&!covered.clone());
            if is_total {
                break;
            }
        }
        let fallback = match chain.pop_if(|_| is_total) {
            Some(last) => last.value,
            None if chain.is_empty() || self.goal == Goal::Initial => return,
            None => self.choice_outside(&covered, unknown, &parameters),
        };
        let body =
            chain.into_iter().rfold(fallback, |rest, rule| Expr::ite(rule.case, rule.value, rest));
        self.draft.set_role(unknown, Role::Auxiliary(Definition { parameters, body }));
        self.satisfied.extend(satisfied);
    }

    fn rule(&mut self, unknown: SymbolId, parameters: &[Var], equation: &Equation) -> Option<Rule> {
        let Equation { clause: position, arguments, value } = equation;
        let Clause { vars, conditions, .. } = &self.clauses[*position];
        if self.satisfied.contains(position) || self.draft.work > limits::EXPANSION {
            return None;
        }
        let read = self.draft.symbols_read(conditions.iter().chain(arguments).chain([value]));
        if read.contains(&unknown) {
            return None;
        }
        let mut renaming: Vec<(Var, Expr)> = Vec::new();
        let is_renamed =
            |renaming: &[(Var, Expr)], var: &Var| renaming.iter().any(|(v, _)| v == var);
        let mut matched = Vec::new();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            match argument.kind() {
                ExprKind::Var(var) if !is_renamed(&renaming, var) => {
                    renaming.push((var.clone(), parameter.into()));
                }
                _ => matched.push((parameter, argument)),
            }
        }
        if !value.free_vars().iter().all(|var| is_renamed(&renaming, var)) {
            return None;
        }
        // A variable that is no argument only helps to say when the rule applies.
        let mut taken = parameters.to_vec();
        for var in vars {
            if !is_renamed(&renaming, var) {
                let fresh = var.renamed_apart(&taken);
                renaming.push((var.clone(), Expr::from(&fresh)));
                taken.push(fresh);
            }
        }
        let equalities = (matched.into_iter()).map(|(parameter, argument)| {
            Expr::equal(parameter.into(), argument.substitute(&renaming))
        });
        let case = Expr::and(conditions.iter().map(|c| c.substitute(&renaming)).chain(equalities));
        let hidden = case.free_vars().into_iter().filter(|var| !parameters.contains(var)).collect();
        Some(Rule {
            clause: *position,
            case: Expr::exists(hidden, case),
            value: value.substitute(&renaming),
        })
    }

    /// Any value, at the tuples that `covered` leaves out. An argument that is the same in all
    /// of them is left out of the choice, so "this one tuple may change" chooses a single bit.
    fn choice_outside(&mut self, covered: &Expr, unknown: SymbolId, parameters: &[Var]) -> Expr {
        let atoms = atoms(covered);
        let is_pinned = |parameter: &Var| {
            let pins = |a: &Expr, b: &Expr| *a == Expr::from(parameter) && b.free_vars().is_empty();
            let mut pinning = atoms.iter().filter(
                |atom| matches!(atom.kind(), ExprKind::Equal(a, b) if pins(a, b) || pins(b, a)),
            );
            pinning.any(|&atom| is_contradictory(&Expr::and([!atom.clone(), !covered.clone()])))
        };
        let free: Vec<_> = parameters.iter().filter(|p| !is_pinned(p)).cloned().collect();
        let choice = self.draft.input_like(unknown);
        self.draft.signature.symbols[choice.index()].arguments =
            free.iter().map(|v| v.sort).collect();
        self.choices.push(choice);
        applied(choice, &free)
    }
}
