//! Where a hit cracks glass. Every crack divides a region in two, so shards neither overlap nor leave gaps.

use std::f64::consts::{PI, TAU};

use sdf_core::Random;

use super::{Flat, Outline};

/// A crack is left out where it would split off less than this, in m², or a strip narrower than this, in metres.
const MIN_AREA: f64 = 2.0e-6;
const MIN_WIDTH: f64 = 4.0e-4;
/// A spoke strays by up to this share of a wedge, at full irregularity.
const SPOKE_JITTER: f64 = 0.6;
/// That is then held to this, under a half, so that no two spokes swap.
const MAX_SPOKE_JITTER: f64 = 0.45;
/// A ring's crack is shifted, and slanted, by up to this. It is the logarithm of a factor on the radius.
const RING_JITTER: f64 = 0.2;
/// The least and the most slant of the last ring, in the same measure.
const LAST_SLANT: [f64; 2] = [0.3, 0.8];
/// A fork leaves its spoke between these multiples of the last ring's radius.
const FORK_RADIUS: [f64; 2] = [1.0, 2.2];
/// It turns off the spoke by between these shares of the wedge's angle.
const FORK_ANGLE: [f64; 2] = [0.55, 1.1];
/// Added to a die's distance from the hit, in widths of the pane. The less it is, the finer the dice near the hit.
const DICE_EVENNESS: f64 = 0.35;
/// A die under this many times the wanted area is left whole, as its halves would be farther from it.
const LARGEST_DIE: f64 = 1.4;
/// A die's crack is off square by up to this slope.
const DICE_SKEW: f64 = 0.6;
/// It is off the middle by up to this share of the die's length.
const DICE_OFFSET: f64 = 0.08;

/// Radial and ring cracks round one point.
#[derive(Clone, Copy, Debug)]
pub struct Web {
    /// Where the hit landed.
    pub centre: Flat,
    /// Cracks that run outwards until they meet an edge or an older crack.
    pub spokes: u32,
    /// Cracks across each wedge, ever farther apart.
    pub rings: u32,
    /// The radii of the first and the last ring, in metres.
    pub radii: [f64; 2],
    /// From 0 for a regular web to 1.
    pub irregularity: f64,
}

/// Makes the cracks of one hit.
pub struct Cracker {
    random: Random,
    /// The name of the next crack. Start the next hit on the pane from here.
    pub next_crack: u32,
    /// How many more shards there may be.
    room: usize,
}

fn heading(angle: f64) -> Flat {
    let (sine, cosine) = libm::sincos(angle);
    Flat::new(cosine, sine)
}

impl Cracker {
    /// A cracker that adds at most `room` shards to those that it is given.
    pub fn new(random: Random, next_crack: u32, room: usize) -> Self {
        Self { random, next_crack, room }
    }

    /// The regions to the right and to the left of a new crack.
    fn crack(&mut self, regions: Vec<Outline>, point: &Flat, direction: &Flat) -> [Vec<Outline>; 2] {
        let name = self.next_crack;
        let mut sides = [Vec::new(), Vec::new()];
        self.next_crack += 1;
        for region in regions {
            let left = |at: Flat| direction.perp(&(at - point)) > 0.0;
            let spans = region.corners().any(left) && !region.corners().all(left);
            let halves = spans.then(|| region.cut(point, direction, name)).filter(|halves| {
                let valid =
                    |shard: &Outline| shard.area() > MIN_AREA.max(MIN_WIDTH * shard.perimeter() / 2.0);
                halves.iter().all(|half| !half.is_empty() && half.iter().all(valid))
                    && halves[0].len() + halves[1].len() <= self.room + 1
            });
            match halves {
                Some(halves) => {
                    self.room -= halves[0].len() + halves[1].len() - 1;
                    for (side, half) in sides.iter_mut().zip(halves) {
                        // Most cracks cross one region, and its lists then serve as they are.
                        if side.is_empty() { *side = half } else { side.extend(half) }
                    }
                }
                // The crack stops short of this region, which goes whole to the side that its middle is on.
                None => sides[usize::from(left(region.centroid()))].push(region),
            }
        }
        sides
    }

    /// Cracks plate or laminated glass.
    pub fn web(&mut self, regions: Vec<Outline>, web: &Web) -> Vec<Outline> {
        // A crack is a whole line. So the first makes two spokes, and the rest each cut a wedge off one half.
        let start = self.random.between(0.0, TAU);
        let per_half = web.spokes.div_ceil(2).max(2);
        let [behind, ahead] = self.crack(regions, &web.centre, &heading(start));
        // Spokes first and rings from the inside out, so that running out of room loses the least.
        let mut wedges = Vec::new();
        for (mut rest, from) in [(ahead, start), (behind, start + PI)] {
            let mut previous = from;
            for spoke in 1..per_half {
                let angle = from
                    + PI * (f64::from(spoke)
                        + web.irregularity
                            * self
                                .random
                                .between(-SPOKE_JITTER, SPOKE_JITTER)
                                .clamp(-MAX_SPOKE_JITTER, MAX_SPOKE_JITTER))
                        / f64::from(per_half);
                let wedge;
                [wedge, rest] = self.crack(rest, &web.centre, &heading(angle));
                wedges.push((wedge, [previous, angle]));
                previous = angle;
            }
            wedges.push((rest, [previous, from + PI]));
        }
        let growth = libm::pow(web.radii[1] / web.radii[0], 1.0 / f64::from(web.rings.max(2) - 1));
        let (mut shards, mut radius) = (Vec::new(), web.radii[0]);
        let spokes = Vec::from_iter(wedges.iter().map(|(_, sides)| sides.map(heading)));
        for ring in 1..=web.rings {
            for ((wedge, _), spokes) in wedges.iter_mut().zip(&spokes) {
                // The last ring crosses steeply, which gives what stays in the frame its points.
                let slant = if ring == web.rings {
                    self.random.between(LAST_SLANT[0], LAST_SLANT[1]).copysign(self.random.between(-1.0, 1.0))
                } else {
                    self.random.between(-RING_JITTER, RING_JITTER)
                };
                let shift = self.random.between(-RING_JITTER, RING_JITTER);
                // A hit at an edge has most of its wedges outside the pane.
                if wedge.is_empty() {
                    self.next_crack += 1;
                    continue;
                }
                let [from, to] = [(spokes[0], slant), (spokes[1], -slant)].map(|(spoke, slant)| {
                    web.centre + spoke * radius * libm::exp(web.irregularity * (shift + slant))
                });
                let [outer, inner] = self.crack(std::mem::take(wedge), &from, &(to - from));
                *wedge = outer;
                shards.extend(inner);
            }
            radius *= growth;
        }
        for (wedge, sides) in wedges {
            shards.extend(self.fork(wedge, sides, web));
        }
        shards
    }

    /// A running crack forks at a sharp angle, which is what leaves daggers.
    fn fork(&mut self, wedge: Vec<Outline>, [low, high]: [f64; 2], web: &Web) -> Vec<Outline> {
        if wedge.is_empty() || self.random.unit() >= web.irregularity {
            return wedge;
        }
        let (side, other) = if self.random.unit() < 0.5 { (low, high) } else { (high, low) };
        let root =
            web.centre + heading(side) * (web.radii[1] * self.random.between(FORK_RADIUS[0], FORK_RADIUS[1]));
        let angle = side + (other - side) * self.random.between(FORK_ANGLE[0], FORK_ANGLE[1]);
        self.crack(wedge, &root, &heading(angle)).into_iter().flatten().collect()
    }

    /// Cracks tempered glass into dice of about `size` metres, finer near `centre`, or as small as there is room for.
    pub fn dice(&mut self, regions: Vec<Outline>, centre: &Flat, size: f64) -> Vec<Outline> {
        let width = regions.iter().map(Outline::area).sum::<f64>().sqrt();
        // The bits of positive numbers sort as the numbers do.
        let urgency = |region: &Outline| {
            (region.area() / (DICE_EVENNESS + (region.centroid() - centre).norm() / width)).to_bits()
        };
        let mut open = std::collections::BTreeMap::from_iter(
            regions.into_iter().zip(0..).map(|(region, order)| ((urgency(&region), order), region)),
        );
        let (mut done, mut order) = (Vec::new(), open.len());
        while let Some((_, region)) = open.pop_last() {
            if self.room == 0 || region.area() < LARGEST_DIE * size * size {
                done.push(region);
                continue;
            }
            let middle = region.centroid();
            let farthest = |from: Flat| {
                region
                    .corners()
                    .max_by(|a, b| (a - from).norm_squared().total_cmp(&(b - from).norm_squared()))
                    .unwrap_or(from)
            };
            // Cracking across its length keeps dice from becoming strips.
            let length = farthest(farthest(middle)) - farthest(middle);
            let across = Flat::new(-length.y, length.x) + length * self.random.between(-DICE_SKEW, DICE_SKEW);
            let point = middle + length * self.random.between(-DICE_OFFSET, DICE_OFFSET);
            let halves = Vec::from_iter(self.crack(vec![region], &point, &across).into_iter().flatten());
            if halves.len() == 1 {
                done.extend(halves);
                continue;
            }
            for half in halves {
                order += 1;
                open.insert((urgency(&half), order), half);
            }
        }
        done
    }
}
