//! Breaks members of wood along their grain, which runs along each one's own length.

use sdf_core::{Random, Result};

use super::grooves::planks_of;
use super::splinter::snap;
use crate::carve::Carver;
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
/// No board is ripped into planks more than about this many times as long as they are wide.
const LATH: f64 = 10.0;
/// Each width of plank that is tried is this share of the last.
const NEXT_WIDTH: f64 = 0.95;
/// Planks get narrower while they give no more than this multiple of the pieces that were asked for.
const OVERSHOOT: f64 = 1.12;
/// There is at least one snap for this many pieces, so that some wood looks broken and not only unnailed.
const PIECES_PER_SNAP: usize = 3;
/// The stretch between two snaps is at least this many times the plank's width. Shorter ones look diced.
const SHORTEST_STRETCH: f64 = 2.2;
/// A plank that is this many times as long as it is wide can snap once all the same.
const SHORTEST_SNAPPED: f64 = 3.0;
/// A seam is moved by this share of a plank, off any edge that the artist modelled there.
const SEAM_NUDGE: f64 = 1.0e-4;
/// A break strays from its even place by up to this share of the stretch between two.
const BREAK_JITTER: f64 = 0.35;
/// Across the strip, a break's slant carries it along by up to this share of that stretch.
const SLANT_REACH: f64 = 0.3;
/// The steepest slant across a strip, as a slope.
const MAX_SLANT: f64 = 1.2;
/// Each break has at least this share of the steepest slant, so that none looks sawn.
const MIN_SLANT_SHARE: f64 = 0.5;
/// The steepest slant through a strip's thickness, as a slope.
const MAX_BEVEL: f64 = 0.8;

/// How one member comes apart.
pub(super) struct Board {
    /// Its first axis is along the grain.
    frame: Frame,
    /// Each strip along the grain, with the planes at which it snaps, in order.
    strips: Vec<(Cell, Vec<HalfSpace>)>,
}

impl Board {
    pub(super) fn cut(&self, member: &Solid, carver: Carver, random: &mut Random) -> Result<Vec<Solid>> {
        // A gap or a roughness that was asked for takes the place of splinters.
        if carver.grout > 0.0 || carver.bend.is_some() || !carver.split_islands {
            let cells = Vec::from_iter(self.strips.iter().flat_map(|(strip, breaks)| between(strip, breaks)));
            return carver.carve(member, &cells);
        }
        let mut pieces = Vec::new();
        for (strip, breaks) in &self.strips {
            let (mut rest, stretch) = (member.clipped(strip), self.frame.size[0] / (breaks.len() + 1) as f64);
            for plane in breaks {
                if rest.triangles.is_empty() {
                    break;
                }
                let flat = || [*plane, plane.opposite()].map(|side| rest.clipped(&[side]));
                let [end, beyond] = snap(&rest, plane, &self.frame, stretch, random).unwrap_or_else(flat);
                pieces.extend(end.islands());
                rest = beyond;
            }
            pieces.extend(rest.islands());
        }
        Ok(pieces)
    }
}

/// For each member, strips that are long, tapering splinters; about `count` in all.
pub(super) fn splinters(
    members: &[Solid],
    count: usize,
    length_cuts: Option<u32>,
    random: &mut Random,
) -> Vec<Board> {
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
        let with_breaks = |(strip, site): (Cell, &Point)| (strip, breaks(&frame, site, width, cuts, random));
        Board { frame, strips: strips.into_iter().zip(&sites).map(with_breaks).collect() }
    });
    cells.collect()
}

/// For each member, strips that are its modelled planks or else of about one width, some of them snapped; about `count` in all.
pub(super) fn planks(
    members: &[Solid],
    count: usize,
    length_cuts: Option<u32>,
    random: &mut Random,
) -> Vec<Board> {
    let boards = Vec::from_iter(members.iter().map(planks_of));
    let per_plank = length_cuts.map_or(PIECES_PER_PLANK, |cuts| f64::from(cuts + 1));
    let rows = |(frame, joints): &(Frame, Vec<f64>), width: f64| {
        let [length, across, _] = frame.size;
        if !joints.is_empty() {
            joints.len() + 1
        } else if across < length / SLENDER && across < 2.0 * width {
            // A leg or a stave is never ripped lengthwise.
            1
        } else {
            ((across / width.max(length / LATH)).round() as usize).max(1)
        }
    };
    let face = |(frame, _): &(Frame, Vec<f64>)| frame.size[0] * frame.size[1];
    let mean_face = boards.iter().map(face).sum::<f64>() / count.max(1) as f64;
    // Nails and knobs do not use up the count, and no number of battens leaves a panel whole.
    let counted = || boards.iter().filter(|board| face(board) > TRIFLE * mean_face);
    let mut width = WIDEST_PLANK * mean_face.sqrt();
    let plank_count = |width: f64| counted().map(|board| rows(board, width)).sum::<usize>();
    // Beside modelled planks, a plain board is not ripped into laths to make up the count.
    let has_joints = boards.iter().any(|(_, joints)| !joints.is_empty());
    let narrowest = if has_joints { width } else { width / count.max(1) as f64 };
    while width > narrowest
        && (plank_count(width * NEXT_WIDTH) as f64) * per_plank <= OVERSHOOT * count as f64
    {
        width *= NEXT_WIDTH;
    }
    // Long planks snap more readily than short ones.
    let weakness = |frame: &Frame| frame.size[0] * frame.size[0];
    let total_weakness: f64 = boards.iter().map(|board| weakness(&board.0) * rows(board, width) as f64).sum();
    let most_snaps = if has_joints { plank_count(width) } else { count };
    let snaps = count.saturating_sub(plank_count(width)).min(most_snaps).max(count / PIECES_PER_SNAP) as f64;
    let mut owed = random.unit();
    let planned = boards.iter().map(|board @ (frame, joints)| {
        let rows = rows(board, width);
        let even = (1..rows).map(|row| row as f64 / rows as f64);
        let joints = if joints.is_empty() { even.collect() } else { joints.clone() };
        let seam =
            |&share: &f64| HalfSpace::new(frame.axes[1], frame.at(1, share + SEAM_NUDGE / rows as f64));
        let sides = [&[0.0], &joints[..], &[1.0]].concat();
        let planks = between(&[], &Vec::from_iter(joints.iter().map(seam))).into_iter().zip(sides.windows(2));
        let with_breaks = |(plank, sides): (Cell, &[f64])| {
            owed += snaps * weakness(frame) / total_weakness;
            let width = frame.size[1] * (sides[1] - sides[0]);
            let own_rule = (owed as usize).min(most_snaps_in(frame.size[0], width.max(frame.size[2])));
            let cuts = length_cuts.map_or(own_rule, |cuts| cuts as usize);
            owed = owed.fract();
            let middle = frame.at(1, (sides[0] + sides[1]) / 2.0);
            (plank, breaks(frame, &middle, width, cuts, random))
        };
        Board { frame: *frame, strips: planks.map(with_breaks).collect() }
    });
    planned.collect()
}

/// The most snaps that leave a plank's pieces longer than they are wide.
fn most_snaps_in(length: f64, width: f64) -> usize {
    let stretches = (length / (SHORTEST_STRETCH * width)) as usize;
    stretches.saturating_sub(1).max(usize::from(length >= SHORTEST_SNAPPED * width))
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
