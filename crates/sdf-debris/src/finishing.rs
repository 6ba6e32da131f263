//! The end of a step: each piece takes its new pose and velocity, within what those can be.

use crate::body::{Body, Impact, Slot};
use crate::constraint::Row;
use crate::crossing;
use crate::felt::Felt;
use crate::lanes::{greater, lesser};
use crate::math::V3;
use crate::solver::Solver;
use crate::squeeze::{self, Passage};
use crate::surroundings::{Key, Surroundings};
use crate::timing::Timing;

/// The most that a piece turns in a step, in radians. Its contacts take its corners to go in straight lines.
pub(crate) const MAX_TURN: f32 = 0.75;
/// The fastest that a piece spins, in rad/s.
const MAX_SPIN: f32 = 45.0;
/// A piece that lies on something, and has a [`pace`] under this in m/s, is damped by the second number each second.
/// That stills the swaying of a heap, and is too little motion to be missed.
const CALM_SPEED: f32 = 0.1;
const CALMING: f32 = 20.0;
/// A piece leaves what strikes it at no more than this many times that one's pace, with its own bounce on top, and the
/// second number in m/s besides.
const MAX_GAIN: f32 = 1.25;
const SPARE_SPEED: f32 = 0.25;

impl<K: Key> Solver<K> {
    /// Gives each mover its new pose and velocity, and sees to what follows from those.
    pub(crate) fn finish(&mut self, felt: &[Felt], surroundings: &impl Surroundings<K>) {
        let mut departed = Vec::new();
        let Self { movers, bodies, sweeps, dynamics, broad_phase, things, timing, impacts, moved, .. } = self;
        for ((mover, row), felt) in movers.iter_mut().zip(&dynamics.rows[1..]).zip(&felt[1..]) {
            let (slot, body) = (mover.slot, &mut bodies[mover.slot]);
            let before = body.velocity;
            let swing = advance(body, row, timing);

            let path = [body.previous, body.frame].map(|frame| frame.to_outer(body.shape.core));
            let claim = broad_phase.claim(slot);
            if !mover.watched.holds(path[1]) {
                // It was knocked farther than it had looked.
                let bounds = claim.bounds.union(&body.bounds());
                things.gather(
                    &mut mover.obstacles,
                    surroundings,
                    (&bounds, 0.0, claim.layers),
                    body.shape.parts.len(),
                );
                Passage::mark(&mover.passages, &mut mover.obstacles);
                mover.watched = bounds;
                broad_phase.edit(slot, |claim| claim.bounds = bounds);
            }
            if !mover.obstacles.is_empty() {
                squeeze::relieve(body, before, &mut mover.obstacles, &mut mover.passages, timing);
            }
            if felt.is_pushed {
                restrain(body, felt.pace, timing);
            }
            if !mover.obstacles.is_empty() {
                crossing::undo(body, &mut mover.obstacles, path, timing.step);
            }
            let sweep = &mut sweeps[slot as usize];
            (sweep.position, sweep.turned) = (body.frame.position, sweep.turned + swing);

            let is_sequel = felt.speed <= std::mem::replace(&mut mover.last_impact, felt.speed);
            if felt.speed > 0.0 {
                let (point, jolt) = (felt.point.into(), (body.velocity - before).length());
                impacts.push(Impact {
                    slot: Slot(slot),
                    point,
                    speed: felt.speed,
                    velocity: before.into(),
                    jolt,
                    is_sequel,
                });
            }
            if mover.youth > 0 {
                mover.youth = if felt.is_pushed { 0 } else { mover.youth - 1 };
                if mover.youth == 0 {
                    broad_phase.edit(slot, |claim| claim.siblings = None);
                }
            }
            if !mover.stays(body, timing) && body.is_leaned_on {
                departed.push(slot);
            }
            if !std::mem::replace(&mut body.is_listed, true) {
                moved.push(slot);
            }
        }
        for slot in departed {
            self.stop_holding(slot);
        }
        // A host that never takes the moves must not make their list grow with each piece that comes and goes.
        if self.moved.len() > 2 * self.bodies.0.len() {
            self.moved.sort_unstable();
            self.moved.dedup();
        }
    }
}

/// Takes a body's move from its row. Returns how far its turn can have moved a corner, in metres.
#[inline(always)]
fn advance(body: &mut Body, row: &Row, timing: &Timing) -> f32 {
    let agility = body.shape.agility;
    let turn = V3::of_row(row.turned).scaled(agility).capped(MAX_TURN);
    body.previous = body.frame;
    body.frame.position += V3::of_row(row.moved);
    body.frame.rotation = body.frame.rotation.turned(turn);
    body.velocity = V3::of_row(row.velocity);
    body.spin = V3::of_row(row.spin).scaled(agility).capped(lesser(MAX_SPIN, MAX_TURN / timing.step));
    body.shape.swing(turn)
}

/// The speed that has about the energy of a piece's motion, in m/s. `swing` is how fast its spin moves its corners.
#[inline(always)]
pub(crate) fn pace(velocity: V3, swing: f32) -> f32 {
    // A rod's points turn with a third of the squared speed of its ends, on average.
    (velocity.square() + swing * swing / 3.0).sqrt()
}

/// Takes from a piece that has been pushed the speed that it should not have. `pusher` is the pace of what did it.
#[inline(always)]
fn restrain(body: &mut Body, pusher: f32, timing: &Timing) {
    // The impulses of a squeeze are far above any weight. When it ends they would throw the pieces as a spring does.
    let given = (MAX_GAIN + body.material.restitution) * pusher;
    let most = greater(body.pace, given) + SPARE_SPEED + 2.0 * timing.fall / timing.step;
    let own = pace(body.velocity, body.shape.swing(body.spin));
    let kept = if own < CALM_SPEED { 1.0 / (1.0 + CALMING * timing.step) } else { lesser(most / own, 1.0) };
    (body.velocity, body.spin) = (body.velocity * kept, body.spin * kept);
}
