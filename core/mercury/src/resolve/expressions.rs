//! Expressions and their types.

use super::{Resolver, Space};
use crate::program::{Expr, Operator, Range, Trigger};
use crate::syntax::ast::{self, ExprKind, Name};
use orrery_logic::{Diagnostic, Span};

/// What an expression can read besides the variables.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Absent in a property.
    trigger: Option<Trigger>,
    /// Some run has parked on its way here, and has forgotten the event that started it.
    pub parked: bool,
}

impl Scope {
    pub const PROPERTY: Self = Self { trigger: None, parked: false };

    pub fn of(trigger: Trigger) -> Self {
        Self { trigger: Some(trigger), parked: false }
    }
}

#[derive(Clone, Copy)]
enum Type {
    Bool,
    /// With a bound on its magnitude, by which evaluation is known to fit in 64 bits.
    Int(i64),
}

impl Type {
    fn of(range: Range) -> Self {
        Self::Int(i64::from(range.least).abs().max(i64::from(range.greatest).abs()))
    }

    fn noun(self) -> &'static str {
        if let Self::Bool = self { "a condition" } else { "a number" }
    }
}

type Typed = Option<(Expr, Type)>;

impl<'a> Resolver<'a> {
    pub(super) fn condition(&mut self, expr: &'a ast::Expr<'a>, scope: Scope) -> Expr {
        self.like(Type::Bool, expr, scope).map_or(Expr::Constant(0), |(expr, _)| expr)
    }

    pub(super) fn integer(&mut self, expr: &'a ast::Expr<'a>, scope: Scope) -> Expr {
        self.like(Type::Int(0), expr, scope).map_or(Expr::Constant(0), |(expr, _)| expr)
    }

    fn like(&mut self, wanted: Type, expr: &'a ast::Expr<'a>, scope: Scope) -> Typed {
        let (resolved, found) = self.expression(expr, scope)?;
        self.require(wanted, found, expr.span)?;
        Some((resolved, found))
    }

    fn require(&mut self, wanted: Type, found: Type, span: Span) -> Option<()> {
        if wanted.noun() != found.noun() {
            self.error(span, format!("expected {}, but this is {}", wanted.noun(), found.noun()));
            return None;
        }
        Some(())
    }

    fn expression(&mut self, expr: &'a ast::Expr<'a>, scope: Scope) -> Typed {
        Some(match &expr.kind {
            ExprKind::Int(value) => (Expr::Constant(*value), Type::Int(i64::from(*value).abs())),
            ExprKind::Bool(value) => (Expr::Constant(i32::from(*value)), Type::Bool),
            ExprKind::Name(name) => {
                let cell = self.variable(*name, false)?;
                (Expr::Variable(cell), Type::of(self.program.variables[cell].range?))
            }
            ExprKind::Payload(name) => self.payload(*name, expr.span, scope)?,
            ExprKind::Decided(name, rank) => self.decided(*name, *rank, expr.span, scope)?,
            ExprKind::Not(inner) => (Expr::Not(Box::new(self.condition(inner, scope))), Type::Bool),
            ExprKind::Chain(first, rest) => self.chain(first, rest, scope)?,
            ExprKind::Hole(_) if scope.trigger.is_none() => {
                self.error(expr.span, "a property cannot have holes");
                return None;
            }
            ExprKind::Hole(index) => self.alternatives_of(*index, scope)?,
        })
    }

    fn chain(
        &mut self,
        first: &'a ast::Expr<'a>,
        rest: &'a [(Operator, ast::Expr<'a>)],
        scope: Scope,
    ) -> Typed {
        let (head, mut left) = self.expression(first, scope)?;
        let (mut tail, mut span) = (Vec::new(), first.span);
        for (operator, operand) in rest {
            let wanted = match operator {
                Operator::Or | Operator::And => Type::Bool,
                Operator::Equal | Operator::Unequal => left,
                _ => Type::Int(0),
            };
            self.require(wanted, left, span)?;
            let (resolved, right) = self.like(wanted, operand, scope)?;
            span = span.join(operand.span);
            let bound = match (operator, left, right) {
                (Operator::Add | Operator::Subtract, Type::Int(a), Type::Int(b)) => {
                    a.checked_add(b).map(Type::Int)
                }
                (Operator::Multiply, Type::Int(a), Type::Int(b)) => a.checked_mul(b).map(Type::Int),
                _ => Some(Type::Bool),
            };
            if bound.is_none() {
                self.error(span, "this value may not fit in 64 bits");
            }
            left = bound?;
            tail.push((*operator, resolved));
        }
        Some((Expr::Chain(Box::new(head), tail), left))
    }

    fn alternatives_of(&mut self, index: usize, scope: Scope) -> Typed {
        let (id, listed) = self.hole(index)?;
        let (first, mut joined) = self.expression(listed.first()?, scope)?;
        let mut alternatives = vec![first];
        for expr in &listed[1..] {
            let (resolved, found) = self.like(joined, expr, scope)?;
            if let (Type::Int(a), Type::Int(b)) = (joined, found) {
                joined = Type::Int(a.max(b));
            }
            alternatives.push(resolved);
        }
        Some((Expr::Hole(id, alternatives), joined))
    }

    fn payload(&mut self, name: Name<'a>, span: Span, scope: Scope) -> Typed {
        let action = self.find(Space::Action, name)?;
        let Some(range) = self.program.actions[action].payload else {
            self.error(span, format!("`{}` is `unit`, so it has no payload", name.text));
            return None;
        };
        let handler = format!("on recv({})", name.text);
        self.check_readable(Trigger::Receive(action), &handler, span, scope)?;
        Some((Expr::Payload, Type::of(range)))
    }

    fn decided(&mut self, name: Name<'a>, rank: i32, span: Span, scope: Scope) -> Typed {
        let id = match (self.known(Space::Instance, name), scope.trigger) {
            (None, Some(Trigger::Decide(own))) => {
                if self.aliases.insert(name.text) {
                    let own = &self.program.instances[own].name;
                    let message = format!(
                        "there is no agreement named `{}`; it is read as `{own}`",
                        name.text
                    );
                    self.report(Diagnostic::warning(name.span, message));
                }
                own
            }
            _ => self.find(Space::Instance, name)?,
        };
        let instance = &self.program.instances[id];
        let handler = format!("on Consensus<{}>", instance.name);
        let decided = *instance.cardinality.values().iter().min()?;
        self.check_readable(Trigger::Decide(id), &handler, span, scope)?;
        if !(1..=decided as i32).contains(&rank) {
            self.error(
                span,
                format!("the index of `decVar` must be from 1 to the cardinality, {decided}"),
            );
            return None;
        }
        Some((Expr::Decided(rank as usize - 1), Type::of(self.any_variable)))
    }

    fn check_readable(
        &mut self,
        owner: Trigger,
        handler: &str,
        span: Span,
        scope: Scope,
    ) -> Option<()> {
        let error = if scope.trigger != Some(owner) {
            Diagnostic::error(span, format!("this can be read only in a handler `{handler}`"))
        } else if scope.parked {
            Diagnostic::error(
                span,
                "a send to other processes is a later step, in which this value is gone",
            )
        } else {
            return Some(());
        };
        self.report(error.hint("keep the value in a variable"));
        None
    }
}
