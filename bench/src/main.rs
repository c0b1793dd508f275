//! The benchmark. Each argument names a section to run; with none, all run. It prints Markdown.

mod browser;
mod cross_check;
mod exploring;
mod grading;
mod inferring;
mod limits;
mod measure;
mod mercury;
mod minimizing;
mod proving;
mod rumur;
mod table;
mod threshold;
mod untuned;
mod z3;

use std::process::ExitCode;

use orrery_corpus::Corpus;

type Section = (&'static str, fn(&Corpus));

const SECTIONS: &[Section] = &[
    ("rmin", minimizing::at_cutoffs),
    ("cutoff", minimizing::cutoff_search),
    ("scale", exploring::published_sizes),
    ("reachable", exploring::known_counts),
    ("large", exploring::largest_instance),
    ("rumur", rumur::compare),
    ("updr", inferring::updr),
    ("phases", inferring::phases),
    ("infer", inferring::every_route),
    ("untuned", untuned::each_command),
    ("grading", grading::a_class),
    ("z3", proving::beside_z3),
    ("bmc", proving::shortest_violations),
    ("cross-check", cross_check::with_z3),
    ("mercury", mercury::for_all_n),
    ("threshold", threshold::each_property),
    ("limits", limits::oversized_input),
    ("page", browser::page),
    ("browser", browser::against_native),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = SECTIONS.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("There is no section `{unknown}`. There are: {}.", names.join(", "));
        return ExitCode::FAILURE;
    }
    let Some(corpus) = Corpus::find() else {
        eprintln!("Set ORRERY_CORPUS to the folder that holds corpus/ and expected/.");
        return ExitCode::FAILURE;
    };
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|each| each == name) {
            section(&corpus);
        }
    }
    ExitCode::SUCCESS
}
