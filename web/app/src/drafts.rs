//! Edited texts, kept in the browser. Each is one entry of local storage, so tabs share no index.

use std::collections::BTreeMap;

use orrery_api::Link;
use serde::{Deserialize, Serialize};

use crate::browser::Store;

/// The key names the version of the format, which every later release must read.
const PREFIX: &str = "orrery.draft.v1.";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// Milliseconds since 1970. It also tells one save of a draft from the next.
    pub saved: u64,
    pub content: Link,
}

/// A draft, as of the save that this tab last read or wrote.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DraftRef {
    pub id: String,
    pub saved: u64,
}

#[derive(Default)]
pub struct Drafts {
    /// Those that the browser refused to store. They last as long as the page.
    stranded: BTreeMap<String, Draft>,
    /// Those that the user deleted from this page, and that it must not save again.
    deleted: Vec<String>,
}

impl Drafts {
    /// Replaces `previous`, unless another tab has saved to it since: then this becomes a new draft.
    pub fn save(&mut self, previous: Option<DraftRef>, content: &Link) -> DraftRef {
        let now = js_sys::Date::now() as u64;
        let stored = previous.as_ref().and_then(|previous| self.get(&previous.id));
        let (id, saved) = match previous.zip(stored) {
            Some((DraftRef { id, .. }, Draft { saved, content: same })) if same == *content => {
                return DraftRef { id, saved };
            }
            Some((DraftRef { id, saved }, stored)) if stored.saved == saved => {
                (id, now.max(saved + 1))
            }
            _ => (fresh_id(), now),
        };
        let draft = Draft { saved, content: content.clone() };
        let json = serde_json::to_string(&draft).expect("a draft has only string keys");
        if Store::lasting().set(&key(&id), &json) {
            self.stranded.remove(&id);
        } else {
            self.stranded.insert(id.clone(), draft);
        }
        DraftRef { id, saved }
    }

    pub fn has_stranded(&self) -> bool {
        !self.stranded.is_empty()
    }

    /// The newest first.
    pub fn list(&self) -> Vec<(String, Draft)> {
        let keys = Store::lasting().keys();
        let stored = keys.iter().filter_map(|key| key.strip_prefix(PREFIX));
        let stored = stored.filter(|id| !self.stranded.contains_key(*id));
        let ids = stored.chain(self.stranded.keys().map(String::as_str));
        let mut drafts: Vec<_> = ids.filter_map(|id| Some((id.into(), self.get(id)?))).collect();
        drafts.sort_by_key(|(_, draft)| std::cmp::Reverse(draft.saved));
        drafts
    }

    pub fn delete(&mut self, id: &str) {
        self.stranded.remove(id);
        self.deleted.push(id.into());
        Store::lasting().remove(&key(id));
    }

    pub fn was_deleted(&self, id: &str) -> bool {
        self.deleted.iter().any(|each| each == id)
    }

    fn get(&self, id: &str) -> Option<Draft> {
        let stored = || serde_json::from_str(&Store::lasting().get(&key(id))?).ok();
        self.stranded.get(id).cloned().or_else(stored)
    }
}

fn key(id: &str) -> String {
    format!("{PREFIX}{id}")
}

fn fresh_id() -> String {
    format!("{:x}", js_sys::Math::random().to_bits())
}
