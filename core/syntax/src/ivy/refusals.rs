//! The parts of Ivy beyond protocol modelling, by the word that introduces each.

pub fn refused_feature(word: &str) -> Option<&'static str> {
    Some(match word {
        "interpret" => "interpreted types",
        "include" | "using" => "other files",
        "temporal" | "globally" | "eventually" | "progress" | "rely" | "$" => "temporal formulas",
        "proof" | "theorem" | "schema" | "property" | "explicit" | "unprovable" | "named" => {
            "proof scripts"
        }
        "while" | "for" => "loops",
        "before" | "around" | "implement" | "mixin" | "execute" | "mixord" | "scenario" => {
            "monitors"
        }
        "import" | "delegate" => "calls to the environment",
        "struct" | "destructor" | "field" | "constructor" | "variant" | "isa" => "structured types",
        "class" | "subclass" | "method" => "classes",
        "extract" | "process" | "parameter" | "attribute" | "debug" | "thunk" | "global"
        | "common" => "compiler directives",
        "macro" | "alias" | "let" | "autoinstance" => "macros",
        "concept" | "update" => "concept spaces and update patterns",
        "old" => "earlier values",
        _ => return None,
    })
}
