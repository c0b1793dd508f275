//! The lowering of Ivy's statements against a direct interpreter, on random programs.

use std::collections::BTreeSet;

use fastrand::Rng;
use orrery_logic::Structure;
use orrery_random::{all_structures, is_initial, seeds};

use crate::{IVY, outcomes, protocol};

/// The type has two elements, so every value is a bit. The first eight are the state, as
/// `r(0..2)`, `e(0..4)`, `c` and `p`. The locals and the variables `X` and `Y` follow.
type Memory = [bool; 32];
const C: usize = 6;
const P: usize = 7;
const X: usize = 30;
const Y: usize = 31;

/// A term's text, and its value.
struct Term(String, Box<dyn Fn(&Memory) -> bool>);
/// A statement's text, and the memories after it. It sets the flag if an assertion fails.
struct Statement(String, Run);
type Run = Box<dyn Fn(&Memory, &mut bool) -> Vec<Memory>>;

fn with(memory: &Memory, cell: usize, value: bool) -> Memory {
    std::array::from_fn(|at| if at == cell { value } else { memory[at] })
}

fn cell(at: usize) -> Term {
    let name = match at {
        C => "c".into(),
        X => "X".into(),
        Y => "Y".into(),
        local => format!("v{local}"),
    };
    Term(name, Box::new(move |memory| memory[at]))
}

struct Programs {
    rng: Rng,
    /// The cells that hold an element and are in scope.
    elements: Vec<usize>,
    /// Bits of choice left, since brute force tries them all.
    choices: usize,
    procedures: String,
}

impl Programs {
    fn element(&mut self) -> Term {
        cell(self.elements[self.rng.usize(..self.elements.len())])
    }

    fn may_choose(&mut self, bits: usize) -> bool {
        self.choices.checked_sub(bits).map(|left| self.choices = left).is_some()
    }

    fn seeing<T>(&mut self, cells: &[usize], inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.elements.len();
        self.elements.extend(cells.iter().flat_map(|&cell| [cell; 2]));
        let result = inner(self);
        self.elements.truncate(outer);
        result
    }

    fn formula(&mut self, depth: usize) -> Term {
        let (Term(a, f), Term(b, g)) = (self.element(), self.element());
        match self.rng.usize(..if depth == 0 { 5 } else { 8 }) {
            0 => Term("p".into(), Box::new(|m| m[P])),
            1 => Term(format!("r({a})"), Box::new(move |m| m[usize::from(f(m))])),
            2 => Term(
                format!("e({a}, {b})"),
                Box::new(move |m| m[2 + 2 * usize::from(f(m)) + usize::from(g(m))]),
            ),
            3 => Term(format!("({a}:t ~= {b})"), Box::new(move |m| f(m) != g(m))),
            4 => Term(
                format!("linked({a})"),
                Box::new(move |m| m[2 + 2 * usize::from(f(m))..][..2].contains(&true)),
            ),
            kind => {
                let (Term(a, f), Term(b, g)) = (self.formula(depth - 1), self.formula(depth - 1));
                match kind {
                    5 => Term(format!("({a} & ~{b})"), Box::new(move |m| f(m) && !g(m))),
                    6 => Term(format!("({a} -> {b})"), Box::new(move |m| !f(m) || g(m))),
                    _ => Term(
                        format!("({a} if p else {b})"),
                        Box::new(move |m| if m[P] { f(m) } else { g(m) }),
                    ),
                }
            }
        }
    }

    fn block(&mut self, depth: usize) -> Statement {
        let parts: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.statement(depth)).collect();
        let text = parts.iter().map(|part| part.0.as_str()).collect::<Vec<_>>().join("; ");
        let run = move |memory: &Memory, fails: &mut bool| {
            parts.iter().fold(vec![*memory], |all, part| {
                all.iter().flat_map(|m| part.1(m, fails)).collect()
            })
        };
        Statement(format!("{{ {text} }}"), Box::new(run))
    }

    fn statement(&mut self, depth: usize) -> Statement {
        let (Term(test, holds), Term(at, index)) = (self.formula(1), self.element());
        match self.rng.usize(..if depth == 0 { 9 } else { 15 }) {
            0 => Statement(
                format!("assume {test}"),
                Box::new(move |m, _| holds(m).then_some(*m).into_iter().collect()),
            ),
            1 => Statement(
                format!("assert {test}"),
                Box::new(move |m, fails| {
                    *fails |= !holds(m);
                    vec![*m]
                }),
            ),
            2 => {
                Statement(format!("p := {test}"), Box::new(move |m, _| vec![with(m, P, holds(m))]))
            }
            3 => {
                let target = self.elements[self.rng.usize(..self.elements.len())];
                Statement(
                    format!("{} := {at}", cell(target).0),
                    Box::new(move |m, _| vec![with(m, target, index(m))]),
                )
            }
            4 => {
                let Term(value, f) = self.seeing(&[X, Y], |programs| programs.formula(1));
                let next =
                    move |m: &Memory, at: usize| f(&with(&with(m, X, at >= 4), Y, at % 2 == 1));
                Statement(
                    format!("e(X, Y) := {value}"),
                    Box::new(move |m, _| {
                        vec![(2..6).fold(*m, |to, at| with(&to, at, next(m, at)))]
                    }),
                )
            }
            5 if self.may_choose(1) => Statement(
                format!("r({at}) := *"),
                Box::new(move |m, _| [false, true].map(|bit| with(m, index(m).into(), bit)).into()),
            ),
            6 if self.may_choose(2) => Statement(
                "r(X) := *".into(),
                Box::new(|m, _| {
                    (0..4).map(|bits| with(&with(m, 0, bits > 1), 1, bits % 2 == 1)).collect()
                }),
            ),
            5..=7 => {
                let value = self.rng.bool();
                Statement(
                    format!("r({at}) := {value}"),
                    Box::new(move |m, _| vec![with(m, index(m).into(), value)]),
                )
            }
            8 => Statement(
                format!("r({at}) := {test}"),
                Box::new(move |m, _| vec![with(m, index(m).into(), holds(m))]),
            ),
            kind => self.compound(kind, depth - 1, Term(test, holds)),
        }
    }

    fn compound(&mut self, kind: usize, depth: usize, Term(test, holds): Term) -> Statement {
        let local = 10 + depth;
        let Statement(otherwise, second) = self.block(depth);
        match kind {
            9 if self.may_choose(1) => {
                let Statement(then, first) = self.block(depth);
                Statement(
                    format!("if * {then} else {otherwise}"),
                    Box::new(move |m, fails| [first(m, fails), second(m, fails)].concat()),
                )
            }
            10 if self.may_choose(1) => {
                let (Term(test, holds), Statement(then, first)) =
                    self.seeing(&[local], |p| (p.formula(1), p.block(depth)));
                Statement(
                    format!("if some v{local}:t. {test} {then} else {otherwise}"),
                    Box::new(move |m, fails| {
                        let found: Vec<_> = [false, true]
                            .map(|bit| with(m, local, bit))
                            .into_iter()
                            .filter(&holds)
                            .collect();
                        if found.is_empty() {
                            second(m, fails)
                        } else {
                            found.iter().flat_map(|m| first(m, fails)).collect()
                        }
                    }),
                )
            }
            11 => {
                let Term(argument, value) = self.element();
                let outer = std::mem::replace(&mut self.elements, vec![C, local]);
                let Statement(body, run) = self.block(depth);
                self.elements = outer;
                let name = format!("callee{}", self.procedures.len());
                self.procedures += &format!(
                    "action {name}(v{local}:t) returns (out:t) = {{ {body}; out := v{local} }}\n"
                );
                Statement(
                    format!("c := {name}({argument})"),
                    Box::new(move |m, fails| {
                        run(&with(m, local, value(m)), fails)
                            .iter()
                            .map(|m| with(m, C, m[local]))
                            .collect()
                    }),
                )
            }
            _ => {
                let Statement(then, first) = self.block(depth);
                Statement(
                    format!("if {test} {then} else {otherwise}"),
                    Box::new(
                        move |m, fails| if holds(m) { first(m, fails) } else { second(m, fails) },
                    ),
                )
            }
        }
    }
}

fn bits(state: &Structure) -> Vec<bool> {
    state.tables.values().flatten().map(|&value| value == 1).collect()
}

fn memory(state: &Structure) -> Memory {
    let bits = bits(state);
    std::array::from_fn(|at| bits.get(at) == Some(&true))
}

fn generate(seed: u64, elements: Vec<usize>, choices: usize) -> (String, Statement) {
    let mut programs =
        Programs { rng: Rng::with_seed(seed), elements, choices, procedures: String::new() };
    let body = programs.block(2);
    (format!("{IVY}relation linked(X:t) = exists Y. e(X, Y)\n{}", programs.procedures), body)
}

#[test]
fn an_action_does_what_its_statements_do() {
    const PARAMETER: usize = 8;
    for seed in seeds(300) {
        let (preamble, Statement(body, run)) = generate(seed, vec![C, PARAMETER], 4);
        let text = format!("{preamble}export action main(v{PARAMETER}:t) = {body}");
        let lowered = protocol(&text);
        for state in all_structures(&lowered, &[2, 2]).iter().skip(seed as usize % 37).step_by(37) {
            let mut fails = false;
            let runs =
                [false, true].map(|bit| run(&with(&memory(state), PARAMETER, bit), &mut fails));
            let expected: BTreeSet<_> = runs.iter().flatten().map(|m| m[..8].to_vec()).collect();
            let (next, lowered_fails) = outcomes(&lowered, &lowered.actions[0], state);
            assert_eq!(
                (next.iter().map(bits).collect(), lowered_fails),
                (expected, fails),
                "{text}"
            );
        }
    }
}

#[test]
fn the_initial_states_are_what_init_makes_of_any_state() {
    for seed in seeds(25) {
        let (preamble, Statement(body, run)) = generate(seed, vec![C], 1);
        let text = format!("{preamble}after init {body}");
        let lowered = protocol(&text);
        let read =
            lowered.signature.symbols_read(lowered.init.updates.iter().map(|u| &u.value.body));
        assert!(lowered.init.updates.iter().all(|update| !read.contains(&update.symbol)), "{text}");
        let states = all_structures(&lowered, &[2, 2]);
        let expected: BTreeSet<_> = states
            .iter()
            .flat_map(|s| run(&memory(s), &mut false))
            .map(|m| m[..8].to_vec())
            .collect();
        for state in states.iter().skip(seed as usize % 23).step_by(23) {
            assert_eq!(is_initial(&lowered, state), expected.contains(&bits(state)), "{text}");
        }
    }
}
