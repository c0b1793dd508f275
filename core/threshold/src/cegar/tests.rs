//! Refinement alone, without the fixed-parameter checker to fall back on, judged by that checker.

use fastrand::Rng;
use itertools::Itertools;
use orrery_logic::Budget;

use super::{Cegar, Problem, Reason};
use crate::{Cond, Instance, Model, analyse, cases};

struct Generator {
    rng: Rng,
    /// The states of each layer.
    layers: Vec<Vec<String>>,
    edges: Vec<(usize, String, String)>,
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn comparison(&mut self, layer: usize) -> String {
        let first = self.rng.usize(..self.layers[layer].len());
        let sum = self.layers[layer][first..].iter().take(self.rng.usize(1..3)).join(" + ");
        let factor = self.pick(&["", "", "2*"]);
        let operator = self.pick(&[">", ">=", ">", "<", "<=", "==", "!="]);
        let bound = self.pick(&["0", "0", "1", "t", "n", "n - t", "n + t", "t + 1"]);
        format!("{factor}({sum}) {operator} {bound}")
    }

    fn condition(&mut self, layer: usize) -> String {
        match self.rng.u8(..6) {
            0 => "TRUE".into(),
            1 => format!(
                "{} {} {}",
                self.comparison(layer),
                self.pick(&["&", "|", "->"]),
                self.comparison(layer)
            ),
            _ => self.comparison(layer),
        }
    }

    fn rules(&mut self, layer: usize, next: usize) -> String {
        let pairs =
            self.layers[layer].clone().into_iter().cartesian_product(self.layers[next].clone());
        let rules = pairs.filter_map(|(from, to)| {
            (self.rng.u8(..5) < 3).then(|| {
                self.edges.push((layer, from.clone(), to.clone()));
                format!("CASE {from}: IF {} THEN {to}\n", self.condition(layer))
            })
        });
        rules.collect()
    }

    fn predicates(&mut self, layer: usize) -> String {
        let edges = self.edges.iter().filter(|edge| edge.0 == layer);
        let edges = edges.map(|(_, from, to)| format!("EDGE({from}, {to})")).collect_vec();
        let all_edges = edges.iter().map(String::as_str).chain(["0"]).join(" + ");
        let one_edge = self.rng.choice(&edges).map_or("0", String::as_str);
        format!(
            "L{layer}.p: {}\nL{layer}.q: {}\nL{layer}.fair: {} == {all_edges}\nL{layer}.e: {one_edge} > {}\n",
            self.condition(layer),
            self.comparison(layer),
            self.layers[layer].join(" + "),
            self.pick(&["0", "t"]),
        )
    }

    fn formula(&mut self, depth: u32) -> String {
        let layer = self.rng.usize(..self.layers.len());
        match if depth == 0 { 0 } else { self.rng.u8(..6) } {
            0 => format!("L{layer}{}", self.pick(&[".p", ".p", ".q", ".q", ".e", ".fair", ""])),
            1..=3 => format!(
                "{} ({})",
                self.pick(&["!", "F", "G", "X", "F G", "G F", "G !"]),
                self.formula(depth - 1)
            ),
            _ => format!(
                "({}) {} ({})",
                self.formula(depth - 1),
                self.pick(&["&", "|", "->", "->", "U"]),
                self.formula(depth - 1)
            ),
        }
    }
}

fn random_model(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let count = rng.usize(1..4);
    let back = rng.usize(..count);
    let layers = (0..count).map(|l| (0..rng.usize(2..4)).map(|s| format!("L{l}.{s}")).collect());
    let mut generator = Generator { layers: layers.collect(), rng, edges: Vec::new() };
    let relation = generator.pick(&["t < n", "2*t < n", "3*t < n", "TRUE", "t == 1 | n == 2*t"]);
    let names = (0..count).chain([back]).map(|layer| format!("L{layer}")).join(", ");
    let states = generator.layers.concat().join(", ");
    let next = |layer| if layer + 1 < count { layer + 1 } else { back };
    let rules: String = (0..count).map(|layer| generator.rules(layer, next(layer))).collect();
    let predicates: String = (0..count).map(|layer| generator.predicates(layer)).collect();
    let start = generator.layers[0].join(" + ") + generator.pick(&[" == n", " + t == n", " <= n"]);
    let fair = (0..count).map(|layer| format!("& G (L{layer} -> L{layer}.fair)")).join(" ");
    let fair = generator.pick(&[&fair, "", "& L0.q"]);
    format!(
        "PARAMETERS: n, t\nPARAMETER_RELATION: {relation}\nLAYERS: {names}\nSTATES: {states}\n{rules}\
         WITH\nL0.start: {start}\n{predicates}VERIFY: L0.start {fair} -> ({})",
        generator.formula(3),
    )
}

fn fails_at(model: &Model, parameters: Vec<u32>) -> bool {
    let population = parameters[0];
    Instance::new(model, parameters, population).is_ok_and(|instance| {
        instance.check(&model.properties[0], &Budget::unlimited()).unwrap().is_some()
    })
}

#[test]
fn on_random_models_proofs_meet_no_failure_and_violations_are_real() {
    let (mut proved, mut violated, mut refined, total) = (0, 0, 0, cases(600));
    for seed in 0..total {
        let text = random_model(seed);
        let model = analyse(&text).model.expect(&text);
        let property = &model.properties[0];
        let problem = Problem::new(&model, property, Cond::constant(true));
        let mut cegar = Cegar::new(&problem);
        match cegar.run(&Budget::unlimited().slice(20_000_000)) {
            Ok(None) => {
                let mut small = (0..=4).cartesian_product(0..=2);
                assert_eq!(small.find(|&(n, t)| fails_at(&model, vec![n, t])), None, "{text}");
                proved += 1;
            }
            Ok(Some(run)) => {
                assert_eq!(run.replay(&model, property), Ok(()), "{text}");
                assert!(run.parameters[0] > 6 || fails_at(&model, run.parameters), "{text}");
                violated += 1;
            }
            Err(reason) => {
                assert!(!matches!(reason, Reason::Unconfirmed | Reason::Replay(_)), "{text}")
            }
        }
        refined += u64::from(!cegar.refinements.is_empty());
    }
    let counts = format!("of {total}: {proved} proved, {violated} violated, {refined} refined");
    println!("{counts}");
    assert!(proved * 8 > total && violated * 8 > total && refined * 50 > total, "{counts}");
    assert!((proved + violated) * 100 > total * 97, "{counts}");
}

#[test]
fn that_crashes_end_rests_on_steady_steps() {
    let model = analyse(include_str!("../../../../static/examples/floodmin.lta")).model.unwrap();
    let property = model.properties.iter().find(|property| property.name == "crashes_end").unwrap();
    let mut problem = Problem::new(&model, property, Cond::constant(true));
    assert_eq!(Cegar::new(&problem).run(&Budget::unlimited()), Ok(None));
    problem.steady.fill(Cond::constant(true));
    assert_eq!(Cegar::new(&problem).run(&Budget::unlimited()), Err(Reason::OpenLoop));
}
