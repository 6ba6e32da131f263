//! Where the pieces of two structures touch or overlap.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use nalgebra::Quaternion;
use sdf_core::{Pose, Rotation, Vec3};
use sdf_fracture::{Asset, Extent, HalfSpace, Point, area_vector};

use super::graph::{Edge, Graph, moved};

/// Pieces this near each other are joined, in metres. Designers leave gaps of 2 cm, and hulls are not exact.
pub(crate) const JOINT_GAP: f32 = 0.025;
/// Pieces that are deeper in each other than this, in metres, would be thrown apart if both were let go.
const BURIED_DEPTH: f64 = 0.03;
/// Two surfaces face each other if the cosine between one normal and the reverse of the other is at least this.
const FACING: f64 = 0.7;
/// A smaller joint is that of two corners that pass each other, in m².
const MIN_AREA: f64 = 1.0e-4;
/// Poses are rounded to this many steps in a metre, and in a part of a quaternion, so that a kit's repeats are alike.
const STEPS: [f32; 2] = [1024.0, 16_384.0];
/// A cache that has grown to this many pairs starts afresh.
const MAX_CACHED: usize = 1024;

/// The face that a piece shares with one of another prop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint {
    pub(crate) edge: Edge,
    /// Whether the two overlap deeply.
    pub(crate) is_buried: bool,
}

/// The joints of a pair of props as each of them has them: in its own space, and in order of its own pieces.
type BothSides = [Arc<[Joint]>; 2];

/// The joints that props of one prototype have had with others. It only saves time: they are the same whenever found.
#[derive(Default)]
pub(crate) struct JointCache(Mutex<BTreeMap<(u64, [i32; 7]), BothSides>>);

/// One of two props that may be joined.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub(crate) asset: &'a Asset,
    pub(crate) graph: &'a Graph,
    pub(crate) scale: Vec3,
    pub(crate) pose: Pose,
}

impl JointCache {
    /// The joints between `own`, whose cache this is, and `other`, whose geometry has this digest.
    pub(crate) fn between(&self, own: Side, other: Side, geometry: u64) -> BothSides {
        let exact = own.pose.inv_mul(&other.pose);
        // A quaternion and its negative are one turn.
        let turn = exact.rotation.coords * exact.rotation.coords[exact.rotation.coords.iamax()].signum();
        let [x, y, z] = exact.translation.vector.map(|part| (part * STEPS[0]).round() as i32).into();
        let [i, j, k, w] = turn.map(|part| (part * STEPS[1]).round() as i32).into();
        let key = (geometry, [x, y, z, i, j, k, w]);

        // The map is whole between any two statements, so a panic elsewhere cannot have spoilt it.
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= MAX_CACHED {
            known.clear();
        }
        let find = || {
            let rotation = Rotation::new_normalize(Quaternion::new(w as f32, i as f32, j as f32, k as f32));
            let shift = Vec3::new(x as f32, y as f32, z as f32) / STEPS[0];
            find_joints(own, other, &Pose::from_parts(shift.into(), rotation))
        };
        known.entry(key).or_insert_with(find).clone()
    }
}

/// `other` is at `offset` in the space of `own`.
fn find_joints(own: Side, other: Side, offset: &Pose) -> BothSides {
    let inverse = offset.inverse();
    let mut their_hulls = BTreeMap::new();
    let mut joints = Vec::new();
    for piece in own.graph.pieces_in(moved(&other.graph.bounds, offset).grown(JOINT_GAP)) {
        let reach = moved(&own.graph.boxes[piece as usize], &inverse).grown(JOINT_GAP);
        let mut hulls = None;
        for theirs in other.graph.pieces_in(reach) {
            let hulls = hulls.get_or_insert_with(|| placed_hulls(own, piece, &Pose::identity()));
            let facing = their_hulls.entry(theirs).or_insert_with(|| placed_hulls(other, theirs, offset));
            let towards = offset.transform_point(&other.graph.centres[theirs as usize].into()).coords
                - own.graph.centres[piece as usize];
            joints.extend(joint([piece, theirs], hulls, facing, towards));
        }
    }
    let mut mirrored = Vec::from_iter(joints.iter().map(|&Joint { edge, is_buried }| {
        let edge = Edge {
            pieces: [edge.pieces[1], edge.pieces[0]],
            centre: inverse.transform_point(&edge.centre.into()).coords,
            normal: -(inverse * edge.normal),
            area: edge.area,
        };
        Joint { edge, is_buried }
    }));
    joints.sort_by_key(|joint| joint.edge.pieces);
    mirrored.sort_by_key(|joint| joint.edge.pieces);
    [joints.into(), mirrored.into()]
}

/// One hull of a piece, by its faces.
struct Faces {
    triangles: Vec<[Point; 3]>,
    /// Those of the triangles.
    planes: Vec<Plane>,
    /// Round the hull and the gap.
    extent: Extent,
}

struct Plane {
    normal: Point,
    exact: HalfSpace,
    /// Moved out by the gap.
    loose: HalfSpace,
}

impl Plane {
    /// The gap counts only between surfaces that face each other, or blocks that meet along an edge would be joined.
    fn seen_by(&self, normal: &Point) -> &HalfSpace {
        if self.normal.dot(normal) <= -FACING { &self.loose } else { &self.exact }
    }
}

fn placed_hulls(side: Side, piece: u32, pose: &Pose) -> Vec<Faces> {
    let gap = f64::from(JOINT_GAP);
    let place = |hull: &sdf_fracture::Hull| {
        let hull = hull.transformed(&side.scale, &side.graph.centres[piece as usize]);
        let placed = hull.points().iter().map(|&point| pose.transform_point(&point.into()).coords.cast());
        let points: Vec<Point> = placed.collect();
        let triangles =
            Vec::from_iter(hull.triangles().iter().map(|corners| corners.map(|at| points[at as usize])));
        let planes = triangles.iter().filter_map(|corners| {
            let normal = area_vector(corners).try_normalize(f64::from(f32::EPSILON))?;
            let [exact, loose] = [0.0, gap].map(|out| HalfSpace::new(normal, corners[0] + normal * out));
            Some(Plane { normal, exact, loose })
        });
        Faces { planes: planes.collect(), triangles, extent: Extent::of(&points).grown(gap) }
    };
    side.asset.pieces[piece as usize].hulls.iter().map(place).collect()
}

/// The part of one piece's surface that is within the gap of another, summed.
#[derive(Default)]
struct Patch {
    area: f64,
    /// Position times area.
    moment: Point,
    /// Normal times area.
    facing: Point,
    /// The farthest that it gets into the other, in metres.
    depth: f64,
}

impl Patch {
    fn of(surface: &[Faces], within: &[Faces]) -> Self {
        let mut patch = Self::default();
        for (own, other) in surface.iter().flat_map(|own| within.iter().map(move |other| (own, other))) {
            if own.extent.overlaps(&other.extent) {
                own.triangles.iter().for_each(|triangle| patch.add(triangle, other));
            }
        }
        patch
    }

    fn add(&mut self, triangle: &[Point; 3], within: &Faces) {
        if !Extent::of(triangle).overlaps(&within.extent) {
            return;
        }
        let Some(normal) = area_vector(triangle).try_normalize(0.0) else { return };
        let planes = within.planes.iter().map(|plane| plane.seen_by(&normal));
        if planes.clone().any(|plane| triangle.iter().all(|corner| plane.distance(corner) >= 0.0)) {
            return;
        }
        let mut polygon = triangle.to_vec();
        for plane in planes {
            if polygon.iter().any(|corner| plane.distance(corner) > 0.0) {
                polygon = plane.trim(&polygon);
            }
        }
        // What is left is convex, so a fan of triangles gives its area and its middle.
        let Some((first, rest)) = polygon.split_first() else { return };
        for edge in rest.windows(2) {
            let (facing, middle) =
                (area_vector(&[*first, edge[0], edge[1]]), (first + edge[0] + edge[1]) / 3.0);
            self.area += facing.norm();
            self.moment += middle * facing.norm();
            self.facing += facing;
            let inside = within.planes.iter().map(|plane| -plane.exact.distance(&middle));
            self.depth = self.depth.max(inside.fold(f64::MAX, f64::min));
        }
    }
}

/// `towards` runs from the first piece's centre to the second's.
fn joint(pieces: [u32; 2], own: &[Faces], other: &[Faces], towards: Vec3) -> Option<Joint> {
    // A piece that swallows the other has no surface in it, so both ways are tried.
    let (outwards, inwards) = (Patch::of(own, other), Patch::of(other, own));
    let (patch, sign) = if outwards.area >= inwards.area { (&outwards, 1.0) } else { (&inwards, -1.0) };
    // The sides of a patch cancel in the sum of its normals, which leaves its section. Round a swallowed piece all
    // cancels, and the mean section of a convex body is a quarter of its surface.
    let area = patch.facing.norm().max(patch.area / 4.0);
    if area < MIN_AREA {
        return None;
    }
    let normal = if area > patch.facing.norm() { towards } else { (patch.facing * sign).cast() };
    let edge = Edge {
        pieces,
        centre: (patch.moment / patch.area).cast(),
        normal: normal.try_normalize(0.0).unwrap_or(Vec3::y()),
        area: area as f32,
    };
    Some(Joint { edge, is_buried: outwards.depth.max(inwards.depth) > BURIED_DEPTH })
}
