//! Fills the space that open parts enclose only together, such as the inside of a crate made of bare boards.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Field, Point, Sampler, Solid};

use super::RepairReport;

/// Above this winding number a point is plainly inside the source.
const INSIDE: f64 = 0.7;
/// Points tried in the prop's box.
const PROBES: usize = 6000;
/// A smaller share of the inside than this is not worth a core.
const NEGLIGIBLE: f64 = 0.003;
/// About how many grid cells the core is traced on.
const CELLS: f64 = 120_000.0;

pub(super) fn fill_interior(
    solid: Solid,
    source: &Field,
    thickness: f64,
    report: &mut RepairReport,
) -> Solid {
    let (solid, filled) = fill_cavities(solid, source);
    report.interiors_filled += filled;
    if missing_share(&solid, source) <= NEGLIGIBLE {
        return solid;
    }
    // The space leaks, so no surface of ours bounds it. Trace it, ending within the thickness of the sheets.
    let extent = solid.extent();
    let spacing = libm::cbrt(extent.size().product() / CELLS).max(extent.diagonal() / 200.0);
    let depth = |point: &Point| {
        let excess = source.winding_number(point) - 0.6;
        source.distance(point, (excess.abs() * 10.0).min(2.0) * spacing).copysign(excess) - thickness / 2.0
    };
    let core = Solid::level_set(depth, &extent.grown(spacing), spacing).and_then(|core| core.untangled());
    match core.and_then(|core| Solid::union(&[solid.clone(), core])) {
        Some(united) => {
            report.interiors_filled += 1;
            fill_cavities(united, source).0
        }
        None => solid,
    }
}

/// Removes the cavities that are inside the source, with whatever floats in them.
fn fill_cavities(solid: Solid, source: &Field) -> (Solid, u32) {
    let mut random = Random::new(0, Purpose::Probe, [1, 0]);
    let (mut kept, mut filled) = (Vec::new(), Vec::new());
    for shell in solid.shells() {
        let mut hollow = shell.clone();
        hollow.turn_inside_out();
        let inside = hollow.volume() > 0.0 && {
            let sampler = Sampler::new(&hollow);
            (0..16).map(|_| source.winding_number(&sampler.draw(&mut random))).sum::<f64>() > 16.0 * 0.4
        };
        if inside { filled.push((hollow.extent(), hollow)) } else { kept.push(shell) }
    }
    if filled.is_empty() {
        return (solid, 0);
    }
    let floats = |shell: &Solid| {
        let probe = shell.corners(0).iter().sum::<Point>() / 3.0;
        filled.iter().any(|(extent, hollow)| {
            extent.distance_squared(&probe) == 0.0 && hollow.winding_number(&probe) > 0.75
        })
    };
    let mut whole = Solid::default();
    kept.iter().filter(|shell| !floats(shell)).for_each(|shell| whole.append(shell));
    (whole, filled.len() as u32)
}

/// The share of what is plainly inside the source that the solid lacks.
fn missing_share(solid: &Solid, source: &Field) -> f64 {
    let (extent, field) = (solid.extent(), Field::new(solid.faces()));
    let mut random = Random::new(0, Purpose::Probe, [2, 0]);
    let points = (0..PROBES)
        .map(|_| extent.min + extent.size().component_mul(&Point::from([(); 3].map(|()| random.unit()))));
    let inside = Vec::from_iter(points.filter(|point| source.winding_number(point) > INSIDE));
    let missing = inside.iter().filter(|point| field.winding_number(point) < 0.5).count();
    // A lone stray point is the winding number's own error beside a surface.
    missing.saturating_sub(1) as f64 / inside.len().max(1) as f64
}
