//! Keeps work from being lost: edits go to a draft, and the tab remembers what it was showing.

use std::cell::RefCell;
use std::rc::Rc;

use orrery_api::Link;
use serde::{Deserialize, Serialize};

use crate::browser::{self, Store};
use crate::drafts::{DraftRef, Drafts};

const TAB_KEY: &str = "orrery.tab.v1";

#[derive(Serialize, Deserialize)]
struct TabRecord {
    content: Link,
    draft: Option<DraftRef>,
    /// The link that the address bar showed, if any.
    fragment: String,
}

#[derive(Default)]
pub struct Keeper {
    pub drafts: Rc<RefCell<Drafts>>,
    draft: Option<DraftRef>,
    /// The text has changed since it was last saved.
    edited: bool,
}

impl Keeper {
    /// What the tab showed before a reload, unless the address now holds another link.
    pub fn restore() -> Option<(Link, Option<DraftRef>)> {
        let record: TabRecord = serde_json::from_str(&tab_store()?.get(TAB_KEY)?).ok()?;
        (record.fragment == browser::fragment()).then_some((record.content, record.draft))
    }

    pub fn note_edit(&mut self) {
        self.edited = true;
    }

    /// Saves the document that is being left. The next may be a draft already.
    pub fn leave(&mut self, content: &Link, next: Option<DraftRef>) {
        self.save_draft(content);
        self.draft = next;
    }

    fn save_draft(&mut self, content: &Link) {
        let mut drafts = self.drafts.borrow_mut();
        self.draft.take_if(|draft| drafts.was_deleted(&draft.id));
        let is_work = std::mem::take(&mut self.edited) || self.draft.is_some();
        if is_work && !content.document.text.trim().is_empty() {
            self.draft = Some(drafts.save(self.draft.take(), content));
        }
    }

    pub fn save(&mut self, content: Link) {
        self.save_draft(&content);
        let record =
            TabRecord { content, draft: self.draft.clone(), fragment: browser::fragment() };
        let json = serde_json::to_string(&record).expect("a record has only string keys");
        if let Some(store) = tab_store()
            && !store.set(TAB_KEY, &json)
        {
            store.remove(TAB_KEY);
        }
    }
}

/// The iframes of one page share their tab's storage, so an embedded view does without.
fn tab_store() -> Option<Store> {
    (!browser::is_embedded()).then(Store::of_tab)
}
