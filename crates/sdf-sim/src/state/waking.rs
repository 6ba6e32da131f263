//! The support wake: the bodies that must fall because what they rested on has changed.

use sdf_physics::Handle;
use serde::{Deserialize, Serialize};

use super::gameplay::Gameplay;

/// A change holds it, since a client does not know to the last bit where everything near is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Woken {
    pub(super) count: u32,
    /// A client has nothing to wake.
    #[serde(skip)]
    bodies: Vec<Handle>,
}

impl Woken {
    pub(super) fn new(bodies: Vec<Handle>) -> Self {
        Self { count: bodies.len() as u32, bodies }
    }

    pub(super) fn wake(&self, gameplay: &mut Gameplay) {
        for &body in &self.bodies {
            gameplay.space.wake(body);
        }
    }
}
