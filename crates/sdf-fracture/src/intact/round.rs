//! Finds what is meant to be round, however few sides it was modelled with, and gives it hulls that roll.
//!
//! A round hull has many flat sides. Unlike a true cylinder it takes any scale, any engine can use it, and it comes
//! to rest, as each side that it rolls over takes a little of its speed.

use std::f64::consts::PI;

use super::air::Air;
use super::budget::CLOUD_CORNERS;
use super::convex::Convex;
use super::feet;
use super::probe::Scale;
use crate::geometry::{circle, span, tangents};
use crate::hull::MAX_CORNERS;
use crate::{Field, Hull, Point};

/// A shape is round if its reach varies round it by less than this share of its radius. An octagon's varies by 0.08,
/// and a hexagon's by 0.14.
const OUT_OF_ROUND: f64 = 0.125;
/// Directions round the axis in which that is measured.
const BEARINGS: usize = 40;
/// The slopes at which it is measured, each as its parts away from the axis and along it.
const SLOPES: [[f64; 2]; 3] = [[1.0, 0.0], [0.8, 0.6], [0.8, -0.6]];
/// A part with less than this share of the prop's radius never touches the ground as it rolls, and is left as it is.
const WIDE: f64 = 0.6;
/// The most sides of a round hull. With these it rolls down a slope of 4°.
const MAX_SIDES: usize = 48;
/// The most rings of corners along it, which leaves it 32 sides.
const MAX_RINGS: usize = 8;
/// A ring is added only if the outline strays farther than this without it, in cells.
const WORTH_A_RING: f64 = 0.5;
/// A belly that stands out by less than this share of its radius is rolled on as if it were straight.
const SLIGHT_BELLY: f64 = 0.06;
/// Rings of a ball from pole to pole. They have as many corners as a hull can.
const BALL_RINGS: usize = 14;
/// What stands on a base wider than this share of its radius is a pot or a pumpkin, and no ball.
const BALL_BASE: f64 = 0.25;
/// A vessel's mouth is wide if this share of its inside has a straight way out along the axis.
const WIDE_MOUTH: f64 = 0.6;
/// An axis is upright if the cosine between it and the vertical is above this: within 8°.
const UPRIGHT: f64 = 0.99;

/// The line that a prop is round about.
pub(super) struct Axis {
    centre: Point,
    along: Point,
    /// Square to it and to each other. The first points down, unless the axis is upright.
    across: [Point; 2],
    /// The prop's mean reach from it, in metres.
    radius: f64,
}

/// A ring of corners, in metres from the axis's centre.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    along: f64,
    radius: f64,
}

impl Axis {
    /// `None` if the hull of the points is not round.
    pub(super) fn of(points: &[Point]) -> Option<Self> {
        let hull = Hull::around(points, MAX_CORNERS)?;
        let (mass, corners) = (hull.mass(1.0), hull.to_solid().points);
        // The prop's own axes come first, as they are exact. A barrel as tall as it is wide has no principal one.
        let [longest, _, thinnest] = mass.axes();
        [Point::y(), Point::x(), Point::z(), longest, thinnest].into_iter().find_map(|along| {
            let down = (along * along.y - Point::y()).try_normalize(1.0 - UPRIGHT);
            let across = down.map_or_else(|| tangents(&along), |down| [down, along.cross(&down)]);
            let axis = Self { centre: mass.centre().cast(), along, across, radius: 0.0 };
            Some(Self { radius: axis.radius_if_round(&corners)?, ..axis })
        })
    }

    pub(super) fn frame(&self) -> [Point; 3] {
        [self.along, self.across[0], self.across[1]]
    }

    pub(super) fn is_upright(&self) -> bool {
        self.along.y.abs() > UPRIGHT
    }

    /// A point on the axis and the prop's mean reach from it, if the axis is exactly vertical.
    pub(super) fn vertical(&self) -> Option<(Point, f64)> {
        (self.along == Point::y()).then_some((self.centre, self.radius))
    }

    fn outward(&self, [first, second]: [f64; 2]) -> Point {
        self.across[0] * first + self.across[1] * second
    }

    /// The way from the axis to a point, square to it.
    fn offset(&self, point: &Point) -> Point {
        let offset = point - self.centre;
        offset - self.along * offset.dot(&self.along)
    }

    /// The cloud's mean reach from the axis, if that is about the same all round.
    fn radius_if_round(&self, cloud: &[Point]) -> Option<f64> {
        let reaches = |[out, along]: [f64; 2]| {
            let ways =
                circle(BEARINGS, 0.0).map(move |bearing| self.outward(bearing) * out + self.along * along);
            ways.map(|way| reach(cloud, &self.centre, &way))
        };
        let radius = reaches(SLOPES[0]).sum::<f64>() / BEARINGS as f64;
        let is_even = |(least, most): (f64, f64)| most - least < OUT_OF_ROUND * radius;
        SLOPES.into_iter().all(|slope| is_even(span(reaches(slope)))).then_some(radius)
    }

    /// Drops the probes inside a vessel with a neck. Keeping it open would take a dozen hulls, for little that fits in.
    pub(super) fn close_narrow_mouth(&self, air: &mut Air, field: &Field) {
        let is_inside = |point: &Point| {
            !field.escapes(point, &self.offset(point).try_normalize(0.0).unwrap_or(self.across[0]))
        };
        let sees_out =
            |point: &Point| field.escapes(point, &self.along) || field.escapes(point, &-self.along);
        let (inside, outside): (Vec<_>, _) = air.probes.drain(..).partition(|probe| is_inside(&probe.centre));
        air.probes = outside;
        if inside.iter().filter(|probe| sees_out(&probe.centre)).count() as f64
            >= WIDE_MOUTH * inside.len() as f64
        {
            air.probes.extend(inside);
            air.probes.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        }
    }

    fn ring(&self, point: &Point) -> Ring {
        Ring { along: (point - self.centre).dot(&self.along), radius: self.offset(point).norm() }
    }

    /// The half step puts a flat underneath.
    fn corners(&self, ring: Ring, sides: usize) -> impl Iterator<Item = Point> + '_ {
        circle(sides, 0.5)
            .map(move |bearing| self.centre + self.along * ring.along + self.outward(bearing) * ring.radius)
    }

    /// The rings of the round hull of a cloud, in order. `None` if it is not round, or is too narrow to matter.
    pub(super) fn outline(&self, cloud: &[Point], scale: Scale) -> Option<Vec<Ring>> {
        let radius = self.radius_if_round(cloud).filter(|&radius| radius >= WIDE * self.radius)?;
        self.rings(cloud, radius, scale)
    }

    /// `radius` is the cloud's mean reach.
    fn rings(&self, cloud: &[Point], radius: f64, scale: Scale) -> Option<Vec<Ring>> {
        let mut rings = few_rings(&Vec::from_iter(cloud.iter().map(|point| self.ring(point))), scale)?;
        level_belly(&mut rings);
        // Between the corners and the flats of the model, so that it neither floats nor sinks by much.
        let shrink = (radius / span(rings.iter().map(|ring| ring.radius)).1).min(1.0);
        Some(rings.into_iter().map(|ring| Ring { radius: ring.radius * shrink, ..ring }).collect())
    }

    /// The round hull of a part, if it has an [`Axis::outline`].
    pub(super) fn rounded(&self, cloud: &[Point], scale: Scale) -> Option<Hull> {
        self.hull_of(self.outline(cloud, scale)?)
    }

    /// The round hull of a part that is round, however narrow it is.
    pub(super) fn turned(&self, cloud: &[Point], scale: Scale) -> Option<Hull> {
        self.hull_of(self.rings(cloud, self.radius_if_round(cloud)?, scale)?)
    }

    fn hull_of(&self, rings: Vec<Ring>) -> Option<Hull> {
        // A multiple of four keeps it the same from every side.
        let sides = MAX_SIDES.min(MAX_CORNERS / rings.len() / 4 * 4);
        Hull::around(
            &Vec::from_iter(rings.into_iter().flat_map(|ring| self.corners(ring, sides))),
            MAX_CORNERS,
        )
    }

    /// A part that does not go right round, such as a stave of a bucket, with its outer side on the prop's outline.
    pub(super) fn arched(&self, cloud: &[Point], whole: &[Ring]) -> Vec<Point> {
        let outline_at = |along: f64| {
            let place = whole.partition_point(|ring| ring.along < along).clamp(1, whole.len() - 1);
            let (from, to) = (whole[place - 1], whole[place]);
            let share = ((along - from.along) / (to.along - from.along).max(f64::EPSILON)).clamp(0.0, 1.0);
            Ring { along, radius: from.radius + (to.radius - from.radius) * share }
        };
        // The model's corners are drawn in to the outline.
        let mut arched = Vec::from_iter(cloud.iter().map(|point| {
            let ring = self.ring(point);
            let excess = ring.radius - outline_at(ring.along).radius;
            if excess > 0.0 { point - self.offset(point) * (excess / ring.radius) } else { *point }
        }));
        // And its flats are filled out to it.
        let Some(hull) = Hull::around(cloud, CLOUD_CORNERS) else { return arched };
        let (hull, (low, high)) =
            (Convex::new(&hull), span(cloud.iter().map(|point| self.ring(point).along)));
        let between = whole.iter().copied().filter(|ring| ring.along > low && ring.along < high);
        let corners =
            between.chain([low, high].map(outline_at)).flat_map(|ring| self.corners(ring, MAX_SIDES));
        arched.extend(corners.filter(|corner| hull.touches(corner, OUT_OF_ROUND / 2.0 * self.radius)));
        arched
    }
}

/// The few rings, in order, that stay near the convex outline of them all. Both ends are flat.
fn few_rings(all: &[Ring], scale: Scale) -> Option<Vec<Ring>> {
    let (low, high) = span(all.iter().map(|ring| ring.along));
    let end = |along: f64| {
        let level = all.iter().filter(|ring| (ring.along - along).abs() <= scale.level());
        Ring { along, radius: span(level.map(|ring| ring.radius)).1 }
    };
    if high - low <= 2.0 * scale.level() {
        return None;
    }
    let mut rings = vec![end(low), end(high)];
    while rings.len() < MAX_RINGS {
        // Each ring that is left out, with how far it stands off the side that passes it, and where it would go.
        let strays = all.iter().filter(|ring| ring.along > low && ring.along < high).map(|ring| {
            let place = rings.partition_point(|other| other.along < ring.along);
            let (from, to) = (rings[place - 1], rings[place]);
            let (run, rise) = (to.along - from.along, to.radius - from.radius);
            let stray = (ring.radius - from.radius) * run - (ring.along - from.along) * rise;
            (stray / (run * run + rise * rise).sqrt(), place, *ring)
        });
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((stray, place, ring)) if stray > WORTH_A_RING * scale.cell => rings.insert(place, ring),
            _ => break,
        }
    }
    Some(rings)
}

/// Gives one radius to a belly and the hoops on both sides of it. A barrel would else lean on one of those, and roll in
/// a circle as a cone does.
fn level_belly(rings: &mut [Ring]) {
    let widest = span(rings.iter().map(|ring| ring.radius)).1;
    let is_wide = |ring: &Ring| ring.radius >= (1.0 - SLIGHT_BELLY) * widest;
    let Some((first, last)) = rings.iter().position(is_wide).zip(rings.iter().rposition(is_wide)) else {
        return;
    };
    if rings[first].radius < widest && rings[last].radius < widest {
        for ring in &mut rings[first..=last] {
            ring.radius = widest;
        }
    }
}

/// The hull of a ball, if the cloud is one.
pub(super) fn ball(cloud: &[Point], scale: Scale) -> Option<Hull> {
    let centre = Hull::around(cloud, CLOUD_CORNERS)?.mass(1.0).centre().cast();
    // The rings stop short of the poles, so that it has a small flat to rest on where it is put.
    let ways = Vec::from_iter((0..BALL_RINGS).flat_map(|ring| {
        let (out, up) = libm::sincos(PI * (ring as f64 + 0.5) / BALL_RINGS as f64);
        let corners = (2.0 * BALL_RINGS as f64 * out).round() as usize;
        circle(corners, 0.5 * ring as f64).map(move |[x, z]| Point::new(x * out, up, z * out))
    }));
    let reaches = Vec::from_iter(ways.iter().map(|way| reach(cloud, &centre, way)));
    let radius = reaches.iter().sum::<f64>() / reaches.len() as f64;
    let (least, most) = span(reaches);
    if most - least >= OUT_OF_ROUND * radius
        || feet::steadiness_as_modelled(&[cloud.to_vec()], &centre, scale) > BALL_BASE
    {
        return None;
    }
    Hull::around(&Vec::from_iter(ways.iter().map(|way| centre + way * radius)), MAX_CORNERS)
}

/// How far the cloud goes from `centre` along the unit vector `way`.
fn reach(cloud: &[Point], centre: &Point, way: &Point) -> f64 {
    span(cloud.iter().map(|point| (point - centre).dot(way))).1
}
