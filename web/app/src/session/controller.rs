//! What each action does to the state. A change to the input is analysed at once; when typing
//! pauses, the input settles, and the task that follows typing runs on it.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use orrery_api::{
    Document, EditorAnswer, EditorQuery, EventBody, Job, Language, Link, Progress, Settings,
    Severity, Task, with_plain_line_endings,
};
use yew::Callback;

use super::action::Action;
use super::keeper::Keeper;
use super::schedule::Schedule;
use super::{Input, Session, State};
use crate::browser::{self, Store};
use crate::coursework::Coursework;
use crate::drafts::DraftRef;
use crate::tabs::Tab;
use crate::workers::{Outcome, Resident, Ticket};

const TYPING_PAUSE_MILLIS: u32 = 150;
const SAVE_MILLIS: u32 = 300;
const BUSY_MILLIS: u32 = 200;
const MEMORY_KEY: &str = "orrery.megabytes";
const DEFAULT_MEGABYTES: u32 = 1024;
const NOT_SAVED: &str = "This browser would not store your draft: its storage is full or blocked. \
    Download the file to keep your work.";

pub struct Controller {
    state: Rc<State>,
    pub progress: Progress,
    send: Callback<Action>,
    resident: Resident,
    schedule: Schedule,
    keeper: Keeper,
    analysing: Option<Ticket>,
    typing: Option<Timeout>,
    saving: Option<Timeout>,
    becoming_busy: Option<Timeout>,
}

impl Controller {
    /// `send` must lead to [`Self::handle`].
    pub fn start(send: Callback<Action>) -> Self {
        let mut controller = Self {
            state: Rc::new(blank_state()),
            progress: Progress::default(),
            resident: Resident::start(),
            schedule: Schedule::new(send.reform(Action::Heard)),
            send,
            keeper: Keeper::default(),
            analysing: None,
            typing: None,
            saving: None,
            becoming_busy: None,
        };
        if let Some((link, draft)) = Keeper::restore() {
            controller.open(link, draft);
        } else if !controller.open_fragment() {
            controller.open(orrery_gallery::first(), None);
        }
        controller
    }

    pub fn session(&self) -> Session {
        Session {
            state: self.state.clone(),
            send: self.send.clone(),
            resident: self.resident.clone(),
            drafts: self.keeper.drafts.clone(),
        }
    }

    pub fn handle(&mut self, action: Action) {
        self.act(action);
        if self.schedule.advance() {
            self.progress = Progress::default();
            self.becoming_busy = Some(self.after(BUSY_MILLIS, Action::StillRunning));
        }
        if self.schedule.running() != self.state.running.as_ref() {
            let state = Rc::make_mut(&mut self.state);
            state.running = self.schedule.running().cloned();
            state.busy &= state.running.is_some();
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Open(link, draft) => {
                browser::clear_fragment();
                self.open(*link, draft);
            }
            Action::OpenFragment => drop(self.open_fragment()),
            Action::Rename(name) => {
                self.keeper.note_edit();
                self.change_kept().name = name;
            }
            Action::Edit(text) => self.edit(text, self.state.input.document.language),
            Action::Rewrite(text) => {
                self.change().rewritten += 1;
                self.edit(text, self.state.input.document.language);
            }
            Action::Replace(text) => {
                // Another text altogether, perhaps in another language. The last keeps its draft.
                self.keeper.leave(&self.state.link(), None);
                self.edit(text, None);
            }
            Action::SetLanguage(language) => {
                self.edit(self.state.input.document.text.clone(), Some(language));
            }
            Action::SetSettings(settings) => self.set_settings(settings),
            Action::SetTrace(moves) => {
                self.change_kept().trace = moves.into();
                self.keep_answer();
            }
            Action::ShowTrace(sizes, moves) => {
                if let Some(sizes) = sizes {
                    self.set_settings(Settings { sizes, ..self.state.input.settings.clone() });
                }
                self.change_kept().trace = moves.into();
                self.change().tab = Tab::Step;
            }
            Action::SetTab(tab) => {
                self.change_kept().tab = tab;
                self.change().authoring |= tab == Tab::Author;
            }
            Action::SetMegabytes(megabytes) => {
                Store::lasting().set(MEMORY_KEY, &megabytes.to_string());
                self.change().megabytes = megabytes;
            }
            Action::Reveal(location) => self.change().revealed = Some(location.into()),
            Action::Notify(message) => self.notify(message),
            Action::Dismiss(message) => self.change().notices.retain(|each| *each != message),
            Action::Want(task) => self.schedule.want(Rc::make_mut(&mut self.state), task),
            Action::Start(task, depth) => {
                self.schedule.start(Rc::make_mut(&mut self.state), task, depth);
                self.change().busy = true;
                if self.state.analysis.is_none() {
                    self.analyse();
                }
            }
            Action::Stop => self.schedule.stop(Rc::make_mut(&mut self.state)),
            Action::Analysed(body) => self.analysed(body),
            Action::TypingPaused => {
                self.typing = None;
                self.settle();
            }
            Action::Heard(Outcome::Event(EventBody::Progress(progress))) => {
                self.progress = progress
            }
            Action::Heard(outcome) => self.schedule.receive(Rc::make_mut(&mut self.state), outcome),
            Action::StillRunning if self.state.running.is_some() => self.change().busy = true,
            Action::StillRunning => {}
            Action::Save => self.save(),
        }
    }

    fn change(&mut self) -> &mut State {
        Rc::make_mut(&mut self.state)
    }

    /// For a change that must survive a reload.
    fn change_kept(&mut self) -> &mut State {
        if self.saving.is_none() {
            self.saving = Some(self.after(SAVE_MILLIS, Action::Save));
        }
        self.change()
    }

    fn after(&self, millis: u32, action: Action) -> Timeout {
        let send = self.send.clone();
        Timeout::new(millis, move || send.emit(action))
    }

    fn notify(&mut self, message: String) {
        if !self.state.notices.contains(&message) {
            self.change().notices.push(message);
        }
    }

    fn save(&mut self) {
        self.saving = None;
        let had_stranded = self.keeper.drafts.borrow().has_stranded();
        self.keeper.save(self.state.link());
        if !had_stranded && self.keeper.drafts.borrow().has_stranded() {
            self.notify(NOT_SAVED.into());
        }
    }

    /// Says whether the address held a link that opened.
    fn open_fragment(&mut self) -> bool {
        let fragment = browser::fragment();
        if fragment.is_empty() {
            return false;
        }
        match Link::from_fragment(&fragment) {
            Ok(link) => {
                self.open(link, None);
                true
            }
            Err(error) => {
                self.notify(format!("That link could not be opened, because {error}."));
                browser::clear_fragment();
                false
            }
        }
    }

    fn keep_answer(&self) {
        if let Some(work) = &self.state.coursework {
            let now = self.state.answer();
            work.record(|kept| (kept.answer.text, kept.answer.trace) = (now.text, now.trace));
        }
    }

    fn take_coursework(&mut self, link: &mut Link) -> Option<Rc<Coursework>> {
        let opened = Coursework::open(link.assignment.take()?);
        let complain = |why: &_| self.notify(format!("The exercise could not be opened: {why}."));
        let work = opened.inspect_err(complain).ok()?;
        work.resume(link);
        link.tab.get_or_insert(Tab::Exercise.name().into());
        Some(work.into())
    }

    fn open(&mut self, mut link: Link, draft: Option<DraftRef>) {
        let coursework = self.take_coursework(&mut link);
        self.keeper.leave(&self.state.link(), draft);
        self.schedule.stop(Rc::make_mut(&mut self.state));
        let old = self.change();
        *old = State {
            name: link.name.unwrap_or_else(|| "Untitled".into()),
            opened: old.opened + 1,
            input: old.input.clone(),
            trace: link.trace.into(),
            tab: (Tab::ALL.into_iter().find(|tab| Some(tab.name()) == link.tab.as_deref()))
                .unwrap_or_default(),
            notices: std::mem::take(&mut old.notices),
            megabytes: old.megabytes,
            coursework,
            authoring: old.authoring || link.tab.as_deref() == Some(Tab::Author.name()),
            ..blank_state()
        };
        self.typing = None;
        self.revise(link.document, link.settings);
    }

    fn edit(&mut self, text: String, language: Option<Language>) {
        if !browser::is_embedded() {
            browser::clear_fragment();
        }
        self.keeper.note_edit();
        self.typing = Some(self.after(TYPING_PAUSE_MILLIS, Action::TypingPaused));
        self.revise(Document { language, text }, self.state.input.settings.clone());
        self.keep_answer();
    }

    fn set_settings(&mut self, settings: Settings) {
        if settings != self.state.input.settings {
            self.revise(self.state.input.document.clone(), settings);
        }
    }

    fn revise(&mut self, mut document: Document, settings: Settings) {
        // The editor counts every line break as one unit, and offsets must agree with it.
        if document.text.contains('\r') {
            document.text = with_plain_line_endings(&document.text);
        }
        let input = Input { revision: self.state.input.revision + 1, document, settings };
        self.change_kept().input = input.into();
        self.analyse();
    }

    fn analyse(&mut self) {
        let request = self.state.input.request(Job::Editor(EditorQuery::Analyse));
        self.analysing = Some(self.resident.ask(request, self.send.reform(Action::Analysed)));
    }

    fn analysed(&mut self, body: EventBody) {
        self.analysing = None;
        let revision = self.state.input.revision;
        self.change().analysis = match body {
            EventBody::Editor(EditorAnswer::Analysis(analysis)) => {
                Some((revision, analysis.into()))
            }
            _ => None,
        };
        self.settle();
    }

    fn settle(&mut self) {
        if self.typing.is_some() || self.analysing.is_some() {
            return;
        }
        let state = Rc::make_mut(&mut self.state);
        // With no analysis, as after a crash, the run itself finds out whether the text is sound.
        if let Some((_, analysis)) = state.analysis.clone() {
            if analysis.diagnostics.iter().any(|message| message.severity == Severity::Error) {
                return self.schedule.follow(state, Task::Check);
            }
            // A size outlives its sort when that is renamed, and the bar cannot remove it.
            let mut settings = state.input.settings.clone();
            settings.sizes.0.retain(|name, _| analysis.sizes.iter().any(|size| size.name == *name));
            if settings != state.input.settings {
                return self.set_settings(settings);
            }
            state.sound_analysis = Some(analysis);
        }
        state.checked = Some(state.input.clone());
        self.schedule.follow(state, state.live_task());
    }
}

fn blank_state() -> State {
    let megabytes = Store::lasting().get(MEMORY_KEY).and_then(|text| text.parse().ok());
    let input = Input { revision: 0, document: Document::default(), settings: Settings::default() };
    State {
        name: String::new(),
        opened: 0,
        rewritten: 0,
        input: input.into(),
        checked: None,
        analysis: None,
        sound_analysis: None,
        runs: vec![],
        running: None,
        busy: false,
        trace: Rc::default(),
        tab: Tab::default(),
        coursework: None,
        authoring: false,
        revealed: None,
        notices: vec![],
        megabytes: megabytes.unwrap_or(DEFAULT_MEGABYTES),
    }
}
