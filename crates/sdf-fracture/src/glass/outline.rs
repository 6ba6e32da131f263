//! A flat region of any shape, and cutting it along a line.

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use crate::{Point, outlines, triangulate};

/// A point in a pane's plane, in metres.
pub type Flat = Vector2<f64>;

/// Names for edges that are no crack: one in the frame, and the rim of a hole that the pane was made with.
pub(crate) const FRAMED: u32 = u32::MAX;
pub(crate) const FREE: u32 = u32::MAX - 1;
/// Corners nearer than this are one, in metres.
const SAME_CORNER: f64 = 1.0e-8;
/// A loop round less than this is left over from a cut through a corner, in m².
const NO_AREA: f64 = 1.0e-13;

/// The most corners that are read: a pane's own, and as many again where cracks cross its edges.
const MAX_CORNERS: usize = 8192;

/// A corner, with the name of the edge that leaves it. The two sides of a crack have one name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Corner {
    pub(crate) at: Flat,
    pub(crate) edge: u32,
}

/// One connected region: its rim anticlockwise, then its holes clockwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub(crate) loops: Vec<Vec<Corner>>,
}

pub(crate) fn loop_edges(corners: &[Corner]) -> impl Iterator<Item = (Corner, Flat)> + '_ {
    // Most of a crack's time is spent here, and an iterator that cycles is much slower than an index.
    let next = |index: usize| if index + 1 < corners.len() { index + 1 } else { 0 };
    corners.iter().enumerate().map(move |(index, from)| (*from, corners[next(index)].at))
}

/// Positive if it runs anticlockwise.
pub(crate) fn loop_area(corners: &[Corner]) -> f64 {
    loop_edges(corners).map(|(from, to)| (from.at - corners[0].at).perp(&(to - corners[0].at))).sum::<f64>()
        / 2.0
}

/// Whether a ray from the point along X crosses the loop an odd number of times.
pub(crate) fn loop_surrounds(corners: &[Corner], point: &Flat) -> bool {
    let crosses = |(from, to): &(Corner, Flat)| {
        let rises = to.y > point.y;
        (from.at.y > point.y) != rises && ((to - from.at).perp(&(point - from.at)) > 0.0) == rises
    };
    loop_edges(corners).filter(crosses).count() % 2 == 1
}

/// A point that is inside a loop with an area, and on none of its edges.
fn point_inside(corners: &[Corner]) -> Flat {
    // A line along X through the widest gap between the corners' heights passes through no corner.
    let mut heights = Vec::from_iter(corners.iter().map(|corner| corner.at.y));
    heights.sort_by(f64::total_cmp);
    let y = middle_of_widest(heights.windows(2));
    let crossing = loop_edges(corners).filter(|(from, to)| (from.at.y > y) != (to.y > y));
    let mut crossings =
        Vec::from_iter(crossing.map(|(from, to)| from.at.lerp(&to, (y - from.at.y) / (to.y - from.at.y)).x));
    crossings.sort_by(f64::total_cmp);
    // It goes in at one crossing, and out at the next.
    Flat::new(middle_of_widest(crossings.chunks_exact(2)), y)
}

fn middle_of_widest<'a>(spans: impl Iterator<Item = &'a [f64]>) -> f64 {
    let widest = spans.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or(0.0, |span| span[0].midpoint(span[1]))
}

impl Outline {
    /// The regions that loops bound, each hole going to the smallest rim round it.
    pub(crate) fn regions(loops: impl IntoIterator<Item = Vec<Corner>>) -> Vec<Self> {
        let (mut regions, mut holes) = (Vec::new(), Vec::new());
        for mut corners in loops {
            // Of two corners in one place the second stays, since its edge is the real one.
            corners.reverse();
            corners.dedup_by(|a, b| (a.at - b.at).amax() < SAME_CORNER);
            corners.reverse();
            if let [first, .., last] = corners[..]
                && (first.at - last.at).amax() < SAME_CORNER
            {
                corners.pop();
            }
            match loop_area(&corners) {
                area if area > NO_AREA => regions.push(Self { loops: vec![corners] }),
                area if area < -NO_AREA => holes.push(corners),
                _ => {}
            }
        }
        for hole in holes {
            // Any of its edges may lie along a rim, so the point is taken from well inside it. That may also be in an
            // island of glass within the hole, whose rim is too small to be the one.
            let (probe, least) = (point_inside(&hole), -loop_area(&hole) - NO_AREA);
            let holds = |rim: &[Corner]| loop_area(rim) >= least && loop_surrounds(rim, &probe);
            let around = regions.iter_mut().filter(|region| holds(&region.loops[0]));
            if let Some(region) =
                around.min_by(|a, b| loop_area(&a.loops[0]).total_cmp(&loop_area(&b.loops[0])))
            {
                region.loops.push(hole);
            }
        }
        // Cuts along every edge of a hole leave a rim with nothing but the hole in it.
        regions.retain(|region| region.loops.len() == 1 || region.area() > NO_AREA);
        regions
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Corner, Flat)> + '_ {
        self.loops.iter().flat_map(|corners| loop_edges(corners))
    }

    /// Every corner.
    pub fn corners(&self) -> impl Iterator<Item = Flat> + '_ {
        self.loops.iter().flatten().map(|corner| corner.at)
    }

    /// Whether it is safe to cut, for one that was read from bytes.
    pub fn is_valid(&self) -> bool {
        let in_range =
            self.corners().all(|at| at.iter().all(|part| part.abs() <= sdf_core::MAX_COORDINATE.into()));
        in_range
            && self.corners().count() <= MAX_CORNERS
            && self.loops.iter().all(|ring| ring.len() >= 3)
            && self.area() > 0.0
    }

    /// In m².
    pub fn area(&self) -> f64 {
        self.loops.iter().map(|corners| loop_area(corners)).sum()
    }

    pub(crate) fn perimeter(&self) -> f64 {
        self.edges().map(|(from, to)| (to - from.at).norm()).sum()
    }

    /// The middle of its area.
    pub fn centroid(&self) -> Flat {
        let origin = self.loops[0][0].at;
        let moment =
            self.edges().map(|(from, to)| (from.at - origin, to - origin)).map(|(a, b)| (a + b) * a.perp(&b));
        origin + moment.sum::<Flat>() / (6.0 * self.area())
    }

    /// Its nearest point to `point`, which is itself if it is inside.
    pub fn nearest(&self, point: &Flat) -> Flat {
        if self.loops.iter().filter(|corners| loop_surrounds(corners, point)).count() % 2 == 1 {
            return *point;
        }
        let on_edges = self.edges().map(|(from, to)| {
            from.at.lerp(
                &to,
                ((point - from.at).dot(&(to - from.at)) / (to - from.at).norm_squared()).clamp(0.0, 1.0),
            )
        });
        let measured = on_edges.map(|at| ((at - point).norm_squared(), at));
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(*point, |(_, at)| at)
    }

    /// The same region with each axis multiplied by a positive factor.
    #[must_use]
    pub fn stretched(&self, factors: &Flat) -> Self {
        let mut stretched = self.clone();
        for corner in stretched.loops.iter_mut().flatten() {
            corner.at.component_mul_assign(factors);
        }
        stretched
    }

    /// What lies to the right and to the left of the line through `point` along `direction`. New edges are named `crack`.
    ///
    /// A corner is on one side or the other, never on the line, so the areas add up whatever the rounding.
    pub(crate) fn cut(&self, point: &Flat, direction: &Flat, crack: u32) -> [Vec<Self>; 2] {
        let height = |at: &Flat| direction.perp(&(at - point));
        let crossing = |from: &Flat, to: &Flat| from.lerp(to, height(from) / (height(from) - height(to)));
        let crosses = |(from, to): &(Corner, Flat)| (height(&from.at) > 0.0) != (height(to) > 0.0);
        // One loop that leaves once, as a convex shard does, is in order already and needs no links.
        let is_in_order = self.loops.len() == 1 && loop_edges(&self.loops[0]).filter(crosses).count() <= 2;
        [false, true].map(|left| {
            let inside = |at: &Flat| (height(at) > 0.0) == left;
            let (mut corners, mut links) = (Vec::with_capacity(self.loops[0].len() + 1), Vec::new());
            let (mut exits, mut entries) = (Vec::new(), Vec::new());
            // Keep the corners on this side, and add one where an edge crosses. The edge that leaves an exit
            // is the crack.
            for ring in &self.loops {
                let first = corners.len() as u32;
                for (from, to) in loop_edges(ring) {
                    if inside(&from.at) {
                        corners.push(from);
                    }
                    if inside(&from.at) != inside(&to) {
                        let (ends, edge) =
                            if inside(&to) { (&mut entries, from.edge) } else { (&mut exits, crack) };
                        if !is_in_order {
                            ends.push(corners.len() as u32);
                        }
                        corners.push(Corner { at: crossing(&from.at, &to), edge });
                    }
                }
                if is_in_order {
                    return Self::regions([corners]);
                }
                // Every corner but an exit leads on to the next of its ring.
                let end = corners.len() as u32;
                links.extend(
                    (first..end)
                        .filter(|corner| !exits.contains(corner))
                        .map(|corner| [corner, if corner + 1 < end { corner + 1 } else { first }]),
                );
            }
            // Along the line, exits and entries alternate.
            let along = |corner: &u32| direction.dot(&corners[*corner as usize].at);
            exits.sort_by(|a, b| along(a).total_cmp(&along(b)));
            entries.sort_by(|a, b| along(a).total_cmp(&along(b)));
            links.extend(exits.into_iter().zip(entries).map(|(exit, entry)| [exit, entry]));
            Self::regions(
                outlines(links)
                    .into_iter()
                    .map(|ring| ring.into_iter().map(|corner| corners[corner as usize]).collect()),
            )
        })
    }

    fn is_convex(&self) -> bool {
        let rim = &self.loops[0];
        self.loops.len() == 1
            && (0..rim.len())
                .all(|corner| turns_left([0, 1, 2].map(|step| rim[(corner + step) % rim.len()].at)))
    }

    /// Anticlockwise triangles that fill it, as indices into [`Outline::corners`].
    pub(crate) fn triangles(&self) -> Vec<[u32; 3]> {
        if self.is_convex() {
            return (2..self.loops[0].len() as u32).map(|last| [0, last - 1, last]).collect();
        }
        let points = Vec::from_iter(self.corners().map(|at| Point::new(at.x, at.y, 0.0)));
        let mut numbers = 0..;
        let rings = Vec::from_iter(self.loops.iter().map(|ring| numbers.by_ref().take(ring.len()).collect()));
        triangulate(&points, &rings, &Point::z())
    }

    /// Convex polygons that fill it: its triangles, joined wherever that leaves no dent (Hertel and Mehlhorn, 1983).
    pub(crate) fn convex_parts(&self) -> Vec<Vec<Flat>> {
        let corners = Vec::from_iter(self.corners());
        if self.is_convex() {
            return vec![corners];
        }
        let triangles = self.triangles();
        // The triangles that are not yet in a part, by each of their directed edges.
        let mut apex_over = std::collections::BTreeMap::from_iter(
            triangles.iter().flat_map(|&[a, b, c]| [([a, b], c), ([b, c], a), ([c, a], b)]),
        );
        let mut take = |[from, to]: [u32; 2], fits: &dyn Fn(u32) -> bool| {
            let apex = apex_over.get(&[from, to]).copied().filter(|&apex| fits(apex))?;
            for edge in [[from, to], [to, apex], [apex, from]] {
                apex_over.remove(&edge);
            }
            Some(apex)
        };
        let mut parts = Vec::new();
        for [a, b, _] in triangles {
            let Some(c) = take([a, b], &|_| true) else { continue };
            // Grow the part across each side in turn, for as long as both ends of that side stay convex.
            let (mut part, mut side) = (vec![a, b, c], 0);
            while side < part.len() {
                let [before, from, to, after] =
                    [part.len() - 1, 0, 1, 2].map(|step| part[(side + step) % part.len()]);
                let convex = |apex: u32| {
                    [[before, from, apex], [apex, to, after]]
                        .into_iter()
                        .all(|turn| turns_left(turn.map(|corner| corners[corner as usize])))
                };
                match take([to, from], &convex) {
                    Some(apex) => part.insert(side + 1, apex),
                    None => side += 1,
                }
            }
            parts.push(part.into_iter().map(|corner| corners[corner as usize]).collect());
        }
        parts
    }
}

/// Or goes straight on.
fn turns_left([a, b, c]: [Flat; 3]) -> bool {
    (b - a).perp(&(c - b)) >= -NO_AREA
}

#[cfg(test)]
mod tests;
