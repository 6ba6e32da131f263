//! Reads a solid as a barrel, and divides it into staves, lids and hoops.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use sdf_core::Random;

use super::grooves::valleys;
use crate::geometry::{Cell, width_along};
use crate::{Extent, HalfSpace, Point, Solid};

/// Heights at which the barrel's radius is measured.
const LEVELS: usize = 80;
/// Where hoops go on a barrel that shows none, as shares of its height.
const USUAL_HOOPS: [[f64; 2]; 2] = [[0.17, 0.25], [0.75, 0.83]];
/// How deep a hoop is cut into the wall, as a share of the radius.
const HOOP_DEPTH: f64 = 0.03;
/// Y counts as this much rounder than it is, since most barrels stand upright.
const UPRIGHT_BIAS: f64 = 0.05;
/// A hoop has less than this share of the barrel's height.
const HOOP_HEIGHT: f64 = 0.25;
/// It has more than this share of the barrel's width.
const HOOP_WIDTH: f64 = 0.6;
/// It fills less than this share of its own box, which a lid does not.
const HOOP_FILL: f64 = 0.35;
/// The wall's own slope is the median over this many levels to each side.
const SLOPE_WINDOW: usize = 5;
/// A change of radius beyond that slope is a step if it is more than this share of the radius.
const STEP: f64 = 0.008;
/// Steps out that are fewer than this many levels apart are one bevelled edge.
const BEVEL_LEVELS: usize = 3;
/// Levels at each end that are passed over, since a rim is often rounded.
const RIM_LEVELS: usize = 2;
/// The slab that peels a hoop reaches past the barrel by this share of its diagonal.
const SLAB_MARGIN: f64 = 0.01;
/// A lid's radius, as a share of the barrel's narrowest. It leaves the staves their thickness.
const LID_RADIUS: f64 = 0.78;
/// The fewest staves that close round a lid, and the most that still look like staves.
const STAVES: [usize; 2] = [5, 24];
/// Where a seam lies within its even share of the turn.
const SEAM_PLACE: [f64; 2] = [0.35, 0.65];
/// An edge is of a joint between staves if the cosine between it and the axis is above this: within 35°.
const ALONG_STAVE: f64 = 0.82;
/// Edges within this share of a turn of each other are of one joint.
const SAME_JOINT: f64 = 0.015;
/// A joint runs along at least this share of the barrel's height. Hoops hide some of it.
const MIN_JOINT: f64 = 0.3;
/// A seam is moved by this share of a turn, off the edge that the artist modelled there.
const SEAM_NUDGE: f64 = 1.0e-5;
/// No stave takes more of a turn than this.
const WIDEST_STAVE: f64 = 0.2;

pub(super) struct Barrel {
    /// The axis that it is round about, and the other two.
    axis: usize,
    across: [usize; 2],
    extent: Extent,
}

impl Barrel {
    pub(super) fn of(solid: &Solid) -> Self {
        let extent = solid.extent();
        // Seen along its axis, a barrel is as wide on the diagonals as it is square on.
        let out_of_round = |axis: usize| {
            let [u, v] = [1, 2].map(|step| Point::ith((axis + step) % 3, 1.0));
            let widths = [u, v, (u + v) * FRAC_1_SQRT_2, (u - v) * FRAC_1_SQRT_2]
                .map(|direction| width_along(&solid.points, &direction));
            let upright = if axis == 1 { UPRIGHT_BIAS } else { 0.0 };
            widths.into_iter().fold(0.0, f64::max) / widths.into_iter().fold(f64::MAX, f64::min) - upright
        };
        let axis = (0..3).min_by(|&a, &b| out_of_round(a).total_cmp(&out_of_round(b))).unwrap_or(1);
        Self { axis, across: [(axis + 1) % 3, (axis + 2) % 3], extent }
    }

    /// Whether a part is a narrow ring round the barrel.
    pub(super) fn is_hoop(&self, part: &Solid) -> bool {
        let (own, whole) = (part.extent().size(), self.extent.size());
        own[self.axis] < HOOP_HEIGHT * whole[self.axis]
            && self.across.iter().all(|&side| own[side] > HOOP_WIDTH * whole[side])
            && part.volume() < HOOP_FILL * own.product()
    }

    /// The body's outer radius at each level, from the bottom up.
    fn radii(&self, body: &Solid) -> Vec<f64> {
        let extent = body.extent();
        let step = extent.size()[self.axis] / LEVELS as f64;
        let level = |point: &Point| (point[self.axis] - extent.min[self.axis]) / step - 0.5;
        let mut radii = vec![0.0_f64; LEVELS];
        // Each rising edge is measured at every level that it crosses. Its twin would only repeat that.
        for [a, b, c] in body.faces() {
            for (from, to) in
                [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| level(from) < level(to))
            {
                let crossed = radii.iter_mut().enumerate().take((level(&to) + 1.0) as usize);
                for (index, radius) in crossed.skip(level(&from).ceil() as usize) {
                    let offset = from.lerp(&to, (index as f64 - level(&from)) / (level(&to) - level(&from)))
                        - extent.centre();
                    *radius = radius
                        .max(self.across.iter().map(|&side| offset[side] * offset[side]).sum::<f64>().sqrt());
                }
            }
        }
        radii
    }

    /// The bands where the wall steps out and back, as shares of the height.
    fn raised_bands(radii: &[f64]) -> Vec<[f64; 2]> {
        let rises = Vec::from_iter(radii.windows(2).map(|pair| pair[1] - pair[0]));
        let step = |level: usize| {
            let mut nearby = rises
                [level.saturating_sub(SLOPE_WINDOW)..(level + SLOPE_WINDOW + 1).min(rises.len())]
                .to_vec();
            nearby.sort_by(f64::total_cmp);
            (rises[level] - nearby[nearby.len() / 2]) / radii[level]
        };
        let (mut bands, mut start) = (Vec::<[usize; 2]>::new(), None);
        for level in RIM_LEVELS..rises.len() - RIM_LEVELS {
            if step(level) > STEP {
                start = start.filter(|start| level - start < BEVEL_LEVELS).or(Some(level));
            } else if step(level) < -STEP {
                match (start.take(), bands.last_mut()) {
                    (Some(start), _) if level - start <= LEVELS / 4 => bands.push([start, level]),
                    // The step back may be bevelled too.
                    (None, Some([_, end])) if *end + 1 == level => *end = level,
                    _ => {}
                }
            }
        }
        bands
            .iter()
            .map(|[start, end]| [*start as f64 + 0.5, *end as f64 + 1.5].map(|level| level / LEVELS as f64))
            .collect()
    }

    /// Peels hoops off a body that has none of its own: its raised bands, or else the usual two.
    pub(super) fn take_hoops(&self, body: Solid) -> (Solid, Vec<Solid>) {
        let extent = body.extent();
        let radii = self.radii(&body);
        let bands =
            Some(Self::raised_bands(&radii)).filter(|bands| !bands.is_empty()).unwrap_or(USUAL_HOOPS.into());
        // The core is the body made solid and a little narrower. A hoop is what a band has outside it.
        let mut core = Solid::default();
        for shell in body.shells().iter().filter(|shell| shell.volume() > 0.0) {
            core.append(shell);
        }
        for point in &mut core.points {
            for side in self.across {
                point[side] -= (point[side] - extent.centre()[side]) * HOOP_DEPTH;
            }
        }
        let core = core.bare();
        let peel = |(body, mut hoops): (Solid, Vec<Solid>), band: &[f64; 2]| {
            let mut slab = extent.grown(SLAB_MARGIN * extent.diagonal());
            [slab.min[self.axis], slab.max[self.axis]] =
                band.map(|share| extent.min[self.axis] + share * extent.size()[self.axis]);
            let tool = Solid::cuboid(&slab).minus(&core)?;
            hoops.extend(body.intersection(&tool)?.islands());
            Some((body.minus(&tool)?, hoops))
        };
        bands.iter().try_fold((body.clone(), Vec::new()), peel).unwrap_or((body, Vec::new()))
    }

    /// Where the artist carved grooves between staves, in turns and in order. `None` unless they go all round.
    fn modelled_joints(&self, body: &Solid, lid_radius: f64) -> Option<Vec<f64>> {
        let extent = body.extent();
        let mut edges = Vec::from_iter(valleys(body).iter().filter_map(|[from, to]| {
            let (length, offset) = ((to - from)[self.axis].abs(), (from + to) / 2.0 - extent.centre());
            let [u, v] = self.across.map(|side| offset[side]);
            (length > ALONG_STAVE * (to - from).norm() && libm::hypot(u, v) > lid_radius)
                .then(|| (libm::atan2(v, u) / TAU, length))
        }));
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A joint may lie across the place where the turn starts again.
        let after_gap = edges.windows(2).position(|pair| pair[1].0 - pair[0].0 >= SAME_JOINT)? + 1;
        edges[..after_gap].iter_mut().for_each(|(turn, _)| *turn += 1.0);
        edges.rotate_left(after_gap);
        let joint = |edges: &[(f64, f64)]| {
            let length: f64 = edges.iter().map(|(_, length)| length).sum();
            (length > MIN_JOINT * extent.size()[self.axis])
                .then(|| edges.iter().map(|(turn, own)| turn * own).sum::<f64>() / length + SEAM_NUDGE)
        };
        let turns = Vec::from_iter(edges.chunk_by(|a, b| b.0 - a.0 < SAME_JOINT).filter_map(joint));
        let next = turns.iter().copied().skip(1).chain(turns.first().map(|first| first + 1.0));
        let go_round = turns.iter().zip(next).all(|(from, to)| to - from < WIDEST_STAVE);
        (go_round && (STAVES[0]..=STAVES[1]).contains(&turns.len())).then_some(turns)
    }

    /// Wedges outside the lids' radius, and the two halves inside it.
    pub(super) fn staves_and_lids(&self, body: &Solid, pieces: usize, random: &mut Random) -> Vec<Cell> {
        let centre = body.extent().centre();
        let radii = self.radii(body);
        let lid_radius =
            LID_RADIUS * radii[RIM_LEVELS..LEVELS - RIM_LEVELS].iter().copied().fold(f64::MAX, f64::min);
        let turns = self.modelled_joints(body, lid_radius).unwrap_or_else(|| {
            let count = (pieces / 2).clamp(STAVES[0], STAVES[1]);
            let turn = |stave| (stave as f64 + random.between(SEAM_PLACE[0], SEAM_PLACE[1])) / count as f64;
            (0..count).map(turn).collect()
        });
        let count = turns.len();
        let direction = |turn: f64| {
            let (sine, cosine) = libm::sincos(turn * TAU);
            Point::ith(self.across[0], cosine) + Point::ith(self.across[1], sine)
        };
        let seam = |stave: usize| HalfSpace::new(direction(turns[stave % count] + 0.25), centre);
        // The chord between a stave's two seams, so that the chords close round the lid.
        let chord = |stave: usize| {
            let [from, to] = [stave, (stave + 1) % count].map(|seam| direction(turns[seam]));
            HalfSpace::new(from + to, centre + from * lid_radius)
        };
        let waist = HalfSpace::below(self.axis, centre[self.axis]);
        let staves =
            (0..count).map(|stave| vec![seam(stave).opposite(), seam(stave + 1), chord(stave).opposite()]);
        let lids = [waist, waist.opposite()]
            .map(|half| std::iter::once(half).chain((0..count).map(chord)).collect());
        staves.chain(lids).collect()
    }
}
