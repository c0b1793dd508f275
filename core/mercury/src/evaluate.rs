//! The values of expressions. The static checks have shown that each fits in 64 bits.

use crate::LocalState;
use crate::interpreter::Stimulus;
use crate::program::{Expr, Operator};

pub struct Scope<'a> {
    pub cells: &'a [i32],
    pub stimulus: &'a Stimulus,
    /// The alternative that a hole takes.
    pub choose: &'a mut dyn FnMut(usize) -> usize,
    pub work: u64,
}

/// A test of a property, which reads variables only.
pub fn test(expr: &Expr, state: &LocalState) -> bool {
    Scope { cells: &state.cells, stimulus: &Stimulus::Own, choose: &mut |_| 0, work: 0 }.value(expr)
        != 0
}

impl Scope<'_> {
    pub fn value(&mut self, expr: &Expr) -> i64 {
        self.work += 1;
        match (expr, self.stimulus) {
            (Expr::Constant(value), _) => i64::from(*value),
            (Expr::Variable(cell), _) => i64::from(self.cells[*cell]),
            (Expr::Payload, Stimulus::Receive(message, _)) => i64::from(message.payload),
            (Expr::Decided(rank), Stimulus::Decide(_, values)) => {
                i64::from(values[(*rank).min(values.len() - 1)])
            }
            (Expr::Payload | Expr::Decided(_), _) => {
                unreachable!("read outside the step of its event")
            }
            (Expr::Not(inner), _) => i64::from(self.value(inner) == 0),
            (Expr::Chain(first, rest), _) => {
                let first = self.value(first);
                rest.iter()
                    .fold(first, |left, (operator, right)| self.apply(left, *operator, right))
            }
            (Expr::Hole(hole, alternatives), _) => {
                let choice = (self.choose)(*hole);
                self.value(&alternatives[choice])
            }
        }
    }

    /// `&&` and `||` stop early, so that a move depends on as few holes as possible.
    fn apply(&mut self, left: i64, operator: Operator, right: &Expr) -> i64 {
        match operator {
            Operator::Or => i64::from(left != 0 || self.value(right) != 0),
            Operator::And => i64::from(left != 0 && self.value(right) != 0),
            Operator::Equal => i64::from(left == self.value(right)),
            Operator::Unequal => i64::from(left != self.value(right)),
            Operator::Less => i64::from(left < self.value(right)),
            Operator::AtMost => i64::from(left <= self.value(right)),
            Operator::Greater => i64::from(left > self.value(right)),
            Operator::AtLeast => i64::from(left >= self.value(right)),
            Operator::Add => left + self.value(right),
            Operator::Subtract => left - self.value(right),
            Operator::Multiply => left * self.value(right),
        }
    }
}
