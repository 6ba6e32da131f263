//! Reads scene files and runs them, the same way for the command line, tests and benchmarks.
//!
//! It is a part of the `sdf` command. Scene files are promised to keep working; this crate's API is not.

mod assets;
mod commands;
mod observer;
mod report;
mod run;
mod scene;
#[cfg(feature = "schema")]
pub mod schema;
mod traffic;

pub use assets::SceneAsset;
pub use observer::Observer;
pub use report::{Report, Traffic};
pub use run::{RunOptions, Script};
pub use scene::Scene;
