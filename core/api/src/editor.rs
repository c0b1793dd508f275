//! Help while typing. Offsets count UTF-16 units, as a browser's editor does.

use serde::{Deserialize, Serialize};

use crate::{Language, Severity, Size};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EditorQuery {
    Analyse,
    Hover { offset: usize },
    Complete { offset: usize },
    Definition { offset: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EditorAnswer {
    Analysis(Analysis),
    Hover(Option<Hover>),
    Completions(Vec<Completion>),
    Definition(Option<Location>),
}

/// `line` and `column` count from one, the column in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub line: usize,
    pub column: usize,
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub language: Language,
    pub tokens: Vec<(usize, usize, TokenClass)>,
    pub diagnostics: Vec<Message>,
    /// Both lists are empty while the text has errors.
    pub sizes: Vec<SizeControl>,
    pub options: Vec<OptionControl>,
    /// Whether `Task::Diagram` has anything to draw.
    pub has_diagram: bool,
    /// Whether the text has holes for `Task::Synthesize` to fill.
    pub is_sketch: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenClass {
    Keyword,
    Sort,
    Symbol,
    Action,
    Variable,
    Label,
    Number,
    Operator,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub severity: Severity,
    pub message: String,
    /// Absent when the fault is in the request, not in the text.
    #[serde(flatten)]
    pub location: Option<Location>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
}

/// A size that the user may set. The value in force is in each report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeControl {
    pub name: String,
    pub default: Size,
    pub least: usize,
    pub allows_majority: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptionControl {
    pub key: String,
    pub label: String,
    /// The default comes first.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    pub location: Location,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    pub class: TokenClass,
    pub detail: String,
}
