//! The folder that `ORRERY_CORPUS` names: models in `corpus/`, their answers in `expected/`.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Index;
use std::path::{Path, PathBuf};

/// The mypyvy models that have a universal invariant within UPDR's reach.
pub const BY_UPDR: [&str; 7] = [
    "toy_consensus_forall",
    "lockserv",
    "lockserv_multi",
    "sharded_kv",
    "ticket",
    "ring_leader_election",
    "toy_leader_consensus_forall",
];
/// Those that `infer` must prove by any route.
pub const BY_ANY_ROUTE: [&str; 3] =
    ["learning_switch_forall", "sharded_kv_retransmit", "paxos_epr"];

pub struct Corpus {
    root: PathBuf,
}

/// A line of a table, by column name.
#[derive(Clone)]
pub struct Row(BTreeMap<String, String>);

impl Corpus {
    pub fn find() -> Option<Self> {
        let root = PathBuf::from(std::env::var_os("ORRERY_CORPUS")?);
        root.join("expected").is_dir().then_some(Self { root })
    }

    pub fn file(&self, name: &str) -> String {
        self.root.join("corpus").join(name).display().to_string()
    }

    /// The names of the files under `folder` that end in one of `extensions`, sorted.
    pub fn files(&self, folder: &str, extensions: &[&str]) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.file(folder)).expect("a folder of the corpus") {
            let entry = entry.expect("a readable folder");
            let name = Path::new(folder).join(entry.file_name()).display().to_string();
            if entry.path().is_dir() {
                names.extend(self.files(&name, extensions));
            } else if extensions.iter().any(|extension| name.ends_with(extension)) {
                names.push(name);
            }
        }
        names.sort();
        names
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        let text = fs::read_to_string(self.root.join("expected").join(name)).expect("a table");
        let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
        let columns: Vec<_> = lines.next().into_iter().flatten().collect();
        lines.map(|cells| Row(columns.iter().cloned().zip(cells).collect())).collect()
    }
}

impl Row {
    /// `None` where the table has no figure.
    pub fn number(&self, column: &str) -> Option<f64> {
        self[column].parse().ok()
    }
}

impl Index<&str> for Row {
    type Output = str;

    fn index(&self, column: &str) -> &str {
        &self.0[column]
    }
}
