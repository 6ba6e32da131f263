//! The work that the benchmarks time, written once for SDF and for plain Rapier.

pub mod cutting;
mod engine;
mod layout;
mod ours;
mod plain;
mod props;
mod shapes;
mod tally;
pub mod work;

pub use engine::Engine;
pub use layout::Layout;
pub use ours::Ours;
pub use plain::Plain;
pub use props::{block, fixture};
pub use tally::Tally;
