//! The model of a text, in whichever language it is.

use orrery_api::{Language, Settings};

use crate::Model;
use crate::first_order::FirstOrder;
use crate::mercury::Mercury;
use crate::threshold::Threshold;

pub fn open<'a>(language: Language, text: &'a str, settings: &Settings) -> Box<dyn Model + 'a> {
    match language {
        Language::Ivy | Language::Mypyvy => Box::new(FirstOrder::open(text, language, settings)),
        Language::Mercury => Box::new(Mercury::new(text)),
        Language::Threshold => Box::new(Threshold::new(text)),
    }
}
