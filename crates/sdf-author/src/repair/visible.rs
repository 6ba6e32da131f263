//! The surface that an artist meant to be seen. A lid or a filling that would bury it is wrong.

use sdf_core::{Purpose, Random};
use sdf_fracture::{Field, Point, Solid, area_vector};

use super::winding::OUTSIDE;

/// Points tried on the source.
const SAMPLES: usize = 2000;
/// How far in front of the surface they lie, as a share of the prop's diagonal.
const CLEARANCE: f64 = 0.0025;
/// A smaller share of the visible surface than this is the winding number's own doubt where parts meet.
const NEGLIGIBLE: f64 = 0.002;
/// The rays tried from a point, in as many directions.
const RAYS: usize = 64;

/// Points in open air, just in front of the source's surface, each with its triangle of the soup.
pub(super) struct Visible(Vec<(Point, u32)>);

impl Visible {
    pub(super) fn new(soup: &Solid, source: &Field) -> Self {
        let clearance = CLEARANCE * soup.extent().diagonal();
        let in_front =
            spread_over(soup, SAMPLES).map(|spot| (spot.point + spot.normal * clearance, spot.triangle));
        Self(in_front.filter(|(point, _)| source.winding_number(point) < OUTSIDE).collect())
    }

    /// The points that lie inside the solid.
    pub(super) fn buried_in(&self, solid: &Solid) -> Vec<(Point, u32)> {
        let (extent, field) = (solid.extent(), std::cell::LazyCell::new(|| Field::new(solid.faces())));
        let inside =
            |point: &Point| extent.distance_squared(point) == 0.0 && field.winding_number(point) > 0.5;
        self.0.iter().filter(|(point, _)| inside(point)).copied().collect()
    }

    /// What share of the visible surface this many points stand for.
    pub(super) fn share(&self, points: usize) -> f64 {
        points as f64 / self.0.len().max(1) as f64
    }

    /// The share of the visible surface that lies inside the solid.
    pub(super) fn share_in(&self, solid: &Solid) -> f64 {
        self.share(self.buried_in(solid).len())
    }
}

/// Whether a straight line leads from the point out of the prop.
pub(super) fn sees_out(point: &Point, source: &Field) -> bool {
    let mut random = Random::new(0, Purpose::Probe, [4, 0]);
    (0..RAYS).any(|_| source.escapes(point, &random.in_ball()))
}

/// The items to give up, worst first, so that the rest together bury next to nothing.
pub(super) fn worst_buriers(shares: impl IntoIterator<Item = (usize, f64)>) -> Vec<usize> {
    let mut shares = Vec::from_iter(shares);
    shares.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut buried = 0.0;
    let too_much = shares.into_iter().filter(|(_, share)| {
        buried += share;
        buried > NEGLIGIBLE
    });
    too_much.map(|(item, _)| item).collect()
}

/// A place on a surface.
pub(super) struct Spot {
    pub(super) point: Point,
    pub(super) normal: Point,
    triangle: u32,
}

/// About `count` places spread evenly over a surface.
pub(super) fn spread_over(surface: &Solid, count: usize) -> impl Iterator<Item = Spot> + '_ {
    let total = surface.area();
    let reached = move |area: f64| (area / total * count as f64 + 0.5) as usize;
    let mut passed = 0.0;
    surface.faces().zip(0..).flat_map(move |(corners, triangle)| {
        let (facing, first) = (area_vector(&corners), reached(passed));
        passed += facing.norm();
        (first..reached(passed)).map(move |index| {
            // The plastic number's sequence, folded into the triangle.
            let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (0.3 + step * index as f64).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            let [a, b, c] = corners;
            Spot { point: a + (b - a) * u + (c - a) * v, normal: facing.normalize(), triangle }
        })
    })
}
