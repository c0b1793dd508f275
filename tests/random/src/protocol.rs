//! Random protocols that use every feature of the lowered form except theorems, trace queries
//! and automata, and are small enough for brute force.

use fastrand::Rng;
use orrery_logic::{
    Action, Claim, Definition, Expr, Property, PropertyKind, Protocol, Role, Sort, SortId,
    SortKind, Span, Symbol, SymbolId, Update, Var,
};

use crate::Formulas;

pub fn random_protocol(seed: u64) -> Protocol {
    let mut builder = Builder { rng: Rng::with_seed(seed), protocol: Protocol::default() };
    builder.declare();
    builder.protocol.init = builder.init();
    for index in 0..builder.rng.usize(1..=3) {
        let action = builder.action(format!("act{index}"));
        builder.protocol.actions.push(action);
    }
    for index in 0..builder.rng.usize(1..=2) {
        let mut formulas = builder.formulas(&[]);
        let formula = if formulas.rng.bool() { formulas.clause() } else { formulas.formula(2) };
        let claim = claim(format!("goal{index}"), formula);
        builder.protocol.properties.push(Property { claim, kind: PropertyKind::Safety });
    }
    builder.protocol
}

struct Builder {
    rng: Rng,
    protocol: Protocol,
}

fn claim(name: impl Into<String>, formula: Expr) -> Claim {
    Claim { name: name.into(), formula, span: Span::default() }
}

impl Builder {
    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(..chances) == 0
    }

    fn declare(&mut self) {
        let node = self.add_sort("node", SortKind::Uninterpreted);
        if self.one_in(3) {
            self.add_sort("value", SortKind::Uninterpreted);
        } else if self.one_in(4) {
            let colours = ["red", "green", "blue"].map(String::from);
            self.add_sort("colour", SortKind::Enumerated(colours.into()));
        }
        self.add_symbol(vec![node], SortId::BOOL, Role::Mutable);
        for _ in 0..self.rng.usize(1..=2) {
            let arity = self.rng.usize(..=2);
            let mut arguments: Vec<_> = (0..arity).map(|_| self.any_sort()).collect();
            let result = arguments.pop_if(|_| self.one_in(3)).unwrap_or(SortId::BOOL);
            let role = if self.one_in(5) { Role::Immutable } else { Role::Mutable };
            self.add_symbol(arguments, result, role);
        }
        if self.one_in(6) {
            self.add_total_order(node);
        } else if self.one_in(4) {
            let fixed = self.add_symbol(vec![node], SortId::BOOL, Role::Immutable);
            let mut formulas = self.formulas(&[]);
            formulas.symbols = vec![fixed];
            let axiom = claim("assumption", formulas.formula(1));
            self.protocol.axioms.push(axiom);
        }
        if self.one_in(3) {
            self.add_definition(&[], Role::Derived);
        }
    }

    fn add_total_order(&mut self, sort: SortId) {
        let order = self.add_symbol(vec![sort; 2], SortId::BOOL, Role::Immutable);
        let vars = ["X", "Y", "Z"].map(|name| Var::new(name, sort));
        let [x, y, z] = vars.each_ref().map(Expr::from);
        let le = |a: &Expr, b: &Expr| Expr::apply(order, [a.clone(), b.clone()]);
        let same = Expr::equal(x.clone(), y.clone());
        for (name, body) in [
            ("reflexive", le(&x, &x)),
            ("transitive", Expr::implies(Expr::and([le(&x, &y), le(&y, &z)]), le(&x, &z))),
            ("antisymmetric", Expr::implies(Expr::and([le(&x, &y), le(&y, &x)]), same)),
            ("total", Expr::or([le(&x, &y), le(&y, &x)])),
        ] {
            self.protocol.axioms.push(claim(name, Expr::forall(body.free_vars(), body)));
        }
    }

    fn add_definition(&mut self, inputs: &[SymbolId], role: fn(Definition) -> Role) -> SymbolId {
        let sort = self.any_sort();
        let mut formulas = self.formulas(inputs);
        let parameters = vec![formulas.bind(sort)];
        let body = formulas.formula(1);
        self.add_symbol(vec![sort], SortId::BOOL, role(Definition { parameters, body }))
    }

    fn init(&mut self) -> Action {
        let mut init = Action { name: "init".into(), ..Action::default() };
        let sort = self.any_sort();
        init.choices.push(self.add_symbol(vec![], sort, Role::Input));
        let (updated, mut readable): (Vec<_>, Vec<_>) = self
            .state_symbols()
            .into_iter()
            .partition(|&id| self.is_mutable(id) && !self.one_in(6));
        readable.extend(&init.choices);
        for symbol in updated {
            let Symbol { arguments, result, .. } = self.protocol.signature[symbol].clone();
            let mut formulas = self.formulas(&[]);
            formulas.symbols.clone_from(&readable);
            let parameters = arguments.iter().map(|&sort| formulas.bind(sort)).collect();
            let body = match result {
                SortId::BOOL if formulas.rng.u8(..4) == 0 => Some(formulas.literal()),
                SortId::BOOL => Some(Expr::bool(false)),
                sort => formulas.term(sort, 0),
            };
            let update = body.map(|body| Update { symbol, value: Definition { parameters, body } });
            init.updates.extend(update);
        }
        if self.one_in(5) {
            let mut formulas = self.formulas(&[]);
            formulas.symbols = readable;
            init.guards.push(claim("start", formulas.formula(1)));
        }
        init
    }

    fn action(&mut self, name: String) -> Action {
        let mut action = Action { name, ..Action::default() };
        for _ in 0..self.rng.usize(1..=2) {
            let sort = self.any_sort();
            action.parameters.push(self.add_symbol(vec![], sort, Role::Input));
        }
        if self.one_in(5) {
            let arguments = if self.rng.bool() { vec![SortId(1)] } else { vec![] };
            action.choices.push(self.add_symbol(arguments, SortId::BOOL, Role::Input));
        }
        let mut inputs = [&action.parameters[..], &action.choices].concat();
        if self.one_in(4) {
            inputs.push(self.add_definition(&inputs, Role::Auxiliary));
        }
        for index in 0..self.rng.usize(..=2) {
            let guard = self.formulas(&inputs).formula(index);
            action.guards.push(claim(format!("guard{index}"), guard));
        }
        for symbol in self.state_symbols() {
            if self.is_mutable(symbol) && !self.one_in(3) {
                action.updates.extend(self.update(symbol, &inputs));
            }
        }
        if self.one_in(8) {
            let name = format!("{}_check", action.name);
            action.obligations.push(claim(name, self.formulas(&inputs).clause()));
        }
        action
    }

    /// Mostly a change at one tuple, as in real protocols.
    fn update(&mut self, symbol: SymbolId, inputs: &[SymbolId]) -> Option<Update> {
        let Symbol { arguments, result, .. } = self.protocol.signature[symbol].clone();
        let mut formulas = self.formulas(inputs);
        let place: Vec<_> = arguments.iter().map(|&sort| formulas.term(sort, 0)).collect();
        let parameters: Vec<_> = arguments.iter().map(|&sort| formulas.bind(sort)).collect();
        let value = match (result, formulas.rng.u8(..4)) {
            (SortId::BOOL, 0) => formulas.formula(1),
            (SortId::BOOL, draw) => Expr::bool(draw > 1),
            (sort, _) => formulas.term(sort, 1)?,
        };
        let here = parameters.iter().zip(place).filter(|_| formulas.rng.u8(..6) > 0);
        let here = Expr::and(here.filter_map(|(var, term)| Some(Expr::equal(var.into(), term?))));
        let body = Expr::ite(here, value, Expr::apply(symbol, parameters.iter().map(Expr::from)));
        Some(Update { symbol, value: Definition { parameters, body } })
    }

    fn formulas(&mut self, inputs: &[SymbolId]) -> Formulas<'_> {
        let mut formulas = Formulas::new(&mut self.rng, &self.protocol.signature);
        formulas.symbols.extend(inputs);
        formulas
    }

    fn state_symbols(&self) -> Vec<SymbolId> {
        self.protocol.signature.state_symbols().collect()
    }

    fn is_mutable(&self, symbol: SymbolId) -> bool {
        self.protocol.signature[symbol].role == Role::Mutable
    }

    fn any_sort(&mut self) -> SortId {
        SortId(self.rng.u32(1..self.protocol.signature.sorts.len() as u32))
    }

    fn add_sort(&mut self, name: &str, kind: SortKind) -> SortId {
        self.protocol.signature.add_sort(Sort { name: name.into(), kind, span: Span::default() })
    }

    fn add_symbol(&mut self, arguments: Vec<SortId>, result: SortId, role: Role) -> SymbolId {
        let signature = &mut self.protocol.signature;
        let name = format!("s{}", signature.symbols.len());
        signature.add_symbol(Symbol { name, arguments, result, role, span: Span::default() })
    }
}
