//! Deterministic, headless destruction. This is the one crate that a Rust game adds.
//!
//! A [`World`] takes [`Command`]s and fixed ticks, and gives back events and poses, the same bits on every platform.
//!
//! ```
//! use sdf_sim::{Asset, Family, Hit, LevelDef, LevelId, Power, PropDef, PropId, Settings, ShapeDef, Vec3, World};
//!
//! fn smash(asset_bytes: &[u8]) -> sdf_sim::Result<()> {
//!     let mut world = World::new(Settings::default())?;
//!     let pot = world.add_asset(Asset::from_bytes(asset_bytes)?, Family::Ceramic.profile())?;
//!     let floor = LevelDef::new(ShapeDef::Box(Vec3::new(40.0, 1.0, 40.0))).at(Vec3::new(0.0, -0.5, 0.0));
//!     world.add_level(LevelId(0), floor)?;
//!     world.spawn(PropId(7), PropDef::new(pot))?;
//!     world.hit(PropId(7), Hit::new(Power::Heavy).damage(40.0))?;
//!     world.step();
//!     for event in world.drain_events() {
//!         println!("{event:?}");
//!     }
//!     for moved in world.drain_moved() {
//!         println!("{:?} is at {}", moved.object, moved.current.translation);
//!     }
//!     Ok(())
//! }
//! ```

mod catalog;
mod command;
mod debris;
mod defs;
mod gameplay;
mod ledger;
mod outbox;
mod settings;
mod shapes;
mod world;

pub use command::Command;
pub use defs::{BodyDef, BodyKind, LevelDef, PhysicsOverride, PropBody, PropDef};
pub use nalgebra;
pub use outbox::{Moved, Object};
pub use sdf_core::{
    AssetId, BodyId, Bounds, Code, CosmeticEvent, CosmeticKind, DamageStage, DebrisEntry, DestructionMode,
    Error, Event, EventId, EventKind, FALL_TAG, Family, GlassKind, GlassSettings, Hit, HitOutcome, LevelId,
    LootMode, PhysicsMode, PhysicsStatus, PieceId, Pose, Power, Profile, PropId, Rejection, Removal, Result,
    Rotation, Vec3, WeightedDecal, WeightedEffect, WeightedLoot, WeightedSound,
};
pub use sdf_fracture::{Asset, AssetData, Bond, Collision, Hull, Mass, Mesh, Piece};
pub use settings::{Budgets, DebrisMode, Settings};
pub use shapes::ShapeDef;
pub use world::{PieceInfo, PieceState, PropInfo, RayHit, World};
