//! Splits a solid into the bodies that do not touch. A cavity stays with the body round it.

use crate::geometry::solid_angle;
use crate::{DisjointSets, Extent, Point, Solid};

/// A shell that encloses less than this share of its diagonal cubed is a flat leftover of a cut.
const FLAT_SHELL: f64 = 1.0e-12;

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
        let mut bodies: Vec<(Self, Extent, f64)> = Vec::new();
        let mut cavities = Vec::new();
        for shell in self.shells() {
            let (extent, volume) = (shell.extent(), shell.volume());
            let flat = FLAT_SHELL * extent.diagonal() * extent.size().norm_squared();
            if volume > flat {
                bodies.push((shell, extent, volume));
            } else if volume < -flat {
                cavities.push(shell);
            }
        }
        let owners = Vec::from_iter(cavities.iter().map(|cavity| {
            let probe = cavity.corners(0).iter().sum::<Point>() / 3.0;
            let near = (0..bodies.len()).filter(|&body| bodies[body].1.distance_squared(&probe) == 0.0);
            let around = near.filter(|&body| bodies[body].0.winding_number(&probe) > 0.25);
            around.min_by(|&a, &b| bodies[a].2.total_cmp(&bodies[b].2))
        }));
        for (cavity, owner) in cavities.iter().zip(owners) {
            if let Some(owner) = owner {
                bodies[owner].0.append(cavity);
            }
        }
        bodies.into_iter().map(|(body, ..)| body).collect()
    }

    /// 1 inside, 0 outside.
    pub fn winding_number(&self, point: &Point) -> f64 {
        self.faces().map(|corners| solid_angle(&corners, point)).sum::<f64>() / (4.0 * std::f64::consts::PI)
    }
}
