//! Ivy and mypyvy: the engines' answers about one `Protocol`, turned into reports.

mod comparing;
mod counterexample;
mod cutoff;
mod describe;
mod explore;
mod facts;
mod figures;
mod grid;
mod infer;
mod lemma;
mod minimize;
mod system;
mod verify;

use orrery_api::{
    Completion, Language, OptionControl, Report, Settings, Size, SizeControl, Task, TokenClass,
    option,
};
use orrery_finite::{Features, Instance, Sizes};
use orrery_logic::{Budget, Diagnostic, PropertyKind, Protocol, Span};
use orrery_syntax::Parsed;

use crate::{Context, Fixtures, Model, Outline, Refusal, System};

/// What an outline may spend on recognising quorums, since it runs on every keystroke.
const OUTLINE_WORK: u64 = 1_000_000;

pub struct FirstOrder {
    parsed: Parsed,
    has_lemmas: bool,
    /// A field, so that a program which opens only basic models does not link the provers.
    perform: fn(Subject, &Task) -> Result<Report, Refusal>,
}

impl FirstOrder {
    pub fn open(text: &str, language: Language, settings: &Settings) -> Self {
        Self { perform: any_task, ..Self::basic(text, language, settings) }
    }

    /// A model that takes only the tasks about one instance.
    pub fn basic(text: &str, language: Language, settings: &Settings) -> Self {
        let language = match language {
            Language::Mypyvy => orrery_syntax::Language::Mypyvy,
            _ => orrery_syntax::Language::Ivy,
        };
        let mut parsed = orrery_syntax::parse(text, language);
        let mut properties = parsed.protocol.iter().flat_map(|protocol| &protocol.properties);
        let has_lemmas = properties.any(|property| property.kind != PropertyKind::Safety);
        if let Some(protocol) = &mut parsed.protocol
            && settings.is_on(option::SAFETY_ONLY)
        {
            protocol.keep_safety_only();
        }
        Self { parsed, has_lemmas, perform: task_on_one_instance }
    }

    fn subject<'a>(&'a self, context: &Context<'a>) -> Result<Subject<'a>, Refusal> {
        let errors = || Refusal::Source(self.parsed.diagnostics.clone());
        let protocol = self.parsed.protocol.as_ref().ok_or_else(errors)?;
        Ok(Subject { parsed: &self.parsed, protocol, context: *context })
    }
}

/// A protocol without errors, and the request that asks about it.
#[derive(Clone, Copy)]
struct Subject<'a> {
    parsed: &'a Parsed,
    protocol: &'a Protocol,
    context: Context<'a>,
}

impl Subject<'_> {
    fn requested_sizes(&self) -> Result<Sizes, Refusal> {
        let mut sizes = Sizes::default();
        for (name, &size) in &self.context.settings.sizes.0 {
            let size = match size {
                Size::Count(count) => orrery_finite::Size::Count(count),
                Size::Majority => orrery_finite::Size::Majority,
            };
            sizes.insert(&self.protocol.signature, name, size)?;
        }
        Ok(sizes)
    }

    fn instance(&self) -> Result<Instance, Refusal> {
        Ok(Instance::new(self.protocol, &self.requested_sizes()?, self.context.budget)?)
    }

    /// A formula typed apart from the file, whose errors have no place in the file.
    fn formula(&self, text: &str) -> Result<orrery_logic::Expr, Refusal> {
        self.parsed.formula(text).map_err(|diagnostics| {
            let first = diagnostics.into_iter().filter(Diagnostic::is_error).take(1);
            let parts: Vec<_> = first.flat_map(|d| [vec![d.message], d.hints].concat()).collect();
            Refusal::Request(parts.join("; "))
        })
    }
}

impl From<orrery_finite::Error> for Refusal {
    fn from(error: orrery_finite::Error) -> Self {
        match error {
            orrery_finite::Error::Request(message) => Self::Request(message),
            other => Self::Unknown(other.to_string()),
        }
    }
}

impl From<orrery_logic::ReplayError> for Refusal {
    fn from(error: orrery_logic::ReplayError) -> Self {
        Self::Unknown(error.to_string())
    }
}

impl Model for FirstOrder {
    fn diagnostics(&self) -> &[Diagnostic] {
        &self.parsed.diagnostics
    }

    fn outline(&self) -> Outline {
        let tokens = self.parsed.highlights().into_iter();
        let safety_only = self.has_lemmas.then(|| OptionControl {
            key: option::SAFETY_ONLY.into(),
            label: "safety only".into(),
            values: vec!["off".into(), "on".into()],
        });
        Outline {
            tokens: tokens.filter_map(|(span, class)| Some((span, colour(class)?))).collect(),
            sizes: self.parsed.protocol.as_ref().map(size_controls).unwrap_or_default(),
            options: safety_only.into_iter().collect(),
        }
    }

    fn has_diagram(&self) -> bool {
        self.parsed.protocol.as_ref().is_some_and(|protocol| protocol.automaton.is_some())
    }

    fn fixtures(&self) -> Fixtures {
        self.parsed.protocol.as_ref().map(|it| self.fixtures_of(it)).unwrap_or_default()
    }

    fn hover(&self, offset: usize) -> Option<(Span, String)> {
        self.parsed.hover(offset).map(|hover| (hover.span, hover.text))
    }

    fn completions(&self, offset: usize) -> Vec<Completion> {
        let items = self.parsed.completions(offset).items.into_iter().map(|item| Completion {
            label: item.label,
            class: colour(item.class).unwrap_or(TokenClass::Variable),
            detail: item.detail,
        });
        items.collect()
    }

    fn definition(&self, offset: usize) -> Option<Span> {
        self.parsed.definition(offset)
    }

    fn system<'a>(&'a self, context: &Context<'a>) -> Result<Box<dyn System + 'a>, Refusal> {
        let subject = self.subject(context)?;
        Ok(Box::new(system::Stepper { instance: subject.instance()?, subject }))
    }

    fn run(&self, task: &Task, context: &Context) -> Result<Report, Refusal> {
        (self.perform)(self.subject(context)?, task)
    }
}

fn task_on_one_instance(subject: Subject, task: &Task) -> Result<Report, Refusal> {
    match task {
        Task::Explore => Ok(subject.explore(&subject.instance()?)?.0),
        Task::Minimize => subject.minimize(),
        Task::ExplainClause { clauses, index } => subject.explain_clause(clauses, *index),
        _ => Err(Refusal::request("Ivy and mypyvy files have no holes to fill")),
    }
}

fn any_task(subject: Subject, task: &Task) -> Result<Report, Refusal> {
    match task {
        Task::Cutoff => subject.cutoff(),
        Task::Verify { smt2 } => subject.verify(*smt2),
        Task::TryLemma { formula } => subject.try_lemma(subject.formula(formula)?),
        Task::BuildLemma { literals } => subject.try_lemma(subject.lemma_against(literals)?),
        Task::Bmc => subject.bmc(),
        Task::Infer { method } => subject.infer(*method),
        Task::Diagram => subject.diagram(),
        _ => task_on_one_instance(subject, task),
    }
}

fn colour(class: orrery_syntax::TokenClass) -> Option<TokenClass> {
    use orrery_syntax::TokenClass as Lexical;
    Some(match class {
        Lexical::Comment => TokenClass::Comment,
        Lexical::Keyword => TokenClass::Keyword,
        Lexical::Sort => TokenClass::Sort,
        Lexical::Symbol => TokenClass::Symbol,
        Lexical::Action => TokenClass::Action,
        Lexical::Variable => TokenClass::Variable,
        Lexical::Number => TokenClass::Number,
        Lexical::Operator => TokenClass::Operator,
        Lexical::Name | Lexical::Punctuation | Lexical::Invalid => return None,
    })
}

fn size_controls(protocol: &Protocol) -> Vec<SizeControl> {
    let features = Features::of(protocol, &Budget::unlimited().slice(OUTLINE_WORK));
    let quorums = features.map(|features| features.quorums).unwrap_or_default();
    let controls = protocol.signature.uninterpreted_sorts().map(|sort| {
        let is_quorum = quorums.iter().any(|quorum| quorum.sort == sort);
        SizeControl {
            name: protocol.signature[sort].name.clone(),
            default: if is_quorum { Size::Majority } else { Size::Count(2) },
            least: 1,
            allows_majority: is_quorum,
        }
    });
    controls.collect()
}
