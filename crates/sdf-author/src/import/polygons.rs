//! Splits the faces of OBJ and FBX files into triangles.

use sdf_core::{MAX_COORDINATE, Result};
use sdf_fracture::{Mesh, Point, area_vector, triangulate};

use super::error::bad_mesh;
use super::limits::CORNERS;

/// Adds a face of the mesh's vertices: a fan where that is right, as other tools do, and by ear clipping if it is
/// concave. One of under three corners adds nothing.
pub(super) fn push_polygon(mesh: &mut Mesh, polygon: &[u32], slot: u32) -> Result<()> {
    let points = Vec::from_iter(
        polygon.iter().map(|&corner| Point::from(mesh.positions[corner as usize].map(f64::from))),
    );
    if !points.iter().flatten().all(|coordinate| coordinate.abs() <= MAX_COORDINATE.into()) {
        return Err(bad_mesh("a position is not finite, or is over 100 km from the origin"));
    }
    let count = polygon.len() as u32;
    let mut triangles = Vec::from_iter((2..count).map(|corner| [0, corner - 1, corner]));
    let facings =
        triangles.iter().map(|triangle| area_vector(&triangle.map(|corner| points[corner as usize])));
    let normal = facings.clone().sum::<Point>().normalize();
    if facings.into_iter().any(|facing| facing.dot(&normal) < 0.0) {
        CORNERS.check(count.into())?;
        triangles = triangulate(&points, &[(0..count).collect()], &normal);
    }
    for triangle in triangles {
        mesh.push_triangle(triangle.map(|corner| polygon[corner as usize]), slot);
    }
    Ok(())
}
