//! The checkers against each other, on seeded random programs.

use crate::generator::Generator;
use crate::{CRASHES, program, seeds};
use itertools::Itertools;
use orrery_logic::Budget;
use orrery_mercury::advice::Advisor;
use orrery_mercury::{
    Alike, Exploration, Model, Options, Outcome, Overflow, Step, Stop, System, Verifier, analyse,
};
use std::collections::HashSet;

const LARGEST: usize = 4;

pub fn options(seed: u64) -> Options {
    let overflow = [Overflow::Saturate, Overflow::Wrap, Overflow::Error][seed as usize % 3];
    Options { crashes: seed.is_multiple_of(2), overflow }
}

/// For each property, the least n at which exploring breaks its claim, and the largest n explored.
fn explored(model: &Model) -> (Vec<Option<usize>>, usize) {
    let (mut smallest, budget) =
        (vec![None; model.properties().len()], Budget::unlimited().slice(500_000));
    for processes in 1..=LARGEST {
        let system = System::new(model, processes, &budget).unwrap();
        let mut exploration = Exploration::new(&system);
        loop {
            let Ok(next) = exploration.next_orbit() else { return (smallest, processes - 1) };
            let Some(orbit) = next else { break };
            for (property, smallest) in model.properties().iter().zip(&mut smallest) {
                if smallest.is_none()
                    && system.breach(&property.claim, exploration.configuration(orbit)).is_some()
                {
                    *smallest = Some(processes);
                }
            }
        }
    }
    (smallest, LARGEST)
}

#[test]
fn the_verdict_for_all_n_never_contradicts_a_fixed_n() {
    let [mut safe, mut broken, mut unknown] = [0; 3];
    for seed in seeds(400) {
        let source = Generator::new(seed).program();
        let program = program(&source);
        let model = Model::new(&program, options(seed));
        let (smallest, largest) = explored(&model);
        let budget = Budget::unlimited().slice(3_000_000);
        // The two kinds of verifier try their searches in different orders.
        let verifier = if seed % 4 < 2 {
            Verifier::new(&model, &budget)
        } else {
            Verifier::hasty(&model, &budget)
        };
        for (property, smallest) in model.properties().iter().zip(smallest) {
            let outcome = verifier.check(&property.claim);
            let (count, agrees) = match &outcome {
                Outcome::Safe(_) => (&mut safe, smallest.is_none()),
                Outcome::Unsafe(trace) => (
                    &mut broken,
                    smallest.map_or(trace.processes > largest, |n| n == trace.processes),
                ),
                Outcome::Unknown { why, checked } => {
                    let excused = matches!(why, Stop::Budget(_))
                        || *why == Stop::Incomplete && !model.options.crashes;
                    (&mut unknown, excused && smallest.is_none_or(|n| n > *checked))
                }
            };
            assert!(
                agrees,
                "seed {seed}, {}: {outcome:?} against {smallest:?}\n{source}",
                property.name
            );
            *count += 1;
        }
        if let Some(gsp) = verifier.gsp() {
            let advisor_budget = Budget::unlimited();
            let advisor = Advisor::new(&program, gsp, &advisor_budget);
            assert!(advisor.phases()[0].contains(&program.initial));
            assert!(advisor.incompatibilities().is_ok() && advisor.ill_behaved().is_ok());
        }
    }
    println!("{safe} safe, {broken} broken, {unknown} unknown");
    assert!(
        safe > 5 * unknown && broken > 5 * unknown,
        "{safe} safe, {broken} broken, {unknown} unknown"
    );
}

/// Every step that is enumerated replays, and the orbits' sizes count the renamings of their members.
#[test]
fn steps_replay_and_orbits_have_their_sizes() {
    for seed in seeds(120) {
        let generator = Generator::new(seed);
        let source = if seed % 4 < 2 { generator.with_identities() } else { generator }.program();
        let program = program(&source);
        let system =
            System::new(&Model::new(&program, options(seed)), 3, &Budget::unlimited()).unwrap();
        let (mut exploration, mut met) = (Exploration::new(&system), HashSet::new());
        while let Some(orbit) = exploration.next_orbit().unwrap().filter(|&orbit| orbit < 30) {
            let configuration = exploration.configuration(orbit);
            let states = system.states(configuration);
            let members: HashSet<_> =
                (0..3).permutations(3).map(|order| system.renamed(&states, &order)).collect();
            assert_eq!(
                system.orbit_size(configuration).unwrap(),
                members.len().into(),
                "seed {seed}"
            );
            assert!(
                members.into_iter().all(|member| met.insert(member)),
                "seed {seed}: an orbit came twice"
            );
            let [one, all] = [Alike::One, Alike::All].map(|alike| {
                let mut reached = HashSet::new();
                let mut visit = |step: &Step| {
                    system.replay(&states, step)?;
                    reached.insert(system.representative(&step.after)?);
                    Ok(true)
                };
                system.for_each_step(configuration, alike, &mut visit).unwrap();
                reached
            });
            assert_eq!(one, all, "seed {seed}");
        }
    }
}

#[test]
fn damaged_text_gives_located_errors_or_runs() {
    for seed in seeds(1500) {
        let mut random = fastrand::Rng::with_seed(seed);
        let source = Generator::new(seed).with_holes(2).program();
        let mut words =
            orrery_mercury::syntax::tokens(&source).map(|token| token.text).collect_vec();
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        match random.usize(..4) {
            0 => _ = words.remove(at),
            1 => words[at] = words[other],
            2 => words.truncate(at),
            _ => words.insert(at, ["é", "/*", "-", "99999999999", "??", "{"][other % 6]),
        }
        let text = words.join(" ");
        let analysis = analyse(&text);
        assert!(
            analysis
                .diagnostics
                .iter()
                .all(|diagnostic| text.get(diagnostic.span.range()).is_some())
        );
        let Some(program) = analysis.program else {
            assert!(analysis.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
            continue;
        };
        let model = Model::new(&program, CRASHES);
        for property in model.properties() {
            let outcome =
                Verifier::new(&model, &Budget::unlimited().slice(50_000)).check(&property.claim);
            assert!(!matches!(outcome, Outcome::Unknown { why: Stop::Internal(_), .. }), "{text}");
        }
    }
}
