//! The geometry of breaking: closed solids, cutting them into pieces, hulls, mass, and the baked [`Asset`].
//!
//! Work is done in `f64`, with no function from the platform's maths library, so every platform gives the same bytes.

mod asset;
mod bonds;
mod boolean;
mod carve;
mod clip;
mod field;
mod fit;
mod fracture;
mod frame;
mod geometry;
mod glass;
mod glazing;
mod hull;
mod intact;
mod islands;
mod mass;
mod merge;
mod merged;
mod mesh;
mod noise;
mod parallel;
mod pattern;
mod piece;
mod prepared;
mod recipe;
mod render_mesh;
mod sampler;
mod sets;
mod solid;
#[cfg(test)]
mod testing;
mod wood;
mod wrap;

pub use asset::{Asset, AssetData, Bond, Collision, Part};
pub use carve::cut_meshes;
pub use clip::{outlines, triangulate};
pub use field::Field;
pub use geometry::{Extent, HalfSpace, Point, area_vector, closest_point};
pub use glass::{Cracker, Flat, Joints, Outline, Pane, Web};
pub use glazing::Glazing;
pub use hull::Hull;
pub use intact::{Fit, fitted_hulls, simplest_fit};
pub use mass::{Inertia, Mass};
pub use merged::MergedMesh;
pub use mesh::{Mesh, Vertex};
pub use parallel::map_each;
pub use piece::Piece;
pub use prepared::{Inside, Portion, Prepared};
pub use recipe::{Noise, Pattern, PieceCollision, Recipe};
pub use sampler::Sampler;
pub use sets::DisjointSets;
pub use solid::{Origin, Solid};
pub use wrap::Wrap;
