//! Finds a mesh's connected surfaces, and decides what each one stands for.

use sdf_core::{Purpose, Random};
use sdf_fracture::{DisjointSets, Point, Sampler, Solid, area_vector};

use super::holes::close_holes;
use super::report::RepairReport;
use super::visible::spread_over;
use super::weld::sides;
use super::winding::OUTSIDE;
use crate::PartKind;

/// Points tried inside a part, and behind its skin.
const PROBES: usize = 48;
/// A lid is wrong if this share of what it encloses is plainly outside the source.
const MAX_OPEN_AIR: f64 = 0.05;
/// Below this winding number a point is inside a surface that is inside out and has only small holes.
const INSIDE_OUT: f64 = -0.9;
/// A probe lies behind the skin by a sheet's thickness over this.
const PROBE_DEPTH_DIVISOR: f64 = 100.0;
/// The share of the skin that must have the solid behind it.
const BACKED: f64 = 0.9;
/// A solid with less than this share of the volume of its skin as a sheet is only a lid lying on that skin.
const MIN_BULK: f64 = 0.1;

/// A connected surface, with its override.
pub(super) type Surface = (Solid, Option<PartKind>);

/// What one surface stands for.
pub(super) enum Reading {
    /// The outside of this solid, once these lids are on it.
    Lump { solid: Solid, lids: Vec<[Point; 3]>, holes: u32, flipped: bool },
    /// One side of a thin wall.
    Sheet,
    /// The wall of a hollow inside another part, facing inwards.
    Cavity(Solid),
}

/// The surfaces joined by edges. Triangles that face against most of their neighbours are turned.
pub(super) fn split_and_orient(soup: &mut Solid, report: &mut RepairReport) -> Vec<Solid> {
    let count = soup.triangles.len() as u32;
    // Item `2t` is triangle `t` as it is and `2t + 1` is it turned over; a set holds choices that agree.
    let (mut joined, mut agreeing) =
        (DisjointSets::new(count as usize), DisjointSets::new(2 * count as usize));
    for on_edge in sides(&soup.triangles).chunk_by(|a, b| a.edge == b.edge) {
        for pair in on_edge.windows(2) {
            joined.join(pair[0].triangle, pair[1].triangle);
        }
        if let [a, b] = on_edge {
            let (a, b) = (2 * a.triangle, 2 * b.triangle + u32::from(a.rising == b.rising));
            // Joining both ways round a twisted band would make every choice agree with its opposite.
            if agreeing.find(a) != agreeing.find(b ^ 1) {
                agreeing.join(a, b);
                agreeing.join(a ^ 1, b ^ 1);
            }
        }
        report.non_manifold_edges += u32::from(on_edge.len() > 2);
    }
    // Of the two ways that a surface can face, the one in which more of its area was drawn wins.
    let mut area_as_drawn = vec![0.0; 2 * count as usize];
    for (triangle, corners) in (0..).zip(soup.faces()) {
        area_as_drawn[agreeing.find(2 * triangle) as usize] += area_vector(&corners).norm();
    }
    for triangle in 0..count {
        let [kept, turned] = [0, 1]
            .map(|turn| agreeing.find(2 * triangle + turn))
            .map(|set| (area_as_drawn[set as usize], !set));
        if turned > kept {
            soup.triangles[triangle as usize].swap(1, 2);
            report.triangles_flipped += 1;
        }
    }
    soup.subsets(&joined.group(0..count))
}

/// `winding` is the whole source's winding number; `thickness` is that of a sheet.
pub(super) fn read(
    surface: &Solid,
    kind: Option<&PartKind>,
    winding: &dyn Fn(&Point) -> f64,
    thickness: f64,
) -> Reading {
    if kind == Some(&PartKind::Shell) {
        return Reading::Sheet;
    }
    let mut closed = surface.clone();
    let holes = close_holes(&mut closed);
    let lids = Vec::from_iter(closed.faces().skip(surface.triangles.len()));
    let inverted = closed.volume() < 0.0;
    if inverted {
        closed.turn_inside_out();
    }
    let Some(mut solid) = closed.untangled().filter(|solid| solid.volume() > 0.0) else {
        return Reading::Sheet;
    };
    if kind == Some(&PartKind::Solid) || (holes == 0 && !inverted) {
        return Reading::Lump { solid, lids, holes, flipped: inverted };
    }
    let mut random = Random::new(0, Purpose::Probe, [0, 0]);
    let inside = Sampler::new(&solid);
    let windings = Vec::from_iter((0..PROBES).map(|_| winding(&inside.draw(&mut random))));
    let share = |test: fn(f64) -> bool| {
        windings.iter().filter(|&&number| test(number)).count() as f64 / PROBES as f64
    };
    // A closed surface that faces inwards is a cavity if another part is round it, and a mistake if not.
    let flipped = inverted && share(|number| number < -0.5) > 0.5;
    if holes == 0 && !flipped {
        solid.turn_inside_out();
        return Reading::Cavity(solid);
    }
    // An open surface seen from inside, such as a room's wall or a bowl's lining, is a wall and no lump.
    let lid_is_right = !inverted
        && share(|number| number.abs() < OUTSIDE) < MAX_OPEN_AIR
        && backs_skin(&solid, surface, thickness);
    let nearly_closed = share(|number| number < INSIDE_OUT) > 0.5;
    if holes == 0 || nearly_closed || lid_is_right {
        Reading::Lump { solid, lids, holes, flipped }
    } else {
        Reading::Sheet
    }
}

/// Whether nearly all the skin has the solid right behind it. A wavy sheet's lid crosses it instead.
fn backs_skin(solid: &Solid, skin: &Solid, thickness: f64) -> bool {
    let behind =
        spread_over(skin, PROBES).map(|spot| spot.point - spot.normal * (thickness / PROBE_DEPTH_DIVISOR));
    let backed = behind.filter(|point| solid.winding_number(point) > 0.5).count();
    backed as f64 >= BACKED * PROBES as f64 && solid.volume() > MIN_BULK * thickness * skin.area()
}
