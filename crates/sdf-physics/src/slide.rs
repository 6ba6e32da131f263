//! Move-and-slide: where a pawn gets to in one step, by Rapier's character controller.
//!
//! The controller searches a Rapier world, and the active set holds only what is awake. So each move gets a small world
//! of its own, with copies of the colliders within reach.

use std::sync::Arc;

use parry3d::partitioning::Bvh;
use parry3d::query::DefaultQueryDispatcher;
use rapier3d::prelude::{ColliderBuilder, ColliderSet, QueryFilter, QueryPipeline, RigidBodySet};
use sdf_core::{Pose, Rotation, Vec3};

use crate::convert::{from_pose, from_vector, to_pose, to_vector};
use crate::pace::Gait;
use crate::tile::Tile;
use crate::walker::{Footwork, GROUND_GAP, Walker};
use crate::{CastHit, Handle, Space};

/// A pawn gets out of an overlap at no more than this, in m/s.
const ESCAPE_SPEED: f32 = 6.0;
/// A body that tilts faster than this, in rad/s, is going over.
const TIPPING: f32 = 0.1;
/// Two touches on one thing are on the same side of it if their normals are within 25°, whose cosine this is.
const SAME_SIDE: f32 = 0.9;

/// The outcome of [`Space::slide`].
pub struct Slid {
    /// Where the pawn gets to.
    pub pose: Pose,
    /// For [`Space::move_pawn`].
    pub gait: Gait,
    /// What it stands on there.
    pub ground: Option<CastHit>,
    /// What it met, in order and once for each side. Its ground is among them.
    pub met: Vec<CastHit>,
}

/// One try at a move.
struct Walk {
    pose: Pose,
    /// The part of its own travel that it tried, and how far that took it, in metres.
    tried: Vec3,
    moved: Vec3,
    ground: Option<CastHit>,
    met: Vec<CastHit>,
}

/// The colliders within reach of one move.
#[derive(Default)]
struct Surroundings {
    colliders: ColliderSet,
    tree: Bvh,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Where a pawn that is turned to `rotation` gets in the coming step at `velocity`. It changes nothing.
    ///
    /// Only `accept`ed bodies are in its way. It goes on pressing against those that `may_yield`, and only slides along
    /// the rest.
    pub fn slide(
        &self,
        pawn: Handle,
        rotation: Rotation,
        velocity: &Vec3,
        footwork: Footwork,
        accept: impl Fn(T) -> bool,
        may_yield: impl Fn(T) -> bool,
    ) -> Slid {
        let (step, shape, up) = (self.step_length(), self.shape(pawn), to_vector(&self.up()));
        let start = Pose::from_parts(self.state(pawn).pose.translation, rotation);
        let blocks =
            |body| body != pawn && self.layers(pawn).meet(self.layers(body)) && accept(self.tag(body));

        // What it stands on takes it along, unless that is light enough for the pawn to have kicked it away.
        let carries = |body| !self.is_fixed(body) && !self.can_shove(pawn, body) && blocks(body);
        let below = self.sweep(shape, &start, &Vec3::zeros(), GROUND_GAP, carries);
        let deck = below.iter().find(|hit| footwork.can_stand(to_vector(&hit.normal), up));
        let ride = deck.map_or(Vec3::zeros(), |deck| self.travel_of_point(deck.handle, &deck.point));

        let reach =
            ride.norm() + (velocity.norm() + ESCAPE_SPEED) * step + footwork.step_height + 2.0 * GROUND_GAP;
        let mut near = Vec::new();
        self.for_each_near(&shape.bounds(&start).grown(reach), |body| {
            if blocks(body) && !self.is_trinket(pawn, body) {
                near.push(body);
            }
        });
        // The order settles ties, and must not depend on which bodies sleep.
        near.sort_by_key(|&body| (self.tag(body), body.0));
        // The boards of a bookcase that leans away would make a ladder.
        let is_tipping =
            |body| self.is_dynamic(body) && self.state(body).spin.cross(&self.up()).norm() > TIPPING;
        let is_loose = |body| self.can_shove(pawn, body) || is_tipping(body);
        let walk_among = |near: &[Handle]| {
            let Surroundings { colliders, tree } = &self.surroundings(near, deck.map(|deck| deck.handle));
            let (dispatcher, filter, bodies) =
                (&DefaultQueryDispatcher, QueryFilter::default(), &RigidBodySet::new());
            let queries = QueryPipeline { dispatcher, bvh: tree, bodies, colliders, filter };
            let mut walker = Walker::new(queries, &**shape.shared(), to_pose(&start), footwork, up);

            // Each is a move of its own, so that neither a deck nor an overlap can put it through a wall.
            walker.drift(to_vector(&ride));
            walker.drift(
                walker.way_out(|body| self.is_light(pawn, body)).clamp_length_max(ESCAPE_SPEED * step),
            );
            let before = walker.pose.translation;
            let (tried, ground) = walker.go(to_vector(velocity) * step, is_loose);
            let moved = from_vector(walker.pose.translation - before);
            Walk { pose: from_pose(&walker.pose), tried: from_vector(tried), moved, ground, met: walker.met }
        };
        let mut walk = walk_among(&near);

        // What gives way at once does so in this very step. Stopping for it would make the pawn hitch.
        let (count, travel) = (near.len(), walk.tried);
        near.retain(|&body| {
            !(walk.met.iter().any(|hit| hit.handle == body) && self.gives_way(pawn, body, &travel))
        });
        if near.len() < count {
            let brushed = walk.met.into_iter().filter(|hit| !near.contains(&hit.handle));
            walk = walk_among(&near);
            walk.met.splice(0..0, brushed);
        }
        let (pose, ground, tried) = (walk.pose, walk.ground, walk.tried / step);
        let own = (walk.moved / step).cap_magnitude(tried.norm());

        let mut met = Vec::<CastHit>::new();
        for hit in walk.met.into_iter().chain(ground) {
            // One mesh may be both the floor and a wall.
            let is_same = |known: &CastHit| {
                self.tag(known.handle) == self.tag(hit.handle) && known.normal.dot(&hit.normal) > SAME_SIDE
            };
            if !met.iter().any(is_same) {
                met.push(hit);
            }
        }
        let mut wanted = own;
        for hit in met.iter().filter(|hit| may_yield(self.tag(hit.handle))) {
            wanted += hit.normal * (tried - wanted).dot(&hit.normal).min(0.0);
        }
        let gait = Gait { actual: own + ride / step, wanted: wanted + ride / step };
        Slid { pose, gait, ground, met }
    }

    /// How far the coming step takes the point of a body that is now at `point`.
    fn travel_of_point(&self, body: Handle, point: &Vec3) -> Vec3 {
        let state = self.state(body);
        if self.is_dynamic(body) {
            return if state.asleep { Vec3::zeros() } else { state.velocity * self.step_length() };
        }
        let (next, local) = (self.next_pose(body), state.pose.inverse_transform_point(&(*point).into()));
        next * local - state.pose * local
    }

    /// Copies of the `near` bodies, each where the host has sent it. So is the `deck`, even if it is dynamic.
    fn surroundings(&self, near: &[Handle], deck: Option<Handle>) -> Surroundings {
        let mut around = Surroundings::default();
        let mut last = None;
        for &body in near {
            let shared = &self.shape(body).unfolded();
            let solid = shared.as_shape::<Tile>().map_or(shared, |tile| &tile.solid);
            // The tiles of a mesh are all the whole mesh.
            let identity = Some((self.tag(body), Arc::as_ptr(&solid.0).cast::<()>()));
            if std::mem::replace(&mut last, identity) == identity {
                continue;
            }
            let mut pose = self.next_pose(body);
            if deck == Some(body) && self.is_dynamic(body) {
                pose.translation.vector += self.travel_of_point(body, &Vec3::zeros());
            }
            // Weighing a hull would use the platform's maths, so it is given its mass: none.
            let collider = ColliderBuilder::new(solid.clone())
                .mass_properties(Default::default())
                .position(to_pose(&pose))
                .user_data(body.user_data());
            let collider = around.colliders.insert(collider);
            around.tree.insert(around.colliders[collider].compute_aabb(), collider.into_raw_parts().0);
        }
        around
    }
}

#[cfg(test)]
mod tests;
