//! Which poses one client is sent next: those that it would see to be the most out of date.

use std::collections::BTreeMap;

use sdf_core::{Pose, Vec3};

use super::samples::{Sample, Samples};
use crate::api::Object;
use crate::collections::encode;
use crate::cosmetic::Viewers;
use crate::state::Gameplay;

/// A turn counts as the move that it gives a point this many metres out.
const ARM: f32 = 0.5;
/// Each second since a pose was sent counts as a move of this many metres, since the packet may have been lost.
const DOUBT: f32 = 0.05;
/// A pose that is out by less than this is not sent, in metres.
const UNSEEN: f32 = 0.005;

#[derive(Clone, Default)]
pub(super) struct Sampler {
    pub(super) viewers: Viewers,
    /// For what is moving, the tick and the pose of its last sample.
    sent: BTreeMap<Object, (u64, Pose)>,
}

impl Sampler {
    /// The samples that are worth sending, the most urgent first. Each `moving` object has the moment when it set off.
    pub(super) fn candidates(&mut self, gameplay: &Gameplay, moving: &BTreeMap<Object, u64>) -> Vec<Sample> {
        self.sent.retain(|object, (tick, _)| moving.get(object).is_some_and(|since| *since < *tick));
        let (tick, step) = (gameplay.tick(), gameplay.settings().step());
        let mut ranked = Vec::new();
        for (&object, &since) in moving.iter().filter(|(_, since)| **since < tick) {
            let Some(((state, _), centre)) = gameplay.motion_of(object).zip(gameplay.centre_of(object))
            else {
                continue;
            };
            let pose = state.pose * Pose::from(centre);
            let error = match self.sent.get(&object) {
                Some((then, before)) => distance(before, &pose) + DOUBT * step * (tick - then) as f32,
                // Where it set off from is not kept, so its speed stands in.
                None => {
                    (state.velocity.norm() + ARM * state.spin.norm() + DOUBT) * step * (tick - since) as f32
                }
            };
            if error >= UNSEEN {
                let urgency = error / self.viewers.remoteness(|| pose.translation.vector);
                ranked.push((urgency, Sample { object, pose, age: tick - since }));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, sample)| sample).collect()
    }

    /// Takes as many of the first `candidates` as fit in `room` bytes. Returns them, and the bytes that they add.
    pub(super) fn take(&mut self, candidates: &mut Vec<Sample>, room: usize, tick: u64) -> (Samples, usize) {
        let mut count = candidates.len().min(room / Samples::USUAL_BYTES);
        loop {
            let samples = Samples::new(&candidates[..count]);
            // An empty list has its one byte in the header already.
            let bytes = encode(&samples).len() - 1;
            if bytes <= room {
                self.sent
                    .extend(candidates.drain(..count).map(|sample| (sample.object, (tick, sample.pose))));
                return (samples, bytes);
            }
            count = count * room / bytes;
        }
    }
}

fn distance(from: &Pose, to: &Pose) -> f32 {
    // A quaternion's vector is the sine of half its angle.
    let turn: Vec3 = (from.rotation.inverse() * to.rotation).imag() * 2.0;
    (to.translation.vector - from.translation.vector).norm() + ARM * turn.norm()
}
