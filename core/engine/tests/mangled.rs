//! Every language and every kind of request, on mangled examples and a small budget.

use std::fs;
use std::panic::catch_unwind;

use fastrand::Rng;
use orrery_api::{
    Document, EditorQuery, EventBody, ExerciseSet, GraphOptions, GraphQuery, InferMethod, Job,
    Language, Request, Settings, StepQuery, Task, Verdict,
};
use orrery_engine::Budget;
use orrery_random::{fuzz_seeds, mangle};

const WORK: u64 = 300_000;
const STATIC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../static");

fn gallery(language: Language) -> Vec<String> {
    let files = fs::read_dir(format!("{STATIC}/examples")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| Language::of_file(&path.to_string_lossy()) == Some(language));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn ask(document: &Document, job: Job) -> EventBody {
    let settings =
        Settings { depth: (job == Job::Run(Task::Bmc)).then_some(2), ..Settings::default() };
    let request = Request { revision: 0, document: document.clone(), settings, job };
    let mut events = Vec::new();
    orrery_engine::answer(&request, &Budget::unlimited().slice(WORK), &mut |it| {
        events.push(it.body)
    });
    let last = events.pop().unwrap();
    assert!(last.is_final() && !events.iter().any(EventBody::is_final));
    if let EventBody::Done(report) = &last {
        let is_our_fault = |words| report.summary.contains(words);
        assert!(!["internal error", "did not replay"].into_iter().any(is_our_fault), "{report:?}");
    }
    last
}

fn exercise(document: &Document, rng: &mut Rng) {
    let offset = rng.usize(..=document.text.len());
    ask(document, Job::Editor(EditorQuery::Analyse));
    ask(document, Job::Editor(EditorQuery::Hover { offset }));
    ask(document, Job::Editor(EditorQuery::Complete { offset }));
    ask(document, Job::Editor(EditorQuery::Definition { offset }));
    let EventBody::Done(checked) = ask(document, Job::Run(Task::Check)) else { panic!() };
    if checked.verdict == Verdict::Error {
        return assert!(checked.diagnostics.iter().all(|message| message.location.is_some()));
    }
    let jobs = [
        Job::Graph(GraphQuery::Draw(GraphOptions { full: rng.bool(), ..GraphOptions::default() })),
        Job::Step(StepQuery::Walk { moves: vec![], steps: 5, seed: rng.u32(..) }),
        Job::Step(StepQuery::Replay { moves: vec![], length: 1, hidden: vec![] }),
        Job::Run(Task::Explore),
        Job::Run(Task::Minimize),
        Job::Run(Task::Cutoff),
        Job::Run(Task::Verify { smt2: rng.bool() }),
        Job::Run(Task::Bmc),
        Job::Run(Task::Infer { method: InferMethod::Auto }),
        Job::Run(Task::Synthesize { all: false }),
        Job::Run(Task::Diagram),
    ];
    for job in jobs {
        ask(document, job);
    }
}

fn fuzz(language: Language) {
    let texts = gallery(language);
    for seed in fuzz_seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let text = mangle(&texts[rng.usize(..texts.len())], &mut rng);
        let document = Document { language: Some(language), text };
        let outcome = catch_unwind(|| exercise(&document, &mut rng.clone()));
        assert!(outcome.is_ok(), "seed {seed}:\n{}", document.text);
    }
}

#[test]
fn mangled_ivy_never_panics() {
    fuzz(Language::Ivy);
}

#[test]
fn mangled_mypyvy_never_panics() {
    fuzz(Language::Mypyvy);
}

#[test]
fn mangled_mercury_never_panics() {
    fuzz(Language::Mercury);
}

#[test]
fn mangled_threshold_automaton_never_panics() {
    fuzz(Language::Threshold);
}

#[test]
fn a_mangled_exercise_file_never_panics() {
    let course = fs::read_to_string(format!("{STATIC}/exercises/course.orrery")).unwrap();
    let start = &course[..course.match_indices("\n=== ").nth(5).unwrap().0];
    for seed in fuzz_seeds(300) {
        if let Ok(set) = mangle(start, &mut Rng::with_seed(seed)).parse::<ExerciseSet>() {
            assert!(set.link_to(&set.exercises[0]).to_fragment().is_ok(), "seed {seed}");
        }
    }
}
