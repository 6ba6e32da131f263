//! How near the material across a section is to failing.

use nalgebra::{Matrix3, Vector3};
use sdf_core::{Rules, Vec3};

/// What an invulnerable material bears, in pascals. It is finite, since limits are added up and taken away again.
const UNBREAKABLE: f32 = 1.0e14;

/// The pressure, the pull and the shear that a material bears, in pascals.
#[derive(Clone, Copy)]
pub(super) struct Limits(Vec3);

impl Limits {
    pub(super) fn of(rules: &Rules) -> Self {
        let (profile, own) = (rules.profile(), &rules.profile().structure_settings);
        let limits = Vec3::new(own.compression_limit, own.tension_limit, own.shear_limit);
        Self(limits.map(|limit| if profile.invulnerable { UNBREAKABLE } else { limit.min(UNBREAKABLE) }))
    }

    /// Those of a joint between the two.
    pub(super) fn weaker(&self, other: &Self) -> Self {
        Self(self.0.inf(&other.0))
    }
}

/// The stresses across a bond, or across a cut through many, in pascals.
pub(super) struct Stresses {
    /// The mean pull; negative if it is pressed.
    pub(super) pull: f32,
    /// What bending adds at one edge, and takes away at the other.
    pub(super) bending: f32,
    /// From sliding and twisting.
    pub(super) shear: f32,
}

impl Stresses {
    /// The worst of them, as a share of the limit for that stress.
    pub(super) fn share(&self, limits: &Limits) -> f32 {
        Vec3::new(self.bending - self.pull, self.bending + self.pull, self.shear)
            .component_div(&limits.0)
            .max()
    }
}

/// The bonds across a cut, by the moments of their area about the origin.
#[derive(Clone, Copy, Default)]
pub(super) struct CrossSection {
    bonds: i32,
    area: f64,
    first_moment: Vector3<f64>,
    second_moment: Matrix3<f64>,
    /// The sum of each bond's limits times its area.
    strength: Vector3<f64>,
}

impl CrossSection {
    /// That of one bond of `area` m², which is square unless its pieces are only `depth` metres thick.
    pub(super) fn of_bond(centre: &Vec3, area: f32, depth: f32, limits: &Limits) -> Self {
        let (at, area) = (centre.cast::<f64>(), f64::from(area));
        let own_spread = area.min(f64::from(depth * depth)) / 12.0;
        let second_moment = (at * at.transpose() + Matrix3::identity() * own_spread) * area;
        Self { bonds: 1, area, first_moment: at * area, second_moment, strength: limits.0.cast() * area }
    }

    pub(super) fn add(&mut self, other: &Self, sign: i32) {
        self.bonds += other.bonds * sign;
        self.area += other.area * f64::from(sign);
        self.first_moment += other.first_moment * f64::from(sign);
        self.second_moment += other.second_moment * f64::from(sign);
        self.strength += other.strength * f64::from(sign);
    }

    /// The share of its limits that it bears, if it faces along `normal` and all that is behind it has this load.
    pub(super) fn share(&self, normal: &Vec3, force: &Vec3, torque: &Vec3) -> Option<f32> {
        if self.bonds == 0 {
            return None;
        }
        let centre = self.first_moment / self.area;
        let spread: Matrix3<f32> = (self.second_moment / self.area - centre * centre.transpose()).cast();
        let (area, moment) = (self.area as f32, torque - centre.cast().cross(force));
        // Only its spread within the cut counts. The normal is given some, so that there is an inverse.
        let along = normal * normal.transpose();
        let flat = (Matrix3::identity() - along) * spread * (Matrix3::identity() - along);
        let bent = normal.cross(&moment);
        let reach = bent.dot(&((flat + along * flat.trace()).try_inverse()? * bent));
        let push = force.dot(normal);
        let stresses = Stresses {
            pull: -push / area,
            // The edge of a rectangle is √3 times its radius of gyration from its middle.
            bending: (3.0 * reach).sqrt() / area,
            shear: ((force - normal * push).norm() + moment.dot(normal).abs() / flat.trace().sqrt()) / area,
        };
        Some(stresses.share(&Limits((self.strength / self.area).cast())))
    }
}
