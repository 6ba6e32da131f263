//! The one kind of shape that the solver knows: the hull of some points, which may be rounded.

use std::ops::Range;

use sdf_core::Vec3;

use crate::facet::Facet;
use crate::lanes::{LANES, Lanes, greater, highest};
use crate::math::{Aabb, V3, Wide};

/// A corner is named by one byte.
const MAX_CORNERS: usize = 256;

/// A hull, a box, a triangle, a ball or a capsule.
#[derive(Clone, Debug)]
pub struct Convex {
    pub(crate) corners: Box<[V3]>,
    /// The same, four at a time. The first fills the lanes that are left over.
    pub(crate) wide_corners: Box<[Wide]>,
    pub(crate) faces: Box<[Face]>,
    /// The faces' normals and offsets, likewise.
    wide_planes: Box<[(Wide, Lanes)]>,
    rims: Box<[Edge]>,
    /// How far the surface stands off the hull of the corners, in metres.
    pub(crate) rounding: f32,
    /// The mean of its corners.
    pub(crate) centre: V3,
    pub(crate) bounds: Aabb,
    /// Only for a triangle of smooth ground.
    pub(crate) facet: Option<Facet>,
}

#[derive(Clone, Debug)]
pub(crate) struct Face {
    /// Outwards, of unit length.
    pub(crate) normal: V3,
    /// The distance of its plane from the origin, along that.
    pub(crate) offset: f32,
    rim: Range<u32>,
}

/// One side of a face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) start: V3,
    /// In the face's plane and away from it, of unit length; zero if the edge has no length.
    pub(crate) outward: V3,
}

impl Face {
    /// How far a point is over its plane, in metres.
    #[inline(always)]
    pub(crate) fn height(&self, point: V3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

impl Convex {
    /// A polyhedron of 1 to 256 corners. Each face lists its corners in order, either way round.
    pub fn polyhedron<'a>(corners: &[Vec3], faces: impl IntoIterator<Item = &'a [u32]>) -> Self {
        Self::solid(corners.iter().map(|&corner| corner.into()).collect(), faces)
    }

    /// A box of these full sizes, centred on the origin.
    pub fn cuboid(size: &Vec3) -> Self {
        const FACES: [[u32; 4]; 6] =
            [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
        let corners = sdf_core::Bounds { min: size * -0.5, max: size * 0.5 }.corners();
        Self::polyhedron(&corners, FACES.iter().map(|face| &face[..]))
    }

    /// A triangle, which collides from both sides. `others` are those of its mesh that may share an edge with it; where
    /// they make smooth ground, that is met more quickly.
    pub fn triangle(corners: [Vec3; 3], others: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let [a, b, c] = corners.map(V3::from);
        let (mut faces, mut rims) = (Vec::with_capacity(2), Vec::with_capacity(6));
        if let Some(normal) = (b - a).cross(c - a).unit() {
            add_face(&[a, b, c], normal, &mut faces, &mut rims);
            add_face(&[a, c, b], -normal, &mut faces, &mut rims);
        }
        let facet = Facet::new([a, b, c], others.into_iter().map(|other| other.map(V3::from)));
        Self { facet, ..Self::new([a, b, c].into(), faces, rims, 0.0) }
    }

    /// All that is within `radius` of the line between two points. If they are the same, that is a ball.
    pub fn capsule(ends: [Vec3; 2], radius: f32) -> Self {
        Self::new(ends.map(V3::from).into(), Vec::new(), Vec::new(), radius)
    }

    fn solid<'a>(corners: Box<[V3]>, loops: impl IntoIterator<Item = &'a [u32]>) -> Self {
        let centre = mean(&corners);
        let (mut faces, mut rims, mut polygon) = (Vec::new(), Vec::new(), Vec::new());
        for indices in loops {
            polygon.clear();
            polygon.extend(indices.iter().map(|&index| corners[index as usize]));
            let Some(&first) = polygon.first() else { continue };
            let fan = polygon.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first));
            // A face with no area has no normal, and its neighbours do without it.
            let Some(mut normal) = fan.fold(V3::ZERO, |sum, area| sum + area).unit() else { continue };
            if normal.dot(mean(&polygon) - centre) < 0.0 {
                normal = -normal;
                polygon.reverse();
            }
            add_face(&polygon, normal, &mut faces, &mut rims);
        }
        // The normal of a sliver is rough, and its plane must not cut into the solid.
        for face in &mut faces {
            face.offset = corners.iter().map(|&corner| face.normal.dot(corner)).fold(face.offset, greater);
        }
        Self::new(corners, faces, rims, 0.0)
    }

    fn new(corners: Box<[V3]>, faces: Vec<Face>, rims: Vec<Edge>, rounding: f32) -> Self {
        assert!((1..=MAX_CORNERS).contains(&corners.len()), "a hull has 1 to {MAX_CORNERS} corners");
        Self {
            wide_corners: in_lanes(&corners, |corner| corner.with(0.0)).map(|(corners, _)| corners).collect(),
            wide_planes: in_lanes(&faces, |face| face.normal.with(face.offset)).collect(),
            centre: mean(&corners),
            bounds: Aabb::of(corners.iter().copied()).grown(rounding),
            corners,
            faces: faces.into(),
            rims: rims.into(),
            rounding,
            facet: None,
        }
    }

    /// The same shape in a space that is turned by `rotate`.
    pub(crate) fn rotated(&self, rotate: impl Fn(V3) -> V3) -> Self {
        let faces = self.faces.iter().map(|face| Face { normal: rotate(face.normal), ..face.clone() });
        let rims =
            self.rims.iter().map(|edge| Edge { start: rotate(edge.start), outward: rotate(edge.outward) });
        let corners = self.corners.iter().map(|&corner| rotate(corner));
        Self::new(corners.collect(), faces.collect(), rims.collect(), self.rounding)
    }

    /// Whether it is a triangle, which has no inside.
    #[inline(always)]
    pub(crate) fn is_sheet(&self) -> bool {
        self.corners.len() == 3
    }

    /// The corner that is farthest along `direction`.
    #[inline(always)]
    pub(crate) fn support(&self, direction: V3) -> u8 {
        let direction = direction.wide();
        let (index, _) = highest(self.wide_corners.iter().map(|corners| corners.dot(direction)));
        if index < self.corners.len() { index as u8 } else { 0 }
    }

    /// How far its corners reach along `direction`, without the rounding.
    #[inline(always)]
    pub(crate) fn extent(&self, direction: V3) -> f32 {
        let direction = direction.wide();
        let along = self.wide_corners.iter().map(|corners| corners.dot(direction));
        along.fold(Lanes::splat(f32::MIN), Lanes::max).greatest()
    }

    /// The face whose normal is nearest to the unit vector `direction`, and the cosine between them.
    #[inline(always)]
    pub(crate) fn face_towards(&self, direction: V3) -> Option<(&Face, f32)> {
        let direction = direction.wide();
        let (index, cosine) = highest(self.wide_planes.iter().map(|(normals, _)| normals.dot(direction)));
        Some((self.faces.get(index).or(self.faces.first())?, cosine))
    }

    /// The face that `point` is highest over, and that height. It is negative for a point inside.
    #[inline(always)]
    pub(crate) fn face_under(&self, point: V3) -> Option<(&Face, f32)> {
        let point = point.wide();
        let heights = self.wide_planes.iter().map(|(normals, offsets)| normals.dot(point) - *offsets);
        let (index, height) = highest(heights);
        Some((self.faces.get(index).or(self.faces.first())?, height))
    }

    /// A face's edges, anticlockwise seen from outside.
    #[inline(always)]
    pub(crate) fn rim(&self, face: &Face) -> &[Edge] {
        &self.rims[face.rim.start as usize..face.rim.end as usize]
    }

    /// Whether a point is straight over or under a face, or within `slack` metres of being so.
    #[inline(always)]
    pub(crate) fn is_over(&self, face: &Face, point: V3, slack: f32) -> bool {
        self.rim(face).iter().all(|edge| edge.outward.dot(point - edge.start) <= slack)
    }

    /// Whether a point is inside it, or within about `slack` metres of that. Round shapes hold none.
    pub(crate) fn holds(&self, point: V3, slack: f32) -> bool {
        self.face_under(point).is_some_and(|(face, height)| {
            height <= slack && (!self.is_sheet() || self.is_over(face, point, slack))
        })
    }
}

fn add_face(polygon: &[V3], normal: V3, faces: &mut Vec<Face>, rims: &mut Vec<Edge>) {
    let first = rims.len() as u32;
    for (index, &start) in polygon.iter().enumerate() {
        let end = *polygon.get(index + 1).unwrap_or(&polygon[0]);
        rims.push(Edge { start, outward: (end - start).cross(normal).unit().unwrap_or(V3::ZERO) });
    }
    faces.push(Face { normal, offset: normal.dot(polygon[0]), rim: first..rims.len() as u32 });
}

fn mean(points: &[V3]) -> V3 {
    points.iter().fold(V3::ZERO, |sum, &point| sum + point) * (1.0 / points.len() as f32)
}

/// The items four at a time, with the first filling the lanes that are left over.
fn in_lanes<T>(items: &[T], row: impl Fn(&T) -> Lanes) -> impl Iterator<Item = (Wide, Lanes)> {
    items.chunks(LANES).map(move |chunk| {
        Wide::of_rows(std::array::from_fn(|lane| row(chunk.get(lane).unwrap_or(&items[0]))))
    })
}
