use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use itertools::Itertools;
use orrery_logic::Budget;

use super::rational::Rational;
use super::{Conflict, Solution, Solver};
use crate::{Cond, Linear, cases};

const BOX: i64 = 4;

fn atom(rng: &mut Rng, vars: usize, scale: i64) -> Cond<usize> {
    let terms = (0..rng.usize(1..4)).map(|_| (rng.usize(..vars), rng.i64(-scale..=scale)));
    let linear = Linear::new(terms.collect_vec(), rng.i64(-2 * scale..=2 * scale));
    if rng.u8(..5) == 0 { linear.equals_zero() } else { linear.at_least_zero() }
}

fn problem(rng: &mut Rng, vars: usize, scale: i64) -> Cond<usize> {
    Cond::all((0..rng.usize(1..=2 * vars)).map(|_| {
        Cond::any((0..rng.usize(1..4)).map(|_| match rng.u8(..4) {
            0 => Cond::all([atom(rng, vars, scale), atom(rng, vars, scale)]),
            _ => atom(rng, vars, scale),
        }))
    }))
}

fn boxed(condition: &Cond<usize>, vars: usize) -> Solver<usize> {
    let mut solver = Solver::new();
    solver.assert(condition);
    (0..vars).for_each(|var| solver.assert(&Linear::new([(var, -1)], BOX).at_least_zero()));
    solver
}

fn points(vars: usize) -> impl Iterator<Item = Vec<i128>> {
    (0..vars).map(|_| 0..=i128::from(BOX)).multi_cartesian_product()
}

/// Whether the solver finds a solution, which is checked. `None` if it cannot tell.
fn decide(solver: &mut Solver<usize>, condition: &Cond<usize>) -> Option<bool> {
    match solver.solve(&[], &Budget::unlimited()).unwrap() {
        Solution::Found(values) => {
            assert!(values.values().all(|&value| value >= 0));
            assert!(condition.holds(|var| values[&var].into()), "{condition:?} at {values:?}");
            Some(true)
        }
        Solution::Refuted => Some(false),
        Solution::Undecided => None,
    }
}

#[test]
fn fractions_agree_with_big_ones_across_the_overflow() {
    let mut rng = Rng::with_seed(1);
    let mut number = || {
        let mut part = || match rng.u8(..3) {
            0 => rng.i64(1..9),
            1 => i64::from(i32::MAX) + rng.i64(-2..3),
            _ => rng.i64(1..1 << 40),
        };
        let fraction = &Rational::from(part()) * &Rational::from(part()).reciprocal();
        if rng.bool() { fraction } else { -&fraction }
    };
    for _ in 0..cases(2000) {
        let (a, b) = (number(), number());
        assert_eq!((&a + &b).to_big(), a.to_big() + b.to_big());
        assert_eq!((&a * &b).to_big(), a.to_big() * b.to_big());
        assert_eq!(a.cmp(&b), a.to_big().cmp(&b.to_big()));
        assert_eq!(&(&a + &b) - &b, a);
        assert_eq!(&(&a * &b) * &b.reciprocal(), a);
    }
}

#[test]
fn the_solver_agrees_with_brute_force() {
    let mut outcomes = [0; 2];
    for seed in 0..cases(2000) {
        let mut rng = Rng::with_seed(seed);
        let (vars, scale) = (rng.usize(1..5), [3, 7, 300_000_000][rng.usize(..3)]);
        let condition = problem(&mut rng, vars, scale);
        let expected = points(vars).any(|point| condition.holds(|var| point[var]));
        assert_eq!(decide(&mut boxed(&condition, vars), &condition), Some(expected), "seed {seed}");
        outcomes[usize::from(expected)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn enumeration_misses_no_integer_point_and_is_confirmed() {
    for seed in 0..cases(300) {
        let (mut rng, budget) = (Rng::with_seed(seed), Budget::unlimited());
        let condition = problem(&mut rng, 3, 4);
        let outputs = (0..4).map(|_| atom(&mut rng, 3, 4)).collect_vec();
        let mut solver = boxed(&condition, 3);
        let lits = outputs.iter().map(|output| solver.literal(output)).collect_vec();
        let found = BTreeSet::from_iter(solver.enumerate(Vec::new(), &lits, &budget).unwrap());
        for point in points(3).filter(|point| condition.holds(|var| point[var])) {
            let values = outputs.iter().map(|output| output.holds(|var| point[var])).collect_vec();
            assert!(found.contains(&values), "seed {seed}");
        }
        assert!(solver.confirm_enumerations(&budget).unwrap());
    }
}

#[test]
fn an_interpolant_separates_the_two_halves_of_its_conflict() {
    let mut checked = 0;
    for seed in 0..cases(1000) {
        let condition = problem(&mut Rng::with_seed(seed), 3, 4);
        let mut solver = boxed(&condition, 3);
        if decide(&mut solver, &condition) != Some(false) {
            continue;
        }
        for conflict in solver.refutation(&Budget::unlimited()).unwrap() {
            let interpolant = conflict.interpolant(|var| var == 0).unwrap();
            assert!(interpolant.atoms().iter().all(|atom| !atom.vars().contains(&0)));
            for point in points(3) {
                let half_holds = |early| {
                    let mut half = conflict.atoms().filter(|a| a.vars().contains(&0) == early);
                    half.all(|atom| atom.linear().value(|var| point[var]) >= 0)
                };
                assert!(!half_holds(!interpolant.holds(|var| point[var])), "seed {seed}");
            }
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn a_wrong_certificate_is_rejected() {
    let at_least_3 = Linear::new([(0, 1)], -3).at_least_zero();
    let at_most_2 = at_least_3.is(false);
    let valid_with = |first: i64, second: i64| {
        let (first, second) = (first.into(), second.into());
        Conflict(vec![(at_least_3.atoms()[0], &first), (at_most_2.atoms()[0], &second)]).is_valid()
    };
    assert!(valid_with(1, 1));
    assert!(!valid_with(2, 1) && !valid_with(1, 2) && !valid_with(-1, -1));
}

fn smt(condition: &Cond<usize>) -> String {
    let number = |n: i64| if n < 0 { format!("(- {})", -n) } else { n.to_string() };
    match condition {
        Cond::Atom(atom) => {
            let mut terms =
                atom.linear().terms().iter().map(|t| format!("(* {} x{})", number(t.1), t.0));
            format!("(>= (+ {} {}) 0)", terms.join(" "), number(atom.linear().constant()))
        }
        Cond::All(parts) => format!("(and true {})", parts.iter().map(smt).join(" ")),
        Cond::Any(parts) => format!("(or false {})", parts.iter().map(smt).join(" ")),
    }
}

#[test]
#[ignore = "needs the z3 binary"]
fn the_solver_agrees_with_z3_on_unbounded_problems() {
    const VARS: usize = 8;
    let problems = (0..cases(1000)).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let vars = rng.usize(2..=VARS);
        problem(&mut rng, vars, 9)
    });
    let problems = problems.collect_vec();
    let declare = |var| format!("(declare-const x{var} Int)(assert (>= x{var} 0))");
    let ask = |problem| format!("(push)(assert {})(check-sat)(pop)", smt(problem));
    let script = (0..VARS).map(declare).chain(problems.iter().map(ask)).join("\n");
    let mut z3 = Command::new("z3");
    let mut z3 = z3.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = z3.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(script.as_bytes()).unwrap());
    let answers = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    let mut undecided = 0;
    for (problem, answer) in problems.iter().zip_eq(answers.lines()) {
        let mut solver = Solver::new();
        solver.assert(problem);
        match decide(&mut solver, problem) {
            Some(found) => assert_eq!(if found { "sat" } else { "unsat" }, answer, "{problem:?}"),
            None => undecided += 1,
        }
    }
    assert!(undecided * 50 < problems.len(), "{undecided} undecided");
}
