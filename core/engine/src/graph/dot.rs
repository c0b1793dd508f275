//! The graph in Graphviz's language, with each state as a table of facts.

use itertools::Itertools;
use orrery_api::{GraphNode, GraphOptions};
use orrery_logic::Ordered;

use super::node::{heading, marks};
use super::search::Neighbourhood;
use crate::{Refusal, System};

pub fn write(
    system: &dyn System,
    found: &Neighbourhood,
    options: &GraphOptions,
) -> Result<String, Refusal> {
    let direction = if options.upright { "TB" } else { "LR" };
    let mut lines = vec![
        format!("rankdir={direction};"),
        "node [shape=box, style=rounded, fontname=monospace];".into(),
        "edge [fontname=monospace];".into(),
    ];
    for (index, node) in found.nodes.iter().enumerate() {
        let marks = marks(node).into_iter().map(|mark| format!("{} {}", mark.sign, mark.word));
        let facts = system.facts(&node.state)?.into_iter();
        let facts = facts.filter(|(name, _)| !options.hidden.contains(name));
        let title = heading(node, options.full).join(" ");
        let rows = [title].into_iter().chain(marks).chain(facts.map(|(k, v)| format!("{k} = {v}")));
        lines.push(format!("s{index} [label={}{}];", quoted(rows), outline(node)));
    }
    for ((from, to), actions) in &found.edges {
        lines.push(format!("s{from} -> s{to} [label={}];", quoted(actions.iter().cloned())));
    }
    let layers = (0..found.nodes.len()).into_group_map_by(|&index| found.nodes[index].depth);
    for (_, layer) in layers.into_iter().ordered() {
        let names = layer.into_iter().map(|index| format!("s{index};")).join(" ");
        lines.push(format!("{{ rank=same; {names} }}"));
    }
    Ok(format!("digraph states {{\n  {}\n}}\n", lines.join("\n  ")))
}

fn outline(node: &GraphNode) -> &'static str {
    if !node.violates.is_empty() {
        ", color=firebrick, penwidth=2"
    } else if node.frontier || node.expandable {
        ", style=\"rounded,dashed\""
    } else if node.depth == 0 {
        ", peripheries=2"
    } else {
        ""
    }
}

/// A label of left-aligned lines. In one, Graphviz reads backslash escapes and HTML entities.
fn quoted(lines: impl Iterator<Item = String>) -> String {
    let escape =
        |line: String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.map(|line| escape(line) + "\\l").join(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_end_its_label() {
        let lines = [r#"a"];x\"#.to_string(), "&lt;".into()];
        assert_eq!(quoted(lines.into_iter()), r#""a\"];x\\\l&amp;lt;\l""#);
    }
}
