//! The world that a host drives: its methods, the order of a tick, rollback and recordings.

mod client;
mod commands;
mod connections;
mod debug;
mod events;
mod facade;
mod joining;
mod local;
mod observers;
mod pieces;
mod queries;
mod recording;
mod replay;
mod rollback;
mod server;
mod storing;
mod sync_test;
mod tick;

pub use facade::World;
pub use recording::RECORDING_MAGIC;
pub use replay::replay;
pub use rollback::Snapshot;
pub use sync_test::SyncTest;
