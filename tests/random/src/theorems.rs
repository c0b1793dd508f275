//! Random formulas to decide for every size.

use orrery_logic::{Claim, Expr, Protocol, Span, Theorem};

use crate::{Formulas, random_protocol};

/// A random protocol with a few theorems, some of them true.
pub fn with_random_theorems(seed: u64) -> Protocol {
    let mut protocol = random_protocol(seed);
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut formulas = Formulas::new(&mut rng, &protocol.signature);
    for depth in 2..6 {
        let formula = Expr::or((0..3).map(|_| formulas.formula(depth)));
        let claim = Claim { name: "random".into(), formula, span: Span::default() };
        protocol.theorems.push(Theorem { claim, inputs: Vec::new() });
    }
    protocol
}
