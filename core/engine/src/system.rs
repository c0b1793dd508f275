//! One finite instance of any language, as the graph and the stepper see it.

use num_bigint::BigUint;
use orrery_api::{Breach, Facts, Figure, Move, Scene, Sizes, State};

use crate::Refusal;

/// States arrive from requests, so a method that is given a malformed one refuses it.
pub trait System {
    /// With the defaults filled in.
    fn sizes(&self) -> Sizes;

    /// One from each initial orbit, up to `limit`.
    fn initial(&self, limit: usize) -> Result<Moves, Refusal>;

    fn successors(&self, state: &State, limit: usize) -> Result<Moves, Refusal>;

    /// Like [`Self::successors`], but of an action's moves into one orbit, one is enough.
    fn exits(&self, state: &State, limit: usize) -> Result<Moves, Refusal> {
        self.successors(state, limit)
    }

    /// Where a stored move leads, or `None` if it is not enabled. `from` is absent for `init`.
    fn apply(&self, from: Option<&State>, step: &Move) -> Result<Option<State>, Refusal> {
        let moves = match from {
            Some(state) => self.successors(state, usize::MAX)?,
            None => self.initial(usize::MAX)?,
        };
        Ok(moves.enabled.into_iter().find(|(each, _)| each == step).map(|(_, state)| state))
    }

    /// The actions that cannot fire, each with a guard that stops it.
    fn disabled(&self, state: &State) -> Result<Vec<Disabled>, Refusal>;

    /// The representative of the state's orbit, and how many states the orbit has.
    fn orbit(&self, state: &State) -> Result<(State, BigUint), Refusal>;

    /// Up to `limit` states of the orbit, each with the permutation that gives it, in words.
    fn members(&self, state: &State, _limit: usize) -> Result<Vec<(State, String)>, Refusal> {
        Ok(vec![(state.clone(), String::new())])
    }

    /// The properties that are false in the state, and the obligations that can fail from it.
    fn breaches(&self, state: &State) -> Result<Vec<Breach>, Refusal>;

    /// Whether each state satisfies a formula typed in the model's language.
    fn satisfy(&self, formula: &str, states: &[State]) -> Result<Vec<bool>, Refusal>;

    fn facts(&self, state: &State) -> Result<Facts, Refusal>;

    /// Marks what differs from `previous`, and leaves out the `hidden` rows of the facts.
    fn picture(
        &self,
        state: &State,
        previous: Option<&State>,
        hidden: &[String],
    ) -> Result<Scene, Refusal>;

    /// A figure of a whole run, such as the phases that it ends in. Its first move is `init`.
    fn follow(&self, _run: &[(Move, State)]) -> Result<Option<Figure>, Refusal> {
        Ok(None)
    }
}

#[derive(Default)]
pub struct Moves {
    pub enabled: Vec<(Move, State)>,
    /// There are more than the limit asked for.
    pub truncated: bool,
}

pub struct Disabled {
    pub step: Move,
    pub guard: Breach,
}
