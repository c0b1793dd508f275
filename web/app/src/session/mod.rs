//! The page's state, and all that a component may do to it.

mod action;
mod controller;
mod hooks;
mod keeper;
mod provider;
mod run;
mod schedule;

pub use hooks::{Answer, use_answer, use_progress, use_run, use_session};
pub use provider::SessionProvider;
pub use run::{Input, Run, Status};

use std::cell::RefCell;
use std::rc::Rc;

use orrery_api::{
    Analysis, EventBody, ExerciseKind, Job, Language, Link, Location, Move, Settings, Sizes, Task,
};
use yew::Callback;

use crate::coursework::Coursework;
use crate::drafts::{DraftRef, Drafts};
use crate::tabs::Tab;
use crate::workers::Resident;
use action::Action;
use run::same_kind;

#[derive(Clone)]
struct State {
    name: String,
    /// Counts the documents that have been opened.
    opened: u32,
    /// Counts the edits that did not come from the editor.
    rewritten: u32,
    input: Rc<Input>,
    checked: Option<Rc<Input>>,
    /// With the revision that it describes.
    analysis: Option<(u32, Rc<Analysis>)>,
    sound_analysis: Option<Rc<Analysis>>,
    /// The latest run of each kind of task, the oldest first.
    runs: Vec<Run>,
    running: Option<Task>,
    /// A run has lasted long enough to be worth a Stop button.
    busy: bool,
    trace: Rc<Vec<Move>>,
    tab: Tab,
    coursework: Option<Rc<Coursework>>,
    /// The Author tab has been opened, and stays on offer.
    authoring: bool,
    revealed: Option<Rc<Location>>,
    notices: Vec<String>,
    megabytes: u32,
}

impl State {
    fn language(&self) -> Language {
        let detected = self.analysis.as_ref().map(|(_, analysis)| analysis.language);
        self.input.document.language.or(detected).unwrap_or_default()
    }

    fn live_task(&self) -> Task {
        if self.language().is_first_order() { Task::Minimize } else { Task::Explore }
    }

    fn run(&self, task: &Task) -> Option<&Run> {
        self.runs.iter().find(|run| same_kind(&run.task, task))
    }

    fn link(&self) -> Link {
        Link {
            name: Some(self.name.clone()),
            document: self.input.document.clone(),
            settings: self.input.settings.clone(),
            tab: Some(self.tab.name().into()),
            trace: self.trace.to_vec(),
            assignment: self.coursework.as_ref().map(|work| work.assignment.clone()),
            hand_in: None,
        }
    }

    /// What the text and the trace say in answer to the open exercise.
    fn answer(&self) -> orrery_api::Answer {
        let mut answer = orrery_api::Answer::default();
        match self.coursework.as_ref().map(|work| work.exercise().kind) {
            Some(ExerciseKind::Reach) => answer.trace = self.trace.to_vec(),
            Some(kind) if kind.is_written() => answer.text.clone_from(&self.input.document.text),
            _ => {}
        }
        answer
    }
}

/// A snapshot of the state. Its methods that change something take effect in the next snapshot.
#[derive(Clone)]
pub struct Session {
    state: Rc<State>,
    send: Callback<Action>,
    resident: Resident,
    drafts: Rc<RefCell<Drafts>>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

impl Session {
    /// Makes an event handler that acts on this session.
    pub fn on<E>(&self, handle: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let session = self.clone();
        Callback::from(move |event| handle(&session, event))
    }

    pub fn name(&self) -> &str {
        &self.state.name
    }

    /// Changes whenever another document is opened.
    pub fn opened(&self) -> u32 {
        self.state.opened
    }

    /// The text and settings as they are now.
    pub fn input(&self) -> &Rc<Input> {
        &self.state.input
    }

    /// The latest input that had no errors.
    pub fn checked(&self) -> Option<&Rc<Input>> {
        self.state.checked.as_ref()
    }

    pub fn is_checked(&self) -> bool {
        self.checked() == Some(self.input())
    }

    pub fn language(&self) -> Language {
        self.state.language()
    }

    /// Of the latest text that had no errors, so that controls stay put while it is broken.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.state.sound_analysis.as_deref()
    }

    /// Of the text as it is now, errors and all.
    pub fn fresh_analysis(&self) -> Option<&Analysis> {
        let (revision, analysis) = self.state.analysis.as_ref()?;
        (*revision == self.input().revision).then_some(analysis)
    }

    /// The task that follows typing.
    pub fn live_task(&self) -> Task {
        self.state.live_task()
    }

    pub fn live(&self) -> Option<&Run> {
        self.run(&self.live_task())
    }

    /// The latest run of that kind of task, whatever its arguments.
    pub fn run(&self, task: &Task) -> Option<&Run> {
        self.state.run(task)
    }

    /// The latest run of each kind, the oldest first.
    pub fn runs(&self) -> &[Run] {
        &self.state.runs
    }

    pub fn is_stale(&self, run: &Run) -> bool {
        !run.input.agrees_on(&run.task, self.input())
    }

    pub fn is_running(&self, task: &Task) -> bool {
        self.state.running.as_ref().is_some_and(|running| same_kind(running, task))
    }

    pub fn is_busy(&self) -> bool {
        self.state.busy
    }

    /// Runs the task with no time limit, in place of whatever is running.
    pub fn start(&self, task: Task) {
        self.send.emit(Action::Start(task, None));
    }

    pub fn start_at_depth(&self, task: Task, depth: usize) {
        self.send.emit(Action::Start(task, Some(depth)));
    }

    pub fn stop(&self) {
        self.send.emit(Action::Stop);
    }

    /// A quick request to the resident worker. Returns its final event.
    pub async fn ask(&self, input: &Input, job: Job) -> EventBody {
        let (sender, receiver) = yew::platform::pinned::oneshot::channel();
        let sender = RefCell::new(Some(sender));
        let on_answer = Callback::from(move |body| drop(sender.take().map(|to| to.send(body))));
        let _ticket = self.resident.ask(input.request(job), on_answer);
        receiver.await.expect("the ticket holds the sender until it has answered")
    }

    /// Opens another document. Edits to the present one are kept as a draft.
    pub fn open(&self, link: Link) {
        self.send.emit(Action::Open(Box::new(link), None));
    }

    pub fn open_draft(&self, link: Link, draft: DraftRef) {
        self.send.emit(Action::Open(Box::new(link), Some(draft)));
    }

    pub fn drafts(&self) -> &RefCell<Drafts> {
        &self.drafts
    }

    /// Names the language, so that the link outlives any change in how languages are told apart.
    pub fn link(&self) -> Link {
        let mut link = self.state.link();
        link.document.language = Some(self.language());
        link
    }

    pub fn rename(&self, name: String) {
        self.send.emit(Action::Rename(name));
    }

    /// One edit, which the editor can undo.
    pub fn set_text(&self, text: String) {
        self.send.emit(Action::Rewrite(text));
    }

    /// Changes with each call of [`Self::set_text`].
    pub fn rewritten(&self) -> u32 {
        self.state.rewritten
    }

    /// The editor's own text has changed. `is_whole` says that nothing is left of the old one.
    pub fn note_typing(&self, text: String, is_whole: bool) {
        self.send.emit(if is_whole { Action::Replace(text) } else { Action::Edit(text) });
    }

    pub fn set_language(&self, language: Language) {
        self.send.emit(Action::SetLanguage(language));
    }

    pub fn set_settings(&self, settings: Settings) {
        self.send.emit(Action::SetSettings(settings));
    }

    /// Selects the place in the editor.
    pub fn reveal(&self, location: Location) {
        self.send.emit(Action::Reveal(location));
    }

    /// A new allocation each time that a place is revealed.
    pub fn revealed(&self) -> Option<&Rc<Location>> {
        self.state.revealed.as_ref()
    }

    pub fn trace(&self) -> &Rc<Vec<Move>> {
        &self.state.trace
    }

    pub fn set_trace(&self, moves: Vec<Move>) {
        self.send.emit(Action::SetTrace(moves));
    }

    pub fn show_trace(&self, sizes: Option<Sizes>, moves: Vec<Move>) {
        self.send.emit(Action::ShowTrace(sizes, moves));
    }

    pub fn tab(&self) -> Tab {
        let mut candidates = [self.state.tab, Tab::Exercise].into_iter();
        candidates.find(|tab| tab.applies(self)).unwrap_or_default()
    }

    pub fn coursework(&self) -> Option<&Coursework> {
        self.state.coursework.as_deref()
    }

    pub fn answer(&self) -> orrery_api::Answer {
        self.state.answer()
    }

    pub fn is_authoring(&self) -> bool {
        self.state.authoring
    }

    pub fn set_tab(&self, tab: Tab) {
        self.send.emit(Action::SetTab(tab));
    }

    pub fn notices(&self) -> &[String] {
        &self.state.notices
    }

    pub fn notify(&self, message: impl Into<String>) {
        self.send.emit(Action::Notify(message.into()));
    }

    pub fn dismiss(&self, message: String) {
        self.send.emit(Action::Dismiss(message));
    }

    /// The memory budget of a long run.
    pub fn megabytes(&self) -> u32 {
        self.state.megabytes
    }

    pub fn set_megabytes(&self, megabytes: u32) {
        self.send.emit(Action::SetMegabytes(megabytes));
    }
}
