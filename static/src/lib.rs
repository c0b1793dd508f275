//! The examples and the course. They are built into the page, so that they open at once and offline.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use orrery_api::{Document, ExerciseSet, Language, Link, Settings, Verdict};
use serde::Deserialize;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// From gentle to hard, which is the order of the catalogue's file names.
pub static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let catalogue = EXAMPLES.get_dir("catalogue").expect("the examples have a catalogue");
    let mut files: Vec<_> = catalogue.files().collect();
    files.sort_unstable_by_key(|file| file.path());
    let read = |file: &File| serde_json::from_str(text(file)).expect("the catalogue is valid");
    files.into_iter().map(read).collect()
});

pub static COURSE: LazyLock<ExerciseSet> = LazyLock::new(|| {
    include_str!("../exercises/course.orrery").parse().expect("the course is valid")
});

#[derive(Deserialize)]
pub struct Group {
    pub title: String,
    pub examples: Vec<Example>,
}

#[derive(Deserialize)]
pub struct Example {
    pub file: String,
    pub title: String,
    pub story: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    settings: Settings,
}

impl Example {
    pub fn link(&self) -> Link {
        let file = EXAMPLES.get_file(&self.file).expect("the catalogue names real files");
        let document =
            Document { language: Language::of_file(&self.file), text: text(file).into() };
        let name = Some(self.title.clone());
        Link { name, document, settings: self.settings.clone(), ..Link::default() }
    }
}

/// What a first visit opens.
pub fn first() -> Link {
    GROUPS[0].examples[0].link()
}

fn text<'a>(file: &'a File) -> &'a str {
    file.contents_utf8().expect("the examples are UTF-8")
}
