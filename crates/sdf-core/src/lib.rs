//! The rules of SDF as data and pure functions: profiles, hits, falls, ids and events.
//!
//! Nothing here knows physics, files, clocks or threads. Games use these types through `sdf-sim`.

mod error;
mod event;
mod family;
mod hit;
mod ids;
pub mod json;
mod math;
mod profile;
mod random;
mod rules;

pub use error::{Code, Error, Result};
pub use event::{CosmeticEvent, CosmeticKind, Event, EventId, EventKind, PhysicsStatus, Removal};
pub use family::Family;
pub use hit::{FALL_TAG, Hit, HitOutcome, Power, Rejection};
pub use ids::{AssetId, BodyId, LevelId, PieceId, PropId};
pub use math::{Bounds, MAX_COORDINATE, Pose, Rotation, Vec3, check};
pub use profile::{
    DamageStage, DebrisEntry, DestructionMode, GlassKind, GlassSettings, LootMode, PhysicsMode, Profile,
    WeightedDecal, WeightedEffect, WeightedLoot, WeightedSound,
};
pub use random::{Purpose, Random};
pub use rules::{Condition, Rules, Verdict};
