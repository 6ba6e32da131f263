//! How fast the bodies that the host moves are going, for a host whose poses do not come once in every step.
//!
//! Poses may come once a frame, or with each packet. A walker then covers two steps' way in one step and none in the
//! next, and would strike things at twice its speed. So its speed is taken over its last few moves.

use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

/// A move counts for half as much after this many seconds.
const MEMORY: f32 = 0.1;
/// After a longer pause, in seconds, a body has stood still, and its next move is a fresh start. It is also the longest
/// frame that a game's clock counts.
const LONGEST_PAUSE: f32 = 0.25;
/// A pawn that is sent faster than this, in m/s, has been put somewhere else, and strikes nothing on the way.
const JUMP: f32 = 100.0;
/// A pawn gains speed up or down by at most this, in m/s²: four times Earth's gravity, as some games have. A controller's
/// snap up or down a stair is far quicker, and is no speed at all.
const MAX_RISE_GAIN: f32 = 40.0;

/// How a pawn that slides moves in one step. Both are in m/s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gait {
    /// How it gets along, which leaves out the jump up a stair.
    pub(crate) actual: Vec3,
    /// The same, with the speed put back that props and bodies in its way took from it.
    pub(crate) wanted: Vec3,
}

impl Gait {
    /// Whether it is finite, for one that was read from bytes.
    pub fn is_valid(&self) -> bool {
        self.actual.iter().chain(&self.wanted).all(|part| part.is_finite())
    }
}

/// What is remembered of a kinematic body that has moved lately.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    /// The sum of its moves in metres, each faded by its age.
    way: f32,
    /// The sum of the seconds that they took, faded alike.
    time: f32,
    /// Seconds since its last move. `None` before its first, of which nothing tells how long it took.
    pause: Option<f32>,
    /// A pawn's speed up or down in its last move, in m/s.
    climb: f32,
    /// Its velocity in the last step, in m/s.
    pub(crate) last: Vec3,
    /// For the coming step, if it slides.
    pub(crate) gait: Option<Gait>,
}

impl Pace {
    /// Whether it is finite, for one that was read from bytes.
    pub(crate) fn is_valid(&self) -> bool {
        let amounts = [self.way, self.time, self.climb, self.pause.unwrap_or(0.0)];
        amounts.iter().all(|amount| *amount >= 0.0 && amount.is_finite())
            && self.last.iter().all(|part| part.is_finite())
            && self.gait.is_none_or(|gait| gait.is_valid())
    }

    /// Whether its last move was recent enough to say something about its next.
    pub(crate) fn is_recent(&self) -> bool {
        self.pause.is_some_and(|pause| pause <= LONGEST_PAUSE)
    }

    /// As it is after a step of `step` seconds, in which the body is sent by `travel`. A pawn has an `up`.
    pub(crate) fn after(mut self, mut travel: Vec3, step: f32, up: Option<Vec3>) -> Self {
        if let Some(up) = up.filter(|_| travel != Vec3::zeros()) {
            let time = self.pause.unwrap_or(0.0) + step;
            let (rise, most) = (travel.dot(&up), (self.climb + MAX_RISE_GAIN * step) * time);
            if travel.norm() > JUMP * time {
                travel = Vec3::zeros();
            } else if rise.abs() > most {
                travel -= up * (rise - most.copysign(rise));
            }
            self.climb = travel.dot(&up).abs() / time;
        }
        let way = travel.norm();
        self.last = travel / step;
        if way == 0.0 {
            self.pause = self.pause.map(|pause| pause + step);
        } else if let Some(pause) = self.pause.replace(0.0) {
            let time = pause + step;
            let fade = MEMORY / (MEMORY + time);
            (self.way, self.time) = (self.way * fade + way, self.time * fade + time);
            // Counting in whole steps is out by less than one, so a burst of speed shows at once, if only in part.
            // The slower moves before it then say nothing of the next.
            if way / (time + step) > self.way / self.time {
                (self.way, self.time) = (way, time + step);
            }
            self.last = self.last.cap_magnitude(self.way / self.time);
        }
        // A slide is given a velocity, so there is nothing to work out.
        if let Some(gait) = self.gait.take() {
            self.last = gait.actual;
        }
        self
    }
}
