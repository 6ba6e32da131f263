//! A thing cannot give way, so it would press a piece into the floor or shoot it out.
//!
//! A squeezed piece passes through the thing instead, and is eased out sideways so that it does not rest inside it.

use crate::body::Body;
use crate::lanes::{greater, lesser};
use crate::math::V3;
use crate::obstacle::Obstacle;
use crate::surroundings::Key;
use crate::timing::{Timing, USUAL_GRAVITY};

/// A piece is squeezed if a thing is this deep in it, in metres, or as deep as its core...
const DEPTH: f32 = 0.02;
/// ...and presses on it with this many times its usual weight, over and above what speeds it up.
const FORCE: f32 = 5.0;
/// A thing whose normal has an upward part above this carries a piece, and never lets it through.
pub(crate) const CARRIES: f32 = 0.5;
/// How fast a piece is eased out, in m/s, and for how many seconds at most.
const EASING_SPEED: f32 = 1.2;
const EASING_TIME: f32 = 1.5;
/// A new piece may not have met what it is to pass through until this many seconds are up.
const HEAD_START: f32 = 0.2;

/// A thing that one piece is let through, until they have parted.
#[derive(Clone)]
pub(crate) struct Passage<K> {
    key: K,
    /// Steps left in which it lasts even if they are apart.
    assured: u32,
    /// Steps left in which the piece is eased out.
    eased: u32,
}

impl<K: Key> Passage<K> {
    /// For a new piece that would jam in the thing.
    pub(crate) fn from_the_start(key: K, timing: &Timing) -> Self {
        Self { key, assured: timing.steps(HEAD_START), eased: 0 }
    }

    /// Marks the obstacles that the piece is let through.
    #[inline]
    pub(crate) fn mark(passages: &[Self], obstacles: &mut [Obstacle<K>]) {
        for obstacle in obstacles {
            obstacle.is_passed = passages.iter().any(|passage| passage.key == obstacle.key);
        }
    }

    /// Ends the passages that are over, and eases the piece out of the rest. Its contacts must be up to date.
    pub(crate) fn follow(passages: &mut Vec<Self>, obstacles: &mut [Obstacle<K>], body: &mut Body, up: V3) {
        passages.retain_mut(|passage| {
            let overlaps = |obstacle: &&Obstacle<K>| {
                obstacle.key == passage.key
                    && obstacle.contact.touching().is_some_and(|own| own.outcome.gap < 0.0)
            };
            let inside = obstacles.iter().find(overlaps);
            if let Some(obstacle) = inside.filter(|_| passage.eased > 0) {
                let offset = body.frame.position - obstacle.frame.to_outer(obstacle.convex.centre);
                let out = (offset - up * offset.dot(up)).unit().unwrap_or(V3::ZERO);
                body.velocity += out * greater(EASING_SPEED - body.velocity.dot(out), 0.0);
            }
            passage.eased = passage.eased.saturating_sub(1);
            passage.assured = passage.assured.saturating_sub(1);
            inside.is_some() || passage.assured > 0
        });
        Self::mark(passages, obstacles);
    }
}

/// Lets a piece through the thing that has squeezed it in this step, if one has. It had the velocity `before`.
#[inline]
pub(crate) fn relieve<K: Key>(
    body: &Body,
    before: V3,
    obstacles: &mut [Obstacle<K>],
    passages: &mut Vec<Passage<K>>,
    timing: &Timing,
) {
    let mut squeezer = None::<&Obstacle<K>>;
    for obstacle in obstacles.iter().filter(|obstacle| !obstacle.key.is_level() && !obstacle.is_passed) {
        let Some(manifold) = obstacle.contact.touching().filter(|manifold| manifold.outcome.pushed) else {
            continue;
        };
        let (normal, is_moving) = (manifold.outcome.normal, obstacle.end.is_some());
        // What stands still stops a piece as the level does, unless the piece came to be inside it.
        let holds_core =
            || obstacle.convex.holds(obstacle.frame.to_inner(body.previous.to_outer(body.shape.core)), 0.0);
        let pressing =
            manifold.push() * body.shape.inverse_mass - greater(normal.dot(body.velocity - before), 0.0);
        let squeezes = manifold.outcome.gap < -lesser(DEPTH, body.shape.core_depth)
            && normal.dot(timing.up) < CARRIES
            && pressing > FORCE * USUAL_GRAVITY * timing.substep;
        // Between a pawn and a crate, it is the pawn that lets go.
        if squeezes && (is_moving || (squeezer.is_none() && holds_core())) {
            squeezer = Some(obstacle);
        }
    }
    if let Some(key) = squeezer.map(|obstacle| obstacle.key) {
        passages.push(Passage { key, assured: 0, eased: timing.steps(EASING_TIME) });
        Passage::mark(passages, obstacles);
    }
}
