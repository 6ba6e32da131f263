//! The work that the benchmarks time, written once for SDF and for its peers.

#[cfg(feature = "box3d")]
mod box3d;
pub mod cutting;
mod engine;
mod layout;
mod ours;
mod plain;
pub mod portable;
mod props;
mod shapes;
mod tally;
pub mod work;

#[cfg(feature = "box3d")]
pub use box3d::Box3d;
pub use engine::{Engine, Launch, Launches, Rubble};
pub use layout::{Ground, Layout};
pub use ours::Ours;
pub use plain::Plain;
pub use props::{block, cube, fixture, from_file};
pub use tally::Tally;
