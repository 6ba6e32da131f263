//! Which four corners a hull's face touches with.
//!
//! Parry takes a face's first four, which lie along one side of a round base, so pots topple by themselves. The widest
//! four hold a pot up, but a jar near the edge of a round table is outside them, and rocks on one point. So a face is
//! first cut down to the box of what it touches.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::{
    ConvexPolyhedron, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, SupportMap,
};
use rapier3d::math::{Pose, Real, Vector};

use crate::stretched::Stretched;

/// How often each corner of a quad is moved. The second round lets each answer the moves of its neighbours.
const QUAD_ROUNDS: usize = 2;
/// A face is kept this far past the box of what it touches, in metres: as far as Rapier looks ahead for contacts.
const WINDOW_MARGIN: Real = 0.02;
/// The numbers of corners made by cutting start here, above those of any hull's own corners and edges.
const FIRST_CUT_ID: u32 = 1 << 10;

/// A hull whose faces of more than four corners touch with their widest quad.
pub(crate) struct WideFaces<'a> {
    hull: &'a ConvexPolyhedron,
    scale: Vector,
    against: Option<Against<'a>>,
}

/// What a hull touches.
#[derive(Clone, Copy)]
pub(crate) struct Against<'a> {
    pub(crate) shape: &'a dyn Shape,
    /// In the hull's space.
    pub(crate) pose: Pose,
}

#[derive(Clone, Copy)]
struct Corner {
    at: Vector,
    id: u32,
    /// That of the edge that leaves it.
    edge: u32,
}

impl<'a> WideFaces<'a> {
    /// `None` for a shape that is not one hull.
    pub(crate) fn of(shape: &'a dyn Shape) -> Option<Self> {
        let (hull, scale) = match shape.as_convex_polyhedron() {
            Some(hull) => (hull, Vector::ONE),
            None => shape.as_shape::<Stretched>().and_then(|own| Some((own.polyhedron()?, own.scale)))?,
        };
        Some(Self { hull, scale, against: None })
    }

    /// A triangle is left out. It is one of many under the hull, and the widest quad serves them all alike.
    pub(crate) fn against(self, other: Against<'a>) -> Self {
        Self { against: Some(other).filter(|other| other.shape.as_triangle().is_none()), ..self }
    }

    /// Quick to get, and the same for a shape every time. In metres.
    pub(crate) fn rough_radius(&self) -> Real {
        let points = self.hull.points();
        ((points[0] - points[points.len() / 2]) * self.scale).length() / 2.0
    }
}

impl SupportMap for WideFaces<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.hull.local_support_point(direction * self.scale) * self.scale
    }
}

impl PolygonalFeatureMap for WideFaces<'_> {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        let hull = self.hull;
        // Parry picks the face, and then its first four corners, which are replaced below.
        hull.local_support_feature(direction * self.scale, feature);
        feature.vertices = feature.vertices.map(|corner| corner * self.scale);
        let face = &hull.faces()[feature.fid.unpack().unwrap_face() as usize];
        let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        if count <= 4 {
            return;
        }
        let corner = |place: usize| {
            let id = hull.vertices_adj_to_face()[first + place];
            Corner {
                at: hull.points()[id as usize] * self.scale,
                id,
                edge: hull.edges_adj_to_face()[first + place],
            }
        };
        let window = self.against.map(|other| other.shape.compute_aabb(&other.pose).loosened(WINDOW_MARGIN));
        let window =
            window.filter(|window| (0..count).any(|place| !window.contains_local_point(corner(place).at)));
        match window.map(|window| within((0..count).map(corner).collect(), &window)) {
            Some(left) if left.len() >= 3 => set_corners(feature, left.len(), |place| left[place]),
            _ => set_corners(feature, count, corner),
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

/// Gives the feature the widest four of a convex polygon's corners, or all three.
fn set_corners(feature: &mut PolygonalFeature, count: usize, corner: impl Fn(usize) -> Corner) {
    let chosen = if count > 4 { widest_quad(count, |place| corner(place).at) } else { [0, 1, 2, count - 1] };
    for (slot, Corner { at, id, edge }) in chosen.map(corner).into_iter().enumerate() {
        feature.vertices[slot] = at;
        feature.vids[slot] = PackedFeatureId::vertex(id);
        feature.eids[slot] = PackedFeatureId::edge(edge);
    }
    feature.num_vertices = count.min(4);
}

/// What is left of a convex polygon inside a box.
fn within(mut polygon: Vec<Corner>, window: &Aabb) -> Vec<Corner> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for side in 0..6 {
        let axis = side as usize / 2;
        let outside = |at: Vector| {
            if side % 2 == 0 { window.mins[axis] - at[axis] } else { at[axis] - window.maxs[axis] }
        };
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (outside(from.at), outside(to.at));
            if start <= 0.0 {
                kept.push(*from);
            }
            if (start <= 0.0) != (end <= 0.0) {
                // It is named for the side that made it, so that it keeps its impulse from one step to the next.
                let id = FIRST_CUT_ID + 2 * side + u32::from(start <= 0.0);
                let edge = if start <= 0.0 { id } else { from.edge };
                kept.push(Corner { at: from.at.lerp(to.at, start / (start - end)), id, edge });
            }
        }
        std::mem::swap(&mut polygon, &mut kept);
        kept.clear();
    }
    polygon
}

/// Four corners of a convex polygon, in order: an even spread, with each then moved to where it adds most area.
pub(crate) fn widest_quad(count: usize, at: impl Fn(usize) -> Vector) -> [usize; 4] {
    debug_assert!(count >= 4, "the four corners must differ");
    let mut quad = [0, 1, 2, 3].map(|slot| slot * count / 4);
    for slot in (0..4).cycle().take(4 * QUAD_ROUNDS) {
        let (before, after) = (quad[(slot + 3) % 4], quad[(slot + 1) % 4]);
        // With its neighbours fixed, a corner adds the triangle that it makes with them.
        let area = |corner: &usize| (at(after) - at(before)).cross(at(*corner) - at(before)).length_squared();
        let between = (1..(after + count - before) % count).map(|step| (before + step) % count);
        quad[slot] = between.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(quad[slot]);
    }
    quad
}
