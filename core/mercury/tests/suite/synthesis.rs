use crate::generator::Generator;
use crate::random::options;
use crate::{CRASHES, example, program, seeds, verdicts};
use itertools::Itertools;
use orrery_logic::Budget;
use orrery_mercury::{Model, Options, Outcome, Stop, Synthesis, Verifier, synthesize};

fn all(source: &str, options: Options) -> Synthesis {
    synthesize(&program(source), options, Some(1000), &Budget::unlimited(), &mut |_| {})
}

/// Whether a program without holes is a solution, if the verifier can tell.
fn passes(source: &str, options: Options) -> Option<bool> {
    let program = program(source);
    let model = Model::new(&program, options);
    let verifier = Verifier::new(&model, &Budget::unlimited().slice(300_000));
    model.properties().iter().try_fold(true, |so_far, property| {
        match so_far.then(|| verifier.check(&property.claim)) {
            None => Some(false),
            Some(Outcome::Unknown { .. }) => None,
            Some(outcome) => Some(matches!(outcome, Outcome::Unsafe(_)) == property.goal),
        }
    })
}

#[test]
fn synthesis_agrees_with_trying_every_completed_text() {
    let [mut mixed, mut candidates, mut completions] = [0; 3];
    for seed in seeds(150) {
        // With two properties a fair share of the completions pass.
        let source = Generator::new(seed).with_holes(4).program();
        let source =
            [&source[..source.find("two:").unwrap()], &source[source.find("goal:").unwrap()..]]
                .concat();
        let (sketch, options) = (program(&source), options(seed));
        let every =
            sketch.holes.iter().map(|hole| 0..hole.alternatives.len()).multi_cartesian_product();
        let judged = every
            .map(|choices| Some((passes(&sketch.complete(&source, &choices), options)?, choices)));
        let Some(judged) = judged.collect::<Option<Vec<_>>>() else { continue };
        let expected = judged
            .iter()
            .filter(|(passes, _)| *passes)
            .map(|(_, choices)| choices.clone())
            .collect_vec();
        let found = all(&source, options);
        assert_eq!((&found.listed, found.stopped), (&expected, None), "seed {seed}\n{source}");
        assert_eq!(found.solutions, expected.len().into());
        let first = synthesize(&sketch, options, None, &Budget::unlimited(), &mut |_| {});
        assert_eq!(first.listed, expected[..expected.len().min(1)]);
        mixed += usize::from(!expected.is_empty() && expected.len() < judged.len());
        (candidates, completions) = (candidates + found.candidates, completions + judged.len());
    }
    println!("{mixed} mixed sketches, {candidates} candidates for {completions} completions");
    assert!(mixed >= 10 && 3 * candidates < completions, "{mixed} {candidates} {completions}");
}

#[test]
fn clauses_exclude_millions_of_completions() {
    let source = example("replicated_store_sketch");
    let found = all(&source, CRASHES);
    assert_eq!(program(&source).completions(), 2_359_296u32.into());
    assert!(found.candidates < 1000 && found.listed.len() == 6, "{found:?}");
    for choices in &found.listed {
        let verdicts = verdicts(&program(&source).complete(&source, choices), CRASHES);
        assert!(verdicts.starts_with("safe safe safe") && verdicts.matches("safe").count() == 3);
    }
}

#[test]
fn holes_that_nothing_reads_are_counted_without_being_tried() {
    let dead: String = (0..100).map(|hole| format!("on _ do goto ??h{hole} ")).collect();
    let found = all(&format!("process P initial location A location B {dead}"), CRASHES);
    assert_eq!(
        (found.solutions, found.candidates, found.listed.len()),
        ((1u128 << 100).into(), 1, 1000)
    );
}

#[test]
fn a_name_has_one_value_and_an_operand_gets_brackets() {
    let source = "process P variables int[0,9] x initial location A
        on _ do x := ??e{1, 1 + 1} * 3 x := x + ??e goto B location B properties g: reachable(1, B: x = 8)";
    let found = all(source, CRASHES);
    assert_eq!(found.listed, [[1]]);
    assert!(
        program(source).complete(source, &[1]).contains("x := (1 + 1) * 3 x := x + (1 + 1) goto")
    );
}

#[test]
fn an_undecided_candidate_is_not_taken_for_no_solution() {
    let found = all(
        "process P variables idSet s initial location A on _ do s.add(self) goto ??t{A, B}
        location B properties never: atmost(0, B)",
        CRASHES,
    );
    assert_eq!((found.listed.len(), found.undecided), (0, Some(Stop::Identities)));
}
