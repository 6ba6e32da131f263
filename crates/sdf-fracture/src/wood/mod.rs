//! Wood comes apart at its joints first, and then breaks along the grain of each member.

mod barrel;
mod boards;
mod carcass;
mod grain;

use sdf_core::{Random, Result};

pub(crate) use boards::into_boards;

use crate::carve::Carver;
use crate::frame::Frame;
use crate::parallel::map_each;
use crate::{Pattern, Prepared, Recipe, Solid};

/// How many times over a lump of furniture is split into boards.
const BOARD_DEPTH: u32 = 8;
/// Volumes within this share of each other differ only by rounding.
const SAME_VOLUME: f64 = 5.0e-7;

pub(crate) fn cut(
    prepared: &Prepared,
    recipe: &Recipe,
    carver: Carver,
    random: &mut Random,
) -> Result<Vec<Solid>> {
    let mut parts = separate_parts(prepared).unwrap_or_else(|| prepared.solid.islands());
    let size = prepared.solid.extent().diagonal();
    // The body is the part that spans the prop. It is missing where the artist modelled each plank.
    let room = Frame::of(&prepared.solid).volume();
    let spans =
        parts.iter().map(|part| Frame::of(part).volume()).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let body = spans.filter(|(_, span)| *span > 0.3 * room).map(|(index, _)| index);
    let (mut members, mut unbroken) = (Vec::new(), Vec::new());
    match (recipe.pattern, body) {
        (Pattern::Planks | Pattern::Boards, Some(body)) => {
            let is_box = recipe.pattern == Pattern::Planks || prepared.hollow.is_some();
            if let Some(sides) = is_box.then(|| carcass::sides(&parts[body])).flatten() {
                members = carver.sawing().carve(&parts.remove(body), &sides)?;
            }
        }
        (Pattern::Staves, _) => {
            let body = body.map(|body| parts.remove(body));
            let barrel = barrel::Barrel::of(body.as_ref().unwrap_or(&prepared.solid));
            unbroken.extend(parts.extract_if(.., |part| barrel.is_hoop(part)));
            if let Some(mut body) = body {
                if unbroken.is_empty() {
                    (body, unbroken) = barrel.take_hoops(body);
                }
                members = carver
                    .sawing()
                    .carve(&body, &barrel.staves_and_lids(&body, recipe.pieces as usize, random))?;
            }
        }
        _ => {}
    }
    let whole_or_boards = |part: &Solid| {
        let trivial = part.extent().diagonal() < 0.15 * size;
        if trivial { vec![part.clone()] } else { into_boards(part.clone(), BOARD_DEPTH) }
    };
    members.extend(map_each(&parts, whole_or_boards).into_iter().flatten());

    let count = (recipe.pieces as usize).saturating_sub(unbroken.len());
    let cells = if recipe.pattern == Pattern::Grain {
        grain::splinters(&members, count, recipe.length_cuts, random)
    } else {
        grain::planks(&members, count, recipe.length_cuts, random)
    };
    for pieces in
        map_each(&Vec::from_iter(members.iter().zip(&cells)), |(member, cells)| carver.carve(member, cells))
    {
        unbroken.extend(pieces?);
    }
    Ok(unbroken)
}

/// The source's parts with their overlaps and the hollow removed, the larger part keeping what two share.
/// `None` if they do not add up to the solid.
fn separate_parts(prepared: &Prepared) -> Option<Vec<Solid>> {
    let mut parts = Vec::from_iter(prepared.parts.iter().map(|part| (part.volume(), part.extent(), part)));
    if parts.len() < 2 {
        return None;
    }
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let margin = 1.0e-3 * prepared.solid.extent().diagonal();
    let trimmed = map_each(&Vec::from_iter(0..parts.len()), |&index| {
        let (_, extent, part) = parts[index];
        let larger = parts[..index].iter().filter(|other| other.1.overlaps(&extent)).map(|other| other.2);
        let mut tools =
            larger.chain(&prepared.hollow).map(|tool| tool.clipped(&extent.grown(margin).sides()).bare());
        tools.try_fold(
            part.clone(),
            |part, tool| if tool.triangles.is_empty() { Some(part) } else { part.minus(&tool) },
        )
    });
    let members =
        Vec::from_iter(trimmed.into_iter().collect::<Option<Vec<_>>>()?.iter().flat_map(Solid::islands));
    let (sum, whole) = (members.iter().map(Solid::volume).sum::<f64>(), prepared.solid.volume());
    ((sum - whole).abs() <= SAME_VOLUME * whole).then_some(members)
}
