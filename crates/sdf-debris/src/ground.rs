//! One contact for all the triangles of smooth ground that a hull lies on.
//!
//! A plank on terrain is near a dozen of them, and a contact with each would cost several times all else that it does.
//! One triangle keeps the manifold for them all. One that the hull is under is met by itself, unless the hull is
//! stuck through the ground.

use crate::body::{Body, Sweep};
use crate::collide::{FLARE, Footing, Footprint, MAX_CORNERS, Terrain};
use crate::contact::Approach;
use crate::lanes::Lanes;
use crate::math::{Transform, V3};
use crate::obstacle::{self, Obstacle, Role};
use crate::timing::Timing;

/// A piece that goes farther than this in a step, in metres, may land on another slope than the one that it is over.
const MAX_TRAVEL: f32 = 0.15;
/// Triangles are of one ground if their normals are within 25° of that under the piece, of which this is the cosine.
const ONE_GROUND: f32 = 0.9;
/// Points whose gaps are within this many metres of the least have the most say in the normal.
const LEVEL: f32 = 0.002;

/// Call it before [`Obstacle::update_all`].
#[inline]
pub(crate) fn update_all<K: Copy + Eq>(
    obstacles: &mut [Obstacle<K>],
    body: &Body,
    sweep: &Sweep,
    timing: &Timing,
    terrain: &mut Terrain,
) {
    if obstacles.iter().any(|own| own.role != Role::Alone) {
        let approach = obstacle::approach(body, sweep, timing);
        for hull in 0..body.shape.parts.len() {
            update(obstacles, (body, hull), (&approach, sweep.turning), terrain);
        }
    }
}

/// Brings the contact of one hull with the ground up to date, and leaves each obstacle with its role for this step.
fn update<K: Copy + Eq>(
    obstacles: &mut [Obstacle<K>],
    (body, hull): (&Body, usize),
    (approach, turning): (&Approach, f32),
    terrain: &mut Terrain,
) {
    let shape = &*body.shape;
    let (travel, margin, hulls) = (approach.travel.length() + turning, shape.margin, shape.parts.len());
    let own = (hull..obstacles.len()).step_by(hulls);
    let keeps =
        |&place: &usize| obstacles[place].role == Role::Ground && obstacles[place].contact.manifold.is_some();
    let mut manifold = None;
    if let Some(keeper) = own.clone().find(keeps) {
        let Obstacle { contact, frame, end, .. } = &mut obstacles[keeper];
        let at = body.frame.seen_from(*frame);
        if end.is_none()
            && contact.manifold.as_mut().is_some_and(|own| own.serves_again(at, shape.radius, travel, margin))
        {
            return;
        }
        manifold = contact.manifold.take();
    }
    let is_near =
        |&place: &usize| obstacles[place].role != Role::Alone && !obstacles[place].contact.is_clear(approach);
    let is_simple = approach.travel.length() <= MAX_TRAVEL && shape.parts[hull].corners.len() <= MAX_CORNERS;
    let under = own.clone().find(is_near).filter(|_| is_simple);
    let Some((base, up)) = under.and_then(|near| under_core(obstacles, own.clone(), near, body)) else {
        return own.for_each(|place| obstacles[place].leave_ground());
    };

    let (key, thing) = (obstacles[base].key, Transform::new(obstacles[base].frame));
    let frame = body.frame.seen_from(obstacles[base].frame);
    let footprint = Footprint {
        hull: &shape.parts[hull],
        at: Transform::new(frame),
        travel: thing.unrotate(approach.travel),
        slack: approach.slack,
        margin,
    };
    terrain.begin(&footprint);
    let side = |obstacle: &Obstacle<K>| {
        let cosine = obstacle.convex.facet.as_ref()?.normal(0).dot(up);
        (obstacle.key == key && cosine.abs() >= ONE_GROUND).then(|| cosine.signum())
    };
    let (mut keeper, mut unclear) = (None, Vec::new());
    for place in own.clone() {
        let obstacle = &mut obstacles[place];
        if obstacle.role == Role::Ground && obstacle.contact.is_clear(approach) {
            continue;
        }
        let Some((facet, side)) = obstacle.convex.facet.as_ref().zip(side(obstacle)) else {
            obstacle.leave_ground();
            continue;
        };
        match terrain.add(&footprint, facet, side) {
            Footing::Unclear => unclear.push((place, side)),
            Footing::Apart { normal, gap } => {
                let axis = obstacle.join_ground(&thing, normal);
                obstacle.contact.set_apart(axis, gap, approach);
            }
            Footing::Near => {
                obstacle.join_ground(&thing, facet.normal(0) * side);
                // It is the one under the core that may have to put the piece back.
                keeper = if place == base { Some(place) } else { keeper.or(Some(place)) };
            }
        }
    }

    // A hull that is under a triangle is either stuck through the ground, or under something else, such as a shelf.
    let mut is_stuck = false;
    if !unclear.is_empty() {
        // The way from the core of a hook to its far hull goes through the air.
        let core = footprint.at.to_outer(if hulls == 1 { shape.core } else { footprint.hull.centre });
        for obstacle in own.map(|place| &obstacles[place]) {
            if let Some((facet, side)) = obstacle.convex.facet.as_ref().zip(side(obstacle)) {
                is_stuck |= terrain.add_pierced(&footprint, core, facet, side);
            }
        }
    }
    for (place, side) in unclear {
        let obstacle = &mut obstacles[place];
        match obstacle.convex.facet.as_ref().filter(|_| is_stuck) {
            Some(facet) => {
                obstacle.join_ground(&thing, facet.normal(0) * side);
                keeper.get_or_insert(place);
            }
            None => obstacle.leave_ground(),
        }
    }

    if let Some(keeper) = keeper {
        let normal = terrain.normal(LEVEL + travel).unwrap_or(up);
        let contact = &mut obstacles[keeper].contact;
        contact.manifold = manifold;
        let manifold = contact.set_near(contact.axis, frame);
        manifold.renew(&terrain.patch, normal, (frame, &footprint.at), travel, margin);
    }
}

/// Of the facets at these places that are of the same thing as the `near` one, that which is nearest under or over the
/// piece's core, and its normal on that side. `None` if there is none, if the core is between a floor and a ceiling,
/// or if the thing moves or lets the piece through.
#[inline(always)]
fn under_core<K: Copy + Eq>(
    obstacles: &[Obstacle<K>],
    places: impl Iterator<Item = usize>,
    near: usize,
    body: &Body,
) -> Option<(usize, V3)> {
    let near = Some(&obstacles[near]).filter(|near| near.end.is_none() && !near.is_passed)?;
    let core = near.frame.to_inner(body.frame.to_outer(body.shape.core));
    let (mut best, mut least) = (None, f32::MAX);
    for place in places.filter(|&place| obstacles[place].key == near.key) {
        let Some(facet) = &obstacles[place].convex.facet else { continue };
        // This is about the distance to the triangle, so one will do if the core is over the gap at a ridge.
        let heights = facet.heights(core);
        let height = heights.to_array()[0];
        let beside = (heights * Lanes::new([0.0, 1.0, 1.0, 1.0])).greatest();
        if beside > FLARE * height.abs() {
            continue;
        }
        let up = facet.normal(0) * height.signum();
        if best.is_some_and(|(_, other): (usize, V3)| other.dot(up) < 0.0) {
            return None;
        }
        if height.abs() + beside < least {
            (best, least) = (Some((place, up)), height.abs() + beside);
        }
    }
    best
}
