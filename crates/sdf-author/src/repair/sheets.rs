//! Gives sheets a thickness, behind their visible side.

use std::collections::BTreeSet;

use sdf_fracture::{Field, Origin, Point, Solid, area_vector};

use super::survey::Survey;
use super::visible::spread_over;
use super::weld::{lowest_first, missing_edges};
use super::winding::INSIDE;

/// Points tried behind a sheet.
const PROBES: usize = 16;
/// How many of them must be inside the prop. The rest may be near its edges.
const MIN_INSIDE: usize = 12;
/// Normals that sum to less than this have cancelled out, as at the crease of a folded sheet.
const CANCELLED: f64 = 1.0e-9;

/// Whether the prop's inside lies `depth` metres behind most of the sheet.
pub(super) fn has_room_behind(sheet: &Solid, depth: f64, survey: &Survey) -> bool {
    let behind = spread_over(sheet, PROBES).map(|spot| spot.point - spot.normal * depth);
    behind.filter(|point| survey.field().winding_number(point) > INSIDE).count() >= MIN_INSIDE
}

/// The sheet as a thin solid, whose back looks like its front. Empty if it is too tangled for that.
pub(super) fn thicken(sheet: &Solid, thickness: f64) -> Solid {
    slab(sheet, [0.0, thickness])
}

/// The solid between two depths behind the sheet.
pub(super) fn slab(sheet: &Solid, [near, far]: [f64; 2]) -> Solid {
    // Of a sheet modelled with two sides, one is enough.
    let mut seen = BTreeSet::new();
    let one_sided = (0..).zip(&sheet.triangles).filter(|&(_, &[a, b, c])| {
        !seen.contains(&lowest_first([a, c, b])) && seen.insert(lowest_first([a, b, c]))
    });
    let mut solid = sheet.subsets(&[one_sided.map(|(index, _)| index).collect()]).swap_remove(0);
    let normals = corner_normals(&solid);
    // The back is a second copy, and a quad on each edge of the rim joins the two.
    let count = solid.points.len() as u32;
    let rim = missing_edges(&solid.triangles);
    let mut back = solid.clone();
    for ((front, back), normal) in solid.points.iter_mut().zip(&mut back.points).zip(normals) {
        *front -= normal * near;
        *back -= normal * far;
    }
    back.turn_inside_out();
    solid.append(&back);
    solid.triangles.extend(
        rim.iter().flat_map(|&[from, to]| [[from, to, to + count], [from, to + count, from + count]]),
    );
    solid.origins.resize(solid.triangles.len(), Origin::Fill);
    solid.untangled().unwrap_or_default()
}

/// Thin solids for the triangles that bound no volume and stand in open air, such as a fin on a closed body.
pub(super) fn stray_fins(soup: &Solid, kept: &[&Solid], thickness: f64) -> Vec<Solid> {
    let skin = |origin: &Origin| origin.skin().map(|triangle| triangle as usize);
    let mut lost_area = vec![0.0; soup.origins.iter().filter_map(skin).max().map_or(0, |last| last + 1)];
    let shells = || kept.iter().copied();
    // A triangle counts as lost if less than half of its area is left in the shells.
    for (surface, weight) in std::iter::once((soup, 0.5)).chain(shells().map(|shell| (shell, -1.0))) {
        for (corners, triangle) in surface
            .faces()
            .zip(&surface.origins)
            .filter_map(|(corners, origin)| Some((corners, skin(origin)?)))
        {
            lost_area[triangle] += weight * area_vector(&corners).norm();
        }
    }
    let field = std::cell::LazyCell::new(|| Field::new(shells().flat_map(Solid::faces)));
    let stray = |index: &u32| {
        let centre = soup.corners(*index as usize).iter().sum::<Point>() / 3.0;
        skin(&soup.origins[*index as usize]).is_some_and(|triangle| lost_area[triangle] > 0.0)
            && field.distance(&centre, thickness) >= thickness / 2.0
            && field.winding_number(&centre) < 0.5
    };
    let strays = Vec::from_iter((0..soup.triangles.len() as u32).filter(stray));
    soup.subsets(&[strays])[0].shells().iter().map(|fin| thicken(fin, thickness)).collect()
}

/// The way that the surface faces at each of its points.
pub(super) fn corner_normals(solid: &Solid) -> Vec<Point> {
    // Each face counts by its angle at the corner, so that the way a surface was triangulated does not
    // matter.
    let mut normals = vec![Point::zeros(); solid.points.len()];
    for (triangle, corners) in solid.triangles.iter().zip(solid.faces()) {
        let normal = area_vector(&corners).try_normalize(0.0).unwrap_or_default();
        for corner in 0..3 {
            let [next, previous] = [1, 2].map(|step| corners[(corner + step) % 3] - corners[corner]);
            normals[triangle[corner] as usize] +=
                normal * libm::atan2(next.cross(&previous).norm(), next.dot(&previous));
        }
    }
    normals.iter().map(|normal| normal.try_normalize(CANCELLED).unwrap_or_else(Point::y)).collect()
}
