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
mod clock;
mod command;
mod convention;
mod cosmetic;
mod debris;
mod defs;
mod effects;
mod event;
mod form;
mod gameplay;
mod ledger;
mod limits;
mod outbox;
mod pages;
mod probe;
mod probing;
mod settings;
mod shapes;
mod shard;
mod statistics;
mod stored;
mod structure;
mod vectors;
mod world;

pub use clock::TickClock;
pub use command::{Command, Struck};
pub use convention::{Convention, Conversion, Convert};
pub use cosmetic::{AnyEvent, CosmeticEvent, CosmeticKind, PieceSource, Removal};
pub use defs::{BodyDef, BodyKind, LevelDef, PhysicsOverride, PropBody, PropDef};
pub use event::{BondCause, Chunk, Event, EventKind};
pub use limits::MAX_PROPS;
pub use nalgebra;
pub use outbox::{Moved, Object};
pub use probe::{Blast, Probe, Reach, Touch};
pub use sdf_core::{
    Appearance, AssetId, AudioRequest, BODY_TAG, BodyId, Bounds, CHAIN_TAG, Code, Cue, DamageStage,
    DebrisEntry, DecalRequest, DestructionMode, EffectChoice, Error, EventId, FALL_TAG, Family, GlassKind,
    GlassSettings, Hit, HitOutcome, Layers, LevelId, Loot, LootMode, MAX_COORDINATE, PAWN_TAG, PhysicsMode,
    PhysicsStatus, PieceId, Pose, Power, Profile, PropId, Rejection, Request, Result, Rotation, SectionId,
    SoundChoice, StageChange, StructureSettings, Vec3, VfxRequest, WeightedDecal, WeightedEffect,
    WeightedLoot, WeightedSound, select_effect, select_sound,
};
pub use sdf_fracture::{Asset, AssetData, Bond, Collision, Hull, Inertia, Mass, Mesh, Pane, Piece, Vertex};
pub use settings::{Authority, Budgets, DebrisMode, Settings};
pub use shapes::ShapeDef;
pub use statistics::{DebrisStatistics, DecalStatistics, RequestStatistics, Statistics};
pub use stored::{Difference, Keep, LoadReport, Replay, SIMULATION_VERSION, Save, replay};
pub use structure::BondLoad;
pub use world::{DebugLine, PieceInfo, PieceState, PropInfo, Snapshot, SyncTest, World};
