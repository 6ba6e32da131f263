//! Hollows a lump into a vessel, leaving its outside as it is.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Field, Point, Sampler, Solid};

use crate::trace::trace;

/// A solid is a lump if hollowing would remove this share of it. Below that it has walls already.
const LUMP: f64 = 0.25;
const PROBES: usize = 200;
/// The fewest and the most grid cells that the lining is traced on.
const CELLS: [f64; 2] = [6000.0, 150_000.0];
/// How far simplifying may move the lining, as a share of the wall.
const LINING_ERROR: f64 = 0.2;

/// The space that lies deeper than `wall` metres inside the solid; `None` if there is too little of it.
pub(crate) fn deep_inside(solid: &Solid, wall: f64) -> Option<Solid> {
    let field = Field::new(solid.faces());
    let (inside, mut random) = (Sampler::new(solid), Random::new(0, Purpose::Probe, [3, 0]));
    let deep = (0..PROBES).filter(|_| field.distance(&inside.draw(&mut random), 2.0 * wall) > wall).count();
    if (deep as f64) < LUMP * PROBES as f64 {
        return None;
    }
    let extent = solid.extent();
    let [coarsest, finest] = CELLS.map(|cells| libm::cbrt(extent.size().product() / cells));
    let spacing = (1.5 * wall).clamp(finest, coarsest);
    let depth = |point: &Point| {
        field.distance(point, wall + 2.0 * spacing).copysign(field.winding_number(point) - 0.5) - wall
    };
    let traced = trace(depth, &extent.grown(spacing / 3.0), spacing, LINING_ERROR * wall)?;
    // Bubbles in a knob or a handle would only add triangles.
    let mut hollow = Solid::default();
    let least = 0.02 * traced.volume();
    traced.islands().iter().filter(|island| island.volume() > least).for_each(|island| hollow.append(island));
    Some(hollow).filter(|hollow| hollow.volume() > 0.0)
}
