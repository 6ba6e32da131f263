//! A prop's triangles, asked through Parry alone, so that the world's own answers are not taken on trust.

use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::{Ray, RayCast, intersection_test};
use rapier3d::parry::shape::{Cuboid, TriMesh};
use sdf_sim::{Bounds, Mesh, Vec3};

use crate::Result;

pub struct Visible {
    mesh: TriMesh,
    pub bounds: Bounds,
}

fn vector(from: Vec3) -> Vector {
    Vector::new(from.x, from.y, from.z)
}

impl Visible {
    pub fn of(mesh: &Mesh) -> Result<Self> {
        let points = mesh.positions.iter().map(|&point| Vector::from(point)).collect();
        Ok(Self {
            mesh: TriMesh::new(points, mesh.triangles.clone())?,
            bounds: mesh.bounds().ok_or("it is empty")?,
        })
    }

    /// How far along the unit vector `way` the first triangle is.
    pub fn cast(&self, origin: Vec3, way: Vec3) -> Option<f32> {
        self.mesh.cast_local_ray(&Ray::new(vector(origin), vector(way)), f32::MAX, false)
    }

    /// Whether a triangle crosses a box of this size.
    pub fn crosses(&self, centre: Vec3, size: Vec3) -> bool {
        let (pose, shape) = (Pose::from_translation(vector(centre)), Cuboid::new(vector(size / 2.0)));
        intersection_test(&Pose::IDENTITY, &self.mesh, &pose, &shape).is_ok_and(|found| found.intersecting)
    }

    /// The point that is these shares of the way across its box.
    pub fn within(&self, shares: [f32; 3]) -> Vec3 {
        self.bounds.min + self.bounds.size().component_mul(&Vec3::from(shares))
    }
}
