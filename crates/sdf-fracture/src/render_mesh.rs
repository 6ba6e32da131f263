//! Turns a solid into a mesh: outer faces take the source's attributes, inner faces get flat, even UVs.

use std::collections::BTreeMap;

use sdf_core::Vec3;

use crate::geometry::tangents;
use crate::{Mesh, Origin, Point, Solid, Vertex, area_vector};

/// Vertices at one point whose attributes differ by less than this are one vertex.
const SAME_ATTRIBUTE: f32 = 1.0e-5;
/// A face is turned over if it opposes its source by more than this share of the source's area. A sliver is not.
const TURNED: f64 = 1.0e-9;
/// A blend of unit vectors that is shorter than this has cancelled out, and has no direction.
const CANCELLED: f32 = 1.0e-6;
/// An inner triangle's normal leans towards its chart by this share of an edge squared, and by `MIN_LEAN` m².
const LEAN: f64 = 1.0e-7;
const MIN_LEAN: f64 = 1.0e-18;
/// A smoothed normal whose cosine with its chart is no more than this is dropped: it would have no usable tangent.
const MIN_FACING: f64 = 0.1;

/// The source of a solid's looks.
pub(crate) struct Looks<'a> {
    pub(crate) source: &'a Mesh,
    pub(crate) interior_slot: u32,
    /// The direction in which U grows on inner faces, as nearly as each allows. Any will do if absent.
    pub(crate) grain: Option<Point>,
    /// Whether inner faces have tangents.
    pub(crate) has_tangents: bool,
}

/// A piece's mesh, measured from `centre`. Interior UVs are metres along the face.
pub(crate) fn render_mesh(solid: &Solid, looks: &Looks, centre: &Point) -> Mesh {
    let positions =
        Vec::from_iter(solid.points.iter().map(|point| <[f32; 3]>::from((point - centre).cast())));
    let inner_normals = inner_normals(solid);
    let mut builder =
        Builder { mesh: Mesh::default(), latest: vec![None; positions.len()], earlier: Vec::new() };
    for (index, (&triangle, origin)) in solid.triangles.iter().zip(&solid.origins).enumerate() {
        let [a, b, c] = triangle.map(|point| positions[point as usize]);
        // Rounded to a line with two equal ends, so its neighbours already meet without it.
        if a == b || b == c || c == a {
            continue;
        }
        let corners = solid.corners(index);
        let (slot, vertices) = if let Origin::Skin(source) = *origin {
            (looks.source.slots[source as usize], outer_vertices(looks.source, source as usize, &corners))
        } else {
            let chart = chart(origin, &corners);
            let vertex = |i: usize| {
                inner_vertex(looks, &corners[i], &chart, inner_normals[&(triangle[i], key(&chart))])
            };
            (looks.interior_slot, [0, 1, 2].map(vertex))
        };
        let indices = [0, 1, 2].map(|i| {
            builder.index_of(triangle[i], Vertex { position: positions[triangle[i] as usize], ..vertices[i] })
        });
        builder.mesh.push_triangle(indices, slot);
    }
    builder.mesh.sort_by_slot();
    builder.mesh
}

/// Shares vertices, with a chain of them for each of the solid's points.
struct Builder {
    mesh: Mesh,
    /// For each point, the last vertex that was made at it.
    latest: Vec<Option<u32>>,
    /// For each vertex, the one that was made at the same point before it.
    earlier: Vec<Option<u32>>,
}

impl Builder {
    fn index_of(&mut self, point: u32, vertex: Vertex) -> u32 {
        let mut next = self.latest[point as usize];
        while let Some(candidate) = next {
            if alike(&self.mesh.vertex(candidate), &vertex) {
                return candidate;
            }
            next = self.earlier[candidate as usize];
        }
        let index = self.mesh.push(vertex);
        self.earlier.push(self.latest[point as usize]);
        self.latest[point as usize] = Some(index);
        index
    }
}

fn alike(a: &Vertex, b: &Vertex) -> bool {
    fn close<const N: usize>(a: Option<[f32; N]>, b: Option<[f32; N]>) -> bool {
        a.zip(b).is_none_or(|(a, b)| (0..N).all(|i| (a[i] - b[i]).abs() < SAME_ATTRIBUTE))
    }
    close(Some(a.normal), Some(b.normal))
        && close(Some(a.uv), Some(b.uv))
        && close(a.second_uv, b.second_uv)
        && close(a.tangent, b.tangent)
        && close(a.colour, b.colour)
}

/// Attributes interpolated from the source triangle that `corners` lie on.
fn outer_vertices(source: &Mesh, triangle: usize, corners: &[Point; 3]) -> [Vertex; 3] {
    let around = source.corners(triangle);
    let [a, b, c] = source.triangles[triangle].map(|vertex| source.vertex(vertex));
    let facing = area_vector(&around);
    // The back of a thickened sheet, or a face that repair turned over.
    let turned = facing.dot(&area_vector(corners)) < -TURNED * facing.norm_squared();
    corners.map(|corner| {
        // Barycentric weights, held at zero for a corner that rounding has put just outside.
        let weights = [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| area_vector(&[corner, around[i], around[j]]).dot(&facing).max(0.0));
        let sum: f64 = weights.iter().sum();
        let weights = if sum > 0.0 { weights.map(|weight| (weight / sum) as f32) } else { [1.0, 0.0, 0.0] };
        let unit = |mixed: [f32; 3], fallback: [f32; 3]| {
            Vec3::from(mixed).try_normalize(CANCELLED).unwrap_or(fallback.into())
        };
        let normal = unit(mix(weights, [a.normal, b.normal, c.normal]), a.normal);
        let tangent = mix_all(weights, [a.tangent, b.tangent, c.tangent]).map(|[x, y, z, handedness]| {
            let along = unit([x, y, z], [1.0, 0.0, 0.0]);
            [along.x, along.y, along.z, if turned { -handedness.signum() } else { handedness.signum() }]
        });
        Vertex {
            second_uv: mix_all(weights, [a.second_uv, b.second_uv, c.second_uv]),
            tangent,
            colour: mix_all(weights, [a.colour, b.colour, c.colour])
                .map(|colour| colour.map(|part| part.clamp(0.0, 1.0))),
            ..Vertex::new(
                [0.0; 3],
                if turned { -normal } else { normal }.into(),
                mix(weights, [a.uv, b.uv, c.uv]),
            )
        }
    })
}

fn mix<const N: usize>(weights: [f32; 3], [a, b, c]: [[f32; N]; 3]) -> [f32; N] {
    std::array::from_fn(|i| a[i] * weights[0] + b[i] * weights[1] + c[i] * weights[2])
}

fn mix_all<const N: usize>(weights: [f32; 3], [a, b, c]: [Option<[f32; N]>; 3]) -> Option<[f32; N]> {
    Some(mix(weights, [a?, b?, c?]))
}

/// The direction along which an inner triangle's UVs are projected.
fn chart(origin: &Origin, corners: &[Point; 3]) -> Point {
    if let Origin::Cut { normal, .. } = origin {
        return normal.cast().normalize();
    }
    // A lining has no one plane, so it is projected along the nearest axis, as a box is.
    let facing = area_vector(corners);
    Point::ith(facing.iamax(), facing[facing.iamax()].signum())
}

fn key(chart: &Point) -> [u64; 3] {
    chart.map(f64::to_bits).into()
}

/// Area-weighted normals at each point of each chart, so that rough cuts and linings shade smoothly.
fn inner_normals(solid: &Solid) -> BTreeMap<(u32, [u64; 3]), Point> {
    let mut sums = BTreeMap::new();
    for (index, origin) in
        solid.origins.iter().enumerate().filter(|(_, origin)| !matches!(origin, Origin::Skin(_)))
    {
        let corners = solid.corners(index);
        let chart = chart(origin, &corners);
        // The small lean keeps slivers, whose own normals are rounding noise, flat.
        let lean = chart * (LEAN * (corners[1] - corners[0]).norm_squared() + MIN_LEAN);
        for point in solid.triangles[index] {
            *sums.entry((point, key(&chart))).or_default() += area_vector(&corners) + lean;
        }
    }
    sums
}

fn inner_vertex(looks: &Looks, point: &Point, chart: &Point, summed_normal: Point) -> Vertex {
    let source = looks.source;
    let along_grain =
        looks.grain.and_then(|grain| (grain - chart * chart.dot(&grain)).try_normalize(MIN_FACING));
    let [across, up] = along_grain.map_or_else(|| tangents(chart), |across| [across, chart.cross(&across)]);
    let normal =
        summed_normal.try_normalize(0.0).filter(|normal| normal.dot(chart) > MIN_FACING).unwrap_or(*chart);
    let along: Vec3 = (across - normal * normal.dot(&across)).normalize().cast();
    let uv = [across.dot(point) as f32, -up.dot(point) as f32];
    Vertex {
        second_uv: (!source.second_uvs.is_empty()).then_some(uv),
        tangent: looks.has_tangents.then_some([along.x, along.y, along.z, 1.0]),
        colour: (!source.colours.is_empty()).then_some([1.0; 4]),
        ..Vertex::new([0.0; 3], normal.cast().into(), uv)
    }
}
