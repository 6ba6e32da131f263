//! Reads one sheet of triangles as flat glass: its plane, its thickness, its outline and its look.

use nalgebra::Matrix2;
use sdf_core::{Code, Error, Result};

use super::sheets::welded;
use crate::geometry::{longest, span, tangents};
use crate::glass::{Corner, FRAMED, FREE, Face, OutlineFault, fault_in, loop_area};
use crate::{Flat, Mesh, Outline, Pane, Point, area_vector, outlines};

/// The thickness given to a bare sheet, in metres: that of window glass.
const BARE_THICKNESS: f64 = 0.004;
/// The least thickness that counts as modelled, in metres.
pub(super) const MIN_THICKNESS: f64 = 0.0005;
/// Glass is flat when this share of what faces front lies within `FLATNESS` of its width of one plane. The rest
/// may be bevels.
const FLAT_SHARE: f64 = 0.6;
const FLATNESS: f64 = 0.003;
/// The thickest pane, as a share of its width.
const MAX_THICKNESS: f64 = 0.25;
/// A triangle shows from the front if its cosine with the normal is above this. The pane's edges do not.
const SHOWN: f64 = 0.02;
/// About this many triangles are tried for the normal. Each is compared with all.
const NORMALS_TRIED: usize = 256;
/// Triangles are parallel if the cosine between them is above this: within 2.6°.
const PARALLEL: f64 = 0.999;
/// A corner is straight if the sine of its turn is no more than this, which is the rounding of `f32` positions.
const STRAIGHT: f64 = 1.0e-5;

const NOT_FLAT: &str =
    "is not flat; bake curved or thick glass with `glass_vessel`, and a framed window with `glass_window`";

pub(super) fn bad_pane(fault: &str) -> Error {
    Error::new(Code::Mesh, format!("the pane {fault}"))
}

/// The panes that one sheet shows from its front: one, unless parts of it meet only at a corner.
pub(super) fn find_panes(mesh: &Mesh, triangles: &[u32], density: f64, edge_slot: u32) -> Result<Vec<Pane>> {
    let faces = Vec::from_iter(triangles.iter().map(|&triangle| mesh.corners(triangle as usize)));
    let facings = Vec::from_iter(faces.iter().map(area_vector));
    let normal = dominant_direction(&facings).ok_or_else(|| bad_pane(OutlineFault::NoArea.words()))?;
    let heights = |corners: &[Point; 3]| corners.map(|corner| corner.dot(&normal));
    let (low, high) = span(faces.iter().flat_map(heights));
    // The area that a triangle shows from the front, which is negative if it faces back.
    let seen = |face: usize| facings[face].dot(&normal);
    let largest = |side: f64| {
        (0..faces.len())
            .filter(|&face| side * seen(face) > 0.0)
            .max_by(|&a, &b| (side * seen(a)).total_cmp(&(side * seen(b))))
    };
    let front = largest(1.0).ok_or_else(|| bad_pane(OutlineFault::NoArea.words()))?;
    // A bare sheet's triangles may face either way.
    let bare = high - low < MIN_THICKNESS;
    let shown = Vec::from_iter(
        (0..faces.len())
            .filter(|&face| if bare { seen(face).abs() } else { seen(face) } > SHOWN * facings[face].norm()),
    );
    // The side of a square with the area that shows is the scale by which flatness is judged.
    let area = |faces: &mut dyn Iterator<Item = &usize>| faces.map(|&face| seen(face).abs()).sum::<f64>();
    let width = area(&mut shown.iter()).sqrt();
    let level = |face: &&usize| {
        heights(&faces[**face])
            .iter()
            .all(|height| (height - faces[front][0].dot(&normal)).abs() <= FLATNESS * width)
    };
    if high - low > MAX_THICKNESS * width
        || area(&mut shown.iter().filter(level)) < FLAT_SHARE * width * width
    {
        return Err(bad_pane(NOT_FLAT));
    }

    // The pane's plane is in the middle of its thickness.
    let axes = tangents(&normal);
    let origin = faces[front][0] + normal * ((low + high) / 2.0 - faces[front][0].dot(&normal));
    let flatten = |point: Point| Flat::from(axes.map(|axis| axis.dot(&(point - origin))));
    let look = |face: usize| {
        let triangle = triangles[face] as usize;
        let [a, b, c] = faces[face].map(flatten);
        let [first, second, third] =
            mesh.triangles[triangle].map(|vertex| Flat::from(mesh.uvs[vertex as usize].map(f64::from)));
        // The linear map from the plane to UVs that this one triangle has is used for the whole side.
        let rates = Matrix2::from_columns(&[second - first, third - first])
            * Matrix2::from_columns(&[b - a, c - a]).try_inverse().unwrap_or_default();
        Face {
            slot: mesh.slots[triangle],
            uvs: [first - rates * a, rates.column(0).into(), rates.column(1).into()],
        }
    };

    // The outline is the border of what shows. A loop that runs clockwise is a hole, which no frame holds.
    let corners = welded(mesh, triangles);
    let rings = outlines(border(shown.iter().map(|&face| {
        let [a, b, c] = corners[face];
        if seen(face) > 0.0 { [a, b, c] } else { [a, c, b] }
    })));
    let rings = rings.into_iter().map(|ring| {
        let mut ring = Vec::from_iter(ring.into_iter().map(|vertex| Corner {
            at: flatten(mesh.positions[vertex as usize].map(f64::from).into()),
            edge: FRAMED,
        }));
        if loop_area(&ring) < 0.0 {
            for corner in &mut ring {
                corner.edge = FREE;
            }
        }
        without_straight_corners(ring)
    });
    let regions = Outline::regions(rings);
    if regions.is_empty() {
        return Err(bad_pane(OutlineFault::NoArea.words()));
    }
    match regions.iter().find_map(fault_in) {
        // Seen from the front, only a sheet with folds or layers crosses itself.
        Some(OutlineFault::CrossesItself) => return Err(bad_pane(NOT_FLAT)),
        Some(fault) => return Err(bad_pane(fault.words())),
        None => {}
    }
    let thickness = if bare { BARE_THICKNESS } else { high - low };
    let faces = [front, largest(-1.0).unwrap_or(front)].map(look);
    Ok(regions
        .into_iter()
        .map(|outline| Pane { origin, axes, thickness, density, outline, faces, edge_slot })
        .collect())
}

/// The direction that most of the area faces along or against.
fn dominant_direction(facings: &[Point]) -> Option<Point> {
    let stride = facings.len().div_ceil(NORMALS_TRIED).max(1);
    let largest = longest(facings.iter().copied());
    let candidates =
        facings.iter().step_by(stride).copied().chain(largest).filter_map(|facing| facing.try_normalize(0.0));
    let along = |direction: Point| {
        facings
            .iter()
            .filter(move |facing| facing.dot(&direction).abs() > PARALLEL * facing.norm())
            .map(move |facing| facing * facing.dot(&direction).signum())
    };
    let sums = candidates.map(|direction| along(direction).sum::<Point>());
    longest(sums)?.try_normalize(0.0)
}

/// The directed edges that no other triangle runs back along. A triangle that repeats another counts once.
fn border(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 2]> {
    let edges =
        std::collections::BTreeSet::from_iter(triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
    edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])).copied().collect()
}

/// A subdivided sheet has many corners along each straight side.
fn without_straight_corners(ring: Vec<Corner>) -> Vec<Corner> {
    let bends = |&corner: &usize| {
        let [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(corner + step) % ring.len()].at);
        (b - a).perp(&(c - b)).abs() > STRAIGHT * (b - a).norm() * (c - b).norm()
    };
    (0..ring.len()).filter(bends).map(|corner| ring[corner]).collect()
}
