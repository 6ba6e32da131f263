//! Scatters the points that Voronoi cells grow from.

use sdf_core::Random;

use crate::{Point, Sampler};

/// Tries for each site. More give more even pieces; pure chance leaves slivers beside boulders.
const CANDIDATES: usize = 3;
/// Points drawn for each site that is picked by its distance from somewhere.
const POOL: usize = 60;
/// One site in this many is spread evenly, in the clustered pattern.
const SITES_PER_SPREAD_SITE: usize = 3;
/// There is one cluster for this many sites.
const SITES_PER_CLUSTER: usize = 10;
/// The most clusters. Each draws and sorts a pool of its own.
const MAX_CLUSTERS: usize = 64;
/// The clusters together fill one part in this many of the volume.
const CLUSTER_TIGHTNESS: usize = 20;
/// Points drawn to learn how much of the solid lies within each radius of a web's focus.
const RADIUS_SAMPLES: usize = 1000;
/// A web has about this many spokes for each ring.
const SPOKES_PER_RING: f64 = 3.0;
/// A spoke strays by up to this share of the angle between two, so that no two swap.
const SPOKE_JITTER: f64 = 0.3;
/// A site's radius is multiplied by a number in this range, so that no four lie on one circle.
const RADIUS_JITTER: [f64; 2] = [0.98, 1.02];
/// Where a site lies in its ring, from 0 at the inner edge to 1 at the outer.
const PLACE_IN_RING: f64 = 0.6;
/// The room that is left outside the last ring, in rings.
const OUTER_MARGIN: f64 = 0.1;

/// Up to `count` distinct sites from `draw`, by Mitchell's best-candidate rule.
pub(crate) fn even_sites(count: usize, mut draw: impl FnMut() -> Point) -> Vec<Point> {
    let mut sites: Vec<Point> = Vec::with_capacity(count);
    for _ in 0..count {
        let room =
            |point: &Point| sites.iter().map(|site| (site - point).norm_squared()).fold(f64::MAX, f64::min);
        let candidates = (0..CANDIDATES).map(|_| draw()).map(|point| (room(&point), point));
        let best = candidates.max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((room, point)) = best
            && room > 0.0
        {
            sites.push(point);
        }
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
        // Cubing the share crowds the picks at the near end. Adding `site` keeps them distinct.
        pool[((share * share * share * (pool.len() - count) as f64) as usize + site).min(pool.len() - 1)]
    };
    (0..count).map(pick).collect()
}

/// A third of the sites are spread evenly; the rest huddle round a few of those.
pub(super) fn clustered(inside: &Sampler, count: usize, random: &mut Random) -> Vec<Point> {
    let mut sites = even_sites(count.div_ceil(SITES_PER_SPREAD_SITE), || inside.draw(random));
    let clusters = (count / SITES_PER_CLUSTER).clamp(1, MAX_CLUSTERS);
    let mut wanted = count - sites.len();
    for cluster in 0..clusters.min(sites.len()) {
        let members = wanted / (clusters - cluster);
        let pool = pool_round(inside, members * clusters, &sites[cluster], random);
        sites.extend(pool.iter().step_by(POOL / CLUSTER_TIGHTNESS).skip(1).take(members));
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
    let mut distances = Vec::from_iter((0..RADIUS_SAMPLES).map(|_| flat_distance(&inside.draw(random))));
    distances.sort_by(f64::total_cmp);
    let rings = ((count as f64 / SPOKES_PER_RING).sqrt().round() as usize).max(1);
    let spokes = count.div_ceil(rings);
    let angles = Vec::from_iter(
        (0..spokes).map(|spoke| (spoke as f64 + random.between(-SPOKE_JITTER, SPOKE_JITTER)) / spokes as f64),
    );
    let site = |index: usize| {
        let share = ((index / spokes) as f64 + PLACE_IN_RING) / (rings as f64 + OUTER_MARGIN);
        let radius = distances[(share * share * (RADIUS_SAMPLES - 1) as f64) as usize]
            * random.between(RADIUS_JITTER[0], RADIUS_JITTER[1]);
        let (sine, cosine) = libm::sincos(angles[index % spokes] * std::f64::consts::TAU);
        focus + (across * cosine + up * sine) * radius
    };
    (0..count).map(site).collect()
}
