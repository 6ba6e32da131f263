//! Fills the space that open parts enclose only together, such as the inside of a crate made of bare boards.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Field, Origin, Point, Sampler, Solid};

use super::visible::worst_buriers;
use super::{INSIDE, Survey};
use crate::trace::trace;

/// Points tried in the prop's box.
const PROBES: usize = 6000;
/// A smaller share of the inside than this is not worth a core.
const NEGLIGIBLE: f64 = 0.003;
/// About how many grid cells the core is traced on.
const CELLS: f64 = 30_000.0;
/// The winding number at the core's surface.
const CORE_LEVEL: f64 = 0.55;

/// Removes the cavities that are inside the source, with whatever floats in them, and returns them as solids.
pub(super) fn fill_cavities(solid: &mut Solid, survey: &Survey) -> Vec<Solid> {
    let mut random = Random::new(0, Purpose::Probe, [1, 0]);
    let (mut kept, mut filled) = (Vec::new(), Vec::new());
    for shell in solid.shells() {
        let mut hollow = shell.clone();
        hollow.turn_inside_out();
        let inside = hollow.volume() > 0.0 && {
            let sampler = Sampler::new(&hollow);
            (0..16).map(|_| survey.field().winding_number(&sampler.draw(&mut random))).sum::<f64>()
                > 16.0 * 0.4
        };
        if inside { filled.push(hollow) } else { kept.push(shell) }
    }
    let mut seen_into =
        worst_buriers(filled.iter().map(|hollow| survey.visible().share_in(hollow)).enumerate());
    seen_into.sort_unstable();
    for index in seen_into.into_iter().rev() {
        let mut shell = filled.remove(index);
        shell.turn_inside_out();
        kept.push(shell);
    }
    if filled.is_empty() {
        return filled;
    }
    let extents = Vec::from_iter(filled.iter().map(Solid::extent));
    let floats = |shell: &Solid| {
        let probe = shell.corners(0).iter().sum::<Point>() / 3.0;
        let mut near =
            filled.iter().zip(&extents).filter(|(_, extent)| extent.distance_squared(&probe) == 0.0);
        near.any(|(hollow, _)| hollow.winding_number(&probe) > 0.75)
    };
    *solid = Solid::default();
    kept.iter().filter(|shell| !floats(shell)).for_each(|shell| solid.append(shell));
    filled.into_iter().map(Solid::bare).collect()
}

/// Fills what is inside the source but leaks, so that no surface of ours bounds it. Returns the solids it added.
pub(super) fn fill_leaks(solid: &mut Solid, survey: &Survey, openings: Vec<[Point; 3]>) -> Vec<Solid> {
    if missing_share(solid, survey, &Field::new(openings)) <= NEGLIGIBLE {
        return Vec::new();
    }
    let (source, extent) = (survey.field(), solid.extent());
    let spacing = libm::cbrt(extent.size().product() / CELLS).max(extent.diagonal() / 200.0);
    // It ends within the thickness of the sheets.
    let depth = |point: &Point| {
        let excess = source.winding_number(point) - CORE_LEVEL;
        source.distance(point, (excess.abs() * 10.0).min(2.0) * spacing).copysign(excess)
            - survey.thickness / 2.0
    };
    let Some(mut core) = trace(depth, &extent.grown(spacing), spacing, survey.thickness / 2.0) else {
        return Vec::new();
    };
    // Where it shows, through a gap or a corner, it looks like the surface beside it.
    for triangle in 0..core.triangles.len() {
        let nearest = source.nearest(&(core.corners(triangle).iter().sum::<Point>() / 3.0), spacing);
        core.origins[triangle] = nearest.map_or(Origin::Fill, |face| survey.soup.origins[face]);
    }
    let Some(united) = Solid::union(&[solid.clone(), core.clone()]) else { return Vec::new() };
    *solid = united;
    fill_cavities(solid, survey);
    vec![core]
}

/// The volume that is plainly inside the source and not in the solid, as a share of the solid's.
fn missing_share(solid: &Solid, survey: &Survey, openings: &Field) -> f64 {
    let (extent, field) = (solid.extent(), std::cell::LazyCell::new(|| Field::new(solid.faces())));
    let mut random = Random::new(0, Purpose::Probe, [2, 0]);
    let points = (0..PROBES)
        .map(|_| extent.min + extent.size().component_mul(&Point::from([(); 3].map(|()| random.unit()))));
    // Outside every lump only the openings wind round a point, and they are far fewer triangles.
    let missing = points.filter(|point| {
        openings.winding_number(point) > INSIDE
            && survey.field().winding_number(point) > INSIDE
            && field.winding_number(point) < 0.5
    });
    // A lone stray point is the winding number's own error beside a surface.
    missing.count().saturating_sub(1) as f64 / PROBES as f64 * extent.size().product() / solid.volume()
}
