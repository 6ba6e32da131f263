//! The first format of saves, and what it means today.

use sdf_core::{Pose, PropId, Vec3};
use sdf_fracture::Outline;
use serde::Deserialize;

use super::saved::{self, SavedChunk, SavedProp};

#[derive(Deserialize)]
pub(super) struct Prop {
    id: PropId,
    destroyed: bool,
    health: f32,
    stages: Vec<(u32, f32)>,
    pose: Option<Pose>,
    damage: Option<Damage>,
}

#[derive(Deserialize)]
struct Damage {
    geometry: u64,
    standing: Vec<u32>,
    shards: Vec<(u32, Outline)>,
    next_crack: u32,
    pane_health: Vec<(u32, f32)>,
    worn: Vec<(u32, f32)>,
    gone: Vec<u32>,
    chunks: Vec<(Vec<u32>, Pose)>,
}

impl From<Prop> for SavedProp {
    fn from(Prop { id, destroyed, health, stages, pose, damage }: Prop) -> Self {
        let (motion, damage) =
            (pose.map(|pose| Box::new(pose.into())), damage.map(|own| Box::new(own.into())));
        Self { id, destroyed, health, stages, motion, damage, extras: None }
    }
}

impl From<Damage> for saved::Damage {
    fn from(
        Damage { geometry, standing, shards, next_crack, pane_health, worn, gone, chunks }: Damage,
    ) -> Self {
        // A chunk's centre is read only with a layout.
        let chunk = |(pieces, pose): (_, Pose)| SavedChunk {
            pieces,
            centre: Vec3::zeros(),
            motion: pose.into(),
            health: 1.0,
            asleep: false,
        };
        let chunks = chunks.into_iter().map(chunk).collect();
        Self {
            geometry,
            into: None,
            layout: None,
            standing,
            shards,
            next_crack,
            pane_health,
            worn,
            gone,
            chunks,
            supports: Vec::new(),
        }
    }
}
