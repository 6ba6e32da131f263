//! Load-bearing props: the support graph, the joints between props, the stress in it all, and what that breaks.

mod building;
mod cracks;
mod failure;
mod graph;
mod instance;
mod islands;
mod joints;
mod loads;
mod occupancy;
mod section;
mod solve;
mod solver;
mod stress;
mod survey;
#[cfg(test)]
mod tests;
mod toppling;
mod validate;

pub(crate) use building::Building;
pub(crate) use cracks::{CrackedBond, Part, cracks};
pub(crate) use graph::{Edge, Graph, moved};
pub(crate) use instance::{Footing, Link, PieceLocation, Structure, Stub};
pub(crate) use islands::{Member, islands};
pub(crate) use joints::{JOINT_GAP, JointCache, Side};
pub(crate) use solve::{Progress, ROUGH, Solve};
pub(crate) use stress::{BLOW_TIME, Blow, Burden, Stress};
pub(crate) use survey::survey;
