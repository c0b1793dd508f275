//! Mercury behind the engine's traits.

mod diagram;
mod explore;
mod help;
mod instance;
mod lanes;
mod picture;
mod runs;
mod synthesize;
mod verify;

use orrery_api::{
    Completion, OptionControl, Report, Settings, Size, SizeControl, Sizes, Task, option,
};
use orrery_logic::{Diagnostic, Span};
use orrery_mercury::{self as mercury, Analysis, Options, Overflow, Stop};

use crate::{Context, Model, Outline, Refusal, System};

/// The name of the one size: the number of processes.
const SIZE: &str = "n";
const DEFAULT_PROCESSES: usize = 3;

/// Each option's values, the default first.
const CRASHES: [(&str, bool); 2] = [("on", true), ("off", false)];
const OVERFLOW: [(&str, Overflow); 3] =
    [("saturate", Overflow::Saturate), ("wrap", Overflow::Wrap), ("error", Overflow::Error)];

pub struct Mercury<'a> {
    text: &'a str,
    analysis: Analysis,
}

impl<'a> Mercury<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, analysis: mercury::analyse(text) }
    }

    fn model(&self, settings: &Settings) -> Result<mercury::Model<'_>, Refusal> {
        let program = self.analysis.program.as_ref();
        let program = program.ok_or_else(|| Refusal::Source(self.analysis.diagnostics.clone()))?;
        let crashes = chosen(settings, option::CRASHES, &CRASHES)?;
        let overflow = chosen(settings, option::OVERFLOW, &OVERFLOW)?;
        Ok(mercury::Model::new(program, Options { crashes, overflow }))
    }
}

impl Model for Mercury<'_> {
    fn diagnostics(&self) -> &[Diagnostic] {
        &self.analysis.diagnostics
    }

    fn outline(&self) -> Outline {
        let mut outline = Outline { tokens: self.highlights(), ..Outline::default() };
        if self.analysis.program.is_some() {
            let default = Size::Count(DEFAULT_PROCESSES);
            outline.sizes.push(SizeControl {
                name: SIZE.into(),
                default,
                least: 1,
                allows_majority: false,
            });
            outline.options =
                vec![control(option::CRASHES, &CRASHES), control(option::OVERFLOW, &OVERFLOW)];
        }
        outline
    }

    fn hover(&self, offset: usize) -> Option<(Span, String)> {
        self.explain(offset)
    }

    fn completions(&self, offset: usize) -> Vec<Completion> {
        self.suggest(offset)
    }

    fn definition(&self, offset: usize) -> Option<Span> {
        Some(self.declaration(self.mention_at(offset)?)?.span)
    }

    fn is_sketch(&self) -> bool {
        self.analysis.mentions.iter().any(|mention| mention.kind == mercury::syntax::NameKind::Hole)
    }

    fn system<'a>(&'a self, context: &Context<'a>) -> Result<Box<dyn System + 'a>, Refusal> {
        Ok(Box::new(instance::Instance {
            system: system(&self.model(context.settings)?, context)?,
            context: *context,
        }))
    }

    fn run(&self, task: &Task, context: &Context) -> Result<Report, Refusal> {
        let model = self.model(context.settings)?;
        match *task {
            Task::Explore if self.is_sketch() => {
                Ok(synthesize::introduction(&system(&model, context)?))
            }
            Task::Verify { .. } if self.is_sketch() => Err(Refusal::Unknown(
                "this is a sketch, so synthesize it or fill its holes first".into(),
            )),
            Task::Explore => Ok(explore::report(&system(&model, context)?, context)?),
            Task::Verify { .. } => Ok(verify::report(&model, context)),
            Task::Synthesize { all } => Ok(synthesize::report(&model, all, context)),
            Task::Diagram => diagram::report(&model, context),
            _ => Err(Refusal::request(
                "a Mercury program can be checked, explored, verified or synthesized",
            )),
        }
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Unknown(stop.to_string())
    }
}

fn chosen<T: Copy>(settings: &Settings, key: &str, values: &[(&str, T)]) -> Result<T, Refusal> {
    let given = settings.option(key).unwrap_or(values[0].0);
    let found = values.iter().find(|(name, _)| *name == given).map(|&(_, value)| value);
    found.ok_or_else(|| {
        Refusal::request(format!(
            "`{key}` is one of {}, not `{given}`",
            control(key, values).values.join(", ")
        ))
    })
}

fn control<T>(key: &str, values: &[(&str, T)]) -> OptionControl {
    OptionControl {
        key: key.into(),
        label: key.into(),
        values: values.iter().map(|(name, _)| (*name).into()).collect(),
    }
}

fn system<'p>(
    model: &mercury::Model<'p>,
    context: &Context,
) -> Result<mercury::System<'p>, Refusal> {
    let (limit, mut processes) = (model.program.process_limit(), DEFAULT_PROCESSES);
    for (name, &size) in &context.settings.sizes.0 {
        processes = match size {
            _ if name != SIZE => {
                return Err(Refusal::request(format!(
                    "there is no size `{name}`: the number of processes is `{SIZE}`"
                )));
            }
            Size::Count(count) if (1..=limit).contains(&count) => count,
            _ => {
                let scope = if model.program.is_named() {
                    " in a program that uses identities"
                } else {
                    ""
                };
                return Err(Refusal::request(format!(
                    "`{SIZE}` must be from 1 to the limit of {limit}{scope}"
                )));
            }
        };
    }
    Ok(mercury::System::new(model, processes, context.budget)?)
}

fn sizes(processes: usize) -> Sizes {
    Sizes::from_iter([(SIZE, Size::Count(processes))])
}

/// What follows a verdict's scope when it rests on an assumption.
fn assumption(model: &mercury::Model) -> &'static str {
    if model.options.crashes { "" } else { " without crashes" }
}

/// A piece of the source on one line, without its comments.
fn quoted(text: &str, span: Span) -> String {
    let text = &text[span.range()];
    let (mut line, mut end) = (String::new(), 0);
    for token in mercury::syntax::tokens(text)
        .filter(|token| token.kind != mercury::syntax::TokenKind::Comment)
    {
        line.extend([if token.span.start > end { " " } else { "" }, token.text]);
        end = token.span.end;
    }
    line
}
