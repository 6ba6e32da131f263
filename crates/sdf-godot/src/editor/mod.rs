//! What a `Destructible3D` does in the editor: it keeps its bake up to date, says what is wrong, and shows its pieces.

mod follower;
mod preview;
mod survey;

pub use follower::Follower;
