//! mypyvy in both dialects: parse, declare, then solve each two-state formula for its updates.

mod ast;
mod declare;
mod lower;
mod observers;
mod parse;
mod parse_observers;

use orrery_logic::{Protocol, Span};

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
    let file = parser.mypyvy_file();
    let mut context = Context::new(parser);
    let model = declare::model(&mut context, &file);
    let protocol = lower::protocol(&mut context, &file, model).ok();
    (context, protocol)
}

/// One transition cannot tell which state its bare symbols mean, so the whole file decides.
fn dialect(text: &str, report: &mut Report) -> Dialect {
    let tokens: Vec<_> = lexer::scan(text).filter(|token| token.kind != Kind::Comment).collect();
    let first = |marks: fn(&str, &str) -> bool| -> Option<Span> {
        tokens.windows(2).find(|pair| marks(pair[0].text, pair[1].text)).map(|pair| pair[0].span)
    };
    let old = first(|a, b| a == "old" && b == "(");
    let new = first(|a, b| a == "new" && b == "(" || b == "'");
    if let Some((old, new)) = old.zip(new) {
        let hint = format!(
            "line {} has `old(..)` and line {} has `new(..)` or a prime: keep to one of them",
            report.line(old.start),
            report.line(new.start)
        );
        report.hinted(old.max(new), "this file mixes mypyvy's two dialects", hint);
    }
    if old.is_some() { Dialect::MypyvyOld } else { Dialect::MypyvyNew }
}
