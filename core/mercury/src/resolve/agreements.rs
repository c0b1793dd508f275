//! Agreement instances, which are declared by the handlers that take part in them.

use super::{Resolver, Space, allocate};
use crate::limits::PROCESSES;
use crate::program::{Choice, Instance, Tag, Who};
use crate::syntax::ast::{self, Agreement, ExprKind, HandlerKind};

/// A handler's agreement, and whether it is a partition.
pub(super) fn head_of<'a>(handler: &'a ast::Handler<'a>) -> Option<(&'a Agreement<'a>, bool)> {
    match &handler.kind {
        HandlerKind::Plain { .. } => None,
        HandlerKind::Partition { head, .. } => Some((head, true)),
        HandlerKind::Consensus { head, .. } => Some((head, false)),
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn instances(&mut self) {
        let handlers = self.tree.locations.iter().flat_map(|location| &location.handlers);
        let heads: Vec<_> = handlers.filter_map(head_of).collect();
        // A `who` may name a partition that comes later, so all names are declared first.
        for &(head, partition) in &heads {
            self.declare_instance(head.name, partition);
        }
        let mut defined = vec![false; self.program.instances.len()];
        for (head, partition) in heads {
            let id = self.names[&(Space::Instance, head.name.text)];
            let (who, cardinality) =
                (self.who(&head.who), self.choice(&head.cardinality, Self::cardinality));
            let Some((who, cardinality)) = who.zip(cardinality) else { continue };
            let instance = &mut self.program.instances[id];
            let difference = if instance.partition != partition {
                "is both a Partition and a Consensus"
            } else if !std::mem::replace(&mut defined[id], true) {
                (instance.who, instance.cardinality) = (who, cardinality);
                continue;
            } else if instance.who != who {
                "has other participants above"
            } else if instance.cardinality != cardinality {
                "has another cardinality above"
            } else {
                continue;
            };
            self.error(head.name.span, format!("`{}` {difference}", head.name.text));
        }
    }

    fn declare_instance(&mut self, name: ast::Name<'a>, partition: bool) {
        if self.known(Space::Instance, name).is_some() {
            return;
        }
        if self.known(Space::Action, name).is_some() {
            self.error(name.span, format!("`{}` is already the name of an action", name.text));
        }
        self.declare(Space::Instance, name, self.program.instances.len());
        self.program.instances.push(Instance {
            name: name.text.into(),
            partition,
            who: Who::All,
            cardinality: Choice::Fixed(PROCESSES),
            tag: None,
        });
    }

    fn who(&mut self, who: &ast::Who<'a>) -> Option<Who> {
        match *who {
            ast::Who::All => Some(Who::All),
            ast::Who::Set(name) => self.variable(name, true).map(Who::Set),
            ast::Who::Outcome { partition: name, won } => {
                let id = self.find(Space::Instance, name)?;
                if !self.program.instances[id].partition {
                    self.error(
                        name.span,
                        format!("`{}` is a Consensus, so it has no winners", name.text),
                    );
                }
                let cell = allocate(&mut self.program.instances[id].tag, &mut self.program.cells);
                Some(Who::Tagged(cell, if won { Tag::Win } else { Tag::Lose }))
            }
        }
    }

    fn cardinality(&mut self, expr: &'a ast::Expr<'a>) -> Option<usize> {
        match expr.kind {
            ExprKind::Int(count) if (1..=PROCESSES as i32).contains(&count) => Some(count as usize),
            _ => {
                self.error(expr.span, format!("a cardinality is a number from 1 to {PROCESSES}"));
                None
            }
        }
    }
}
