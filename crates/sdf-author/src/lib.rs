//! From an artist's mesh to a baked asset: import, repair, presets, baking, and glTF export.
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
mod choices;
mod collision;
mod files;
mod glazing;
mod glb;
mod hollow;
mod import;
mod material;
mod preset;
mod repair;
mod setup;
mod trace;

pub use bake::{Bake, Baked, Stage};
pub use choices::{Choices, FractureDensity, IntactCollision, Length, Pivot, UpAxis};
pub use files::{Disk, Files, Staged};
pub use glb::{GlbWriter, Keyframe};
pub use import::Source;
pub use material::Material;
pub use preset::Preset;
pub use repair::{PartKind, RepairReport};
pub use sdf_core::{Code, Error, Result, Vec3};
pub use sdf_fracture::{Asset, Mesh, Pattern, PieceCollision, Vertex};
pub use setup::{Setup, refuse_existing_setup, stage_setup};
