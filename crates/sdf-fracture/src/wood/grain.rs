//! Breaks members of wood along their grain, which runs along each one's own length.

use sdf_core::Random;

use crate::frame::Frame;
use crate::pattern::{Cell, between, even_sites, voronoi};
use crate::{HalfSpace, Point, Sampler, Solid};

/// A splinter's length over its width, where the member is long enough.
const SPLINTER_LENGTH: f64 = 7.0;
/// Pieces for each plank, by the patterns' own rule: about every second plank snaps once.
const PIECES_PER_PLANK: f64 = 1.45;
/// The widest plank, over the side of a square with the face of an average piece.
const WIDEST_PLANK: f64 = 0.7;
/// A member with less than this share of that face is a trifle.
const TRIFLE: f64 = 0.08;

/// For each member, cells that are long, tapering splinters; about `count` in all.
pub(super) fn splinters(
    members: &[Solid],
    count: usize,
    length_cuts: Option<u32>,
    random: &mut Random,
) -> Vec<Vec<Cell>> {
    let total: f64 = members.iter().map(Solid::volume).sum();
    let mut owed = 0.5;
    let cells = members.iter().map(|member| {
        owed += count as f64 * member.volume() / total;
        let share = owed.floor().max(1.0);
        owed -= share;
        let frame = Frame::of(member);
        let width = libm::cbrt(frame.volume() / share / SPLINTER_LENGTH);
        let width = width.max((frame.size[0] * frame.size[1] / share / SPLINTER_LENGTH).sqrt());
        let own_rule = (frame.size[0] / (SPLINTER_LENGTH * width)).round().clamp(share.min(2.0), share) - 1.0;
        let cuts = length_cuts.map_or(own_rule as usize, |cuts| cuts as usize);
        let inside = Sampler::new(member);
        // Sites nearly level with each other give walls that nearly follow the grain.
        let lean = 0.5 * width * width / (frame.size[0] * frame.size[0]);
        let sites = even_sites((share / (cuts + 1) as f64).round().max(1.0) as usize, || {
            let point = inside.draw(random);
            point - frame.axes[0] * ((point - frame.centre).dot(&frame.axes[0]) * (1.0 - lean.min(0.02)))
        });
        let strips = voronoi(&sites, &member.extent());
        let snap =
            |(strip, site): (&Cell, &Point)| between(strip, &breaks(&frame, site, width, cuts, random));
        strips.iter().zip(&sites).flat_map(snap).collect()
    });
    cells.collect()
}

/// For each member, cells that are planks of about one width, some of them snapped; about `count` in all.
pub(super) fn planks(
    members: &[Solid],
    count: usize,
    length_cuts: Option<u32>,
    random: &mut Random,
) -> Vec<Vec<Cell>> {
    let frames = Vec::from_iter(members.iter().map(|member| Frame::of(member).along_grooves(member)));
    let per_plank = length_cuts.map_or(PIECES_PER_PLANK, |cuts| f64::from(cuts + 1));
    // A leg or a stave is never ripped lengthwise.
    let rows = |frame: &Frame, width: f64| {
        let [length, across, _] = frame.size;
        if across < length / 3.0 && across < 2.0 * width {
            1
        } else {
            ((across / width).round() as usize).max(1)
        }
    };
    let face = |frame: &Frame| frame.size[0] * frame.size[1];
    let mean_face = frames.iter().map(face).sum::<f64>() / count.max(1) as f64;
    // Nails and knobs do not use up the count, and no number of battens leaves a panel whole.
    let counted = || frames.iter().filter(|frame| face(frame) > TRIFLE * mean_face);
    let mut width = WIDEST_PLANK * mean_face.sqrt();
    let plank_count = |width: f64| counted().map(|frame| rows(frame, width)).sum::<usize>();
    let narrowest = width / count.max(1) as f64;
    while width > narrowest && (plank_count(width * 0.95) as f64) * per_plank <= 1.12 * count as f64 {
        width *= 0.95;
    }
    // Long planks snap more readily than short ones.
    let weakness = |frame: &Frame| frame.size[0] * frame.size[0];
    let total_weakness: f64 = frames.iter().map(|frame| weakness(frame) * rows(frame, width) as f64).sum();
    let snaps = count.saturating_sub(plank_count(width)).max(count / 8) as f64;
    let mut owed = random.unit();
    let cells = frames.iter().map(|frame| {
        let rows = rows(frame, width);
        let seam =
            |row: usize| HalfSpace::new(frame.axes[1], frame.at(1, (row as f64 + 1.0e-4) / rows as f64));
        let mut cells = Vec::new();
        for (row, plank) in between(&[], &Vec::from_iter((1..rows).map(seam))).iter().enumerate() {
            owed += snaps * weakness(frame) / total_weakness;
            let cuts = length_cuts.map_or(owed as usize, |cuts| cuts as usize);
            owed = owed.fract();
            let middle = frame.at(1, (row as f64 + 0.5) / rows as f64);
            cells.extend(between(plank, &breaks(frame, &middle, frame.size[1] / rows as f64, cuts, random)));
        }
        cells
    });
    cells.collect()
}

/// Planes across the strip through `middle`, slanted so that they leave sharp ends.
fn breaks(frame: &Frame, middle: &Point, width: f64, count: usize, random: &mut Random) -> Vec<HalfSpace> {
    let stretch = frame.size[0] / (count + 1) as f64;
    let steepest = (0.6 * stretch / width).min(2.2);
    let plane = |cut: usize| {
        let along = (cut as f64 + random.between(-0.35, 0.35)) * stretch - frame.size[0] / 2.0;
        let slant = random.between(0.5, 1.0) * if random.unit() < 0.5 { steepest } else { -steepest };
        let normal = frame.axes[0] + frame.axes[1] * slant + frame.axes[2] * random.between(-0.8, 0.8);
        HalfSpace::new(normal, middle + frame.axes[0] * along)
    };
    (1..=count).map(plane).collect()
}
