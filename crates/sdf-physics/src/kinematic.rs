//! Where the host has sent its bodies, and how fast that makes them.

use rapier3d::prelude::RigidBody;
use sdf_core::{Pose, Vec3};

use crate::convert::{from_pose, from_vector};
use crate::pace::Pace;
use crate::{Gait, Handle, Motion, Role, Space};

/// A body that spun faster than this in the last step, in rad/s, was really turned.
const FALSE_SPIN: f32 = 1.0e-3;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Notes that a kinematic body has been sent somewhere.
    pub(crate) fn set_gait(&mut self, handle: Handle, gait: Option<Gait>) {
        if self.role == Role::Gameplay && !self.is_fixed(handle) && !self.is_dynamic(handle) {
            self.paces.entry(handle.0).or_default().gait = gait;
        }
    }

    /// Where a body has been sent for the coming step, or else where it is.
    pub fn next_pose(&self, handle: Handle) -> Pose {
        match self.body(handle) {
            Some(body) if body.is_kinematic() => from_pose(body.next_position()),
            _ => self.state(handle).pose,
        }
    }

    /// How far a kinematic body has been sent for the coming step, in metres.
    pub(crate) fn sent_by(&self, handle: Handle) -> Vec3 {
        let sent = self.body(handle).map(|body| body.next_position().translation - body.translation());
        from_vector(sent.unwrap_or_default())
    }

    /// The spin with which a kinematic body turns in the coming step, in rad/s. A large turn comes out a little short.
    pub(crate) fn next_spin(&self, handle: Handle) -> Vec3 {
        let (now, next) = (self.state(handle).pose.rotation, self.next_pose(handle).rotation);
        if now == next {
            return Vec3::zeros();
        }
        let turn = next * now.inverse();
        turn.imag() * (2.0_f32.copysign(turn.w) / self.step_length())
    }

    fn next_pace(&self, handle: Handle, pace: Pace) -> Pace {
        let is_pawn = matches!(self.record(handle).stored.motion, Motion::Pawn(_));
        pace.after(self.sent_by(handle), self.step_length(), is_pawn.then(|| self.up()))
    }

    /// How a kinematic body moves in the coming step.
    pub(crate) fn gait(&self, handle: Handle) -> Gait {
        let pace = self.paces.get(&handle.0).copied().unwrap_or_default();
        pace.gait.unwrap_or_else(|| {
            let velocity = self.next_pace(handle, pace).last;
            Gait { actual: velocity, wanted: velocity }
        })
    }

    /// Lets the bodies sleep that have stood still for a while. Call it before [`Space::advance_paces`].
    ///
    /// Rapier waits until the speed that it works out from their two poses is zero. For a body that is turned, rounding
    /// keeps it from ever being so.
    pub(crate) fn rest_what_stands(&mut self) {
        let stands = |&handle: &Handle| {
            let has_false_speed = |body: &RigidBody| {
                body.is_kinematic() && body.next_position() == body.position() && body.is_moving()
            };
            self.body(handle).is_some_and(has_false_speed)
                && !self.paces.get(&handle.0).is_some_and(Pace::is_recent)
                && self.gait(handle).wanted == Vec3::zeros()
                && self.state(handle).spin.norm() < FALSE_SPIN
        };
        for collider in Vec::from_iter(self.awake().filter(stands).filter_map(|handle| self.collider(handle)))
        {
            self.active_mut().body_mut(collider).sleep();
        }
    }

    /// Takes in the moves of the coming step, and forgets the bodies that have stood still.
    pub(crate) fn advance_paces(&mut self) {
        let mut paces = std::mem::take(&mut self.paces);
        paces.retain(|&slot, pace| {
            *pace = self.next_pace(Handle(slot), *pace);
            pace.is_recent()
        });
        self.paces = paces;
    }
}
