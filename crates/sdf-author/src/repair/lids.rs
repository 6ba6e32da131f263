//! Second thoughts about lids that bury another part's skin.

use sdf_fracture::{Solid, map_each};

use super::parts::{Reading, Surface};
use super::sheets::{slab, thicken};
use super::survey::Survey;
use super::visible::{sees_out, worst_buriers};

/// The width of a joint, as a share of a sheet's thickness.
const JOINT: f64 = 0.25;

/// A part whose lid hides what could be seen is a sheet after all, like a vase round its flowers. One that only
/// stands on another, like a column on its base, stays a lump, and the skin beneath it is kept in a hairline joint.
pub(super) fn spare_skin(surfaces: &[Surface], readings: &mut [Reading], survey: &Survey) {
    let buried =
        map_each(&Vec::from_iter(readings.iter().zip(surfaces)), |(reading, (_, kind))| match reading {
            Reading::Lump { solid, holes: 1.., .. } if surfaces.len() > 1 && kind.is_none() => {
                survey.visible().buried_in(solid)
            }
            _ => Vec::new(),
        });
    let buriers = || buried.iter().enumerate().filter(|(_, points)| !points.is_empty());
    let in_sight = buriers().map(|(index, points)| {
        (
            index,
            survey
                .visible()
                .share(points.iter().filter(|(point, _)| sees_out(point, survey.field())).count()),
        )
    });
    for index in worst_buriers(in_sight) {
        readings[index] = Reading::Sheet;
    }
    let lumps = buriers().filter(|(index, _)| matches!(readings[*index], Reading::Lump { .. }));
    for index in worst_buriers(lumps.map(|(index, points)| (index, survey.visible().share(points.len())))) {
        let mut beneath = Vec::from_iter(buried[index].iter().map(|(_, triangle)| *triangle));
        beneath.dedup();
        if let Reading::Lump { solid, .. } = &mut readings[index]
            && let Some(jointed) = with_joint(solid, &surfaces[index].0, beneath, survey)
        {
            *solid = jointed;
        }
    }
}

/// The lump less a thin gap in front of these triangles of the soup. Its own `skin` stays whole, and seals the gap.
fn with_joint(lump: &Solid, skin: &Solid, beneath: Vec<u32>, survey: &Survey) -> Option<Solid> {
    let width = JOINT * survey.thickness;
    // It reaches behind them too, so as to swallow a lid that lies on them.
    let gap = slab(&survey.soup.subsets(&[beneath]).pop()?, [-width, width]).bare();
    Solid::union(&[lump.minus(&gap)?, thicken(skin, survey.thickness)])
}
