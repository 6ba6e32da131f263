//! Scatters the points that Voronoi cells grow from.

use sdf_core::Random;

use crate::{Point, Sampler};

/// Tries for each site. More give more even pieces; pure chance leaves slivers beside boulders.
const CANDIDATES: usize = 3;
/// Points drawn for each site that is picked by its distance from somewhere.
const POOL: usize = 60;

/// Up to `count` distinct sites from `draw`, by Mitchell's best-candidate rule.
pub(crate) fn even_sites(count: usize, mut draw: impl FnMut() -> Point) -> Vec<Point> {
    let mut sites: Vec<Point> = Vec::with_capacity(count);
    for _ in 0..count {
        let room =
            |point: &Point| sites.iter().map(|site| (site - point).norm_squared()).fold(f64::MAX, f64::min);
        let candidates = (0..CANDIDATES).map(|_| draw()).map(|point| (room(&point), point));
        let best = candidates.max_by(|a, b| a.0.total_cmp(&b.0));
        sites.extend(best.filter(|(room, _)| *room > 0.0).map(|(_, point)| point));
    }
    sites
}

/// Points inside the solid, nearest to `focus` first.
fn pool_round(inside: &Sampler, count: usize, focus: &Point, random: &mut Random) -> Vec<Point> {
    let mut pool = Vec::from_iter((0..count * POOL).map(|_| inside.draw(random)));
    pool.sort_by(|a, b| (a - focus).norm_squared().total_cmp(&(b - focus).norm_squared()));
    pool
}

/// Half of the sites lie in the eighth of the volume that is nearest to the focus.
pub(super) fn crowded(inside: &Sampler, count: usize, focus: &Point, random: &mut Random) -> Vec<Point> {
    let pool = pool_round(inside, count, focus, random);
    let pick = |site: usize| {
        let share = (site as f64 + random.unit()) / count as f64;
        pool[((share * share * share * (pool.len() - count) as f64) as usize + site).min(pool.len() - 1)]
    };
    (0..count).map(pick).collect()
}

/// A third of the sites are spread evenly; the rest huddle round a few of those.
pub(super) fn clustered(inside: &Sampler, count: usize, random: &mut Random) -> Vec<Point> {
    let mut sites = even_sites(count.div_ceil(3), || inside.draw(random));
    let clusters = (count / 10).clamp(1, 64);
    let mut wanted = count - sites.len();
    for cluster in 0..clusters.min(sites.len()) {
        let members = wanted / (clusters - cluster);
        let pool = pool_round(inside, members * clusters, &sites[cluster], random);
        // The nearest twentieth of the volume, shared among the clusters.
        sites.extend(pool.iter().step_by(POOL / 20).skip(1).take(members));
        wanted -= members;
    }
    sites
}

/// Rings of sites on shared spokes, whose cells look like a spider's web.
pub(super) fn web(
    inside: &Sampler,
    [across, up, through]: [Point; 3],
    count: usize,
    focus: &Point,
    random: &mut Random,
) -> Vec<Point> {
    let flat_distance = |point: &Point| (point - focus).cross(&through).norm();
    let mut distances = Vec::from_iter((0..1000).map(|_| flat_distance(&inside.draw(random))));
    distances.sort_by(f64::total_cmp);
    let rings = ((count as f64 / 3.0).sqrt().round() as usize).max(1);
    let spokes = count.div_ceil(rings);
    let angles =
        Vec::from_iter((0..spokes).map(|spoke| (spoke as f64 + random.between(-0.3, 0.3)) / spokes as f64));
    let site = |index: usize| {
        let share = ((index / spokes) as f64 + 0.6) / (rings as f64 + 0.1);
        let radius = distances[(share * share * 999.0) as usize] * random.between(0.98, 1.02);
        let (sine, cosine) = libm::sincos(angles[index % spokes] * std::f64::consts::TAU);
        focus + (across * cosine + up * sine) * radius
    };
    (0..count).map(site).collect()
}
