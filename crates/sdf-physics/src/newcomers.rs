//! Lets a new body that stands firmly on something fixed sleep at once, without ever being simulated.
//!
//! Most of a level's props are placed at rest. Rapier would simulate each for half a second to find that out.

use parry3d::query::PersistentQueryDispatcher;
use rapier3d::prelude::ContactManifold;
use sdf_core::{Bounds, Vec3};

use crate::convert::{from_vector, to_pose};
use crate::dispatcher::Dispatcher;
use crate::record::Residence;
use crate::{BodySpec, BodyState, Handle, Motion, Space};

/// A body touches what it is this near to, or this deep in, in metres. The solver leaves about as much.
const CONTACT_TOLERANCE: f32 = 0.001;
/// For a thin body it is no more than this share of its thickness.
const TOLERANCE_SHARE: f32 = 0.05;
/// A contact bears weight if that takes no more than this share of its friction. Nearer to sliding, the solver decides.
const FRICTION_SHARE: f32 = 0.5;
/// A body stands firmly if it would still stand with gravity leaning by this slope, about 3°, in any direction.
const SPARE_LEAN: f32 = 0.05;

impl BodySpec<'_> {
    /// Whether the body might be at rest already. Rubble, which has a test of sleep of its own, never starts so.
    pub(crate) fn may_be_at_rest(&self) -> bool {
        matches!(self.motion, Motion::Dynamic(_))
            && self.state.velocity == Vec3::zeros()
            && self.state.spin == Vec3::zeros()
            && self.rest_speed.is_none()
    }
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Has the coming step simulate each new body that touches the box of an `accept`ed one, however firmly it stands.
    ///
    /// It is for supports that need to know their loads, since only a body that is simulated has contacts.
    pub fn simulate_newcomers_on(&mut self, accept: impl Fn(T) -> bool) {
        let is_on_one = |&body: &Handle| {
            let mut found = false;
            let bounds = self.bounds(body).grown(CONTACT_TOLERANCE);
            self.for_each_near(&bounds, |other| found |= other != body && accept(self.tag(other)));
            found
        };
        for body in Vec::from_iter(self.newcomers.iter().copied().map(Handle).filter(is_on_one)) {
            self.prepare_to_move(body);
        }
    }

    /// Puts each newcomer to sleep, or else in the active set. They wait for the step, as their floor may come after them.
    pub(crate) fn admit_newcomers(&mut self) {
        // All are judged first, while the sleeping set alone has to be searched for their neighbours.
        let newcomers = std::mem::take(&mut self.newcomers).into_iter().map(Handle);
        let (resting, moving): (Vec<_>, Vec<_>) = newcomers.partition(|&body| self.stands_firmly(body));
        for body in resting {
            let state = BodyState::at(self.state(body).pose);
            self.sleeping.set_residence(body, Residence::Sleeping(state, self.bounds(body)));
            self.moved.push(body);
        }
        for body in moving {
            self.prepare_to_move(body);
        }
    }

    /// Whether fixed things can bear the body by pushing straight up, and nothing has to be pushed out of it.
    ///
    /// What lies on it or leans on it does not stand so itself, and wakes it in the usual way.
    fn stands_firmly(&self, body: Handle) -> bool {
        let Motion::Dynamic(mass) = self.record(body).stored.motion else { return false };
        let thickness = self.shape(body).shared().compute_local_aabb().extents().min_element();
        let (bounds, tolerance) = (self.bounds(body), CONTACT_TOLERANCE.min(TOLERANCE_SHARE * thickness));
        let (mut feet, mut is_clear) = (Vec::new(), self.gravity() != Vec3::zeros());
        self.for_each_near(&bounds.grown(tolerance), |other| {
            let matters = || self.is_fixed(other) || overlap(&bounds, &self.bounds(other)) > tolerance;
            if is_clear && other != body && self.layers(body).meet(self.layers(other)) && matters() {
                is_clear = self.find_feet(body, other, tolerance, &mut feet);
            }
        });
        let centre = self.state(body).pose.rotation * mass.centre();
        is_clear && is_over(&centre, &feet, &self.up())
    }

    /// Adds the points at which `other` can bear the body, measured from the body's origin along the world's axes.
    /// Returns false if the two overlap by more than `tolerance` metres.
    fn find_feet(&self, body: Handle, other: Handle, tolerance: f32, feet: &mut Vec<Vec3>) -> bool {
        let [own, theirs] = [body, other].map(|handle| to_pose(&self.state(handle).pose));
        let shapes = [body, other].map(|handle| self.shape(handle).unfolded());
        let mut patches = Vec::<ContactManifold>::new();
        let between = own.inv_mul(&theirs);
        let found = Dispatcher.contact_manifolds(
            &between,
            &*shapes[0],
            &*shapes[1],
            tolerance,
            &mut patches,
            &mut None,
        );

        let [friction, their_friction] =
            [body, other].map(|handle| self.record(handle).stored.surface.friction);
        let (steepest, up) = (FRICTION_SHARE * friction.max(their_friction), self.up());
        for patch in &patches {
            if patch.points.iter().any(|point| point.dist < -tolerance) {
                return false;
            }
            // The points of a compound's patch are in the space of its child.
            let child = patch.subshape_pos1().copied().unwrap_or_default();
            let push = from_vector(own.rotation * (child.rotation * -patch.local_n1));
            if self.is_fixed(other) && push.cross(&up).norm() < steepest * push.dot(&up) {
                let touching = patch.points.iter().filter(|point| point.dist <= tolerance);
                feet.extend(touching.map(|point| from_vector(own.rotation * (child * point.local_p1))));
            }
        }
        found.is_ok()
    }
}

/// How far one box would have to move to be clear of the other, at least, in metres. Their shapes overlap by no more.
fn overlap(a: &Bounds, b: &Bounds) -> f32 {
    (a.max - b.min).inf(&(b.max - a.min)).min()
}

/// Whether `centre` is over the polygon round `feet`, with [`SPARE_LEAN`] to spare.
fn is_over(centre: &Vec3, feet: &[Vec3], up: &Vec3) -> bool {
    let height = feet.iter().map(|foot| (centre - foot).dot(up).abs()).fold(0.0, f32::max);
    // Any two level axes will do. The world's axis that is farthest from upright gives the first.
    let across = up.cross(&Vec3::ith(up.iamin(), 1.0)).normalize();
    let along = up.cross(&across);
    let rim =
        convex_rim(feet.iter().map(|foot| [across, along].map(|axis| (foot - centre).dot(&axis))).collect());
    let clears = |(&from, &to): (&[f32; 2], &[f32; 2])| {
        let length = Vec3::new(to[0] - from[0], to[1] - from[1], 0.0).norm();
        turn(from, to, [0.0; 2]) > SPARE_LEAN * height * length
    };
    rim.len() >= 3 && rim.iter().zip(rim.iter().cycle().skip(1)).all(clears)
}

/// Twice the area of a triangle, which is positive if it runs anticlockwise.
fn turn(a: [f32; 2], b: [f32; 2], c: [f32; 2]) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The corners of the convex polygon round some points, anticlockwise (Andrew, 1979).
fn convex_rim(mut points: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut rim = Vec::new();
    // The lower half is found from left to right, and the upper half on the way back.
    for _ in 0..2 {
        let first = rim.len();
        for &point in &points {
            while matches!(rim[first..], [.., a, b] if turn(a, b, point) <= 0.0) {
                rim.pop();
            }
            rim.push(point);
        }
        // The other half starts with this corner.
        rim.pop();
        points.reverse();
    }
    rim
}

#[cfg(test)]
mod tests;
