//! Queries and attacks among debris. An attack pushes pieces, and they never stop it.

use std::collections::BTreeSet;

use sdf_core::vectors::unit;
use sdf_core::{Bounds, Hit, MAX_COORDINATE, Pose, Result, Vec3};
use sdf_debris::Slot;
use sdf_physics::{BodySpec, BodyState, Motion, Role, Space, Surface};

use super::fragment::Fragment;
use super::store::Debris;
use crate::api::{Blast, Object, Probe, Reach, Touch};
use crate::prototype::build_shape;
use crate::state::probing::{admits, blast_touch, touches};
use crate::state::{Gameplay, Sight, Wave};

/// The most that a ray or a swing adds to a piece's speed, in m/s.
const MAX_KICK: f32 = 6.0;
/// A blast that would give settled rubble less speed than this, in m/s, leaves it frozen. It would move 2 cm.
const LEAST_KICK: f32 = 0.5;
/// The upward part added to a kick's direction, so that a piece on the floor hops and does not just rub.
const LIFT: f32 = 0.4;
/// A piece is looked at if a ray comes within this many times its radius, which allows for rounding.
const ROUNDING: f32 = 1.05;
/// No piece is farther than this from the start of a ray, in metres.
const LONGEST_RAY: f32 = 6.0 * MAX_COORDINATE;

impl Debris {
    pub(crate) fn query(&self, probe: &Probe, gameplay: &Gameplay) -> Result<Vec<Touch>> {
        self.find(probe, gameplay, Fragment::is_tangible)
    }

    /// The `wanted` pieces that a probe touches, nearest first.
    fn find(
        &self,
        probe: &Probe,
        gameplay: &Gameplay,
        wanted: impl Fn(&Fragment) -> bool,
    ) -> Result<Vec<Touch>> {
        let is_wanted = |&slot: &Slot| {
            let piece = &self.fragments[slot];
            wanted(piece)
                && piece.layers().on & probe.layers != 0
                && !probe.ignore.contains(&Object::Piece(piece.id))
        };
        let near = self.near(&probe.reach).into_iter().filter(is_wanted);
        // The few pieces that a ray or a sweep may meet get a space of their own, which is never stepped.
        let mut space = Space::new(Role::Replica, &Vec3::zeros(), 1.0);
        if let Reach::Blast(blast) = &probe.reach {
            // With nothing to find, this only checks the probe.
            touches(probe, &space, |_| true, |_| false)?;
            return Ok(self.in_blast(probe, blast, near, gameplay));
        }
        for slot in near {
            let (piece, state) = (&self.fragments[slot], BodyState::at(self.solver.motion(slot).pose));
            let spec = BodySpec::new(&piece.prototype().shape, Motion::Fixed, state, Surface::default());
            space.add(Object::Piece(piece.id), &spec.on(piece.layers()));
        }
        touches(probe, &space, |_| true, |_| false)
    }

    /// All the pieces that `reach` may touch, and few others. It need not be valid.
    fn near(&self, reach: &Reach) -> Vec<Slot> {
        let along = |start: Vec3, travel: Vec3, radius: f32| {
            let near = self.solver.near(&Bounds { min: start, max: start }.swept(travel).grown(radius));
            near.into_iter().filter(move |&slot| {
                let offset = self.solver.position(slot) - start;
                let nearest = unit(travel) * offset.dot(&unit(travel)).max(0.0).min(travel.norm());
                (offset - nearest).norm() <= radius + self.fragments[slot].prototype().radius * ROUNDING
            })
        };
        let ray = |origin: &Vec3, direction: &Vec3, length: f32| {
            let direction = direction.try_normalize(0.0).unwrap_or_default();
            along(*origin, direction * length.min(LONGEST_RAY), 0.0)
        };
        match reach {
            Reach::Ray { origin, direction, length } => ray(origin, direction, *length).collect(),
            Reach::Rays { origin, directions, length } => {
                let near = BTreeSet::from_iter(
                    directions.iter().flat_map(|direction| ray(origin, direction, *length)),
                );
                near.into_iter().collect()
            }
            Reach::Sweep { shape, from, to, .. } => {
                let Ok(bounds) = build_shape(shape).map(|shape| shape.bounds(&Pose::identity())) else {
                    return Vec::new();
                };
                along(*from, to.unwrap_or(*from) - from, bounds.min.abs().sup(&bounds.max.abs()).norm())
                    .collect()
            }
            Reach::Blast(blast) => along(blast.centre, Vec3::zeros(), blast.radius).collect(),
        }
    }

    fn in_blast(
        &self,
        probe: &Probe,
        blast: &Blast,
        near: impl Iterator<Item = Slot>,
        gameplay: &Gameplay,
    ) -> Vec<Touch> {
        let space = gameplay.space();
        let shelters = |handle| matches!(space.tag(handle), Object::Level(_)) && admits(probe, space, handle);
        let sight = blast.occlusion.then(|| Sight::new(space, blast.centre, shelters));
        let touch = |slot: Slot| {
            let (piece, pose) = (&self.fragments[slot], self.solver.motion(slot).pose);
            let object = Object::Piece(piece.id);
            let points =
                [piece.prototype().shape.nearest_point(&pose, &blast.centre), pose.translation.vector];
            let is_seen = |sight: &Sight| sight.sees(space, object, points, shelters);
            blast_touch(blast, object, points).filter(|_| sight.as_ref().is_none_or(is_seen))
        };
        let mut touches = Vec::from_iter(near.filter_map(touch));
        touches.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.object.cmp(&b.object)));
        touches
    }

    pub(super) fn disturb(&mut self, probe: &Probe, hit: &Hit, gameplay: &Gameplay) {
        if self.slots.is_empty() {
            return;
        }
        // Settled rubble keeps out of the way of pawns and blades, but not of an explosion.
        let wave_for = |piece: &Fragment| match probe.reach {
            Reach::Blast(blast) if piece.profile().blow_strength > 0.0 && piece.shrinking.is_none() => {
                Some(Wave { blast, speed: piece.owner().rules.blast_speed(hit) })
            }
            _ => None,
        };
        let up = self.solver.up();
        let found = self.find(probe, gameplay, |piece| piece.is_tangible() || wave_for(piece).is_some());
        for touch in found.unwrap_or_default() {
            let Object::Piece(id) = touch.object else { continue };
            let slot = self.slots[&id];
            let (piece, motion) = (&self.fragments[slot], self.solver.motion(slot));
            let kg = piece.prototype().kg;
            let kick = match wave_for(piece) {
                Some(wave) => wave.velocity(&motion.pose.translation.vector, kg, touch.strength, &up),
                None => {
                    let impulse = hit.impulse.unwrap_or(piece.owner().rules.si().default_impulse);
                    let direction = hit.direction.map_or(touch.direction, |_| hit.heading());
                    unit(direction + up * LIFT) * ((impulse / kg).min(MAX_KICK) * touch.strength)
                }
            };
            if piece.is_tangible() || kick.norm() >= LEAST_KICK {
                // A swing stays on a piece for several ticks, and must not add up to more than one kick.
                let heading = unit(kick);
                let lacking = kick.norm() - motion.velocity.dot(&heading).max(0.0);
                self.solver.accelerate(slot, &(heading * lacking.max(0.0)));
            }
        }
    }
}
