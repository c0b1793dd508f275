//! Ivy 1.6 to 1.8: parse, expand modules, declare, check each statement, then run each action
//! symbolically.

mod assignments;
mod ast;
mod branches;
mod declare;
mod execute;
mod flatten;
mod lower;
mod parse_declarations;
mod parse_statements;
mod program;
mod refusals;
mod statements;

use orrery_logic::{Protocol, Span};
pub use refusals::refused_feature;

use crate::Dialect;
use crate::check::Context;
use crate::lexer::{self, Kind};
use crate::parser::Parser;
use crate::report::Report;

/// The protocol, if there is no error, is still over the draft's signature.
pub fn compile(text: &str) -> (Context, Option<Protocol>) {
    let mut report = Report::new(text);
    let dialect = dialect(text, &mut report);
    let mut parser = Parser::new(text, dialect, report);
    let declarations = parser.ivy_file();
    let mut context = Context::new(parser);
    let program = declare::program(&mut context, &declarations);
    let is_sound = !context.report.has_errors();
    let protocol = is_sound.then(|| lower::protocol(&mut context, &program).ok()).flatten();
    (context, protocol)
}

fn dialect(text: &str, report: &mut Report) -> Dialect {
    let mut comments = lexer::scan(text).take_while(|token| token.kind == Kind::Comment);
    let Some(header) = comments.find(|comment| comment.text.starts_with("#lang")) else {
        let first = lexer::scan(text).next().map_or(0, |token| token.span.start);
        let message = "there is no `#lang` line, so this is read as Ivy 1.7";
        report.warn(Span::new(first, first), message, "start the file with `#lang ivy1.7`");
        return Dialect::Ivy17;
    };
    match header.text["#lang".len()..].split_whitespace().next() {
        Some("ivy1.6") => return Dialect::Ivy16,
        Some("ivy1.7" | "ivy1.8") => {}
        _ => {
            let message = format!("Orrery does not support `{}`", header.text.trim_end());
            report.hinted(header.span, message, "it reads `ivy1.6`, `ivy1.7` and `ivy1.8`");
        }
    }
    Dialect::Ivy17
}
