//! The contact of a piece's hull with one convex part of a thing.
//!
//! A floor is made of many parts, and a piece must slide over the seams between them. So an edge that a neighbouring
//! part covers gives no normal of its own. That takes no knowledge of how a mesh is joined, and holds between boxes too.
//! The triangles of smooth [ground](crate::ground) have a quicker way.

use std::sync::Arc;

use crate::body::{Body, Sweep};
use crate::collide::{Couple, Features, Patch, Separation};
use crate::contact::{Approach, Contact};
use crate::convex::{Convex, Face};
use crate::lanes::{greater, lesser};
use crate::math::{Frame, Transform, V3};
use crate::timing::Timing;

/// Parts that are within this many metres of each other, and of being flush, make one surface.
const SEAM: f32 = 0.004;
/// A neighbour covers an edge if it rises this far past the plane of the contact, in metres.
const RISE: f32 = 0.001;
/// A piece that is this many metres across a covered edge is stuck through the surface. It is drawn out as if it were
/// the second number times that deep, and no deeper, as its corner may only be hanging over a ridge.
const STUCK: f32 = 0.002;
const PULL: f32 = 4.0;
/// Two normals are opposed if the cosine between them is under this.
const OPPOSED: f32 = -0.7;
/// A normal is that of a face if the cosine between them is above this.
const SQUARE_ON: f32 = 0.999_99;
/// How many times a fast piece is moved on towards a part, to find where they will meet.
const MAX_ADVANCES: usize = 4;

#[derive(Clone)]
pub(crate) struct Obstacle<K> {
    pub(crate) key: K,
    pub(crate) part: u32,
    /// Which of the piece's hulls meets it.
    pub(crate) hull: u16,
    pub(crate) convex: Arc<Convex>,
    /// The thing's pose as the step begins.
    pub(crate) frame: Frame,
    /// The same as it ends, if the thing moves.
    pub(crate) end: Option<Frame>,
    /// Whether the piece is let through it for now.
    pub(crate) is_passed: bool,
    pub(crate) role: Role,
    pub(crate) contact: Contact,
    /// All of the part is less far than this along the contact's axis, in metres.
    pub(crate) summit: f32,
}

/// How an obstacle is met.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Always by itself.
    Alone,
    /// By itself for now, though it is a facet.
    Facet,
    /// With the rest of the ground, or not at all while it is clear.
    Ground,
}

/// How a piece moves against what stands still.
#[inline(always)]
pub(crate) fn approach(body: &Body, sweep: &Sweep, timing: &Timing) -> Approach {
    Approach {
        offset: body.frame.position,
        turned: sweep.turned,
        travel: sweep.travel,
        slack: body.shape.margin + timing.fall + sweep.turning,
    }
}

/// A piece's hull on its way to a part, in the space of that part.
struct Flight<'a> {
    couple: Couple<'a>,
    /// The piece's core.
    core: V3,
    approach: Approach,
    margin: f32,
}

impl Flight<'_> {
    /// Moves the piece on to just short of closing a gap, if it does so by its travel. Returns whether it moved.
    ///
    /// Without this a fast piece would bounce off the plane of an edge that it is going to miss.
    #[inline(always)]
    fn advance(&mut self, normal: V3, gap: f32) -> bool {
        let spare = gap - self.approach.slack;
        if spare <= self.margin {
            return false;
        }
        let advance = self.approach.travel * lesser(spare / -normal.dot(self.approach.travel), 1.0);
        self.couple.at.position += advance;
        self.core += advance;
        self.approach.travel -= advance;
        true
    }

    /// The greatest height from which a corner may reach a face in the coming step, in metres. When one end of a piece
    /// is stopped, the other comes down up to twice as fast.
    #[inline(always)]
    fn corner_reach(&self, face: &Face) -> f32 {
        2.0 * self.approach.reach(face.normal) - self.approach.slack
    }

    /// The gap between the hull and the plane of a face, in metres.
    #[inline(always)]
    fn gap_over(&self, face: &Face) -> f32 {
        let Couple { b, at, .. } = &self.couple;
        face.height(at.position) - b.extent(at.unrotate(-face.normal))
    }
}

impl<K> Obstacle<K> {
    /// How far the coming step moves the point of the thing that is now at `point`.
    #[inline(always)]
    pub(crate) fn travel_at(&self, point: V3) -> V3 {
        self.end.map_or(V3::ZERO, |end| end.to_outer(self.frame.to_inner(point)) - point)
    }

    /// Gives it the thing's poses for the coming step.
    pub(crate) fn place(&mut self, frame: Frame, end: Option<Frame>) {
        (self.frame, self.end, self.summit) = (frame, end, f32::MAX);
        self.leave_ground();
        self.contact.doubt();
    }

    /// Drops a contact of its own. Its axis becomes this normal in the space of its `thing`, and is returned.
    #[inline(always)]
    pub(crate) fn join_ground(&mut self, thing: &Transform, normal: V3) -> V3 {
        let axis = thing.rotate(normal);
        (self.role, self.contact.axis, self.contact.manifold) = (Role::Ground, axis, None);
        self.contact.doubt();
        self.summit = axis.dot(thing.position) + self.convex.extent(normal);
        axis
    }

    #[inline(always)]
    pub(crate) fn leave_ground(&mut self) {
        if self.role == Role::Ground {
            self.role = Role::Facet;
        }
    }

    /// Brings the contact of each with the piece up to date for the coming step.
    #[inline]
    pub(crate) fn update_all(
        obstacles: &mut [Self],
        body: &Body,
        sweep: &Sweep,
        timing: &Timing,
        patch: &mut Patch,
    ) {
        let mut approach = approach(body, sweep, timing);
        for index in 0..obstacles.len() {
            if obstacles[index].role == Role::Ground {
                continue;
            }
            approach.travel = sweep.travel - obstacles[index].travel_at(body.frame.position);
            if !obstacles[index].contact.is_clear(&approach) {
                let (before, rest) = obstacles.split_at_mut(index);
                let (own, after) = rest.split_first_mut().expect("the index is in range");
                own.look(body, sweep.turning, &approach, [before, after], patch);
            }
        }
        let is_pierced = |own: &Self| {
            own.contact.touching().is_some_and(|own| own.outcome.gap < -STUCK) && own.convex.is_sheet()
        };
        if obstacles.len() > 1 && obstacles.iter().any(is_pierced) {
            Self::free_far_end(obstacles, body.frame.to_outer(body.shape.core));
        }
    }

    /// Drops the contacts that would hold the far end of a piece on the wrong side of a mesh that it has pierced.
    ///
    /// A core that is over rough ground may be under the plane of a distant triangle. The nearest one knows best.
    fn free_far_end(obstacles: &mut [Self], core: V3) {
        let normal = |own: &Self| {
            let manifold = own.contact.touching().filter(|_| own.convex.is_sheet())?;
            Some(own.frame.rotation.rotate(manifold.normal))
        };
        let distance = |own: &&Self| {
            let core = own.frame.to_inner(core);
            let Some((face, height)) = own.convex.face_under(core) else { return f32::MAX };
            own.convex.rim(face).iter().map(|edge| edge.outward.dot(core - edge.start)).fold(height, greater)
        };
        let touching = obstacles.iter().filter(|own| normal(own).is_some());
        let Some(outward) = touching.min_by(|a, b| distance(a).total_cmp(&distance(b))).and_then(normal)
        else {
            return;
        };
        for own in
            obstacles.iter_mut().filter(|own| normal(own).is_some_and(|own| own.dot(outward) < OPPOSED))
        {
            own.contact.touching_mut().expect("it has a normal").count = 0;
        }
    }

    fn look(
        &mut self,
        body: &Body,
        turning: f32,
        approach: &Approach,
        others: [&[Self]; 2],
        patch: &mut Patch,
    ) {
        let shape = &*body.shape;
        if self.contact.manifold.is_none() && self.summit < f32::MAX {
            // The last axis mostly still parts them.
            let (axis, hull) = (self.contact.axis, &shape.parts[self.hull as usize]);
            let gap = axis.dot(approach.offset)
                - hull.extent(body.frame.rotation.inverse().rotate(-axis))
                - self.summit;
            if gap > approach.reach(axis) {
                return self.contact.set_apart(axis, gap, approach);
            }
        }
        let mut frame = body.frame.seen_from(self.frame);
        let (travel, margin) = (approach.travel.length() + turning, shape.margin);
        if self
            .contact
            .manifold
            .as_mut()
            .is_some_and(|own| own.serves_again(frame, shape.radius, travel, margin))
        {
            return;
        }
        let at = Transform::new(frame);
        let mut flight = Flight {
            couple: Couple { a: &self.convex, b: &shape.parts[self.hull as usize], at },
            core: at.to_outer(shape.core),
            approach: Approach { travel: self.frame.rotation.inverse().rotate(approach.travel), ..*approach },
            margin,
        };
        patch.clear();
        let mut features = self.contact.features;
        let found = match meet_face(&mut flight, patch) {
            Some(found) => found,
            None => self.meet_anywhere(&mut flight, others, &mut features, patch),
        };
        self.contact.features = features;

        let (Found::Apart(normal) | Found::Near(normal)) = found;
        let axis = self.frame.rotation.rotate(normal);
        let extent = self.convex.extent(normal) + self.convex.rounding;
        self.summit = axis.dot(self.frame.position) + extent;
        if let Found::Apart(_) = found {
            // The gap is that of the piece where it is now, and not where it was moved on to.
            let gap = normal.dot(at.position) - flight.couple.b.extent(at.unrotate(-normal)) - extent;
            return self.contact.set_apart(axis, gap, approach);
        }
        frame.position = flight.couple.at.position;
        self.contact.set_near(axis, frame).renew(patch, normal, (frame, &flight.couple.at), travel, margin);
    }

    /// The general way, for a piece that is near an edge or something round.
    fn meet_anywhere(
        &self,
        flight: &mut Flight,
        others: [&[Self]; 2],
        features: &mut Features,
        patch: &mut Patch,
    ) -> Found {
        let trusted = if self.contact.touching().is_some() { flight.margin } else { 0.0 };
        let mut guess = match self.contact.axis {
            V3::ZERO => (flight.core - self.convex.centre).unit().unwrap_or(V3::Y),
            axis => self.frame.rotation.inverse().rotate(axis),
        };
        let mut advances = 0;
        let separation = loop {
            let separation =
                flight.couple.separation(guess, trusted, |axis| flight.approach.reach(axis), features);
            if separation.gap > flight.approach.reach(separation.normal) {
                return Found::Apart(separation.normal);
            }
            if advances == MAX_ADVANCES || !flight.advance(separation.normal, separation.gap) {
                break separation;
            }
            (guess, advances) = (separation.normal, advances + 1);
        };

        if let Some(face) = self.face_instead(flight, &separation, others) {
            // Against a floor that is flat or hollow, only a piece's corners can be lowest.
            let lowest = if separation.gap < 0.0 { f32::MIN } else { separation.gap - flight.margin };
            let lead = Some(flight.approach.travel).filter(|lead| lead.length() > flight.margin);
            patch.add_corners(&flight.couple, face, [lowest, flight.corner_reach(face)], lead);
            // A plank that is stuck through the floor has its lowest corner far from where it goes in.
            if separation.gap < -STUCK && patch.least_gap() > separation.gap {
                patch.add_lowest(&flight.couple, face, PULL * separation.gap);
            }
            return Found::Near(face.normal);
        }
        let (normal, reach) = (separation.normal, flight.approach.reach(separation.normal));
        patch.add_overlap(&flight.couple, &separation, reach);
        if let Some((face, SQUARE_ON..)) = self.convex.face_towards(normal) {
            patch.add_corners(&flight.couple, face, [separation.gap - RISE, reach], None);
        } else if let Some(manifold) = self.contact.touching() {
            manifold.offer_points(patch, &flight.couple.at, normal, flight.margin);
        }
        Found::Near(normal)
    }

    /// The face to collide with, if the normal that was found is one that the surface as a whole does not have.
    fn face_instead(&self, flight: &Flight, separation: &Separation, others: [&[Self]; 2]) -> Option<&Face> {
        let (facing, _) = self.convex.face_under(flight.core)?;
        let cosine = facing.normal.dot(separation.normal);
        // The shortest way out of a thin floor may be through it.
        let leaves_core_behind = separation.normal.dot(flight.core - separation.point) < 0.0;
        if cosine < 0.0 && leaves_core_behind && separation.gap < -RISE {
            return Some(facing);
        }
        if self.convex.is_sheet() && cosine > SQUARE_ON {
            return None;
        }
        let (point, normal) =
            (self.frame.to_outer(separation.point), self.frame.rotation.rotate(separation.normal));
        let neighbours =
            others.into_iter().flatten().filter(|other| other.hull == self.hull && !other.is_passed);
        let mut covering = neighbours.filter(|other| {
            let point = other.frame.to_inner(point);
            other.convex.bounds.grown(SEAM).holds(point) && {
                let normal = other.frame.rotation.inverse().rotate(normal);
                other.convex.extent(normal) - normal.dot(point) > RISE && other.convex.holds(point, SEAM)
            }
        });
        if self.convex.is_sheet() {
            return covering.next().map(|_| facing);
        }
        // A box is a part of the same floor only if it has a face there that goes on from the neighbour's. A step has none.
        covering.find_map(|other| {
            let (point, core) =
                (other.frame.to_inner(point), other.frame.to_inner(self.frame.to_outer(flight.core)));
            let at_seam = other.convex.faces.iter().filter(|face| face.height(point) > -SEAM);
            let theirs = at_seam.max_by(|a, b| a.height(core).total_cmp(&b.height(core)))?;
            let outward = self.frame.rotation.inverse().rotate(other.frame.rotation.rotate(theirs.normal));
            let (own, _) = self.convex.face_towards(outward)?;
            (own.height(separation.point) > -SEAM && own.normal.dot(separation.normal) < SQUARE_ON)
                .then_some(own)
        })
    }
}

/// Each with its normal. The points of a near one are in the patch, which may be empty.
#[derive(Clone, Copy)]
enum Found {
    Apart(V3),
    Near(V3),
}

/// The short way, for a piece that is over one face, as most are. `None` if that does not settle it.
#[inline(always)]
fn meet_face(flight: &mut Flight, patch: &mut Patch) -> Option<Found> {
    let convex = flight.couple.a;
    let (face, _) = convex.face_under(flight.core)?;
    let mut gap = flight.gap_over(face);
    if gap > flight.approach.reach(face.normal) {
        return Some(Found::Apart(face.normal));
    }
    if flight.advance(face.normal, gap) {
        gap = flight.gap_over(face);
    }
    let Couple { b: hull, at, .. } = &flight.couple;
    if convex.is_over(face, flight.core, 0.0) {
        // One hull of a hook may be under a table that the hook lies on.
        if gap < -flight.margin && face.height(at.position) + hull.extent(at.unrotate(face.normal)) < 0.0 {
            return None;
        }
    } else if convex.is_sheet() {
        // Most triangles that are near a piece are wholly to one side of it.
        for edge in convex.rim(face).iter().filter(|edge| edge.outward.dot(flight.core - edge.start) > 0.0) {
            let beside = edge.outward.dot(at.position - edge.start) - hull.extent(at.unrotate(-edge.outward));
            if beside > flight.approach.reach(edge.outward) {
                return Some(Found::Apart(edge.outward));
            }
        }
        // A deep corner may have come round the edge.
        if gap < -flight.margin {
            return None;
        }
    } else {
        return None;
    }
    let reach = greater(flight.corner_reach(face), gap + RISE);
    if !patch.add_corners(&flight.couple, face, [f32::MIN, reach], None) {
        if patch.least_gap() > gap + RISE {
            patch.clear();
            return None;
        }
        // Its lowest corner is on the face, and the rest of it hangs over the edge.
        let separation = Separation { normal: face.normal, gap: patch.least_gap(), point: V3::ZERO };
        patch.add_overlap(&flight.couple, &separation, reach);
    }
    Some(Found::Near(face.normal))
}

#[cfg(test)]
mod tests;
