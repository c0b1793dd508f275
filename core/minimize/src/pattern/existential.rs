//! Invariants with an existential, for primes that mention every element of a sort. Written with
//! universals alone, such a prime would need a formula that grows with the instance.
//!
//! A few elements are *singled out* and keep their outer variables. The rest, the *crowd*, are
//! all described by inner ones.

use itertools::Itertools;
use orrery_logic::{Exhausted, Ordered, Reorder, SortId};

use super::walk::Evidence;
use super::{Diagram, Factor, Pattern, Term, Test, fact_tests};
use crate::atoms::Atoms;

const MOST_SINGLED_OUT: usize = 2;
const MOST_ROLES: usize = 3;
const MOST_CROWDED_SORTS: usize = 3;
/// One element is no evidence of a crowd.
const LEAST_CROWD: usize = 2;

/// Patterns in which the whole crowd does the same. Their outer variables still need a constraint.
pub(crate) fn uniform(diagram: &Diagram, atoms: &Atoms) -> Vec<Pattern> {
    let is_full = |&sort: &SortId| diagram.variables_of(sort).len() == atoms.instance.size(sort);
    let full = diagram.sorts.iter().copied().ordered().dedup().filter(is_full);
    let crowds = full.map(|sort| largest_crowd(diagram, sort)).filter(|c| c.len() >= LEAST_CROWD);
    let choices = crowds.take(MOST_CROWDED_SORTS).powerset().skip(1);
    choices.flat_map(|crowds| spread(diagram, &crowds.concat()).unwrap_or_default()).collect()
}

/// The most variables of `sort` that fill the same positions of the same literals.
fn largest_crowd(diagram: &Diagram, sort: SortId) -> Vec<usize> {
    let positions = |variable: usize| {
        let of_test = |test: &Test| {
            let columns = test.terms.iter().positions(|&term| term == Term::Outer(variable));
            columns.map(|column| (test.symbol, test.holds, column)).collect_vec()
        };
        diagram.tests.iter().flat_map(of_test).ordered().collect_vec()
    };
    let roles =
        diagram.variables_of(sort).into_iter().map(|v| (positions(v), v)).ordered().collect_vec();
    let crowd = roles.chunk_by(|a, b| a.0 == b.0).max_by_key(|crowd| crowd.len());
    crowd.into_iter().flatten().map(|&(_, variable)| variable).collect()
}

/// The exact pattern, and if it has to except some elements, also the shorter one that does not.
fn spread(diagram: &Diagram, crowd: &[usize]) -> Option<Vec<Pattern>> {
    let mut exact = Pattern::conjunction(&diagram.sorts, []);
    let lifted = diagram.tests.iter().map(|test| lift(test, crowd, &mut exact)).collect_vec();
    let mut written: Vec<Test> = Vec::new();
    let mut groups: Vec<(Vec<Test>, Vec<Test>)> = Vec::new();
    let widest_first = |pair: &(&Test, Test)| std::cmp::Reverse(pair.1.inner().count());
    for (ground, test) in diagram.tests.iter().zip(lifted).ordered_by_key(widest_first) {
        if written.contains(ground) {
            continue;
        }
        let exceptions = exceptions(&test, diagram, crowd, &exact, &mut written)?;
        match groups.iter_mut().find(|(other, _)| *other == exceptions) {
            Some((_, tests)) => tests.push(test),
            None => groups.push((exceptions, vec![test])),
        }
    }
    let tests = groups.iter().flat_map(|(_, tests)| tests.clone());
    let loose =
        Pattern { inner: exact.inner.clone(), ..Pattern::conjunction(&diagram.sorts, tests) };
    for (exceptions, tests) in groups {
        let excepted = exceptions.into_iter().map(|test| vec![test]);
        exact = exact.and_any([tests].into_iter().chain(excepted).collect());
    }
    Some([exact, loose].into_iter().dedup().collect())
}

/// Replaces members of the crowd by inner variables, which different literals share.
fn lift(test: &Test, crowd: &[usize], pattern: &mut Pattern) -> Test {
    let mut lifted = test.clone();
    for &term in &test.terms {
        if let Term::Outer(variable) = term
            && crowd.contains(&variable)
            && lifted.terms.contains(&term)
        {
            let sort = pattern.outer[variable];
            let is_free = |(at, &other)| other == sort && !lifted.terms.contains(&Term::Inner(at));
            let at = pattern.inner.iter().enumerate().position(is_free).unwrap_or_else(|| {
                pattern.inner.push(sort);
                pattern.inner.len() - 1
            });
            lifted = lifted.replace(term, Term::Inner(at));
        }
    }
    lifted
}

/// The equalities that tell apart the instances of `test` which the prime lacks, if any do. Adds
/// the other instances to `written`.
fn exceptions(
    test: &Test,
    diagram: &Diagram,
    crowd: &[usize],
    pattern: &Pattern,
    written: &mut Vec<Test>,
) -> Option<Vec<Test>> {
    let inner = (0..pattern.inner.len()).filter(|&at| test.terms.contains(&Term::Inner(at)));
    let inner = inner.collect_vec();
    let range = |&at: &usize| diagram.variables_of(pattern.inner[at]);
    let instance = |test: &Test, values: &[usize]| {
        let pairs = inner.iter().zip(values);
        pairs.fold(test.clone(), |test, (&at, &to)| test.replace(Term::Inner(at), Term::Outer(to)))
    };
    let (present, missing): (Vec<_>, Vec<_>) = (inner.iter().map(range).multi_cartesian_product())
        .partition(|values| diagram.tests.contains(&instance(test, values)));
    let with_outer = inner.iter().flat_map(|at| {
        let singled_out = range(at).into_iter().filter(|variable| !crowd.contains(variable));
        singled_out.map(|variable| Test::equal(Term::Inner(*at), Term::Outer(variable)))
    });
    let with_inner = (inner.iter().tuple_combinations())
        .filter(|&(&a, &b)| pattern.inner[a] == pattern.inner[b])
        .map(|(&a, &b)| Test::equal(Term::Inner(a), Term::Inner(b)));
    let holds =
        |equality: &Test, values: &[usize]| instance(equality, values).terms.iter().all_equal();
    let excepts_none_present = |equality: &Test| !present.iter().any(|at| holds(equality, at));
    let exceptions = with_outer.chain(with_inner).filter(excepts_none_present).collect_vec();
    written.extend(present.iter().map(|values| instance(test, values)));
    missing.iter().all(|at| exceptions.iter().any(|e| holds(e, at))).then_some(exceptions)
}

/// Patterns that say of the prime's elements that one is first or last in its order, or that
/// nothing lies between two: each such remark alone, and all together. Their outer variables still
/// need a constraint.
pub(crate) fn adjacent(diagram: &Diagram, atoms: &Atoms) -> Vec<Pattern> {
    let orders = atoms.instance.orders();
    let mut remarks: Vec<Factor> = Vec::new();
    for (inner, order) in orders.iter().enumerate() {
        let at_most = |terms: [Term; 2]| Test {
            symbol: Some(order.relation),
            holds: true,
            terms: terms[..].into(),
        };
        let variables = diagram.variables_of(order.sort);
        let at = |place: usize| {
            variables
                .iter()
                .find(|&&v| diagram.values[v] as usize == place)
                .map(|&v| Term::Outer(v))
        };
        let size = atoms.instance.size(order.sort);
        for gap in 0..=size {
            let below =
                gap.checked_sub(1).map(|place| Some(at_most([Term::Inner(inner), at(place)?])));
            let above = (gap < size).then(|| Some(at_most([at(gap)?, Term::Inner(inner)])));
            remarks.extend(
                below
                    .into_iter()
                    .chain(above)
                    .map(|side| Some(vec![side?]))
                    .collect::<Option<Factor>>(),
            );
        }
    }
    let with = |remarks: &[Factor]| {
        let mut pattern = diagram.pattern();
        pattern.inner = orders.iter().map(|order| order.sort).collect();
        pattern.factors.extend_from_slice(remarks);
        pattern
    };
    remarks.chunks(1).chain((remarks.len() > 1).then_some(&remarks[..])).map(with).collect()
}

/// Patterns in which each member of the crowd plays one of a few roles, in any mixture. Together
/// they take in orbits whose number grows with the instance.
pub(crate) fn mixed(diagram: &Diagram, evidence: Evidence) -> Result<Vec<Pattern>, Exhausted> {
    let atoms = evidence.atoms();
    let mut patterns = Vec::new();
    for sort in diagram.sorts.iter().copied().ordered().dedup() {
        let mentioned = diagram.variables_of(sort);
        let mut wider = diagram.clone();
        wider.mention_all(atoms, sort);
        let has_facts = atoms.fact_blocks().any(|b| atoms.layout.columns(b).contains(&sort));
        let has_bystanders = wider.sorts.len() > diagram.sorts.len();
        if has_bystanders && !has_facts || !diagram.is_small(atoms, Some(sort)) {
            continue;
        }
        let most = MOST_SINGLED_OUT.min(mentioned.len().saturating_sub(LEAST_CROWD));
        let counts = (0..=most).filter(|_| mentioned.len() >= LEAST_CROWD);
        for singled_out in counts.flat_map(|count| mentioned.iter().copied().combinations(count)) {
            evidence.budget.spend(30 * diagram.tests.len() as u64)?;
            if let Some(mixture) = Mixture::new(&wider, sort, &singled_out, atoms) {
                patterns.extend(mixture.simplest(evidence)?);
            }
        }
    }
    Ok(patterns)
}

const MEMBER: Term = Term::Inner(0);

#[derive(Clone)]
struct Mixture<'a> {
    diagram: &'a Diagram,
    sort: SortId,
    base: Vec<Test>,
    roles: Factor,
    /// Singled-out variables that need not play a role.
    excused: Vec<Term>,
}

impl<'a> Mixture<'a> {
    fn new(diagram: &'a Diagram, sort: SortId, singled: &[usize], atoms: &Atoms) -> Option<Self> {
        let crowd = diagram.variables_of(sort).into_iter().filter(|v| !singled.contains(v));
        let crowd = crowd.map(Term::Outer).collect_vec();
        let members_in = |test: &Test| crowd.iter().filter(|m| test.terms.contains(m)).count();
        if diagram.tests.iter().any(|test| members_in(test) > 1) {
            return None;
        }
        let facts = fact_tests(atoms, &diagram.sorts).into_iter().filter(|t| members_in(t) == 1);
        let facts = facts.map(|test| test.as_at(atoms, &diagram.values));
        let known = diagram.tests.iter().cloned().chain(facts).collect_vec();
        let role = |&member: &Term| {
            let own = known.iter().filter(|test| test.terms.contains(&member));
            own.map(|test| test.replace(member, MEMBER)).ordered().collect_vec()
        };
        let roles = crowd.iter().map(role).ordered().dedup().collect_vec();
        let base = diagram.tests.iter().filter(|test| members_in(test) == 0).cloned().collect();
        let excused = singled.iter().copied().map(Term::Outer).collect();
        // Unless some role repeats, nothing suggests that the prime grows with the instance.
        let is_mixture = (2..=MOST_ROLES).contains(&roles.len()) && roles.len() < crowd.len();
        is_mixture.then_some(Self { diagram, sort, base, roles, excused })
    }

    fn pattern(&self) -> Pattern {
        let mut roles = self.roles.clone();
        roles.order_by_key(Vec::len);
        for at in (0..roles.len()).rev() {
            if roles[..at].iter().any(|role| role.iter().all(|test| roles[at].contains(test))) {
                roles.remove(at);
            }
        }
        roles.extend(self.excused.iter().map(|&term| vec![Test::equal(term, MEMBER)]));
        let base = Pattern::conjunction(&self.diagram.sorts, self.base.iter().cloned());
        Pattern { inner: vec![self.sort], ..base }.and_any(roles)
    }

    fn simplest(mut self, evidence: Evidence) -> Result<Option<Pattern>, Exhausted> {
        if !evidence.allows(&self.pattern())? {
            return Ok(None);
        }
        let atoms = evidence.atoms();
        let is_fact = |test: &Test| {
            test.symbol.is_some_and(|s| atoms.fact_blocks().contains(&atoms.block_of(s)))
        };
        for (at, role) in self.roles.clone().iter().enumerate() {
            for fact in role.iter().filter(|test| is_fact(test)) {
                self.attempt(evidence, |mixture| mixture.roles[at].retain(|test| test != fact))?;
            }
        }
        for term in self.excused.clone() {
            let is_true = |test: &Test| {
                self.diagram.tests.contains(test)
                    || test.truth(atoms, &self.diagram.values) == Some(true)
            };
            let as_played =
                |role: &Vec<Test>| role.iter().map(|t| t.replace(MEMBER, term)).collect_vec();
            if let Some(played) = self.roles.iter().map(as_played).find(|r| r.iter().all(is_true)) {
                self.excused.retain(|&other| other != term);
                for test in played {
                    self.attempt(evidence, |mixture| mixture.base.retain(|other| *other != test))?;
                }
            }
        }
        Ok(Some(self.pattern()))
    }

    /// Makes a change that widens the pattern, unless it would then take in a sampled state.
    fn attempt(&mut self, evidence: Evidence, change: impl Fn(&mut Self)) -> Result<(), Exhausted> {
        let mut changed = self.clone();
        change(&mut changed);
        if evidence.allows(&changed.pattern())? {
            *self = changed;
        }
        Ok(())
    }
}
