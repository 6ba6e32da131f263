//! Joins vertices by position, and drops the triangles that then say nothing.

use sdf_fracture::{Mesh, Origin, Point, Solid};

use super::report::RepairReport;

/// These triangles of the mesh, on shared points. They need not be closed yet.
pub(super) fn weld(mesh: &Mesh, triangles: &[u32], report: &mut RepairReport) -> Solid {
    let key = |vertex: u32| mesh.place(vertex);
    let mut order = Vec::from_iter(triangles.iter().flat_map(|&triangle| mesh.triangles[triangle as usize]));
    order.sort_unstable();
    order.dedup();
    order.sort_by_key(|&vertex| key(vertex));
    let mut soup = Solid::default();
    let mut point_of = vec![0; mesh.positions.len()];
    for same in order.chunk_by(|&a, &b| key(a) == key(b)) {
        for &vertex in same {
            point_of[vertex as usize] = soup.points.len() as u32;
        }
        soup.points.push(Point::from(mesh.positions[same[0] as usize].map(f64::from)));
    }
    report.vertices_welded = (order.len() - soup.points.len()) as u32;
    soup.triangles = triangles
        .iter()
        .map(|&triangle| mesh.triangles[triangle as usize].map(|vertex| point_of[vertex as usize]))
        .collect();
    soup.origins = triangles.iter().copied().map(Origin::Skin).collect();
    drop_redundant(&mut soup, report);
    soup
}

/// Drops triangles with a repeated corner, and repeats of a triangle that face the same way.
pub(super) fn drop_redundant(soup: &mut Solid, report: &mut RepairReport) {
    let count = soup.triangles.len();
    let proper = soup.triangles.iter().zip(0..).filter(|([a, b, c], _)| a != b && b != c && c != a);
    let mut kept = Vec::from_iter(proper.map(|(&triangle, index)| (lowest_first(triangle), index)));
    report.degenerate_triangles += (count - kept.len()) as u32;
    let count = kept.len();
    kept.sort_unstable();
    kept.dedup_by_key(|(triangle, _)| *triangle);
    report.duplicate_triangles += (count - kept.len()) as u32;
    kept.sort_unstable_by_key(|(_, index): &(_, usize)| *index);
    (soup.triangles, soup.origins) =
        kept.iter().map(|&(_, index)| (soup.triangles[index], soup.origins[index])).unzip();
}

/// The same triangle, starting at its lowest corner.
pub(super) fn lowest_first([a, b, c]: [u32; 3]) -> [u32; 3] {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().min().unwrap_or([a, b, c])
}

/// One side of one triangle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side {
    /// The lower point first.
    pub(super) edge: [u32; 2],
    pub(super) triangle: u32,
    /// Whether the triangle runs along it from the lower point.
    pub(super) rising: bool,
}

/// Every side, with those of one edge together.
pub(super) fn sides(triangles: &[[u32; 3]]) -> Vec<Side> {
    let sides = triangles.iter().zip(0..).flat_map(|(&[a, b, c], triangle)| {
        [[a, b], [b, c], [c, a]].map(|[from, to]| Side {
            edge: [from.min(to), from.max(to)],
            triangle,
            rising: from < to,
        })
    });
    let mut sides = Vec::from_iter(sides);
    sides.sort_unstable();
    sides
}

/// The directed edges that would close the triangles. They always form loops.
pub(super) fn missing_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut missing = Vec::new();
    for on_edge in sides(triangles).chunk_by(|a, b| a.edge == b.edge) {
        let surplus: isize = on_edge.iter().map(|side| if side.rising { 1 } else { -1 }).sum();
        let [low, high] = on_edge[0].edge;
        missing.extend(std::iter::repeat_n(
            if surplus > 0 { [high, low] } else { [low, high] },
            surplus.unsigned_abs(),
        ));
    }
    missing
}
