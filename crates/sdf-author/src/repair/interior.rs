//! Fills the space that open parts enclose only together, such as the inside of a crate made of bare boards.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Point, Sampler, Solid};

use super::survey::Survey;
use super::visible::worst_buriers;

/// Points tried in each cavity.
const PROBES: u32 = 16;
/// A cavity is inside the source if its mean winding number is above this. A modelled one has about 0.
const ENCLOSED: f64 = 0.4;
/// A shell floats in a cavity if its winding number there is above this. On the cavity's own wall it is a half.
const FLOATING: f64 = 0.75;

/// Removes the cavities that are inside the source, with whatever floats in them, and returns them as solids.
pub(super) fn fill_cavities(solid: &mut Solid, survey: &Survey) -> Vec<Solid> {
    let mut random = Random::new(0, Purpose::Probe, [1, 0]);
    let (mut kept, mut filled) = (Vec::new(), Vec::new());
    for shell in solid.shells() {
        let mut hollow = shell.clone();
        hollow.turn_inside_out();
        let inside = hollow.volume() > 0.0 && {
            let sampler = Sampler::new(&hollow);
            (0..PROBES).map(|_| survey.field().winding_number(&sampler.draw(&mut random))).sum::<f64>()
                > f64::from(PROBES) * ENCLOSED
        };
        if inside { filled.push(hollow) } else { kept.push(shell) }
    }
    // A space whose walls were meant to be seen stays open.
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
        near.any(|(hollow, _)| hollow.winding_number(&probe) > FLOATING)
    };
    *solid = Solid::default();
    for shell in kept.iter().filter(|shell| !floats(shell)) {
        solid.append(shell);
    }
    filled.into_iter().map(Solid::bare).collect()
}
