//! The rules of SDF as data and pure functions: profiles, hits, falls, and ids.
//!
//! Nothing here knows physics, files, clocks or threads. Games use these types through `sdf-sim`, and only what
//! that crate or `sdf-author` exports is promised to keep working.

mod blow;
pub mod check;
mod choice;
mod error;
mod event;
mod family;
mod hit;
mod ids;
mod impact;
pub mod json;
mod layers;
pub mod limits;
mod loot;
mod math;
mod profile;
mod random;
mod request;
mod rules;
#[cfg(feature = "schema")]
#[doc(hidden)]
pub mod schema;
pub mod text;
pub mod vectors;

pub use choice::{EffectChoice, SoundChoice, select_effect, select_sound};

pub use error::{Code, Error, Result};
pub use event::{Appearance, EventId, PhysicsStatus, StageChange};
pub use family::Family;
pub use hit::{BODY_TAG, CHAIN_TAG, FALL_TAG, Hit, HitOutcome, PAWN_TAG, Power, Rejection};
pub use ids::{AssetId, BodyId, ConnectionId, LevelId, PieceId, PropId, SectionId};
pub use impact::{BUMP_SPEED, Impact};
pub use layers::Layers;
pub use limits::MAX_COORDINATE;
pub use loot::Loot;
pub use math::{Bounds, Pose, Rotation, Vec3};
pub use profile::{
    DamageStage, DebrisEntry, DestructionMode, GlassKind, GlassSettings, LootMode, PhysicsMode, Profile,
    StructureSettings, WeightedDecal, WeightedEffect, WeightedLoot, WeightedSound,
};
pub use random::{Purpose, Random};
pub use request::{AudioRequest, Cue, DecalRequest, Request, VfxRequest};
pub use rules::{Condition, Rules, Si, Verdict};

// What `describe` writes names this crate as the others do.
#[cfg(feature = "schema")]
extern crate self as sdf_core;
#[cfg(feature = "schema")]
#[doc(hidden)]
pub use sdf_describe::describe;
