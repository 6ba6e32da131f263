//! Fills the space that open parts enclose only together, such as the inside of a crate made of bare boards.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Point, Sampler, Solid};

use super::survey::Survey;
use super::visible::worst_buriers;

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
