//! The hooks by which pictures and tests watch a run.

use sdf_core::AssetId;
use sdf_sim::{AnyEvent, Command, World};

/// Watches a run.
pub trait Observer {
    /// Called with the ids of the scene's assets, in their order, before the first tick.
    fn begin(&mut self, _assets: &[AssetId]) {}

    /// Called with each command once it has been applied.
    fn command(&mut self, _command: &Command) {}

    /// Called with each event, before the next frame.
    fn event(&mut self, _event: &AnyEvent) {}

    /// Called before each step, after that tick's commands, and once more at the end.
    fn frame(&mut self, _world: &World) {}
}

impl Observer for () {}
