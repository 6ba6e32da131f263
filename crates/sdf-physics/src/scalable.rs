//! A shape that is built once, and then had at any scale for next to nothing.

use std::sync::{Mutex, PoisonError};

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::{ConvexPolyhedron, SharedShape};
use rapier3d::math::Vector;
use sdf_core::Vec3;
use sdf_fracture::{Hull, Mesh};

use crate::convert::{from_aabb, from_vector, to_vector};
use crate::polyhedron::{joined, polyhedra, rescaled};
use crate::skin::Skin;

/// How many scales' full copies are kept, so that props of one scale share theirs.
const RECENT_SCALES: usize = 8;
/// Hulls stand for a mesh if their box is this near its own on every side, as a share of its diagonal.
const COVERS: f32 = 0.05;

/// Hulls or triangles at a scale of 1.
pub struct ScalableShape {
    /// A convex polyhedron, a compound of them with no offsets, or a triangle mesh.
    pub(crate) unscaled: SharedShape,
    /// What the polyhedra were built from; none for a mesh.
    hulls: Vec<Hull>,
    pub(crate) aabb: Aabb,
    /// What rays hit instead.
    pub(crate) skin: Option<Skin>,
    /// The latest last. It only saves time: a copy is the same whenever it is made.
    recent: Mutex<Vec<(Vector, SharedShape)>>,
}

impl ScalableShape {
    /// `None` if there are no hulls, or one has collapsed.
    pub fn hulls(hulls: Vec<Hull>) -> Option<Self> {
        Some(Self::new(polyhedra(&hulls)?, hulls))
    }

    /// A mesh that collides as its triangles. `None` if none has an area.
    pub fn triangles(mesh: &Mesh) -> Option<Self> {
        let skin = Skin::new(mesh)?;
        Some(Self { skin: Some(skin.clone()), ..Self::new(skin.into_shape(), Vec::new()) })
    }

    fn new(unscaled: SharedShape, hulls: Vec<Hull>) -> Self {
        Self { aabb: unscaled.compute_local_aabb(), unscaled, hulls, skin: None, recent: Mutex::default() }
    }

    /// The same hulls, with rays hitting `mesh` instead. That is not so if they leave much of it out, as an artist's
    /// may round the trunk of a tree: a ray looks only within a body's box.
    #[must_use]
    pub fn seen_as(self, mesh: &Mesh) -> Self {
        let covers = |bounds: sdf_core::Bounds| {
            let own = from_aabb(&self.aabb.loosened(COVERS * bounds.size().norm()));
            own.min <= bounds.min && own.max >= bounds.max
        };
        let skin = if mesh.bounds().is_some_and(covers) { Skin::new(mesh) } else { None };
        Self { skin, ..self }
    }

    /// One of Parry's own shapes at `scale`. No scale makes it fail.
    pub(crate) fn copy_at(&self, scale: &Vec3) -> SharedShape {
        if *scale == Vec3::repeat(1.0) {
            return self.unscaled.clone();
        }
        if let Some(mesh) = self.unscaled.as_trimesh() {
            return SharedShape::new(mesh.clone().scaled(to_vector(scale)));
        }
        let polyhedra =
            (0..).zip(&self.hulls).map(|(index, hull)| rescaled(self.polyhedron(index), hull, scale));
        joined(polyhedra.collect()).expect("it was built from at least one hull")
    }

    /// The same, shared with those that asked for this scale lately.
    pub(crate) fn recent_copy(&self, scale: Vector) -> SharedShape {
        // The list is whole between any two statements, so a panic elsewhere cannot have spoilt it.
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let copy = match recent.iter().position(|(known, _)| *known == scale) {
            Some(place) => recent.remove(place).1,
            None => self.copy_at(&from_vector(scale)),
        };
        if recent.len() == RECENT_SCALES {
            recent.remove(0);
        }
        recent.push((scale, copy.clone()));
        copy
    }

    /// The hulls that it was built from; none for a mesh.
    pub fn source_hulls(&self) -> &[Hull] {
        &self.hulls
    }

    pub(crate) fn polyhedron(&self, index: u32) -> &ConvexPolyhedron {
        let compound = self.unscaled.as_compound();
        let shape = compound.map_or(&self.unscaled, |compound| &compound.shapes()[index as usize].1);
        shape.as_convex_polyhedron().expect("only hulls are asked for by index")
    }
}
