//! All that can happen to the state: what components ask, and what workers and timers report.

use orrery_api::{EventBody, Language, Link, Location, Move, Settings, Sizes, Task};

use crate::drafts::DraftRef;
use crate::tabs::Tab;
use crate::workers::Outcome;

pub enum Action {
    Open(Box<Link>, Option<DraftRef>),
    OpenFragment,
    Rename(String),
    Edit(String),
    Rewrite(String),
    Replace(String),
    SetLanguage(Language),
    SetSettings(Settings),
    SetTrace(Vec<Move>),
    ShowTrace(Option<Sizes>, Vec<Move>),
    SetTab(Tab),
    SetMegabytes(u32),
    Reveal(Location),
    Notify(String),
    Dismiss(String),
    Want(Task),
    Start(Task, Option<usize>),
    Stop,
    Analysed(EventBody),
    TypingPaused,
    Heard(Outcome),
    StillRunning,
    Save,
}
