//! Puts lids on a surface's holes.

use sdf_fracture::{Origin, Point, Solid, area_vector, outlines, triangulate};

use super::weld::missing_edges;

/// A hole is flat if its rim is within this share of its own width of one plane.
const FLAT: f64 = 0.02;
/// Spanning takes cubic time, so longer rims are filled as if they were flat.
const MAX_SPANNED: usize = 300;
/// A rim surrounds a point if it turns through more than this round it, in radians: most of a whole turn.
const SURROUNDING_TURN: f64 = 1.5 * std::f64::consts::PI;
/// The weight of a chord's length squared beside a triangle's area. It is small, so that it only breaks ties.
const CHORD_WEIGHT: f64 = 1.0e-3;

struct Hole {
    rim: Vec<u32>,
    centre: Point,
    /// Normal times area.
    facing: Point,
}

/// Closes the surface and returns how many holes it had.
pub(super) fn close_holes(surface: &mut Solid) -> u32 {
    let rims = outlines(missing_edges(&surface.triangles));
    let mut holes = Vec::from_iter(rims.into_iter().map(|rim| Hole::new(rim, &surface.points)));
    let count = holes.len() as u32;
    holes.sort_by(|a, b| a.facing.norm_squared().total_cmp(&b.facing.norm_squared()));
    // The largest goes first, so that it can take the rims that lie within it.
    while let Some(hole) = holes.pop() {
        let normal = hole.facing.try_normalize(0.0).unwrap_or_else(Point::y);
        let slack = FLAT * hole.facing.norm().sqrt();
        let level = |other: &Hole| {
            other
                .rim
                .iter()
                .all(|&point| (surface.points[point as usize] - hole.centre).dot(&normal).abs() <= slack)
        };
        if level(&hole) || hole.rim.len() > MAX_SPANNED {
            // The open end of a pipe is one ring, not two discs face to face.
            let is_island = |other: &mut Hole| {
                other.facing.dot(&normal) < 0.0
                    && level(other)
                    && hole.surrounds(other, &normal, &surface.points)
            };
            let islands = Vec::from_iter(holes.extract_if(.., is_island).map(|island| island.rim));
            let rims = [vec![hole.rim], islands].concat();
            surface.triangles.extend(triangulate(&surface.points, &rims, &normal));
        } else {
            span(&surface.points, &hole.rim, &mut surface.triangles);
        }
    }
    surface.origins.resize(surface.triangles.len(), Origin::Fill);
    count
}

impl Hole {
    fn new(rim: Vec<u32>, points: &[Point]) -> Self {
        let centre = rim.iter().map(|&point| points[point as usize]).sum::<Point>() / rim.len() as f64;
        let facing = edges(&rim, points).map(|[from, to]| area_vector(&[centre, from, to])).sum();
        Self { rim, centre, facing }
    }

    fn surrounds(&self, other: &Self, normal: &Point, points: &[Point]) -> bool {
        let probe = points[other.rim[0] as usize];
        let turn = |[from, to]: [Point; 2]| {
            let (from, to) = (from - probe, to - probe);
            libm::atan2(from.cross(&to).dot(normal), from.dot(&to))
        };
        edges(&self.rim, points).map(turn).sum::<f64>() > SURROUNDING_TURN
    }
}

fn edges<'a>(rim: &'a [u32], points: &'a [Point]) -> impl Iterator<Item = [Point; 2]> + 'a {
    rim.iter()
        .zip(rim.iter().cycle().skip(1))
        .map(|(&from, &to)| [points[from as usize], points[to as usize]])
}

/// The triangles of least area across a bent rim (Barequet and Sharir, 1995).
fn span(points: &[Point], rim: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let count = rim.len();
    // For the stretch of rim from `i` to `j`: its least cost, and the third corner of the triangle on that chord.
    let mut best = vec![(0.0, 0); count * count];
    for (i, j) in (2..count).flat_map(|width| (0..count - width).map(move |i| (i, i + width))) {
        let cost = |k: usize| {
            let corners = [i, k, j].map(|corner| points[rim[corner] as usize]);
            // Short chords break the ties among flat fillings.
            let own = area_vector(&corners).norm() + CHORD_WEIGHT * (corners[2] - corners[0]).norm_squared();
            (best[i * count + k].0 + best[k * count + j].0 + own, k)
        };
        best[i * count + j] = (i + 1..j).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
    // Read the triangles back, from the chord that closes the whole rim inwards.
    let mut chords = vec![(0, count - 1)];
    while let Some((i, j)) = chords.pop() {
        if j > i + 1 {
            let k = best[i * count + j].1;
            triangles.push([rim[i], rim[k], rim[j]]);
            chords.extend([(i, k), (k, j)]);
        }
    }
}
