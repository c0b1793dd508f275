//! Diagrams of a phase automaton and of a quantifier cycle.

use itertools::Itertools;
use orrery_api::{Figure, Invariant, Report};
use orrery_logic::Automaton;
use orrery_prove::Alternation;
use orrery_syntax::{Notation, print_formula};

use super::Subject;
use crate::Refusal;
use crate::draw::{Diagram, Direction, Edge, Fill, Line, Node, Tone, wrapped};

const COLUMNS: usize = 44;

impl Subject<'_> {
    pub fn diagram(&self) -> Result<Report, Refusal> {
        let figure = self.protocol.automaton.iter().map(|it| self.automaton_figure(it, &[], &[]));
        Ok(Report { figures: figure.try_collect()?, ..Report::default() })
    }

    /// Each phase with the invariants written in it and those `inferred` for it.
    pub fn automaton_figure(
        &self,
        automaton: &Automaton,
        current: &[usize],
        inferred: &[Invariant],
    ) -> Result<Figure, Refusal> {
        let typeset = |formula| print_formula(formula, &self.protocol.signature, Notation::Typeset);
        let nodes = automaton.phases.iter().enumerate().map(|(index, phase)| {
            let written = phase.properties.iter().map(|property| typeset(&property.claim.formula));
            let found = inferred.iter().filter(|each| each.phase.as_ref() == Some(&phase.name));
            let formulas = written.chain(found.map(|each| each.typeset.clone()));
            let mut node = Node::new(&phase.name);
            node.body = formulas.map(|formula| wrapped(&formula, COLUMNS)).collect();
            node.initial = index == automaton.initial_phase;
            if current.contains(&index) {
                node.style = Tone::Accent.fill(Fill::Tint).line(Line::Bold);
            }
            node
        });
        let edges = automaton.phases.iter().enumerate().flat_map(|(from, phase)| {
            phase.edges.iter().map(move |edge| {
                let mut label = self.protocol[edge.call.action].name.clone();
                if edge.call.condition.as_bool() != Some(true) {
                    label += &format!(" if {}", typeset(&edge.call.condition));
                }
                Edge::new(from, edge.target_phase, wrapped(&label, COLUMNS))
            })
        });
        let diagram =
            Diagram { nodes: nodes.collect(), edges: edges.collect(), ..Diagram::default() };
        let scene = diagram.scene(self.context.budget)?;
        Ok(Figure { title: "Phase automaton".into(), caption: Vec::new(), scene })
    }

    pub fn cycle_figure(&self, cycle: &[Alternation]) -> Result<Figure, Refusal> {
        let signature = &self.protocol.signature;
        let sorts = cycle.iter().flat_map(|edge| [edge.from, edge.to]).unique().collect_vec();
        let node = |sort| sorts.iter().position(|&each| each == sort).unwrap_or(0);
        let cause = |edge: &Alternation| {
            let line = self.context.lines.locate(edge.span).line;
            let kind = edge.function.map_or("forall-exists", |id| &signature[id].name);
            format!("{kind}, line {line}")
        };
        let diagram = Diagram {
            direction: Direction::Right,
            nodes: sorts.iter().map(|&sort| Node::new(&signature[sort].name)).collect(),
            edges: cycle.iter().map(|e| Edge::new(node(e.from), node(e.to), cause(e))).collect(),
            ..Diagram::default()
        };
        let caption = cycle.iter().map(|edge| {
            format!("{} → {} ({})", signature[edge.from].name, signature[edge.to].name, cause(edge))
        });
        Ok(Figure {
            title: "The quantifier cycle that makes this undecidable in general".into(),
            caption: caption.collect(),
            scene: diagram.scene(self.context.budget)?,
        })
    }
}
