//! A condition on configurations, typed apart from its model.

use orrery_logic::{Diagnostic, Span};

use super::lower::{Conditions, Place};
use super::parser::parse_expression;
use super::scope::{Scope, SymbolKind};
use super::{Token, tokens};
use crate::{Cond, Model, Var};

pub struct Query {
    /// The layer whose states it mentions, if any. Like a predicate, it is false in the others.
    pub layer: Option<usize>,
    pub condition: Cond<Var>,
}

pub fn query(model: &Model, text: &str) -> Result<Query, Diagnostic> {
    let expr = parse_expression(text)?;
    let mut scope = Scope::new(text);
    for (index, name) in model.parameters.iter().enumerate() {
        scope.declare_as(name, Span::default(), SymbolKind::Parameter(index))?;
    }
    for (layer, states) in model.layers.iter().map(|layer| &layer.states).enumerate() {
        for (index, state) in states.iter().enumerate() {
            scope.declare_as(&state.name, Span::default(), SymbolKind::State { layer, index })?;
        }
    }
    let first_state = tokens(text).find(|token| token.0 == Token::Name);
    let layer = first_state.map(|token| scope.state(token.1)).transpose()?.map(|state| state.0);
    let place = layer.map_or(Place::Relation, Place::Guard);
    let condition =
        Conditions { scope: &mut scope, layers: &model.layers, place }.condition(&expr)?;
    Ok(Query { layer, condition })
}
