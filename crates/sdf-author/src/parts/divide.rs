//! Shares a repaired solid among its materials, so that nothing is lost and nothing is in two.

use sdf_fracture::{Field, Point, Solid, area_vector, map_each};

use crate::repair::{Repaired, peel};

/// The shares may add up to this share more or less than the whole. A skin that was peeled folds a little.
const TOLERANCE: f64 = 0.005;
/// A material that breaks or is stuffed is the core of a body if it has this share of the skin. The rest is then cladding.
const CORE_SHARE: f64 = 0.15;

/// What one material has of the prop.
#[derive(Clone, Default)]
pub(crate) struct Share {
    pub(crate) solid: Solid,
    /// The bodies that it is the union of, less `taken`.
    pub(crate) members: Vec<Solid>,
    pub(crate) taken: Vec<Solid>,
}

/// Which material each bit of a prop is.
pub(crate) struct Materials<'a> {
    /// For each of the source's triangles, its material's place in `breaks`.
    pub(crate) of: &'a [u32],
    /// Whether each is cut, and does not stay whole.
    pub(crate) breaks: Vec<bool>,
    /// Whether each fills what it covers though it stays whole, as upholstery does and plating does not.
    pub(crate) is_stuffed: Vec<bool>,
}

/// A share for each material, which may be empty. `None` if the prop cannot be parted soundly.
pub(crate) fn divide(repaired: &Repaired, materials: &Materials) -> Option<Vec<Share>> {
    // The bodies as they were modelled give clean joints. The united solid always gives some.
    let modelled = Some(&repaired.parts).filter(|parts| !parts.is_empty());
    modelled
        .and_then(|bodies| share_out(bodies, &repaired.solid, materials))
        .or_else(|| share_out(&repaired.solid.islands(), &repaired.solid, materials))
}

fn share_out(bodies: &[Solid], whole: &Solid, materials: &Materials) -> Option<Vec<Share>> {
    let skin = Vec::from_iter(
        bodies
            .iter()
            .flat_map(|body| body.faces().zip(&body.origins))
            .filter_map(|(corners, origin)| Some((corners, materials.of[origin.skin()? as usize]))),
    );
    let field = std::sync::LazyLock::new(|| Field::new(skin.iter().map(|(corners, _)| *corners)));
    // A filling has no skin, and is of whatever is round it.
    let nearest = |point: &Point| field.nearest(point, f64::MAX).map_or(0, |triangle| skin[triangle].1);
    let split = |body: &Solid| {
        let core = core_of(body, materials).unwrap_or_else(|| nearest(&body.extent().centre()));
        peel(body, core, &|triangle| materials.of[triangle as usize], whole.extent().diagonal())
    };
    let mut shares = vec![Share::default(); materials.breaks.len()];
    for (material, solid) in map_each(bodies, split).into_iter().flatten() {
        shares[material as usize].members.push(solid);
    }
    let united =
        map_each(&shares, |share| Solid::union(&share.members)).into_iter().collect::<Option<Vec<_>>>()?;
    // Where two overlap, what breaks keeps its shape, so a hoop leaves no groove. Of two that break the smaller does, as
    // soil in a pot or a beam in a wall.
    let mut order = Vec::from_iter(0..shares.len());
    let place =
        |material: usize| united[material].volume() * if materials.breaks[material] { 1.0 } else { -1.0 };
    order.sort_by(|&a, &b| materials.breaks[b].cmp(&materials.breaks[a]).then(place(a).total_cmp(&place(b))));
    for (rank, &index) in order.iter().enumerate() {
        let (own, extent) = (&united[index], united[index].extent());
        let earlier = order[..rank].iter().map(|&other| &united[other]);
        let overlapping =
            earlier.filter(|other| !own.triangles.is_empty() && other.extent().overlaps(&extent));
        shares[index].taken = overlapping.map(|other| other.clone().bare()).collect();
        shares[index].solid =
            shares[index].taken.iter().try_fold(own.clone(), |rest, other| rest.minus(other))?;
    }
    let sum: f64 = shares.iter().map(|share| share.solid.volume()).sum();
    ((sum - whole.volume()).abs() <= TOLERANCE * whole.volume()).then_some(shares)
}

/// The material that fills the body. `None` if it has no skin.
fn core_of(body: &Solid, materials: &Materials) -> Option<u32> {
    let mut areas = vec![0.0; materials.breaks.len()];
    for (corners, origin) in body.faces().zip(&body.origins) {
        if let Some(triangle) = origin.skin() {
            areas[materials.of[triangle as usize] as usize] += area_vector(&corners).norm();
        }
    }
    let total: f64 = areas.iter().sum();
    let is_core = |material: usize| {
        (materials.breaks[material] || materials.is_stuffed[material]) && areas[material] > CORE_SHARE * total
    };
    let best =
        (0..areas.len()).max_by(|&a, &b| is_core(a).cmp(&is_core(b)).then(areas[a].total_cmp(&areas[b])));
    best.filter(|_| total > 0.0).map(|material| material as u32)
}
