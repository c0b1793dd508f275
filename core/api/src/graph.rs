//! The graph of orbits.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphQuery {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphAnswer {}
