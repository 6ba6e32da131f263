//! Reads scene files and runs them, the same way for the command line, tests and benchmarks.

mod assets;
mod commands;
mod report;
mod run;
mod scene;

pub use assets::SceneAsset;
pub use report::Report;
pub use run::{Observer, RunOptions};
pub use scene::Scene;
