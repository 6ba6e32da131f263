//! Mass and inertia. Computed here because the physics engine's own solver calls the platform's maths.

use std::ops::RangeInclusive;

use nalgebra::{Matrix3, Rotation3, UnitQuaternion};
use sdf_core::{MAX_COORDINATE, Rotation, Vec3};
use serde::{Deserialize, Serialize};

use crate::Point;

/// The densities that a bake takes, in kg/m³: from a thousandth of air's to over four times any metal's.
pub(crate) const DENSITIES: RangeInclusive<f32> = 1.0e-3..=1.0e5;
/// No valid mass is this large, in kg. It is above that of the largest and densest body, and finite in `f32`.
const MAX_KG: f64 = 1.0e24;
/// Passes of Jacobi's method over the three pairs of axes. The error squares with each, so this is ample.
const JACOBI_SWEEPS: usize = 8;
/// An entry off the diagonal counts as zero at this share of the trace, so that rounding turns no axis.
const NEGLIGIBLE: f64 = 1.0e-12;

/// A body's mass and how it is spread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mass {
    kg: f64,
    centre: Point,
    /// The mean of r·rᵀ over the body, with r measured from the centre, in m². Unlike inertia it scales simply.
    spread: Matrix3<f64>,
}

/// Inertia about the centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inertia {
    /// The principal moments, in kg·m².
    pub moments: Vec3,
    /// Turns X, Y and Z onto the principal axes.
    pub frame: Rotation,
}

impl Mass {
    /// Sums the tetrahedra under a closed surface.
    pub(crate) fn of_surface(faces: impl Iterator<Item = [Point; 3]>, density: f64) -> Self {
        let mut faces = faces.peekable();
        // An apex on the surface keeps the sums small, however far the body is from the origin.
        let apex = faces.peek().map_or_else(Point::zeros, |corners| corners[0]);
        // The integrals of 1, r and r·rᵀ over the volume. Tetrahedra that face away count against it.
        let mut volume = 0.0;
        let mut first = Point::zeros();
        let mut second = Matrix3::zeros();
        for corners in faces {
            let [a, b, c] = corners.map(|corner| corner - apex);
            let slice = a.dot(&b.cross(&c)) / 6.0;
            let sum = a + b + c;
            volume += slice;
            first += sum * (slice / 4.0);
            second += [a, b, c, sum].iter().map(|r| r * r.transpose()).sum::<Matrix3<f64>>() * (slice / 20.0);
        }
        if volume <= 0.0 {
            return Self { centre: apex, ..Self::default() };
        }
        // The parallel axis theorem moves the second moment from the apex to the centre.
        let offset = first / volume;
        Self {
            kg: volume * density,
            centre: apex + offset,
            spread: second / volume - offset * offset.transpose(),
        }
    }

    /// A body with these principal `moments`, about the axes onto which `frame` turns X, Y and Z.
    #[doc(hidden)]
    pub fn with_inertia(kg: f32, centre: &Vec3, moments: &Vec3, frame: &Rotation) -> Self {
        let (kg, moments) = (f64::from(kg), moments.cast::<f64>());
        let axes = frame.cast::<f64>().to_rotation_matrix().into_inner();
        let along = moments.map(|moment| (moments.sum() / 2.0 - moment) / kg);
        Self { kg, centre: centre.cast(), spread: axes * Matrix3::from_diagonal(&along) * axes.transpose() }
    }

    /// Several bodies as one.
    #[doc(hidden)]
    pub fn combined(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let kg: f64 = parts.clone().map(|part| part.kg).sum();
        let centre = parts.clone().map(|part| part.centre * (part.kg / kg)).sum::<Point>();
        // Each part adds its own spread, and that of its mass as a point.
        let spread = parts.map(|part| {
            (part.spread + (part.centre - centre) * (part.centre - centre).transpose()) * (part.kg / kg)
        });
        Self { kg, centre, spread: spread.sum() }
    }

    /// The mass in kg.
    pub fn kg(&self) -> f32 {
        self.kg as f32
    }

    /// The centre of mass, in metres in the prop's space.
    pub fn centre(&self) -> Vec3 {
        self.centre.cast()
    }

    /// The same body weighing `kg`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_kg(&self, kg: f32) -> Self {
        Self { kg: kg.into(), ..*self }
    }

    /// The same body stretched along each axis, at the same density. A negative factor mirrors it.
    #[must_use]
    pub fn scaled(&self, scale: &Vec3) -> Self {
        let scale: Point = scale.cast();
        Self {
            kg: self.kg * scale.product().abs(),
            centre: self.centre.component_mul(&scale),
            spread: self.spread.component_mul(&(scale * scale.transpose())),
        }
    }

    /// The same body with its centre of mass at the origin.
    #[doc(hidden)]
    #[must_use]
    pub fn centred(&self) -> Self {
        Self { centre: Point::zeros(), ..*self }
    }

    /// The principal moments and axes.
    pub fn inertia(&self) -> Inertia {
        let (spread, axes) = principal_axes(self.spread);
        let frame = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(axes));
        // The moment about an axis comes from the spread along the other two.
        Inertia { moments: spread.map(|along| (spread.sum() - along) * self.kg).cast(), frame: frame.cast() }
    }

    /// The directions in which the body is longest, middling and thinnest.
    pub(crate) fn axes(&self) -> [Point; 3] {
        let (spread, axes) = principal_axes(self.spread);
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| spread[b].total_cmp(&spread[a]));
        order.map(|axis| axes.column(axis).into_owned())
    }

    pub(crate) fn is_valid(&self) -> bool {
        let farthest = f64::from(MAX_COORDINATE);
        (0.0..MAX_KG).contains(&self.kg)
            && self.centre.iter().all(|coordinate| coordinate.abs() <= farthest)
            && self.spread.iter().all(|square| square.abs() <= 4.0 * farthest * farthest)
    }
}

/// Eigenvalues and right-handed eigenvectors of a symmetric matrix, by Jacobi rotations.
fn principal_axes(mut matrix: Matrix3<f64>) -> (Point, Matrix3<f64>) {
    let mut axes = Matrix3::identity();
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(3 * JACOBI_SWEEPS) {
        if matrix[(p, q)].abs() <= NEGLIGIBLE * matrix.trace().abs() {
            continue;
        }
        // The turn that clears this entry. Of the two that do, the smaller disturbs the others least.
        let cotangent = (matrix[(q, q)] - matrix[(p, p)]) / (2.0 * matrix[(p, q)]);
        let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let mut turn = Matrix3::identity();
        (turn[(p, p)], turn[(q, q)]) = (cosine, cosine);
        (turn[(p, q)], turn[(q, p)]) = (tangent * cosine, -tangent * cosine);
        matrix = turn.transpose() * matrix * turn;
        axes *= turn;
    }
    (matrix.diagonal(), axes)
}

#[cfg(test)]
mod tests;
