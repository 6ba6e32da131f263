//! Wood comes apart at its joints first, and then breaks along the grain of each member.

mod barrel;
mod boards;
mod carcass;
mod grain;
mod grooves;
mod splinter;

use sdf_core::{Random, Result};

pub(crate) use boards::into_boards;

use crate::carve::Carver;
use crate::frame::Frame;
use crate::parallel::map_each;
use crate::{Extent, Pattern, Portion, Solid};

/// How many times over a lump of furniture is split into boards.
const BOARD_DEPTH: u32 = 8;
/// Volumes within this share of each other differ only by rounding.
const SAME_VOLUME: f64 = 5.0e-7;
/// A part is the body if its box has more than this share of the volume of the prop's.
const BODY_SHARE: f64 = 0.3;
/// A part with less than this share of the prop's diagonal is a fitting, and is not searched for boards.
const FITTING_SIZE: f64 = 0.15;
/// What is subtracted from a part is first cut down to its box, and this share of the prop's diagonal more.
const TOOL_MARGIN: f64 = 1.0e-3;
/// A member this many times as wide as it is thick is a board.
const FLAT: f64 = 2.5;
/// A beam in more lengths than this would look diced.
const MOST_SNAPS: usize = 3;

/// A modelled part, measured.
struct Part<'a> {
    solid: &'a Solid,
    volume: f64,
    extent: Extent,
}

/// The pieces of a prop, by one of the patterns of wood. A barrel that `is_bound` has hoops of another material.
pub(crate) fn cut(
    portion: &Portion,
    is_bound: bool,
    carver: Carver,
    random: &mut Random,
) -> Result<Vec<Solid>> {
    let recipe = &portion.recipe;
    let mut parts = separate_members(portion).unwrap_or_else(|| portion.solid.islands());
    let size = portion.solid.extent().diagonal();
    // The body is the part that spans the prop. It is missing where the artist modelled each plank.
    let room = Frame::of(&portion.solid).volume();
    let spans =
        parts.iter().map(|part| Frame::of(part).volume()).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    let body = spans.filter(|(_, span)| *span > BODY_SHARE * room).map(|(index, _)| index);
    // First the joints: the body is sawn into the members that a joiner would have made it of.
    let (mut members, mut unbroken) = (Vec::new(), Vec::new());
    match (recipe.pattern, body) {
        (Pattern::Planks | Pattern::Boards, Some(body)) => {
            let is_box = recipe.pattern == Pattern::Planks || portion.is_hollow;
            if is_box && let Some(sides) = carcass::sides(&parts[body]) {
                members = carver.sawing().carve(&parts.remove(body), &sides)?;
            }
        }
        (Pattern::Staves, _) => {
            let body = body.map(|body| parts.remove(body));
            let barrel = barrel::Barrel::of(body.as_ref().unwrap_or(&portion.solid));
            unbroken.extend(parts.extract_if(.., |part| barrel.is_hoop(part)));
            if let Some(mut body) = body {
                if unbroken.is_empty() && !is_bound {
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
        let trivial = part.extent().diagonal() < FITTING_SIZE * size;
        if trivial { vec![part.clone()] } else { into_boards(part.clone(), BOARD_DEPTH) }
    };
    members.extend(map_each(&parts, whole_or_boards).into_iter().flatten());

    // Then the grain: the members share the pieces that the hoops have left.
    let count = (recipe.pieces as usize).saturating_sub(unbroken.len());
    // Logs and beams that must each give many pieces split into splinters. Boards, and the members of a frame, snap.
    let is_beam = |member: &Solid| {
        let [_, width, thickness] = Frame::of(member).size;
        width < FLAT * thickness
    };
    let are_logs =
        || members.len() == 1 || (count > MOST_SNAPS * members.len() && members.iter().all(is_beam));
    let boards = if recipe.pattern == Pattern::Grain && are_logs() {
        grain::splinters(&members, count, recipe.length_cuts, random)
    } else {
        grain::planks(&members, count, recipe.length_cuts, random)
    };
    // Each member has its own stream, so the threads may take them in any order.
    let jobs = Vec::from_iter((0..).zip(members.iter().zip(&boards)));
    for pieces in
        map_each(&jobs, |(index, (member, board))| board.cut(member, carver, &mut random.for_item(*index)))
    {
        unbroken.extend(pieces?);
    }
    Ok(unbroken)
}

/// The source's parts with their overlaps and what was taken removed, the larger part keeping what two share.
/// `None` if they do not add up to the solid.
pub(crate) fn separate_members(portion: &Portion) -> Option<Vec<Solid>> {
    let mut parts = Vec::from_iter(portion.members.iter().map(|solid| Part {
        solid,
        volume: solid.volume(),
        extent: solid.extent(),
    }));
    if parts.len() < 2 {
        return None;
    }
    parts.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    let margin = TOOL_MARGIN * portion.solid.extent().diagonal();
    let trimmed = map_each(&Vec::from_iter(0..parts.len()), |&index| {
        let Part { solid: part, extent, .. } = parts[index];
        let larger =
            parts[..index].iter().filter(|other| other.extent.overlaps(&extent)).map(|other| other.solid);
        let mut tools =
            larger.chain(&portion.taken).map(|tool| tool.clipped(&extent.grown(margin).sides()).bare());
        tools.try_fold(
            part.clone(),
            |part, tool| if tool.triangles.is_empty() { Some(part) } else { part.minus(&tool) },
        )
    });
    let members =
        Vec::from_iter(trimmed.into_iter().collect::<Option<Vec<_>>>()?.iter().flat_map(Solid::islands));
    let (sum, whole) = (members.iter().map(Solid::volume).sum::<f64>(), portion.solid.volume());
    ((sum - whole).abs() <= SAME_VOLUME * whole).then_some(members)
}
