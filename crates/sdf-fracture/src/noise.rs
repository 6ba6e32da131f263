//! Rough cuts: all of space is bent by noise, and the cells with it, so that neighbours still fit exactly.
//!
//! The bend is linear inside each tetrahedron of a lattice (Freudenthal, 1942). A face that is split along the
//! lattice therefore bends to the same surface from both of its sides.

use std::collections::BTreeMap;

use nalgebra::Matrix3;
use sdf_core::{Error, Result};

use crate::clip::Stock;
use crate::geometry::span;
use crate::{Extent, HalfSpace, Noise, Origin, Point, Solid};

/// The normals of the six families of planes that make up the lattice.
const FAMILIES: [[f64; 3]; 6] =
    [[1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [1., -1., 0.], [0., 1., -1.], [1., 0., -1.]];
/// Moves the lattice off the round numbers at which artists put faces.
const SHIFT: [f64; 3] = [0.137_2, 0.429_1, 0.791_7];
/// A corner this near a lattice plane, in steps, is on it.
const ON_PLANE: f64 = 1.0e-9;
/// The most lattice steps across one piece.
const MAX_STEPS: f64 = 40.0;
/// Lattice steps across a piece by default: enough for a bump or two on each face.
const STEPS_PER_PIECE: f64 = 3.0;
/// The default step is at least this many amplitudes, or neighbouring nodes could pass each other.
const MIN_STEP_IN_AMPLITUDES: f64 = 1.5;
/// Bumps for each step by default. The lattice could not show more.
const BUMPS_PER_STEP: f64 = 0.6;
/// The most that the default frequency times the amplitude may be, which keeps the bend from folding.
const MAX_STEEPNESS: f64 = 0.17;

pub(crate) struct Bend {
    pub(crate) amplitude: f64,
    frequency: f64,
    octaves: u32,
    spacing: f64,
    seed: u64,
}

impl Bend {
    /// `None` if there is no noise. `piece_size` is the width of a typical piece.
    pub(crate) fn new(noise: &Noise, piece_size: f64, seed: u64) -> Result<Option<Self>> {
        let amplitude = f64::from(noise.amplitude);
        if amplitude == 0.0 {
            return Ok(None);
        }
        let spacing = noise
            .spacing
            .map_or((piece_size / STEPS_PER_PIECE).max(MIN_STEP_IN_AMPLITUDES * amplitude), f64::from);
        if spacing < piece_size / MAX_STEPS {
            let least = piece_size / MAX_STEPS;
            return Err(Error::value(
                "noise_spacing",
                format!("is too fine for pieces of this size; use at least {least:.4}"),
            ));
        }
        let frequency =
            noise.frequency.map_or((BUMPS_PER_STEP / spacing).min(MAX_STEEPNESS / amplitude), f64::from);
        Ok(Some(Self { amplitude, frequency, octaves: noise.octaves, spacing, seed }))
    }

    /// The part of the cell inside `extent`, bent.
    pub(crate) fn cell(&self, cell: &[HalfSpace], extent: &Extent) -> Result<Solid> {
        let room = Solid::cuboid(extent);
        let stock = Stock::new(&room).clipped(cell);
        let (mut points, mut faces) = (stock.points().to_vec(), stock.convex_faces());
        // Split the faces until each lies within one tetrahedron. Moving their corners then bends them
        // exactly.
        for family in FAMILIES.map(Point::from) {
            let level = |point: &Point| family.dot(&self.to_lattice(point));
            let (low, high) = span(points.iter().map(level));
            for plane in low.ceil() as i64..=high.floor() as i64 {
                split(&mut points, &mut faces, |point| level(point) - plane as f64);
            }
        }
        let mut solid = Solid::default();
        let mut offsets = BTreeMap::new();
        solid.points = points.iter().map(|point| self.bent(point, &mut offsets)).collect::<Result<_>>()?;
        for (polygon, origin) in &faces {
            solid.push_convex(polygon, *origin);
        }
        Ok(solid)
    }

    fn to_lattice(&self, point: &Point) -> Point {
        point / self.spacing + Point::from(SHIFT)
    }

    /// `offsets` remembers the displacement of each lattice node.
    fn bent(&self, point: &Point, offsets: &mut BTreeMap<[i64; 3], Point>) -> Result<Point> {
        let at = self.to_lattice(point);
        let mut node: [i64; 3] = at.map(|steps| steps.floor() as i64).into();
        let within = at.map(|steps| steps - steps.floor());
        // The point's tetrahedron is the walk across its cube that takes the axes in order of how far along
        // each it is.
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| within[b].total_cmp(&within[a]));
        let mut offset_of = |node: [i64; 3]| *offsets.entry(node).or_insert_with(|| self.displacement(node));
        let first = offset_of(node);
        let (mut previous, mut slopes) = (first, Matrix3::zeros());
        for axis in order {
            node[axis] += 1;
            let next = offset_of(node);
            slopes.set_column(axis, &(next - previous));
            previous = next;
        }
        // A tetrahedron that is turned inside out would make neighbouring pieces overlap.
        if (Matrix3::identity() + slopes / self.spacing).determinant() <= 0.0 {
            return Err(Error::value(
                "noise",
                "folds the cuts over themselves; lower it, or lower `noise_frequency`",
            ));
        }
        Ok(point + first + slopes * within)
    }

    /// No longer than the amplitude.
    fn displacement(&self, node: [i64; 3]) -> Point {
        let position = Point::from(node.map(|steps| steps as f64)) * (self.spacing * self.frequency);
        let layer = |octave: u32| {
            let fineness = f64::from(1 << octave);
            value_noise(&(position * fineness), self.seed.wrapping_add(octave.into())) / fineness
        };
        (0..self.octaves).map(layer).sum::<Point>().cap_magnitude(1.0) * self.amplitude
    }
}

/// Random vectors at whole coordinates, blended smoothly.
fn value_noise(position: &Point, seed: u64) -> Point {
    let blend = position.map(|at| at - at.floor()).map(|t| t * t * (3.0 - 2.0 * t));
    let corner = |corner: usize| {
        let (mut hash, mut weight) = (scramble(seed), 1.0);
        for axis in 0..3 {
            let high = corner >> axis & 1;
            hash = scramble(hash ^ (position[axis].floor() as i64).wrapping_add(high as i64) as u64);
            weight *= if high == 1 { blend[axis] } else { 1.0 - blend[axis] };
        }
        // Three fields of 20 bits, each scaled to between -1 and 1.
        Point::from([0, 21, 42].map(|shift| (hash >> shift & 0xF_FFFF) as f64 / f64::from(0x8_0000) - 1.0))
            * weight
    };
    (0..8).map(corner).sum()
}

/// SplitMix64's finaliser.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

/// Splits the convex faces that cross the plane where `height` is 0, keeping both halves.
fn split(points: &mut Vec<Point>, faces: &mut Vec<(Vec<u32>, Origin)>, height: impl Fn(&Point) -> f64) {
    let heights =
        Vec::from_iter(points.iter().map(height).map(|at| if at.abs() < ON_PLANE { 0.0 } else { at }));
    let at = |corner: u32| heights[corner as usize];
    let mut crossings = BTreeMap::new();
    for index in 0..faces.len() {
        let (polygon, origin) = &faces[index];
        if polygon.iter().all(|&corner| at(corner) >= 0.0) || polygon.iter().all(|&corner| at(corner) <= 0.0)
        {
            continue;
        }
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            // A corner on the plane belongs to both halves.
            if at(from) <= 0.0 {
                below.push(from);
            }
            if at(from) >= 0.0 {
                above.push(from);
            }
            if at(from) * at(to) < 0.0 {
                let crossing = *crossings.entry((from.min(to), from.max(to))).or_insert_with(|| {
                    points.push(
                        points[from as usize].lerp(&points[to as usize], at(from) / (at(from) - at(to))),
                    );
                    points.len() as u32 - 1
                });
                below.push(crossing);
                above.push(crossing);
            }
        }
        faces.push((above, *origin));
        faces[index].0 = below;
    }
}
