//! Splits a solid into the bodies that do not touch. A cavity stays with the body round it.

use crate::geometry::solid_angle;
use crate::{DisjointSets, Extent, Point, Solid};

/// A shell that encloses less than this share of its diagonal cubed is a flat leftover of a cut.
const FLAT_SHELL: f64 = 1.0e-12;
/// A body is round a point where its winding number is above this. A cavity may touch the skin, where it is a half.
const SURROUNDS: f64 = 0.25;

/// A shell that faces outwards.
struct Body {
    solid: Solid,
    extent: Extent,
    /// In m³, with no cavity taken out.
    volume: f64,
}

impl Solid {
    /// Its connected surfaces.
    pub fn shells(&self) -> Vec<Self> {
        let mut sets = DisjointSets::new(self.points.len());
        for &[a, b, c] in &self.triangles {
            sets.join(a, b);
            sets.join(a, c);
        }
        self.subsets(&sets.group(self.triangles.iter().map(|triangle| triangle[0])))
    }

    /// Its separate bodies, each with its cavities.
    pub fn islands(&self) -> Vec<Self> {
        // A shell that faces inwards has a negative volume, and is the wall of a cavity.
        let mut bodies = Vec::new();
        let mut cavities = Vec::new();
        for shell in self.shells() {
            let extent = shell.extent();
            let volume = shell.volume();
            let flat = FLAT_SHELL * extent.diagonal() * extent.size().norm_squared();
            if volume > flat {
                bodies.push(Body { solid: shell, extent, volume });
            } else if volume < -flat {
                cavities.push(shell);
            }
        }
        // Every owner is found before any is given a cavity, which would change its winding numbers.
        let owners = Vec::from_iter(cavities.iter().map(|cavity| owner_of(cavity, &bodies)));
        for (cavity, owner) in cavities.iter().zip(owners) {
            if let Some(owner) = owner {
                bodies[owner].solid.append(cavity);
            }
        }
        bodies.into_iter().map(|body| body.solid).collect()
    }

    /// 1 inside, 0 outside.
    pub fn winding_number(&self, point: &Point) -> f64 {
        self.faces().map(|corners| solid_angle(&corners, point)).sum::<f64>() / (4.0 * std::f64::consts::PI)
    }
}

/// The smallest body round the cavity. There are several where one body lies in the cavity of another.
fn owner_of(cavity: &Solid, bodies: &[Body]) -> Option<usize> {
    let probe = cavity.corners(0).iter().sum::<Point>() / 3.0;
    let around = bodies.iter().enumerate().filter(|(_, body)| {
        body.extent.distance_squared(&probe) == 0.0 && body.solid.winding_number(&probe) > SURROUNDS
    });
    around.min_by(|(_, a), (_, b)| a.volume.total_cmp(&b.volume)).map(|(index, _)| index)
}

#[cfg(test)]
mod tests;
