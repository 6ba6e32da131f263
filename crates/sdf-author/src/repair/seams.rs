//! Closes hairline cracks: border points that nearly meet, and border points that lie on a border edge.

use std::collections::BTreeMap;

use sdf_fracture::{DisjointSets, Extent, Point, Solid};

use super::report::RepairReport;
use super::weld::{Side, drop_redundant, sides};

/// Cracks narrower than this share of the prop's diagonal are rounding, not modelling.
const HAIRLINE: f64 = 2.0e-5;

pub(super) fn close_seams(soup: &mut Solid, size: f64, report: &mut RepairReport) {
    let reach = HAIRLINE * size;
    let border = Border::of(soup);
    let mut sets = DisjointSets::new(soup.points.len());
    for &point in &border.points {
        let position = soup.points[point as usize];
        for other in border.within(soup, &Extent::of([&position]).grown(reach)) {
            sets.join(point, other);
        }
    }
    let welded = border.points.iter().filter(|&&point| sets.find(point) != point).count();
    let border = if welded > 0 {
        report.vertices_welded += welded as u32;
        for point in soup.triangles.as_flattened_mut() {
            *point = sets.find(*point);
        }
        drop_redundant(soup, report);
        Border::of(soup)
    } else {
        border
    };
    split_t_junctions(soup, &border, reach, report);
}

/// The edges that only one triangle has.
struct Border {
    sides: Vec<Side>,
    /// Their ends, in order along `axis`.
    points: Vec<u32>,
    axis: usize,
}

impl Border {
    fn of(soup: &Solid) -> Self {
        let all = sides(&soup.triangles);
        let sides = Vec::from_iter(
            all.chunk_by(|a, b| a.edge == b.edge).filter(|on_edge| on_edge.len() == 1).flatten().copied(),
        );
        let mut points = Vec::from_iter(sides.iter().flat_map(|side| side.edge));
        points.sort_unstable();
        points.dedup();
        let axis = Extent::of(points.iter().map(|&point| &soup.points[point as usize])).size().imax();
        points.sort_by(|&a, &b| soup.points[a as usize][axis].total_cmp(&soup.points[b as usize][axis]));
        Self { sides, points, axis }
    }

    fn within<'a>(&'a self, soup: &'a Solid, extent: &Extent) -> impl Iterator<Item = u32> + use<'a> {
        let (extent, at) = (*extent, |point: &u32| &soup.points[*point as usize]);
        let first = self.points.partition_point(|point| at(point)[self.axis] < extent.min[self.axis]);
        let slab = self.points[first..]
            .iter()
            .take_while(move |point| at(point)[self.axis] <= extent.max[self.axis]);
        slab.filter(move |point| extent.distance_squared(at(point)) == 0.0).copied()
    }
}

/// Splits a border edge at the points on it, but only where that closes some of it.
fn split_t_junctions(soup: &mut Solid, border: &Border, reach: f64, report: &mut RepairReport) {
    let is_border =
        |a: u32, b: u32| border.sides.binary_search_by_key(&[a.min(b), a.max(b)], |side| side.edge).is_ok();
    let mut chains: BTreeMap<[u32; 2], Vec<u32>> = BTreeMap::new();
    for side in &border.sides {
        let [from, to] = if side.rising { side.edge } else { [side.edge[1], side.edge[0]] };
        let ends = [from, to].map(|end| soup.points[end as usize]);
        let (span, own) = (ends[1] - ends[0], soup.triangles[side.triangle as usize]);
        let share = |point: u32| (soup.points[point as usize] - ends[0]).dot(&span) / span.norm_squared();
        let on_edge = |&point: &u32| {
            let offset: Point = soup.points[point as usize] - ends[0] - span * share(point);
            !own.contains(&point) && share(point) > 0.0 && share(point) < 1.0 && offset.norm() < reach
        };
        let mut chain = Vec::from_iter(border.within(soup, &Extent::of(&ends).grown(reach)).filter(on_edge));
        chain.sort_by(|&a, &b| share(a).total_cmp(&share(b)));
        let chain = [&[from], &chain[..], &[to]].concat();
        if chain.len() > 2 && chain.windows(2).any(|link| is_border(link[0], link[1])) {
            chains.insert([from, to], chain);
        }
    }
    report.t_junctions = chains.len() as u32;
    // New triangles go on the end, so that their other sides get their turn.
    let mut index = 0;
    while index < soup.triangles.len() && !chains.is_empty() {
        let [a, b, c] = soup.triangles[index];
        let split = [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .find_map(|[from, to, apex]| Some((chains.remove(&[from, to])?, apex)));
        let Some((chain, apex)) = split else {
            index += 1;
            continue;
        };
        soup.triangles[index] = [chain[0], chain[1], apex];
        soup.triangles.extend(chain[1..].windows(2).map(|link| [link[0], link[1], apex]));
        soup.origins.resize(soup.triangles.len(), soup.origins[index]);
    }
}
