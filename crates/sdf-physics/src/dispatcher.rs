//! Contact generation, changed in three respects.
//!
//! A hull's face touches with the four corners that [`crate::faces`] picks.
//!
//! Contacts are found in the space of the much larger shape. In a pot's space a floor's corners are rounded too coarsely.
//!
//! A hull's points are kept for less of a tilt.

use parry3d::query::details::{
    NormalConstraints, contact_manifold_pfm_pfm, contact_manifolds_composite_shape_composite_shape,
    contact_manifolds_composite_shape_shape, contact_manifolds_trimesh_shape_shapes,
};
use parry3d::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance,
    ShapeIntersection, Unsupported,
};
use parry3d::shape::Shape;
use rapier3d::geometry::{ContactData, ContactManifold, ContactManifoldData};
use rapier3d::math::{Pose, Real, Vector};

use crate::faces::{Against, WideFaces};
use crate::flush;
use crate::tile::Tile;

/// A shape this many times the size of a hull has the contacts found in its space. Its far corners would lose
/// three bits or more in the hull's.
const MUCH_LARGER: Real = 8.0;

/// The points of a contact are found anew once the two have tilted by this many radians. At Parry's 1°, a corner that
/// is not among them sinks half a centimetre unseen, and pushing it out again rocks a heavy prop for minutes.
const MAX_TILT: Real = 0.002;

pub(crate) struct Dispatcher;

type Answer<T> = Result<T, Unsupported>;

macro_rules! unchanged {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $kind),*) -> Answer<$answer> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    unchanged! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: Real) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: Real) -> ClosestPoints;
        cast_shapes(pose: &Pose, velocity: Vector, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions)
            -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            motion_a: &NonlinearRigidMotion, a: &dyn Shape, motion_b: &NonlinearRigidMotion, b: &dyn Shape,
            start: Real, end: Real, stop_at_overlap: bool
        ) -> Option<ShapeCastHit>;
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    /// Parry's own version would hand a compound's children to Parry's own dispatcher.
    fn contact_manifolds(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        reach: Real,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Answer<()> {
        // Parry does not know tiles. A tile's window matters only to the broad phase.
        let [a, b] = [a, b].map(|shape| shape.as_shape::<Tile>().map_or(shape, |tile| &*tile.solid));
        match (a.as_composite_shape(), b.as_composite_shape()) {
            (Some(a), Some(b)) => {
                contact_manifolds_composite_shape_composite_shape(
                    self, pose, a, b, reach, manifolds, workspace,
                );
            }
            _ if a.as_trimesh().is_some() || b.as_trimesh().is_some() => {
                contact_manifolds_trimesh_shape_shapes(self, pose, a, b, reach, manifolds, workspace);
            }
            (Some(a), None) => {
                contact_manifolds_composite_shape_shape(self, pose, a, b, reach, manifolds, workspace, false)
            }
            (None, Some(b)) => {
                contact_manifolds_composite_shape_shape(
                    self,
                    &pose.inverse(),
                    b,
                    a,
                    reach,
                    manifolds,
                    workspace,
                    true,
                );
            }
            (None, None) => {
                manifolds.resize_with(1, ContactManifold::new);
                return self.contact_manifold_convex_convex(pose, a, b, None, None, reach, &mut manifolds[0]);
            }
        }
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        limits_a: Option<&dyn NormalConstraints>,
        limits_b: Option<&dyn NormalConstraints>,
        reach: Real,
        manifold: &mut ContactManifold,
    ) -> Answer<()> {
        let mut wide = [a, b].map(WideFaces::of);
        // The manifold is turned round on the way in too, so that its old points still match the new ones.
        if wide[0].is_some() && rough_radius(b) > MUCH_LARGER * rough_radius(a) {
            swap_sides(manifold);
            let done = self.contact_manifold_convex_convex(
                &pose.inverse(),
                b,
                a,
                limits_b,
                limits_a,
                reach,
                manifold,
            );
            swap_sides(manifold);
            return done;
        }
        let others = [Against { shape: b, pose: *pose }, Against { shape: a, pose: pose.inverse() }];
        for (own, other) in wide.iter_mut().zip(others) {
            *own = own.take().map(|own| own.against(other));
        }
        // A pair with a hull goes Parry's general way, but with the widest quads. Any other pair is Parry's
        // own.
        let floor = a.as_cuboid();
        match (a.as_polygonal_feature_map(), b.as_polygonal_feature_map()) {
            (Some((a, rounding_a)), Some((b, rounding_b))) if wide.iter().any(Option::is_some) => {
                let a = wide[0].as_ref().map_or(a, |wide| wide);
                let b = wide[1].as_ref().map_or(b, |wide| wide);
                let find = |pose: &Pose, reach: Real, manifold: &mut ContactManifold| {
                    contact_manifold_pfm_pfm(
                        pose, a, rounding_a, limits_a, b, rounding_b, limits_b, reach, manifold,
                    );
                };
                let turned = manifold.local_n1.cross(pose.rotation * manifold.local_n2);
                if turned.length_squared() > MAX_TILT * MAX_TILT {
                    // Without this normal Parry finds the points anew, and still hands their impulses on.
                    manifold.local_n2 = Vector::ZERO;
                }
                find(pose, reach, manifold);
                if let (Some(floor), Some(hull)) = (floor, &wide[1]) {
                    flush::mend(floor, hull, pose, manifold, |lifted, manifold| {
                        find(lifted, reach, manifold)
                    });
                }
                Ok(())
            }
            _ => DefaultQueryDispatcher
                .contact_manifold_convex_convex(pose, a, b, limits_a, limits_b, reach, manifold),
        }
    }
}

/// Quick to get, and the same for a shape every time. In metres.
fn rough_radius(shape: &dyn Shape) -> Real {
    match WideFaces::of(shape) {
        Some(hull) => hull.rough_radius(),
        None => shape.compute_local_aabb().half_extents().length(),
    }
}

fn swap_sides(manifold: &mut ContactManifold) {
    std::mem::swap(&mut manifold.local_n1, &mut manifold.local_n2);
    for point in &mut manifold.points {
        std::mem::swap(&mut point.local_p1, &mut point.local_p2);
        std::mem::swap(&mut point.fid1, &mut point.fid2);
    }
}

#[cfg(test)]
mod tests;
