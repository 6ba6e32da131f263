//! A rigid-body solver made for debris. Shapes and poses go in; poses and impacts come out.
//!
//! It is a part of `sdf-sim`, and its own API may change in any release. It knows no props or profiles.
//!
//! Debris only has to look right, and pushes nothing back. So the solver has no joints and no islands, holds nothing but
//! pieces, and asks its [`Surroundings`] for the few shapes that are near one. It works four lanes wide, with only
//! operations that give the same bits on every platform. `step.rs` gives the order of a step.

mod body;
mod broad_phase;
mod collide;
mod constraint;
mod contact;
mod convex;
mod crossing;
mod dormant;
mod dynamics;
mod facet;
mod felt;
mod finishing;
mod ground;
mod lanes;
mod math;
mod obstacle;
mod pair;
mod shape;
mod sleep;
mod softness;
mod solver;
mod squeeze;
mod step;
mod surroundings;
#[cfg(test)]
mod testing;
mod timing;
mod tree;
mod vicinity;

pub use body::{Impact, Material, Motion, PieceSpec, Rest, Slot};
pub use convex::Convex;
pub use shape::Shape;
pub use solver::Solver;
pub use surroundings::{Key, OneThread, Surroundings, Threads};
