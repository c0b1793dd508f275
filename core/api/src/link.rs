//! Share links. `docs/playground.md` describes the format, which every later release must open.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::{Assignment, Document, HandIn, Move, Settings, limits};

const VERSION: &str = "v1";
/// Room for the longest source once it is escaped as JSON, and for a long trace.
const UNPACKED_BYTES: usize = 8 * limits::SOURCE_BYTES;

/// All that a link holds. Fields that this release does not know are skipped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// What to call the document: a title or a file name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub document: Document,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Move>,
    /// The exercise that the document answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Assignment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand_in: Option<HandIn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    Damaged,
    TooLarge,
    Newer,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Damaged => "the link is damaged: it may have been cut short when it was copied",
            Self::TooLarge => "the link's text is over the limit of 1 MB",
            Self::Newer => "the link was made by a newer release of Orrery",
        })
    }
}

impl std::error::Error for LinkError {}

impl Link {
    /// The part of the address after `#`.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let json = serde_json::to_vec(self).expect("a link has only string keys");
        if self.is_too_large() || json.len() > UNPACKED_BYTES {
            return Err(LinkError::TooLarge);
        }
        Ok(pack(&json))
    }

    /// Takes a fragment with or without its `#`, or a whole address.
    pub fn from_fragment(address: &str) -> Result<Self, LinkError> {
        let fragment = address.split_once('#').map_or(address, |(_, fragment)| fragment);
        let json = String::from_utf8(unpack(fragment)?).map_err(|_| LinkError::Damaged)?;
        let link: Self = serde_json::from_str(&json).map_err(|_| LinkError::Damaged)?;
        if link.is_too_large() { Err(LinkError::TooLarge) } else { Ok(link) }
    }

    fn is_too_large(&self) -> bool {
        self.document.text.len() > limits::SOURCE_BYTES
    }
}

fn pack(json: &[u8]) -> String {
    format!("{VERSION}={}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json, 9)))
}

fn unpack(fragment: &str) -> Result<Vec<u8>, LinkError> {
    let (version, payload) = fragment.split_once('=').ok_or(LinkError::Damaged)?;
    if version != VERSION {
        let number = version.strip_prefix('v').and_then(|number| number.parse::<u32>().ok());
        return Err(if number > Some(1) { LinkError::Newer } else { LinkError::Damaged });
    }
    if payload.len() > 2 * UNPACKED_BYTES {
        return Err(LinkError::TooLarge);
    }
    // A link pasted into prose often picks up the punctuation that follows it.
    let payload = payload.trim_end().trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']']);
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| LinkError::Damaged)?;
    decompress_to_vec_zlib_with_limit(&packed, UNPACKED_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        _ => LinkError::Damaged,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    /// Never change this: links like it are in people's course notes.
    const PINNED: &str = "\
        v1=eNotj8FRxDAMRVvJiGsOMHBKDXQAHISj9RpiydjKzoZMZjhSAFcKoR0qoASkwM3y-1__awXGTDDArYRn6GGUM\
        GdihWGFCTnOGJ2m02JQ6WwAdCnUsYzUXXTf728_nx9f9wxbD41UE8fm5pZeaX-4EIbrHl5mqXM2f8YnqUkXt4xU9\
        AjDTQ9SNAnvFuKY2GPpXKYUksJmUsVH-2pKxatUDKa4WwGD-5wQj0awxv2CfZOKAW9wZeRQJf-Pl54djpLCX8lJm\
        l92wKmRhT1sv_2zX24";

    fn sample() -> Link {
        let pair = |key: &str, value: &str| (key.to_owned(), value.to_owned());
        Link {
            name: Some("Lock".into()),
            document: Document {
                language: Some(Language::Ivy), text: "type node # ∀𝔹\n".into()
            },
            settings: Settings {
                sizes: "node=3,quorum=majority".parse().unwrap(),
                depth: Some(4),
                options: [pair("engine", "explicit")].into(),
            },
            tab: Some("step".into()),
            trace: vec![Move {
                action: "send".into(),
                arguments: [pair("to", "node1"), pair("from", "node0")].into(),
                choices: [pair("lost", "false")].into(),
            }],
            ..Link::default()
        }
    }

    #[test]
    fn the_pinned_link_opens_whole() {
        let link = Link::from_fragment(&format!("https://example.org/orrery/#{PINNED}).")).unwrap();
        assert_eq!(link, sample());
        assert_eq!(link.trace[0].to_string(), "send(node1, node0)");
    }

    #[test]
    fn any_text_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..100 {
            let mut link = sample();
            let character = |_| if random.bool() { random.char(..) } else { random.char(..'~') };
            link.document.text = (0..length).map(character).collect();
            assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));
        }
    }

    #[test]
    fn a_cut_or_altered_link_never_opens_as_something_else() {
        for end in 0..PINNED.len() {
            assert_eq!(Link::from_fragment(&PINNED[..end]), Err(LinkError::Damaged));
        }
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let mut fragment = PINNED.to_owned();
            let at = random.usize(..fragment.len());
            fragment.replace_range(at..=at, &random.char(..'\u{100}').to_string());
            assert!(Link::from_fragment(&fragment).ok().is_none_or(|link| link == sample()));
        }
    }

    #[test]
    fn a_mangled_link_is_refused_or_can_be_shared_again() {
        let json = serde_json::to_string(&sample()).unwrap();
        for seed in orrery_random::fuzz_seeds(2000) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut json = orrery_random::mangle(&json, &mut random).into_bytes();
            if random.bool() && !json.is_empty() {
                let at = random.usize(..json.len());
                json[at] = random.choice(*b"{}[]\",:-19e\\\xff").unwrap();
            }
            if let Ok(link) = Link::from_fragment(&pack(&json)) {
                assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));
            }
        }
        let nested = format!(r#"{{"later":{}"#, "[".repeat(100_000));
        assert_eq!(Link::from_fragment(&pack(nested.as_bytes())), Err(LinkError::Damaged));
    }

    #[test]
    fn limits_and_versions_are_told_from_damage() {
        let mut link = sample();
        link.document.text = "#".repeat(limits::SOURCE_BYTES);
        assert!(Link::from_fragment(&link.to_fragment().unwrap()).is_ok());
        link.document.text.push('#');
        assert_eq!(link.to_fragment(), Err(LinkError::TooLarge));
        for json in [serde_json::to_vec(&link).unwrap(), vec![b' '; UNPACKED_BYTES + 1]] {
            assert_eq!(Link::from_fragment(&pack(&json)), Err(LinkError::TooLarge));
        }
        assert_eq!(Link::from_fragment("#v2=abc"), Err(LinkError::Newer));
    }
}
