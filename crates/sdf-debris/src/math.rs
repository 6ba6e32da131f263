//! Vectors and rotations of single numbers or of [`Lanes`], so that one formula serves both.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use sdf_core::{Bounds, Pose, Rotation, Vec3};

use crate::lanes::{LANES, Lanes, greater, lesser};

pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
}
impl Number for f32 {}
impl Number for f64 {}
impl Number for Lanes {}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Xyz<T> {
    pub(crate) x: T,
    pub(crate) y: T,
    pub(crate) z: T,
}

/// One vector.
pub(crate) type V3 = Xyz<f32>;
/// Four vectors, one in each lane.
pub(crate) type Wide = Xyz<Lanes>;

#[inline(always)]
pub(crate) const fn xyz<T>(x: T, y: T, z: T) -> Xyz<T> {
    Xyz { x, y, z }
}

impl<T: Number> Xyz<T> {
    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        xyz(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The square of its length.
    #[inline(always)]
    pub(crate) fn square(self) -> T {
        self.dot(self)
    }

    /// Each part times the same part of `other`.
    #[inline(always)]
    pub(crate) fn scaled(self, other: Self) -> Self {
        xyz(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    #[inline(always)]
    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> Xyz<U> {
        xyz(change(self.x), change(self.y), change(self.z))
    }
}

impl<T: Number> Add for Xyz<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        xyz(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Number> Sub for Xyz<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        xyz(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Number> AddAssign for Xyz<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Number> SubAssign for Xyz<T> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<T: Number> Mul<T> for Xyz<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        xyz(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<T: Number> Neg for Xyz<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        xyz(-self.x, -self.y, -self.z)
    }
}

impl V3 {
    pub(crate) const ZERO: Self = xyz(0.0, 0.0, 0.0);
    pub(crate) const Y: Self = xyz(0.0, 1.0, 0.0);

    #[inline(always)]
    pub(crate) fn splat(value: f32) -> Self {
        xyz(value, value, value)
    }

    #[inline(always)]
    pub(crate) fn length(self) -> f32 {
        self.square().sqrt()
    }

    /// At unit length; `None` if it is too short to have a direction.
    #[inline(always)]
    pub(crate) fn unit(self) -> Option<Self> {
        let square = self.square();
        (square > f32::MIN_POSITIVE && square < f32::INFINITY).then(|| self * (1.0 / square.sqrt()))
    }

    /// No longer than `most`.
    #[inline(always)]
    pub(crate) fn capped(self, most: f32) -> Self {
        if self.square() > most * most { self * (most / self.length()) } else { self }
    }

    /// A unit vector at right angles to this unit vector.
    #[inline(always)]
    pub(crate) fn perpendicular(self) -> Self {
        let across = if self.x.abs() > 0.5 { xyz(self.y, -self.x, 0.0) } else { xyz(0.0, self.z, -self.y) };
        across * (1.0 / across.length())
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        xyz(lesser(self.x, other.x), lesser(self.y, other.y), lesser(self.z, other.z))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        xyz(greater(self.x, other.x), greater(self.y, other.y), greater(self.z, other.z))
    }

    /// The same in every lane.
    #[inline(always)]
    pub(crate) fn wide(self) -> Wide {
        self.map(Lanes::splat)
    }

    /// Its parts and one more number, side by side.
    #[inline(always)]
    pub(crate) fn with(self, fourth: f32) -> Lanes {
        Lanes::new([self.x, self.y, self.z, fourth])
    }

    /// The first three of four numbers.
    #[inline(always)]
    pub(crate) fn of_row(row: Lanes) -> Self {
        let [x, y, z, _] = row.to_array();
        xyz(x, y, z)
    }
}

impl Wide {
    /// From rows that each hold a vector and one more number.
    #[inline(always)]
    pub(crate) fn of_rows(rows: [Lanes; LANES]) -> (Self, Lanes) {
        let [x, y, z, fourth] = Lanes::transpose(rows);
        (xyz(x, y, z), fourth)
    }

    /// The reverse of [`Wide::of_rows`].
    #[inline(always)]
    pub(crate) fn rows(self, fourth: Lanes) -> [Lanes; LANES] {
        Lanes::transpose([self.x, self.y, self.z, fourth])
    }
}

impl From<Vec3> for V3 {
    #[inline(always)]
    fn from(vector: Vec3) -> Self {
        let [x, y, z] = vector.into();
        xyz(x, y, z)
    }
}

impl From<V3> for Vec3 {
    #[inline(always)]
    fn from(vector: V3) -> Self {
        [vector.x, vector.y, vector.z].into()
    }
}

/// A quaternion of unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quat<T> {
    pub(crate) axis: Xyz<T>,
    pub(crate) real: T,
}

impl<T: Number> Quat<T> {
    #[inline(always)]
    pub(crate) fn inverse(self) -> Self {
        Self { axis: -self.axis, real: self.real }
    }

    #[inline(always)]
    pub(crate) fn rotate(self, vector: Xyz<T>) -> Xyz<T> {
        let half = self.axis.cross(vector);
        let twice = half + half;
        vector + twice * self.real + self.axis.cross(twice)
    }

    /// `other`, and then this.
    #[inline(always)]
    pub(crate) fn after(self, other: Self) -> Self {
        Self {
            axis: other.axis * self.real + self.axis * other.real + self.axis.cross(other.axis),
            real: self.real * other.real - self.axis.dot(other.axis),
        }
    }
}

impl Quat<f32> {
    /// Turned further about its own `turn`, by that many radians.
    #[inline(always)]
    pub(crate) fn turned(self, turn: V3) -> Self {
        // The series of the tangent of half the angle, to its second term. That needs no sine.
        let raw = self.after(Self { axis: turn * (0.5 + turn.square() / 24.0), real: 1.0 });
        let shrink = 1.0 / (raw.axis.square() + raw.real * raw.real).sqrt();
        Self { axis: raw.axis * shrink, real: raw.real * shrink }
    }

    /// About the square of the angle between the two, in radians, while that is small.
    #[inline(always)]
    pub(crate) fn angle_squared(self, other: Self) -> f32 {
        let real = self.real - other.real;
        4.0 * ((self.axis - other.axis).square() + real * real)
    }

    /// Where it takes the X, Y and Z axes.
    #[inline(always)]
    pub(crate) fn axes(self) -> [V3; 3] {
        let (Xyz { x, y, z }, w) = (self.axis, self.real);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        [
            xyz(1.0 - y * y2 - z * z2, x * y2 + w * z2, x * z2 - w * y2),
            xyz(x * y2 - w * z2, 1.0 - x * x2 - z * z2, y * z2 + w * x2),
            xyz(x * z2 + w * y2, y * z2 - w * x2, 1.0 - x * x2 - y * y2),
        ]
    }
}

impl From<Rotation> for Quat<f32> {
    #[inline(always)]
    fn from(rotation: Rotation) -> Self {
        let [x, y, z, real] = rotation.coords.into();
        Self { axis: xyz(x, y, z), real }
    }
}

/// A pose: it takes points from a body's own space into the one round it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) position: V3,
    pub(crate) rotation: Quat<f32>,
}

impl Frame {
    #[inline(always)]
    pub(crate) fn to_outer(self, point: V3) -> V3 {
        self.rotation.rotate(point) + self.position
    }

    #[inline(always)]
    pub(crate) fn to_inner(self, point: V3) -> V3 {
        self.rotation.inverse().rotate(point - self.position)
    }

    /// This pose, as seen from the space of `other`.
    #[inline(always)]
    pub(crate) fn seen_from(self, other: Self) -> Self {
        Self {
            position: other.to_inner(self.position),
            rotation: other.rotation.inverse().after(self.rotation),
        }
    }

    /// The most that a point within `radius` of the origin is moved between this pose and `other`, in metres.
    #[inline(always)]
    pub(crate) fn drift(self, other: Self, radius: f32) -> f32 {
        (self.position - other.position).length()
            + self.rotation.angle_squared(other.rotation).sqrt() * radius
    }
}

impl From<Pose> for Frame {
    #[inline(always)]
    fn from(pose: Pose) -> Self {
        Self { position: pose.translation.vector.into(), rotation: pose.rotation.into() }
    }
}

impl From<Frame> for Pose {
    #[inline(always)]
    fn from(Frame { position, rotation: Quat { axis, real } }: Frame) -> Self {
        let rotation = Rotation::new_unchecked([axis.x, axis.y, axis.z, real].into());
        Self::from_parts(Vec3::from(position).into(), rotation)
    }
}

/// A pose with its rotation as a matrix, which is quicker once several points are to be moved.
#[derive(Clone, Copy)]
pub(crate) struct Transform {
    pub(crate) position: V3,
    pub(crate) axes: [V3; 3],
}

impl Transform {
    #[inline(always)]
    pub(crate) fn new(frame: Frame) -> Self {
        Self { position: frame.position, axes: frame.rotation.axes() }
    }

    #[inline(always)]
    pub(crate) fn rotate(&self, vector: V3) -> V3 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    #[inline(always)]
    pub(crate) fn unrotate(&self, vector: V3) -> V3 {
        xyz(self.axes[0].dot(vector), self.axes[1].dot(vector), self.axes[2].dot(vector))
    }

    #[inline(always)]
    pub(crate) fn to_outer(self, point: V3) -> V3 {
        self.rotate(point) + self.position
    }

    #[inline(always)]
    pub(crate) fn to_inner(self, point: V3) -> V3 {
        self.unrotate(point - self.position)
    }
}

/// An upright box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub(crate) min: V3,
    pub(crate) max: V3,
}

impl Aabb {
    /// It overlaps nothing, and adds nothing to a union.
    pub(crate) const EMPTY: Self =
        Self { min: xyz(f32::MAX, f32::MAX, f32::MAX), max: xyz(f32::MIN, f32::MIN, f32::MIN) };

    pub(crate) fn of(points: impl IntoIterator<Item = V3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |so_far, point| so_far.union(&Self { min: point, max: point }))
    }

    #[inline(always)]
    pub(crate) fn centre(&self) -> V3 {
        (self.min + self.max) * 0.5
    }

    #[inline(always)]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub(crate) fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - V3::splat(margin), max: self.max + V3::splat(margin) }
    }

    /// What it covers while it moves by `travel`.
    #[inline(always)]
    pub(crate) fn swept(&self, travel: V3) -> Self {
        Self { min: self.min + travel.min(V3::ZERO), max: self.max + travel.max(V3::ZERO) }
    }

    #[inline(always)]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        nowhere_above(self.min, other.max) & nowhere_above(other.min, self.max)
    }

    #[inline(always)]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        nowhere_above(self.min, other.min) & nowhere_above(other.max, self.max)
    }

    #[inline(always)]
    pub(crate) fn holds(&self, point: V3) -> bool {
        nowhere_above(self.min, point) & nowhere_above(point, self.max)
    }
}

/// It has no branch, as none could be foretold.
#[inline(always)]
fn nowhere_above(a: V3, b: V3) -> bool {
    (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z)
}

impl From<Bounds> for Aabb {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.min.into(), max: aabb.max.into() }
    }
}
