//! Reads a few literals into a sketch. Only the elements that they name appear.

use indexmap::IndexMap;
use itertools::Itertools;
use orrery_api::{GroundLiteral, LegendEntry, Point, Scene, Tone};
use orrery_logic::Ordered;

use super::sketch::{
    Arrangement, Arrow, Badge, Cluster, Device, Member, Pen, Row, Seat, Sketch, Status, initials,
    stack_size,
};

/// A true literal is drawn as in a state, and a false one is crossed out.
/// Symbols take their colours from their places in the legend of a state.
pub fn prime(literals: &[GroundLiteral], legend: &[LegendEntry]) -> Scene {
    let mut sketch = Sketch::default();
    let seats = seat_elements(literals, &mut sketch);
    let mut pens: IndexMap<&str, Pen> = IndexMap::new();
    for literal in literals {
        let places = terms(literal).filter_map(|term| seats.get(term).copied()).collect_vec();
        let is_arrow = places.len() == 2 && terms(literal).count() == 2;
        let pen = *pens.entry(&literal.symbol).or_insert_with(|| {
            sketch.add_key(&literal.symbol, |pen| match places.len() {
                0 | 1 => Device::Badge,
                _ if is_arrow => Device::Arrow(pen),
                _ => Device::Table,
            })
        });
        let place = legend.iter().position(|entry| entry.name == literal.symbol);
        let pen = Pen { tone: place.map_or(Tone::Plain, Tone::Series), ..pen };
        let status = Status::of(literal.positive, literal.positive);
        let badge = Badge::new(&badge_text(literal), pen.tone, status);
        match places[..] {
            [] => sketch.flags.push(badge),
            [(cluster, member)] => sketch.clusters[cluster].members[member].badges.push(badge),
            [from, to] if is_arrow => sketch.arrows.push(Arrow { from, to, pen, status }),
            _ => {
                let label =
                    |&(cluster, member): &Seat| &*sketch.clusters[cluster].members[member].label;
                let names =
                    terms(literal).map(|term| seats.get(term).map_or(term, label)).join(",");
                let tuples = vec![(format!("({names})"), status)];
                sketch.rows.push(Row { name: literal.symbol.clone(), tone: pen.tone, tuples });
            }
        }
    }
    for cluster in &mut sketch.clusters {
        let stacks = cluster.members.iter().map(|m| stack_size(m.badges.iter().map(Badge::size)));
        cluster.room = stacks.fold(Point::default(), Point::max);
    }
    Scene { legend: Vec::new(), ..sketch.scene() }
}

fn terms(literal: &GroundLiteral) -> impl Iterator<Item = &str> {
    literal.arguments.iter().chain(&literal.value).map(String::as_str)
}

/// The sort and the number in an element's name. An enumerated value has none.
fn element(term: &str) -> Option<(&str, u32)> {
    let sort = term.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((sort.trim_end_matches('_'), term[sort.len()..].parse().ok()?))
}

fn seat_elements<'a>(
    literals: &'a [GroundLiteral],
    sketch: &mut Sketch,
) -> IndexMap<&'a str, Seat> {
    let mut sorts: IndexMap<&str, Vec<(u32, &str)>> = IndexMap::new();
    for term in literals.iter().flat_map(terms).unique() {
        if let Some((sort, number)) = element(term) {
            sorts.entry(sort).or_default().push((number, term));
        }
    }
    let mut seats = IndexMap::new();
    for (cluster, (&sort, elements)) in sorts.iter().enumerate() {
        let prefix = initials(sort, sorts.keys().copied());
        let members = elements.iter().ordered().enumerate().map(|(member, &(number, term))| {
            seats.insert(term, (cluster, member));
            Member { label: format!("{prefix}{number}"), badges: Vec::new() }
        });
        sketch.clusters.push(Cluster {
            title: sort.into(),
            arrangement: Arrangement::Ring,
            members: members.collect(),
            room: Point::default(),
        });
    }
    seats
}

fn badge_text(literal: &GroundLiteral) -> String {
    let written = |term: &&String| element(term).is_none();
    let arguments = literal.arguments.iter().filter(written).join(",");
    let arguments = if arguments.is_empty() { arguments } else { format!("({arguments})") };
    let value =
        literal.value.iter().find(written).map_or(String::new(), |value| format!("={value}"));
    format!("{}{arguments}{value}", literal.symbol)
}
