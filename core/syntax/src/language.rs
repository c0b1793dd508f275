//! The two languages, their dialects and their reserved words.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Ivy,
    Mypyvy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Ivy16,
    /// Also 1.8.
    Ivy17,
    /// A bare symbol in a transition is the state after it, and `old(..)` the state before.
    MypyvyOld,
    /// A bare symbol in a transition is the state before it, and `new(..)` the state after.
    MypyvyNew,
}

impl Language {
    /// A text in neither language is read as Ivy.
    pub fn detect(text: &str) -> Self {
        match orrery_logic::Language::detect(text) {
            orrery_logic::Language::Mypyvy => Self::Mypyvy,
            _ => Self::Ivy,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ivy => "Ivy",
            Self::Mypyvy => "mypyvy",
        }
    }

    /// The dialect of a text that gives no sign of one.
    pub fn current_dialect(self) -> Dialect {
        match self {
            Self::Ivy => Dialect::Ivy17,
            Self::Mypyvy => Dialect::MypyvyNew,
        }
    }

    /// Whether a name that nothing binds stands for every element of its sort.
    pub(crate) fn is_variable(self, name: &str) -> bool {
        match self {
            Self::Ivy => name.starts_with(|c: char| c.is_ascii_uppercase()),
            Self::Mypyvy => {
                name.contains(|c: char| c.is_ascii_uppercase())
                    && !name.contains(|c: char| c.is_ascii_lowercase())
            }
        }
    }

    /// What the language calls a sort.
    pub(crate) fn sort_word(self) -> &'static str {
        match self {
            Self::Ivy => "type",
            Self::Mypyvy => "sort",
        }
    }
}

#[rustfmt::skip]
const IVY: &[&str] = &[
    "action", "after", "assert", "assume", "axiom", "call", "conjecture", "definition", "derived",
    "else", "exists", "export", "false", "forall", "function", "ghost", "if", "individual", "init",
    "instance", "instantiate", "invariant", "isolate", "local", "maximizing", "minimizing",
    "module", "object", "private", "relation", "returns", "some", "this", "true", "trusted", "type",
    "var", "with",
];
const IVY_SINCE_17: &[&str] = &["ensure", "finite", "implementation", "require", "specification"];

#[rustfmt::skip]
const MYPYVY: &[&str] = &[
    "any", "assert", "axiom", "constant", "definition", "derived", "distinct", "else", "exists",
    "false", "forall", "function", "if", "immutable", "in", "init", "invariant", "let", "modifies",
    "mutable", "new", "onestate", "relation", "safety", "sat", "sort", "then", "theorem", "trace",
    "transition", "true", "twostate", "unsat", "zerostate",
];

/// Keywords only where the grammar expects them: today's mypyvy allows them as names.
pub(crate) const AUTOMATON_WORDS: &[&str] =
    &["assume", "automaton", "global", "phase", "self", "sketch"];

impl Dialect {
    pub fn language(self) -> Language {
        match self {
            Self::Ivy16 | Self::Ivy17 => Language::Ivy,
            Self::MypyvyOld | Self::MypyvyNew => Language::Mypyvy,
        }
    }

    pub(crate) fn keywords(self) -> impl Iterator<Item = &'static str> {
        let (common, own): (_, &[&str]) = match self {
            Self::Ivy16 => (IVY, &[]),
            Self::Ivy17 => (IVY, IVY_SINCE_17),
            Self::MypyvyOld => (MYPYVY, &["old"]),
            Self::MypyvyNew => (MYPYVY, &[]),
        };
        common.iter().chain(own).copied()
    }

    pub(crate) fn is_keyword(self, word: &str) -> bool {
        self.keywords().any(|keyword| keyword == word)
    }
}
