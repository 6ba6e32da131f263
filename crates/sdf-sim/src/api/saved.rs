//! What a save holds of one prop. Fields are stored by position, so any change here needs a new format and a migration.

use sdf_core::{AssetId, BodyId, Pose, Power, PropId, Vec3};
use sdf_fracture::Outline;
use serde::{Deserialize, Serialize};

use super::defs::PhysicsOverride;
use super::object::Object;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedProp {
    pub(crate) id: PropId,
    /// It has given its loot, if so.
    pub(crate) destroyed: bool,
    pub(crate) health: f32,
    /// The stages that it has been in, each with its health on getting there.
    pub(crate) stages: Vec<(u32, f32)>,
    pub(crate) motion: Option<Box<SavedMotion>>,
    /// Absent if it is whole and unworn, or if nothing of it is solid.
    pub(crate) damage: Option<Box<Damage>>,
    /// Absent if it would be the default, as for most props.
    pub(crate) extras: Option<Box<Extras>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedMotion {
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
}

impl From<Pose> for SavedMotion {
    fn from(pose: Pose) -> Self {
        Self { pose, velocity: Vec3::zeros(), spin: Vec3::zeros() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extras {
    /// Absent if it has the one that it was spawned with.
    pub(crate) physics: Option<PhysicsOverride>,
    /// What has been added to the things that its loot reveals.
    pub(crate) revealed: Vec<u64>,
    /// Whether it has fallen from the building that it was fixed to.
    pub(crate) cut_loose: bool,
    /// So that a reset of its group reaches it while it is not in the world.
    pub(crate) group: Option<u64>,
    /// Its own asset under the profile that it has been given. Absent if it has the one that it was spawned with.
    pub(crate) asset: Option<AssetId>,
    /// The body that has picked it up, and where it sits in that one's space.
    pub(crate) carrier: Option<(BodyId, Pose)>,
    pub(crate) fuse: Option<SavedFuse>,
}

/// The hit of a chain reaction that has reached a prop, and waits for its delay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedFuse {
    pub(crate) seconds_left: f32,
    pub(crate) depth: u32,
    pub(crate) max_depth: u32,
    /// The rest are all the fields that such a hit has. They are spelt out so that hits can gain others.
    pub(crate) power: Power,
    pub(crate) damage: f32,
    pub(crate) impulse: Option<f32>,
    pub(crate) direction: Option<Vec3>,
    pub(crate) tags: Vec<String>,
    pub(crate) instigator: Option<u64>,
}

/// What is left of a prop's pieces. It names them by index, and by place in case those have changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Damage {
    /// A digest of the asset that the indices are of. Where there is no `layout`, it is of the prop's scale too.
    pub(crate) geometry: u64,
    /// That asset, if the prop broke into another than its own.
    pub(crate) into: Option<AssetId>,
    /// The first format had none.
    pub(crate) layout: Option<Layout>,
    /// The baked pieces left standing, of a prop that is no structure.
    pub(crate) standing: Vec<u32>,
    /// Each with its pane, and at the prop's scale.
    pub(crate) shards: Vec<(u32, Outline)>,
    pub(crate) next_crack: u32,
    pub(crate) pane_health: Vec<(u32, f32)>,
    /// A structure's bonds that are not whole, with their integrity.
    pub(crate) worn: Vec<(u32, f32)>,
    /// A structure's pieces that have become debris.
    pub(crate) gone: Vec<u32>,
    pub(crate) chunks: Vec<SavedChunk>,
    /// The modules near a structure in its building, and the level shapes under those.
    pub(crate) supports: Vec<Object>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedChunk {
    pub(crate) pieces: Vec<u32>,
    /// Of mass, in the asset's space.
    pub(crate) centre: Vec3,
    pub(crate) motion: SavedMotion,
    /// The share of its health that a chunk of one piece has left.
    pub(crate) health: f32,
    pub(crate) asleep: bool,
}

/// Where each piece of the first level was in the asset's own space, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The prop's.
    pub(crate) scale: Vec3,
    /// Centres are counted from here, in steps of this many metres.
    pub(crate) origin: Vec3,
    pub(crate) step: f32,
    pub(crate) pieces: Vec<([i16; 3], Fate)>,
    /// The pieces whose bonds are worn, in order. Each has the mean integrity of those that hold, in 255ths.
    pub(crate) wear: Vec<(u32, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fate {
    Standing,
    Gone,
    /// In the one at this place among the saved chunks.
    Chunk(u32),
}

impl Layout {
    /// No centre is more steps than this from the first, so that each number takes two bytes.
    const STEPS: f32 = 8000.0;

    pub(crate) fn new(scale: Vec3, pieces: &[(Vec3, Fate)], wear: Vec<(u32, u8)>) -> Self {
        let origin = pieces.first().map_or_else(Vec3::zeros, |(centre, _)| *centre);
        let farthest = pieces.iter().map(|(centre, _)| (centre - origin).amax()).fold(f32::EPSILON, f32::max);
        let step = farthest / Self::STEPS;
        let counted = |centre: &Vec3| ((centre - origin) / step).map(|steps| steps.round() as i16).into();
        Self {
            scale,
            origin,
            step,
            wear,
            pieces: pieces.iter().map(|(centre, fate)| (counted(centre), *fate)).collect(),
        }
    }

    pub(crate) fn centres(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.pieces.iter().map(|(steps, _)| self.origin + Vec3::from(steps.map(f32::from)) * self.step)
    }
}
