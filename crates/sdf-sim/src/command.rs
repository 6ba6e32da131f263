//! Every way to change a world.

use sdf_core::{BodyId, Hit, LevelId, PropId, Rotation, Vec3};
use serde::{Deserialize, Serialize};

use crate::{BodyDef, LevelDef, PhysicsOverride, PropDef};

/// One change that the host asks for. Worlds that get the same commands at the same ticks stay the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Adds a prop and applies its physics mode.
    Spawn {
        /// A free id.
        prop: PropId,
        /// What and where.
        def: PropDef,
    },
    /// Removes a prop with its debris.
    Despawn {
        /// Which.
        prop: PropId,
    },
    /// Strikes a prop. The outcome is decided at once.
    Hit {
        /// Which.
        prop: PropId,
        /// The blow.
        hit: Hit,
    },
    /// Gives a whole prop health, up to its maximum. Its damage stage stays.
    Heal {
        /// Which.
        prop: PropId,
        /// How much.
        amount: f32,
    },
    /// Makes a prop whole and clears its debris. A simulated prop also returns to where it was placed.
    Reset {
        /// Which.
        prop: PropId,
    },
    /// Changes a prop's exception to its physics mode, and applies the result.
    SetPhysics {
        /// Which.
        prop: PropId,
        /// The new exception.
        physics: PhysicsOverride,
    },
    /// Moves a host-moved prop during the next step. Teleports any other prop, which stops it and ends its fall.
    MoveProp {
        /// Which.
        prop: PropId,
        /// In metres.
        position: Vec3,
        /// Unchanged if absent.
        rotation: Option<Rotation>,
        /// Whether a host-moved prop jumps there too, pushing nothing on the way.
        #[serde(default)]
        teleport: bool,
    },
    /// Gives a simulating prop an impulse. Other props are not moved.
    Push {
        /// Which.
        prop: PropId,
        /// In N·s.
        impulse: Vec3,
        /// Where, in the world; the centre of mass if absent.
        point: Option<Vec3>,
    },
    /// Says that a host-moved prop has landed, so that its fall damage applies.
    ReportLanding {
        /// Which.
        prop: PropId,
        /// How far its centre of mass dropped, in metres.
        drop: f32,
        /// Where it touched; the centre of mass if absent.
        point: Option<Vec3>,
    },
    /// Adds a fixed shape.
    AddLevel {
        /// A free id.
        level: LevelId,
        /// What and where.
        def: LevelDef,
    },
    /// Removes a fixed shape. What rested on it falls.
    RemoveLevel {
        /// Which.
        level: LevelId,
    },
    /// Adds a host body.
    AddBody {
        /// A free id.
        body: BodyId,
        /// What and where.
        def: BodyDef,
    },
    /// Moves a pawn or kinematic body during the next step, with the props it carries. Teleports a dynamic one.
    MoveBody {
        /// Which.
        body: BodyId,
        /// In metres.
        position: Vec3,
        /// Unchanged if absent.
        rotation: Option<Rotation>,
        /// Whether it jumps there, pushing nothing on the way.
        #[serde(default)]
        teleport: bool,
    },
    /// Removes a host body. The props that it carried stay where they are.
    RemoveBody {
        /// Which.
        body: BodyId,
    },
}
