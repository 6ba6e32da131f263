//! Hollows a lump into a vessel, leaving its outside as it is.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Field, Pattern, Point, Sampler, Solid};

use crate::trace::trace;

/// Hollowing is not worth it unless it removes this share of the solid.
const WORTHWHILE: f64 = 0.25;
/// A lump's deepest point is deeper than this share of its width. A bowl's, a plate's or a table's is not.
const LUMP_DEPTH: f64 = 0.14;
/// Points tried inside the solid, to learn how much of it is deeper than the wall.
const PROBES: usize = 200;
/// The fewest and the most grid cells that the lining is traced on.
const CELLS: [f64; 2] = [6000.0, 150_000.0];
/// How far simplifying may move the lining, as a share of the wall.
const LINING_ERROR: f64 = 0.2;
/// The grid's step, in walls, as far as `CELLS` allows. Nobody sees a lining closely enough to need a finer one.
const STEP_IN_WALLS: f64 = 1.5;
/// Distances are measured only this many steps past the lining, since farther nodes add no triangle.
const BAND_IN_STEPS: f64 = 2.0;
/// A part of the hollow with no more than this share of its volume is a bubble.
const BUBBLE: f64 = 0.02;

/// The space to take out of the solid to leave walls `wall` metres thick; `None` if there is too little of it.
///
/// Unless the caller `insists`, a solid that has walls already is left alone, however thick they are.
pub(crate) fn hollow(solid: &Solid, wall: f64, pattern: Pattern, insists: bool) -> Option<Solid> {
    if pattern == Pattern::Precut {
        return None;
    }
    let field = Field::new(solid.faces());
    let inside = Sampler::new(solid);
    let mut random = Random::new(0, Purpose::Probe, [3, 0]);
    let probes = (0..PROBES).map(|_| inside.draw(&mut random));
    let deep = Vec::from_iter(
        probes.map(|point| (field.distance(&point, f64::MAX), point)).filter(|(depth, _)| *depth > wall),
    );
    let (depth, deepest) = deep.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    if (deep.len() as f64) < WORTHWHILE * PROBES as f64
        || (!insists && *depth < LUMP_DEPTH * width_at(solid, deepest))
    {
        return None;
    }
    // Boards have flat backs, whatever is carved on their fronts.
    if matches!(pattern, Pattern::Planks | Pattern::Boards)
        && let Some(lining) = solid.lining(deepest, wall)
        && lining.volume() > WORTHWHILE * solid.volume()
    {
        return Some(lining);
    }
    // Furniture that is no box has solid legs and boards.
    if pattern == Pattern::Boards && !insists {
        return None;
    }
    traced(solid, &field, wall, insists)
}

/// The middle one of the three sizes of the body that the point is in.
fn width_at(solid: &Solid, point: &Point) -> f64 {
    let bodies = solid.shells().into_iter().map(|shell| shell.extent());
    let widths = bodies.filter(|extent| extent.distance_squared(point) == 0.0).map(|extent| {
        let size = extent.size();
        size.sum() - size.min() - size.max()
    });
    widths.fold(0.0, f64::max)
}

/// What lies deeper than `wall`, following the outside.
fn traced(solid: &Solid, field: &Field, wall: f64, insists: bool) -> Option<Solid> {
    let extent = solid.extent();
    let [coarsest, finest] = CELLS.map(|cells| libm::cbrt(extent.size().product() / cells));
    let spacing = (STEP_IN_WALLS * wall).clamp(finest, coarsest);
    let depth = |point: &Point| {
        field.distance(point, wall + BAND_IN_STEPS * spacing).copysign(field.winding_number(point) - 0.5)
            - wall
    };
    let traced = trace(depth, &extent.grown(spacing / 3.0), spacing, LINING_ERROR * wall)?;
    // Bubbles in a knob or a handle would only add triangles.
    let mut hollow = Solid::default();
    let least = BUBBLE * traced.volume();
    // Beside a lump, such as a lamp's base, a thick wall may be deep enough too. It is not split into two thin ones.
    let is_in_lump = |island: &Solid| {
        let (inside, mut random) = (Sampler::new(island), Random::new(0, Purpose::Probe, [3, 1]));
        let depth =
            (0..PROBES).map(|_| field.distance(&inside.draw(&mut random), f64::MAX)).fold(0.0, f64::max);
        let size = island.extent().size();
        depth > LUMP_DEPTH * (size.sum() - size.min() - size.max())
    };
    for island in
        traced.islands().iter().filter(|island| island.volume() > least && (insists || is_in_lump(island)))
    {
        hollow.append(island);
    }
    Some(hollow).filter(|hollow| hollow.volume() > 0.0)
}
