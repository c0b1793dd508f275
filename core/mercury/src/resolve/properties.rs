//! Properties.

use super::expressions::Scope;
use super::{Resolver, Space};
use crate::limits::PROCESSES;
use crate::program::{Claim, ClaimKind, Member, Property};
use crate::syntax::ast::{self, ClaimKind as Written};
use orrery_logic::Span;

impl<'a> Resolver<'a> {
    pub(super) fn properties(&mut self) {
        for (id, (name, written)) in self.tree.properties.iter().enumerate() {
            self.declare(Space::Property, *name, id);
            let (kind, goal) = match &written.kind {
                Written::Reachable(count, set) => {
                    (self.at_most(*count, 1, set, written.span), true)
                }
                _ => (self.claim(written).kind, false),
            };
            let claim = Claim { span: written.span, kind };
            let (span, name) = (name.span, name.text.into());
            self.program.properties.push(Property { name, span, claim, goal });
        }
        let overflowed = Member { location: self.program.range_error(), test: None };
        self.program.properties.push(Property {
            name: "range".into(),
            span: self.tree.name.span,
            claim: Claim { span: Span::default(), kind: ClaimKind::AtMost(0, vec![overflowed]) },
            goal: false,
        });
    }

    fn claim(&mut self, claim: &'a ast::Claim<'a>) -> Claim {
        let kind = match &claim.kind {
            Written::AtMost(count, set) => self.at_most(*count, 0, set, claim.span),
            Written::Agree(name, set) => {
                ClaimKind::Agree(self.variable(*name, false).unwrap_or(0), self.members(set))
            }
            Written::All(parts) => {
                ClaimKind::All(parts.iter().map(|part| self.claim(part)).collect())
            }
            Written::Any(parts) => {
                ClaimKind::Any(parts.iter().map(|part| self.claim(part)).collect())
            }
            Written::Reachable(..) => {
                self.error(
                    claim.span,
                    "`reachable` must be a property of its own, outside `&&` and `||`",
                );
                ClaimKind::All(Vec::new())
            }
        };
        Claim { span: claim.span, kind }
    }

    /// At most `count - least`, where `least` is the smallest count that makes sense.
    fn at_most(
        &mut self,
        count: i32,
        least: i32,
        set: &'a [ast::Member<'a>],
        span: Span,
    ) -> ClaimKind {
        let greatest = PROCESSES as i32 - 1 + least;
        if !(least..=greatest).contains(&count) {
            self.error(span, format!("the count must be from {least} to {greatest}"));
        }
        ClaimKind::AtMost((count.max(least) - least) as usize, self.members(set))
    }

    fn members(&mut self, set: &'a [ast::Member<'a>]) -> Vec<Member> {
        let members = set.iter().filter_map(|member| {
            let test = member.test.as_ref().map(|test| self.condition(test, Scope::PROPERTY));
            Some(Member { location: self.find(Space::Location, member.location)?, test })
        });
        members.collect()
    }
}
