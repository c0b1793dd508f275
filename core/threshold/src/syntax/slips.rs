//! Advice for the slips that people make when they type a model from a paper or another language.

use orrery_logic::closest_name;

use super::Token;

const KEYWORDS: [&str; 9] = [
    "PARAMETERS",
    "PARAMETER_RELATION",
    "LAYERS",
    "STATES",
    "CASE",
    "WITH",
    "VERIFY",
    "IF",
    "THEN",
];

/// A hint about an unexpected piece of text.
pub fn hint_for(previous: Token, found: &str) -> Option<String> {
    let hint = match (previous, found) {
        (Token::Minus, ">") | (_, "→" | "⇒") => "implication is written `->`",
        (_, "=") => "equality is written `==`, and implication `->`",
        (Token::And, "&") | (_, "∧" | "and") => "conjunction is written `&`",
        (Token::Or, "|") | (_, "∨" | "or") => "disjunction is written `|`",
        (_, "¬" | "~") => "negation is written `!`",
        (_, "≤" | "≥" | "≠") => "write `<=`, `>=` or `!=`",
        (_, "/") => "there is no division: multiply the other side. Comments start with `#`",
        (_, "-") => "there is no unary minus: write `0 - x`, or move the term to the other side",
        (_, ".") => "a name has no space around its dot, as in `R.0`",
        (_, "\u{a0}") => "this is a no-break space: type an ordinary one",
        (_, "PARAMETER") => "did you mean `PARAMETERS` or `PARAMETER_RELATION`?",
        _ => return closest_name(found, KEYWORDS).map(|word| format!("did you mean `{word}`?")),
    };
    Some(hint.into())
}
