//! From an artist's mesh to a baked asset: import, repair, presets, baking, glTF export, and setups on disk.
//!
//! A [`Bake`] turns a [`Source`] into a [`Baked`] asset and profile in memory, starting from a [`Preset`].
//! A [`SetupFolder`] keeps a bake on disk and up to date, and [`Setup`] loads one for a world.
//! Lengths are in metres, with Y up.
//!
//! ```
//! use sdf_author::{Bake, Disk, Preset, Source, Vec3};
//!
//! let preset = Preset::named("wooden_crate", &Disk)?;
//! let baked = Bake::new(preset).run(&Source::cuboid(Vec3::new(1.0, 1.0, 1.0))?, &Disk)?;
//! assert!(baked.asset.pieces.len() > 20);
//! # Ok::<(), sdf_author::Error>(())
//! ```

mod bake;
mod baked;
mod baking;
mod built_in;
mod choices;
mod collision;
mod cutting;
mod fields;
mod files;
mod glazing;
mod glb;
mod hollow;
mod idle;
mod import;
mod interior;
mod length;
mod material;
mod parts;
mod patience;
mod pixels;
mod plausible;
mod portions;
mod preset;
mod propose;
mod repair;
mod rule;
#[cfg(feature = "schema")]
#[doc(hidden)]
pub mod schema;
mod setup;
mod simplify;
mod source;
mod staged;
mod trace;

pub use bake::{Bake, Step};
pub use baked::{Baked, PartReport, RegionReport};
pub use choices::{Choices, FractureDensity, IntactCollision, InteriorTexture, Pivot, UpAxis};
pub use collision::CollisionKind;
pub use files::{Disk, Files};
pub use length::Length;
pub use material::Material;
pub use preset::Preset;
pub use propose::Proposal;
pub use repair::RepairReport;
pub use rule::PartKind;
pub use sdf_core::{Code, Error, Family, PhysicsMode, Profile, Result, Vec3};
pub use sdf_fracture::{Asset, Mesh, Pattern, PieceCollision, Vertex};
pub use serde_json;
pub use setup::{
    Action, Changes, Drift, DriftKind, DriftReport, Outcome, Setup, SetupFolder, SetupRequest, Severity,
    Storage, find_meshes, find_setups,
};
pub use source::Source;

// For SDF's own tools and bindings. These are not promised.
#[doc(hidden)]
pub use {
    fields::{differences, fields_of},
    files::local_path,
    glb::{GlbWriter, Keyframe},
    preset::tuned,
    setup::{find_nodes, find_skipped, run_batch},
    staged::Staged,
};
