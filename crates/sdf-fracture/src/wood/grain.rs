//! Breaks members of wood along their grain, which runs along each one's own length.

use sdf_core::Random;

use crate::frame::Frame;
use crate::geometry::Cell;
use crate::pattern::{between, even_sites, voronoi};
use crate::{HalfSpace, Point, Sampler, Solid};

/// A splinter's length over its width, where the member is long enough.
const SPLINTER_LENGTH: f64 = 7.0;
/// Pieces for each plank, by the patterns' own rule: about every second plank snaps once.
const PIECES_PER_PLANK: f64 = 1.45;
/// The widest plank, over the side of a square with the face of an average piece.
const WIDEST_PLANK: f64 = 0.7;
/// A member with less than this share of that face is a trifle.
const TRIFLE: f64 = 0.08;
/// A splinter's sites keep at most this share of their offsets along the grain, which is what tapers it.
const MAX_LEAN: f64 = 0.02;
/// A member this many times as long as it is wide is a leg or a stave.
const SLENDER: f64 = 3.0;
/// Each width of plank that is tried is this share of the last.
const NEXT_WIDTH: f64 = 0.95;
/// Planks get narrower while they give no more than this multiple of the pieces that were asked for.
const OVERSHOOT: f64 = 1.12;
/// There is at least one snap for this many pieces, so that some wood looks broken and not only unnailed.
const PIECES_PER_SNAP: usize = 8;
/// A seam is moved by this share of a plank, off any edge that the artist modelled there.
const SEAM_NUDGE: f64 = 1.0e-4;
/// A break strays from its even place by up to this share of the stretch between two.
const BREAK_JITTER: f64 = 0.35;
/// Across the strip, a break's slant carries it along by up to this share of that stretch.
const SLANT_REACH: f64 = 0.6;
/// The steepest slant across a strip, as a slope.
const MAX_SLANT: f64 = 2.2;
/// Each break has at least this share of the steepest slant, so that none looks sawn.
const MIN_SLANT_SHARE: f64 = 0.5;
/// The steepest slant through a strip's thickness, as a slope.
const MAX_BEVEL: f64 = 0.8;

/// For each member, cells that are long, tapering splinters; about `count` in all.
pub(super) fn splinters(
    members: &[Solid],
    count: usize,
    length_cuts: Option<u32>,
    random: &mut Random,
) -> Vec<Vec<Cell>> {
    let total: f64 = members.iter().map(Solid::volume).sum();
    // Members share the count by volume. What rounding leaves over is carried to the next.
    let mut owed = 0.5;
    let cells = members.iter().map(|member| {
        owed += count as f64 * member.volume() / total;
        let share = owed.floor().max(1.0);
        owed -= share;
        let frame = Frame::of(member);
        // A beam's splinters are as wide as their volume says, and a board's as their area does.
        let width = libm::cbrt(frame.volume() / share / SPLINTER_LENGTH);
        let width = width.max((frame.size[0] * frame.size[1] / share / SPLINTER_LENGTH).sqrt());
        let own_rule = (frame.size[0] / (SPLINTER_LENGTH * width)).round().clamp(share.min(2.0), share) - 1.0;
        let cuts = length_cuts.map_or(own_rule as usize, |cuts| cuts as usize);
        let inside = Sampler::new(member);
        // Sites nearly level with each other give walls that nearly follow the grain.
        let lean = 0.5 * width * width / (frame.size[0] * frame.size[0]);
        let sites = even_sites((share / (cuts + 1) as f64).round().max(1.0) as usize, || {
            let point = inside.draw(random);
            point - frame.axes[0] * ((point - frame.centre).dot(&frame.axes[0]) * (1.0 - lean.min(MAX_LEAN)))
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
        if across < length / SLENDER && across < 2.0 * width {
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
    while width > narrowest
        && (plank_count(width * NEXT_WIDTH) as f64) * per_plank <= OVERSHOOT * count as f64
    {
        width *= NEXT_WIDTH;
    }
    // Long planks snap more readily than short ones.
    let weakness = |frame: &Frame| frame.size[0] * frame.size[0];
    let total_weakness: f64 = frames.iter().map(|frame| weakness(frame) * rows(frame, width) as f64).sum();
    let snaps = count.saturating_sub(plank_count(width)).max(count / PIECES_PER_SNAP) as f64;
    let mut owed = random.unit();
    let cells = frames.iter().map(|frame| {
        let rows = rows(frame, width);
        let seam =
            |row: usize| HalfSpace::new(frame.axes[1], frame.at(1, (row as f64 + SEAM_NUDGE) / rows as f64));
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
    let steepest = (SLANT_REACH * stretch / width).min(MAX_SLANT);
    let plane = |cut: usize| {
        let along =
            (cut as f64 + random.between(-BREAK_JITTER, BREAK_JITTER)) * stretch - frame.size[0] / 2.0;
        let slant =
            random.between(MIN_SLANT_SHARE, 1.0) * if random.unit() < 0.5 { steepest } else { -steepest };
        let normal =
            frame.axes[0] + frame.axes[1] * slant + frame.axes[2] * random.between(-MAX_BEVEL, MAX_BEVEL);
        HalfSpace::new(normal, middle + frame.axes[0] * along)
    };
    (1..=count).map(plane).collect()
}
