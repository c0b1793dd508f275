//! Random programs that use every construct.

use fastrand::Rng;

pub struct Generator {
    random: Rng,
    locations: usize,
    /// How many more holes it may make.
    holes: usize,
    named: bool,
    partition: String,
    consensus: String,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (locations, partition, consensus) = (random.usize(3..6), String::new(), String::new());
        Self { random, locations, holes: 0, named: false, partition, consensus }
    }

    pub fn with_holes(self, holes: usize) -> Self {
        Self { holes, locations: 3, ..self }
    }

    pub fn with_identities(self) -> Self {
        Self { named: true, locations: 3, ..self }
    }

    pub fn program(mut self) -> String {
        self.partition =
            format!("{}, {}", self.pick(&["All", "All", "All", "p.loseS"]), self.cardinality());
        let who = if self.named { "s" } else { self.pick(&["All", "All", "p.winS", "p.loseS"]) };
        self.consensus = format!("{who}, {}", self.cardinality());
        let mut text = format!(
            "process P variables int[0,{}] x := {} idSet s
             actions br b : int[0,1] rz r : int[0,1] env rz input : int[0,2] br reset : unit\ninitial ",
            self.random.usize(1..3),
            self.random.usize(0..2),
        );
        for location in 0..self.locations {
            text += &format!("location L{location}\n{}", self.handlers(location));
        }
        let (a, b, c) = (self.claim(), self.claim(), self.claim());
        let (join, goal, count) = (self.pick(&["&&", "||"]), self.set(), self.random.usize(1..3));
        text + &format!("properties one: {a} two: {b} {join} {c} goal: reachable({count}, {goal})")
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(..options.len())]
    }

    fn hole(&mut self, odds: usize, alternatives: &str) -> Option<String> {
        (self.holes > 0 && self.random.usize(..odds) == 0).then(|| {
            self.holes -= 1;
            format!("??h{}{alternatives}", self.holes)
        })
    }

    fn cardinality(&mut self) -> String {
        self.hole(4, "{1, 2}").unwrap_or_else(|| self.pick(&["1", "1", "2", "3"]).into())
    }

    fn handlers(&mut self, location: usize) -> String {
        let mut lines = Vec::new();
        for action in ["b", "r", "input", "reset"] {
            let payload = if action == "reset" { "x".into() } else { format!("{action}.payload") };
            match self.random.usize(..7) {
                0..3 => lines.push(format!(
                    "on recv({action}){} do {}",
                    self.guard(&payload),
                    self.body(&payload)
                )),
                3 => lines.push(format!("passive {action}")),
                _ => {}
            }
        }
        for _ in 0..self.random.usize(..2) {
            lines.push(format!("on _{} do {}", self.guard("x"), self.body("x")));
        }
        match if location == 0 { 0 } else { self.random.usize(..4) } {
            0 => {
                let (win, lose) = (self.body("x"), self.body("x"));
                lines.push(format!("on Partition<p>({}) win: {win} lose: {lose}", self.partition));
            }
            1 => lines.push("passive p".into()),
            _ => {}
        }
        match if location == 1 { 0 } else { self.random.usize(..4) } {
            0 | 1 => {
                let rank = if self.consensus.ends_with(['2', '3']) { 2 } else { 1 };
                let (proposal, body) =
                    (self.pick(&["x", "x", "_"]), self.body(&format!("c.decVar[{rank}]")));
                lines.push(format!("on Consensus<c>({}, {proposal}) do {body}", self.consensus));
            }
            2 => lines.push("passive c".into()),
            _ => {}
        }
        lines.iter().map(|line| format!("  {line}\n")).collect()
    }

    fn guard(&mut self, value: &str) -> String {
        if self.random.usize(..3) == 0 {
            format!(" where {}", self.test(value))
        } else {
            String::new()
        }
    }

    fn test(&mut self, value: &str) -> String {
        format!("{value} {} {}", self.pick(&["=", "!=", "<", ">="]), self.number())
    }

    fn number(&mut self) -> String {
        self.hole(6, "{0, 1 - x, x}").unwrap_or_else(|| self.pick(&["0", "1", "1", "x"]).into())
    }

    /// `value` is read before any send, since a parked process has forgotten it.
    fn body(&mut self, value: &str) -> String {
        let mut body = match self.random.usize(..6) {
            0 | 1 => format!("x := {value} "),
            2 => format!("x := x {} {} ", self.pick(&["+", "-", "*"]), self.number()),
            3 => format!("if ({}) {} ", self.test(value), self.goto()),
            _ => String::new(),
        };
        if self.named {
            body += self.pick(&[
                "s.add(self) ",
                "s.add(self) s.add(b.sID) ",
                "s.remove(b.sID) ",
                "sendrz(r[0], b.sID) ",
                "",
            ]);
        }
        for _ in 0..[0, 0, 0, 1, 1, 2][self.random.usize(..6)] {
            body += self.pick(&["sendbr(b[x]) ", "sendrz(r[x]) ", "sendbr(b[1]) "]);
        }
        if self.random.usize(..6) > 0 { body + &self.goto() } else { body }
    }

    fn goto(&mut self) -> String {
        format!(
            "goto {}",
            self.hole(5, "").unwrap_or_else(|| format!("L{}", self.random.usize(..self.locations)))
        )
    }

    fn set(&mut self) -> String {
        let members = (0..self.random.usize(1..3)).map(|_| {
            format!(
                "L{}{}",
                self.random.usize(1..self.locations),
                self.pick(&["", "", ": x = 1", ": x != 1"])
            )
        });
        members.collect::<Vec<_>>().join(", ")
    }

    fn claim(&mut self) -> String {
        match self.random.usize(..4) {
            3 => format!("agree(x, {})", self.set()),
            bound => format!("atmost({bound}, {})", self.set()),
        }
    }
}
