//! Handlers to flat code.

use super::agreements::head_of;
use super::expressions::Scope;
use super::{Resolver, Space, allocate};
use crate::program::{ActionId, Address, Handler, LocationId, Op, Pid, Trigger};
use crate::syntax::ast::{self, ExprKind, HandlerKind, Statement, StatementKind};
use orrery_logic::{Diagnostic, Span};
use rustc_hash::FxHashSet;

impl<'a> Resolver<'a> {
    pub(super) fn handlers(&mut self) {
        for (id, location) in self.tree.locations.iter().enumerate() {
            self.check_one_role(location);
            for &name in &location.passive {
                match (self.known(Space::Action, name), self.known(Space::Instance, name)) {
                    (Some(action), _) => self.program.locations[id].passive_actions.push(action),
                    (_, Some(instance)) => {
                        self.program.locations[id].passive_instances.push(instance)
                    }
                    _ => self.unknown(&[Space::Action, Space::Instance], name),
                }
            }
            for handler in &location.handlers {
                self.handler(id, handler);
            }
        }
    }

    fn check_one_role(&mut self, location: &'a ast::Location<'a>) {
        let mut handled = FxHashSet::default();
        for (head, _) in location.handlers.iter().filter_map(head_of) {
            if !handled.insert(head.name.text) {
                let message = format!("this location has two handlers for `{}`", head.name.text);
                self.error(head.name.span, message);
            }
        }
        for name in location.passive.iter().filter(|name| handled.contains(name.text)) {
            self.error(
                name.span,
                format!("this location has a handler for `{}`, so it cannot be passive", name.text),
            );
        }
    }

    fn handler(&mut self, location: LocationId, handler: &'a ast::Handler<'a>) -> Option<()> {
        let add = |resolver: &mut Self, trigger, guard, proposal, body: &'a [Statement<'a>]| {
            let (start, span) = (resolver.program.code.len(), handler.span);
            resolver.block(body, &mut Scope::of(trigger));
            let code = start..resolver.emit(Op::End, span) + 1;
            let handler = Handler { span, trigger, guard, code, proposal };
            resolver.program.locations[location].handlers.push(handler);
        };
        match &handler.kind {
            HandlerKind::Plain { action, guard, body } => {
                let trigger = match action {
                    Some(name) => Trigger::Receive(self.find(Space::Action, *name)?),
                    None => Trigger::Own,
                };
                let guard = guard.as_ref().map(|guard| self.condition(guard, Scope::of(trigger)));
                add(self, trigger, guard, None, body);
            }
            HandlerKind::Partition { head, win, lose } => {
                let instance = self.known(Space::Instance, head.name)?;
                add(self, Trigger::Win(instance), None, None, win);
                add(self, Trigger::Lose(instance), None, None, lose);
            }
            HandlerKind::Consensus { head, proposal, body } => {
                let instance = self.known(Space::Instance, head.name)?;
                let proposal = proposal.and_then(|name| self.variable(name, false));
                add(self, Trigger::Decide(instance), None, proposal, body);
            }
        }
        Some(())
    }

    fn emit(&mut self, op: Op, span: Span) -> Address {
        self.program.code.push((op, span));
        self.program.code.len() - 1
    }

    /// Makes the jump at `from` lead to the next instruction.
    fn land(&mut self, from: Address) {
        let here = self.program.code.len();
        if let Op::Jump(target) | Op::JumpUnless(_, target) = &mut self.program.code[from].0 {
            *target = here;
        }
    }

    fn block(&mut self, statements: &'a [Statement<'a>], scope: &mut Scope) {
        for statement in statements {
            if let Some(op) = self.statement(statement, scope) {
                self.emit(op, statement.span);
            }
        }
    }

    /// The instruction of a simple statement. A compound one emits its own.
    fn statement(&mut self, statement: &'a Statement<'a>, scope: &mut Scope) -> Option<Op> {
        match &statement.kind {
            StatementKind::Assign(name, value) => {
                let value = self.integer(value, *scope);
                Some(Op::Assign(self.variable(*name, false)?, value))
            }
            StatementKind::Goto(target) => {
                // No run goes on from here, so none arrives parked at what follows.
                scope.parked = false;
                self.choice(target, Self::target).map(Op::Goto)
            }
            StatementKind::Block(statements) => {
                self.block(statements, scope);
                None
            }
            StatementKind::If { arms, otherwise } => {
                self.conditional(arms, otherwise.as_deref(), scope);
                None
            }
            StatementKind::Send(send) => self.send(send, scope),
            StatementKind::Update { set, add, member } => {
                let set = self.variable(*set, true)?;
                let Some(member) = self.pid(member, statement.span)? else {
                    let message = "the environment is not a process, so this changes nothing";
                    self.report(Diagnostic::warning(statement.span, message));
                    return None;
                };
                Some(if *add { Op::Add(set, member) } else { Op::Remove(set, member) })
            }
        }
    }

    fn target(&mut self, expr: &'a ast::Expr<'a>) -> Option<LocationId> {
        let ExprKind::Name(name) = expr.kind else {
            self.error(expr.span, "this hole is used after `goto`, so it must list locations");
            return None;
        };
        self.find(Space::Location, name)
    }

    fn conditional(
        &mut self,
        arms: &'a [(ast::Expr<'a>, Statement<'a>)],
        otherwise: Option<&'a Statement<'a>>,
        scope: &mut Scope,
    ) {
        let (mut exits, mut parked) = (Vec::new(), false);
        for (condition, body) in arms {
            let test = self.condition(condition, *scope);
            let skip = self.emit(Op::JumpUnless(test, 0), condition.span);
            let mut inner = *scope;
            self.block(std::slice::from_ref(body), &mut inner);
            parked |= inner.parked;
            exits.push(self.emit(Op::Jump(0), body.span));
            self.land(skip);
        }
        self.block(otherwise.map_or(&[], std::slice::from_ref), scope);
        scope.parked |= parked;
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    fn send(&mut self, send: &'a ast::Send<'a>, scope: &mut Scope) -> Option<Op> {
        let action = self.find(Space::Action, send.action)?;
        let target = match &send.target {
            Some(pid) => Some(self.pid(pid, send.action.span)?),
            None => None,
        };
        if let Some(fault) = self.fault_of_send(send, action, target.map(|pid| pid.is_none())) {
            self.error(send.action.span, format!("`{}` {fault}", send.action.text));
        }
        scope.parked |= !self.program.actions[action].env;
        let payload = send.payload.as_ref().map(|payload| self.integer(payload, *scope));
        Some(Op::Send { action, payload, target: target.flatten() })
    }

    fn fault_of_send(
        &self,
        send: &ast::Send,
        id: ActionId,
        to_env: Option<bool>,
    ) -> Option<&'static str> {
        let action = &self.program.actions[id];
        let faults = [
            (action.env && action.broadcast, "is broadcast by the environment, never by a process"),
            (action.broadcast && !send.broadcast, "is a broadcast: send it with `sendbr`"),
            (!action.broadcast && send.broadcast, "is a rendezvous: send it with `sendrz`"),
            (
                action.payload.is_some() && send.payload.is_none(),
                "needs a payload in square brackets",
            ),
            (action.payload.is_none() && send.payload.is_some(), "is `unit`, so it has no payload"),
            (
                action.env && to_env == Some(false),
                "is an `env` action, so it cannot go to a process",
            ),
            (
                !action.env && to_env == Some(true),
                "must be declared under `env` to go to the environment",
            ),
        ];
        faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault))
    }

    /// `Some(None)` is the environment.
    fn pid(&mut self, pid: &ast::Pid<'a>, span: Span) -> Option<Option<Pid>> {
        let process = match *pid {
            ast::Pid::Env => None,
            ast::Pid::Own => Some(Pid::Own),
            ast::Pid::Sender(name) => {
                let id = self.find(Space::Action, name)?;
                let action = &mut self.program.actions[id];
                (!action.env)
                    .then(|| Pid::Stored(allocate(&mut action.sender, &mut self.program.cells)))
            }
        };
        if process.is_some() {
            self.program.identities.get_or_insert(span);
        }
        Some(process)
    }
}
