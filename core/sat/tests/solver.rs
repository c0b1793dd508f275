use orrery_logic::{Budget, Exhausted};
use orrery_sat::{Answer, Lit, Solver, Theory, Trail};

const VARS: usize = 7;

fn random_lits(rng: &mut fastrand::Rng, vars: &[Lit], count: usize) -> Vec<Lit> {
    (0..count).map(|_| vars[rng.usize(..vars.len())].is(rng.bool())).collect()
}

fn brute_force(clauses: &[Vec<Lit>], assumptions: &[Lit]) -> Answer {
    let satisfiable = (0..1u32 << VARS).any(|bits| {
        let holds = |lit: &Lit| (bits << 1 >> lit.var().index() & 1 == 1) == lit.is_positive();
        assumptions.iter().all(holds) && clauses.iter().all(|clause| clause.iter().any(holds))
    });
    if satisfiable { Answer::Sat } else { Answer::Unsat }
}

#[test]
fn models_cores_and_confirmations_agree_with_brute_force() {
    let budget = Budget::unlimited();
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut solver = Solver::recording();
        let vars: Vec<Lit> = (0..VARS).map(|_| solver.new_lit()).collect();
        let mut clauses = Vec::new();
        for round in 0..25 {
            clauses.push(random_lits(&mut rng, &vars, 2 + round % 2));
            solver.add_clause(clauses[round].clone());
            let assumptions = random_lits(&mut rng, &vars, round % 4);
            let answer = solver.solve(&assumptions, &budget).unwrap();
            assert_eq!(answer, brute_force(&clauses, &assumptions));
            assert_eq!(solver.confirm_unsat(&assumptions, &budget), Ok(answer == Answer::Unsat));
            if answer == Answer::Sat {
                assert!(clauses.iter().all(|clause| clause.iter().any(|&lit| solver.value(lit))));
                assert!(assumptions.iter().all(|&lit| solver.value(lit)));
            } else {
                let core: Vec<Lit> = solver.core().collect();
                assert!(core.iter().all(|lit| assumptions.contains(lit)));
                assert_eq!(brute_force(&clauses, &core), Answer::Unsat);
            }
        }
    }
}

/// Clauses that the solver hears of only once a complete assignment breaks them.
struct Hidden(Vec<Vec<Lit>>);

impl Theory for Hidden {
    fn check(&mut self, trail: &Trail, complete: bool) -> Option<Vec<Lit>> {
        let is_false = |clause: &&Vec<Lit>| clause.iter().all(|&l| trail.value(l) == Some(false));
        self.0.iter().find(is_false).filter(|_| complete).cloned()
    }

    fn push_level(&mut self) {}

    fn pop_levels(&mut self, _: usize) {}
}

#[test]
fn late_theory_conflicts_count_as_clauses() {
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut solver = Solver::new();
        let vars: Vec<Lit> = (0..VARS).map(|_| solver.new_lit()).collect();
        let clauses = (0..9).map(|at| random_lits(&mut rng, &vars, 1 + at % 3));
        let mut theory = Hidden(clauses.collect());
        let answer = solver.solve_modulo(&mut theory, &vars[..1], &Budget::unlimited());
        assert_eq!(answer, Ok(brute_force(&theory.0, &vars[..1])));
    }
}

#[test]
fn both_solvers_stop_at_the_budget_and_the_search_resumes() {
    let mut solver = Solver::recording();
    let holes = 7;
    let pigeons: Vec<Vec<Lit>> =
        (0..=holes).map(|_| (0..holes).map(|_| solver.new_lit()).collect()).collect();
    for (at, pigeon) in pigeons.iter().enumerate() {
        solver.add_clause(pigeon.clone());
        for other in &pigeons[..at] {
            pigeon.iter().zip(other).for_each(|(&a, &b)| solver.add_clause([!a, !b]));
        }
    }
    let budget = Budget::unlimited();
    assert_eq!(solver.solve(&[], &budget.slice(10_000)), Err(Exhausted::Work));
    assert_eq!(solver.confirm_unsat(&[], &budget.slice(10_000)), Err(Exhausted::Work));
    assert_eq!(solver.solve(&[], &budget), Ok(Answer::Unsat));
}
