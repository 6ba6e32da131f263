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

// Each of these imports only those above it. `docs/architecture.md` says what belongs where.
mod collections;

mod api;

mod structure;

mod prototype;

mod state;

mod rules;

mod cosmetic;

mod net;

mod world;

#[cfg(feature = "testing")]
#[doc(hidden)]
pub use api::CommandKind;
pub use api::{
    AnyEvent, Authority, Blast, BodyDef, BodyKind, BondCause, BondLoad, Budgets, Bump, Chunk, Command,
    ConnectionDef, ConnectionInfo, ConnectionState, Convention, Conversion, Convert, CosmeticEvent,
    CosmeticKind, DebrisMode, DebrisStatistics, DebugLine, DecalStatistics, Difference, Event, EventKind,
    Keep, LevelDef, LoadReport, MAX_PROPS, Moved, News, NewsStatus, Object, PhysicsOverride, PieceInfo,
    PiecePose, PiecePoses, PieceSource, PieceState, Probe, PropBody, PropDef, PropInfo, Reach, Reached,
    Removal, Replay, RequestStatistics, SIMULATION_VERSION, Save, Settings, ShapeDef, Slide, Statistics,
    Struck, TickClock, Touch,
};
pub use nalgebra;
pub use sdf_core::{
    Appearance, AssetId, AudioRequest, BODY_TAG, BodyId, Bounds, CHAIN_TAG, Code, ConnectionId, Cue,
    DamageStage, DebrisEntry, DecalRequest, DestructionMode, EffectChoice, Error, EventId, FALL_TAG, Family,
    GlassKind, GlassSettings, Hit, HitOutcome, Layers, LevelId, Loot, LootMode, MAX_COORDINATE, PAWN_TAG,
    PhysicsMode, PhysicsStatus, PieceId, Pose, Power, Profile, PropId, Rejection, Request, Result, Rotation,
    SectionId, SoundChoice, StageChange, StructureSettings, Vec3, VfxRequest, WeightedDecal, WeightedEffect,
    WeightedLoot, WeightedSound, select_effect, select_sound,
};
pub use sdf_fracture::{
    Asset, AssetData, Bond, Collision, Hull, Inertia, Mass, MergedMesh, Mesh, Pane, Part, Piece, Vertex,
};
pub use world::{RECORDING_MAGIC, Snapshot, SyncTest, World, replay};
