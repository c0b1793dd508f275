//! Reads a structure into a sketch: the number of elements in a symbol's tuples picks its device.

use itertools::Itertools;
use orrery_api::{Point, Scene, Tone};
use orrery_logic::{Element, Signature, SortId, SortKind, Structure, SymbolId};

use super::sketch::{
    Arrangement, Arrow, Badge, Cluster, Device, Member, Pen, Row, Sketch, Status, initials,
};

/// Past these, badges and arrows would hide each other, and a table serves better.
const MOST_BADGES_OF_A_SYMBOL: usize = 6;
const MOST_ELEMENTS_OF_A_SORT: usize = 24;

pub struct Artist<'a> {
    pub signature: &'a Signature,
    /// Relations fixed to 0 < 1 < ...: their sort stands on a line, which says all that they do.
    pub orders: Vec<SymbolId>,
    /// Membership relations between nodes and quorums.
    pub quorums: Vec<SymbolId>,
}

impl Artist<'_> {
    /// Draws each symbol that has a table in `state`, derived ones too.
    pub fn state(
        &self,
        state: &Structure,
        previous: Option<&Structure>,
        hidden: &[String],
    ) -> Scene {
        let mut reader = Reader {
            artist: self,
            state,
            previous: previous.unwrap_or(state),
            sketch: Sketch::default(),
            seated: Vec::new(),
        };
        let drawn =
            |symbol: &SymbolId| state.tables.contains_key(symbol) && !self.orders.contains(symbol);
        for symbol in self.signature.vocabulary().filter(drawn) {
            reader.read(symbol, hidden.contains(&self.signature[symbol].name));
        }
        reader.sketch.scene()
    }

    fn is_ordered(&self, sort: SortId) -> bool {
        self.orders.iter().any(|&order| self.signature[order].arguments[0] == sort)
    }

    fn is_element(&self, sort: SortId) -> bool {
        self.signature[sort].kind == SortKind::Uninterpreted
    }

    /// `n0` for `node0`.
    fn short_name(&self, sort: SortId, element: Element) -> String {
        if !self.is_element(sort) {
            return self.signature.element_name(sort, element);
        }
        let sorts = self.signature.sorts.iter().filter(|s| s.kind == SortKind::Uninterpreted);
        format!("{}{element}", initials(&self.signature[sort].name, sorts.map(|s| &*s.name)))
    }
}

struct Reader<'a> {
    artist: &'a Artist<'a>,
    state: &'a Structure,
    previous: &'a Structure,
    sketch: Sketch,
    /// The sort of each cluster.
    seated: Vec<SortId>,
}

/// A relation's tuple, or a function's arguments followed by its value.
type Fact = (Vec<Element>, Status);

impl Reader<'_> {
    fn read(&mut self, id: SymbolId, hidden: bool) {
        let (name, columns) = (&self.artist.signature[id].name, self.columns(id));
        let (elements, values): (Vec<SortId>, Vec<SortId>) =
            columns.iter().partition(|&&sort| self.artist.is_element(sort));
        let fits = elements.iter().all(|&sort| self.state.size(sort) <= MOST_ELEMENTS_OF_A_SORT)
            && self.badges_per_element(id) <= MOST_BADGES_OF_A_SYMBOL;
        let device = |pen| match (elements.len(), values.len()) {
            (0 | 1, _) if fits => Device::Badge,
            (2, 0) if fits && self.artist.quorums.contains(&id) => Device::Members,
            (2, 0) if fits => Device::Arrow(pen),
            _ => Device::Table,
        };
        let key = self.sketch.keys.len();
        let pen = self.sketch.add_key(name, device);
        match self.sketch.keys[key].device {
            _ if hidden => {}
            Device::Badge if elements.is_empty() => self.flags(id, pen.tone),
            Device::Badge => self.badges(id, elements[0], pen.tone),
            Device::Arrow(_) => self.arrows(id, pen),
            Device::Members => self.members(id),
            Device::Table => self.row(id, pen.tone),
        }
    }

    fn columns(&self, id: SymbolId) -> Vec<SortId> {
        let symbol = &self.artist.signature[id];
        let result = (!symbol.is_relation()).then_some(symbol.result);
        symbol.arguments.iter().copied().chain(result).collect()
    }

    fn badges_per_element(&self, id: SymbolId) -> usize {
        let arguments = self.artist.signature[id].arguments.iter().copied();
        self.state.tuple_count(&arguments.filter(|&s| !self.artist.is_element(s)).collect_vec())
    }

    /// Every tuple of a relation. For a function, each value, and each that it has just lost.
    fn facts(&self, id: SymbolId) -> Vec<Fact> {
        let symbol = &self.artist.signature[id];
        let now = &self.state.tables[&id];
        let before = self.previous.tables.get(&id).unwrap_or(now);
        let mut facts = Vec::new();
        for (tuple, (&now, &before)) in
            self.state.tuples(&symbol.arguments).zip(now.iter().zip(before))
        {
            if symbol.is_relation() {
                facts.push((tuple, Status::of(now != 0, before != 0)));
                continue;
            }
            // A value that is written out is simply replaced.
            if now != before && self.artist.is_element(symbol.result) {
                facts.push(([&tuple[..], &[before]].concat(), Status::NowFalse));
            }
            facts.push(([&tuple[..], &[now]].concat(), Status::of(true, now == before)));
        }
        facts
    }

    fn shown_facts(&self, id: SymbolId) -> impl Iterator<Item = Fact> + use<> {
        self.facts(id).into_iter().filter(|(_, status)| *status != Status::False)
    }

    /// `r`, `r(red)` or `pc=wait`: all of a fact but the element that wears it.
    fn badge_text(&self, id: SymbolId, tuple: &[Element]) -> String {
        let (artist, symbol) = (self.artist, &self.artist.signature[id]);
        let written = symbol.arguments.iter().zip(tuple).filter(|(s, _)| !artist.is_element(**s));
        let arguments = written.map(|(&sort, &value)| artist.short_name(sort, value)).join(",");
        let mut text = symbol.name.clone();
        if !arguments.is_empty() {
            text += &format!("({arguments})");
        }
        if !symbol.is_relation() && !artist.is_element(symbol.result) {
            text += &format!("={}", artist.short_name(symbol.result, tuple[tuple.len() - 1]));
        }
        text
    }

    fn flags(&mut self, id: SymbolId, tone: Tone) {
        for (tuple, status) in self.facts(id) {
            self.sketch.flags.push(Badge::new(&self.badge_text(id, &tuple), tone, status));
        }
    }

    fn badges(&mut self, id: SymbolId, sort: SortId, tone: Tone) {
        let columns = self.columns(id);
        let wearer = columns.iter().position(|&column| column == sort).unwrap_or(0);
        let badge = |(tuple, status): Fact| {
            (tuple[wearer] as usize, Badge::new(&self.badge_text(id, &tuple), tone, status))
        };
        let possible = self.state.tuples(&columns).filter(|tuple| tuple[wearer] == 0);
        let sizes = possible.map(|tuple| badge((tuple, Status::True)).1.size());
        let widest = sizes.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default();
        let worn = self.shown_facts(id).map(badge).collect_vec();
        let (height, cluster) = (widest.y * self.badges_per_element(id) as f32, self.seat(sort));
        let cluster = &mut self.sketch.clusters[cluster];
        cluster.room = Point::new(cluster.room.x.max(widest.x), cluster.room.y + height);
        for (member, badge) in worn {
            cluster.members[member].badges.push(badge);
        }
    }

    fn arrows(&mut self, id: SymbolId, pen: Pen) {
        let columns = self.columns(id);
        let (source, target) = (self.seat(columns[0]), self.seat(columns[1]));
        for (tuple, status) in self.shown_facts(id) {
            let (from, to) = ((source, tuple[0] as usize), (target, tuple[1] as usize));
            self.sketch.arrows.push(Arrow { from, to, pen, status });
        }
    }

    fn members(&mut self, id: SymbolId) {
        let columns = self.columns(id);
        self.seat(columns[0]);
        let (cluster, facts) = (self.seat(columns[1]), self.facts(id));
        let cluster = &mut self.sketch.clusters[cluster];
        cluster.arrangement = Arrangement::Rows;
        for (quorum, member) in cluster.members.iter_mut().enumerate() {
            let inside =
                facts.iter().filter(|(t, status)| t[1] as usize == quorum && status.holds());
            let mut names = inside.map(|(tuple, _)| self.artist.short_name(columns[0], tuple[0]));
            member.label += &format!(" {{{}}}", names.join(","));
        }
    }

    fn row(&mut self, id: SymbolId, tone: Tone) {
        let (symbol, columns) = (&self.artist.signature[id], self.columns(id));
        let tuples = self.shown_facts(id).map(|(tuple, status)| {
            let mut names = columns.iter().zip(tuple).map(|(&s, e)| self.artist.short_name(s, e));
            let arguments = names.by_ref().take(symbol.arguments.len()).join(",");
            let text = match (names.next(), symbol.arguments.len()) {
                (None, 1) => arguments,
                (None, _) => format!("({arguments})"),
                (Some(value), 0) => value,
                (Some(value), _) => format!("{arguments}→{value}"),
            };
            (text, status)
        });
        let row = Row { name: symbol.name.clone(), tone, tuples: tuples.collect() };
        self.sketch.rows.push(row);
    }

    /// The cluster of a sort, which appears when a symbol first needs it.
    fn seat(&mut self, sort: SortId) -> usize {
        if let Some(cluster) = self.seated.iter().position(|&seated| seated == sort) {
            return cluster;
        }
        let labels = (0..self.state.size(sort)).map(|e| self.artist.short_name(sort, e as Element));
        self.sketch.clusters.push(Cluster {
            title: self.artist.signature[sort].name.clone(),
            arrangement: if self.artist.is_ordered(sort) {
                Arrangement::Line
            } else {
                Arrangement::Ring
            },
            members: labels.map(|label| Member { label, badges: Vec::new() }).collect(),
            room: Point::default(),
        });
        self.seated.push(sort);
        self.seated.len() - 1
    }
}
