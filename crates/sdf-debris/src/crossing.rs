//! Keeps a piece's core from going through any flat face. Balls and capsules are thick enough to need no such care.
//!
//! Contacts stop nearly all pieces. But one can be knocked aside in the middle of a step, spin round the corner that
//! was stopped, or be ground down by a heavy one. Contacts push a piece out on the side of its core, so if the core
//! cannot cross, the piece is never lost.

use crate::body::Body;
use crate::convex::Convex;
use crate::lanes::{greater, lesser};
use crate::math::V3;
use crate::obstacle::Obstacle;
use crate::surroundings::Key;

/// The core is kept this far from a surface, in metres, so that rounding cannot put it on the other side.
const SKIN: f32 = 5.0e-4;
/// A path this far past a triangle's edge still meets it, in metres, so that none slips between two.
const EDGE_SLACK: f32 = 1.0e-3;

/// Where a path first meets a part.
struct Entry {
    /// Of the way along the path.
    share: f32,
    normal: V3,
}

/// Puts back a piece whose core has met something on its way from `start` to `end`. The step took `step` seconds.
#[inline]
pub(crate) fn undo<K: Key>(
    body: &mut Body,
    obstacles: &mut [Obstacle<K>],
    [start, mut end]: [V3; 2],
    step: f32,
) {
    let skin = lesser(SKIN, 0.5 * body.shape.core_depth);
    // The level comes last, so that a door cannot put a piece through a wall.
    for of_level in [false, true] {
        for obstacle in obstacles.iter_mut().filter(|obstacle| obstacle.key.is_level() == of_level) {
            let axis = obstacle.contact.axis;
            let is_clear =
                obstacle.end.is_none() && lesser(axis.dot(start), axis.dot(end)) - skin > obstacle.summit;
            if is_clear || obstacle.is_passed || obstacle.hull > 0 {
                continue;
            }
            let last = obstacle.end.unwrap_or(obstacle.frame);
            let (from, to) = (obstacle.frame.to_inner(start), last.to_inner(end));
            let Some(Entry { share, normal }) = entry(&obstacle.convex, from, to, skin) else { continue };
            let back = last.rotation.rotate((from - to) * (1.0 - share));
            body.frame.position += back;
            end += back;
            let normal = last.rotation.rotate(normal);
            // A flake is held by this alone, being thinner than the overlap that contacts allow. It rests even so.
            if let Some(manifold) = obstacle.contact.touching_mut() {
                (manifold.outcome.pushed, manifold.outcome.normal) = (true, normal);
            }
            let against = body.velocity - obstacle.travel_at(start) * (1.0 / step);
            let stopped = greater(-normal.dot(against), 0.0);
            // With no friction, a speck that is put back in every step would skate for ever.
            let sliding = against + normal * normal.dot(-against);
            body.velocity += normal * stopped - sliding.capped(body.material.friction * stopped);
        }
    }
}

/// Where a path comes within `skin` metres of a part. `None` if it starts inside, or the part is round.
fn entry(convex: &Convex, from: V3, to: V3, skin: f32) -> Option<Entry> {
    if convex.is_sheet() {
        let (face, start) = convex.face_under(from)?;
        let end = face.height(to);
        if end >= lesser(skin, start) {
            return None;
        }
        let nearest = from + (to - from) * lesser(start / (start - end), 1.0);
        let share = greater((start - skin) / (start - end), 0.0);
        return convex.is_over(face, nearest, EDGE_SLACK).then_some(Entry { share, normal: face.normal });
    }
    // The path is inside from the last plane that it passes inwards to the first that it passes outwards.
    let (mut latest, mut exit) = (None::<Entry>, 1.0);
    for face in &convex.faces {
        let (start, end) = (face.height(from), face.height(to));
        if start >= 0.0 {
            if end >= lesser(skin, start) {
                return None;
            }
            let share = (start - skin) / (start - end);
            if latest.as_ref().is_none_or(|entry| share > entry.share) {
                latest = Some(Entry { share, normal: face.normal });
            }
        } else if end > skin {
            exit = lesser(exit, (skin - start) / (end - start));
        }
    }
    latest
        .filter(|entry| entry.share <= exit)
        .map(|entry| Entry { share: greater(entry.share, 0.0), ..entry })
}

#[cfg(test)]
mod tests;
