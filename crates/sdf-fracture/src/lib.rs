//! The geometry of breaking: closed solids, cutting them into pieces, hulls, mass, and the baked [`Asset`].
//!
//! Work is done in `f64`, with no function from the platform's maths library, so every platform gives the same bytes.

mod asset;
mod bonds;
mod boolean;
mod carve;
mod clip;
mod dress;
mod field;
mod fit;
mod fracture;
mod frame;
mod geometry;
mod glass;
mod hull;
mod islands;
mod mass;
mod merge;
mod mesh;
mod noise;
mod parallel;
mod pattern;
mod recipe;
mod sampler;
mod sets;
mod solid;
mod wood;
mod wrap;

pub use asset::{Asset, AssetData, Bond, Collision, Piece};
pub use carve::cut_meshes;
pub use clip::{outlines, triangulate};
pub use field::Field;
pub use fit::fitted_hulls;
pub use fracture::Prepared;
pub use geometry::{Extent, HalfSpace, Point, area_vector, closest_point};
pub use glass::{Cracker, Flat, Glazing, Joints, Outline, Pane, Web};
pub use hull::Hull;
pub use mass::{Inertia, Mass};
pub use mesh::{Mesh, Vertex};
pub use parallel::map_each;
pub use recipe::{Noise, Pattern, PieceCollision, Recipe};
pub use sampler::Sampler;
pub use sets::DisjointSets;
pub use solid::{Origin, Solid};
pub use wrap::Wrap;
