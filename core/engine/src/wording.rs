//! The sentences that every language's reports share.

use itertools::Itertools;
pub use orrery_api::counted;
use orrery_api::{Message, PropertyReport, Severity, Sizes, Verdict};

/// "a", "a and b", "a, b and c", "a, b, c and 4 more".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    match &names.into_iter().collect_vec()[..] {
        [] => String::new(),
        [only] => (*only).into(),
        all @ [_, _, _, _, _, ..] => format!("{} and {} more", all[..3].join(", "), all.len() - 3),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// "node0 → node1, node1 → node0".
pub(crate) fn renaming(moves: impl Iterator<Item = [String; 2]>) -> String {
    moves.map(|[from, to]| format!("{from} → {to}")).join(", ")
}

/// What the properties with the worst verdict have in common, such as "mutex holds at node=3".
/// `scope` is "at node=3" or "at every size". The sentence has no full stop.
pub fn headline(properties: &[PropertyReport], scope: &str) -> String {
    let verdict = Verdict::overall(properties.iter().map(|property| property.verdict));
    let worst = properties.iter().filter(|property| property.verdict == verdict).collect_vec();
    let [first, others @ ..] = &worst[..] else {
        return format!("There is no property to judge {scope}");
    };
    let names = match others.len() {
        0..3 => listed(worst.iter().map(|property| &*property.name)),
        more => format!("{} and {more} more properties", first.name),
    };
    let (is, holds) = if others.is_empty() { ("is", "holds") } else { ("are", "hold") };
    match verdict {
        Verdict::Violated => {
            let place = first.sizes.as_ref().map_or(scope.into(), Sizes::place);
            match (first.steps, first.loop_start) {
                (Some(0), None) => {
                    format!("{} is violated in an initial state {place}", first.name)
                }
                (Some(steps), None) => {
                    format!("{} is violated after {} {place}", first.name, counted(steps, "step"))
                }
                _ => format!("{} is violated {place}", first.name),
            }
        }
        Verdict::Unknown => match &first.reason {
            Some(reason) => format!("{names} {is} undecided {scope}: {reason}"),
            None => format!("{names} {is} undecided {scope}"),
        },
        Verdict::NotInductive => format!("{names} {is} not inductive, but may still be true"),
        Verdict::Vacuous => format!("There is no initial state {scope}"),
        Verdict::Unmet => format!("{names} cannot be met {scope}"),
        Verdict::Bounded => format!("{names} {is} not violated {scope}"),
        Verdict::Holds => format!("{names} {holds} {scope}"),
        Verdict::Proved => format!("{names} {is} proved {scope}"),
        Verdict::Reachable => format!("{names} can be reached"),
        Verdict::Error | Verdict::Ok => format!("{names} {is} not judged"),
    }
}

pub(crate) fn errors(messages: &[Message]) -> String {
    let errors = messages.iter().filter(|each| each.severity == Severity::Error).collect_vec();
    let Some(first) = errors.first() else { return "There is an error.".into() };
    let place = first.location.map_or(String::new(), |at| format!(" on line {}", at.line));
    match errors.len() {
        1 => format!("Error{place}: {}.", first.message),
        count => format!("{count} errors, the first{place}: {}.", first.message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_naturally() {
        assert_eq!(counted(1, "orbit"), "1 orbit");
        assert_eq!(counted(1234567, "state"), "1,234,567 states");
        assert_eq!(counted(u128::MAX, "state"), "about 3.40×10^38 states");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(listed(["a", "b", "c", "d", "e"]), "a, b, c and 2 more");
    }
}
