//! Collision layers.

use serde::{Deserialize, Serialize};

/// Which of 32 layers a thing is on, and which it collides with, a bit each. Two things collide if each accepts the other.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layers {
    /// The layers that it is on. Default: the first.
    pub on: u32,
    /// The layers that it collides with. Default: all.
    pub collides_with: u32,
}

impl Default for Layers {
    fn default() -> Self {
        Self { on: 1, collides_with: u32::MAX }
    }
}

impl Layers {
    /// Whether the two collide.
    pub fn meet(self, other: Self) -> bool {
        self.on & other.collides_with != 0 && other.on & self.collides_with != 0
    }
}
