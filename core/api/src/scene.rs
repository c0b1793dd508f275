//! Drawings, already laid out.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub title: String,
    /// Says in words what the scene shows. The CLI prints only this.
    pub caption: Vec<String>,
    pub scene: Scene,
}
