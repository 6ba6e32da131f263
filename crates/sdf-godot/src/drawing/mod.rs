//! Draws through the rendering server, with no node for a piece.

mod batch;
mod lines;
mod pieces;

pub use batch::{Batch, show_intact};
pub use lines::Lines;
pub use pieces::{Drawing, Looks};
