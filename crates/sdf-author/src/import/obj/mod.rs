//! Wavefront OBJ.
//!
//! The parsing is our own. The libraries that build for wasm lose a face's groups, and refuse or misread much that
//! exporters write.

mod geometry;
mod mtl;

use std::collections::BTreeMap;
use std::path::Path;

use nalgebra::Matrix4;
use sdf_core::Result;
use sdf_fracture::{Mesh, Vertex};

use geometry::{Corner, Geometry, Run, unknown_vertex};
use mtl::Libraries;

use super::builder::{Builder, NO_MATERIAL};
use super::polygons::push_polygon;
use super::references::References;
use super::shading::Creases;
use super::text::text_of;
use crate::Files;
use crate::pixels::linear_colour;

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let geometry = Geometry::parse(&text_of(bytes))?;
    let chosen = builder.choose(geometry.lineages())?;
    if geometry.has_lines {
        builder.warn("points and lines are left out".into());
    }
    if geometry.has_curves {
        builder.warn("free-form curves and surfaces are left out; export them as polygons".into());
    }
    let references = References::new(files);
    let libraries = Libraries::load(path, &geometry.libraries, &references, builder)?;
    let mut slots = BTreeMap::new();
    for object in chosen {
        builder.begin(object);
        for run in &geometry.objects[object].runs {
            let slot = if builder.draws(object) && !run.material.is_empty() {
                *slots.entry(&run.material).or_insert_with(|| {
                    let material = libraries.material(&run.material, builder);
                    builder.add_material(material)
                })
            } else {
                NO_MATERIAL
            };
            references.check()?;
            let (mesh, groups) = geometry.mesh(run, slot)?;
            // A file that never turns smoothing on says nothing about it.
            let creases =
                if geometry.has_smoothing_groups { Creases::ByGroup(&groups) } else { Creases::ByAngle };
            builder.add(mesh, &|_| Matrix4::identity(), creases)?;
        }
    }
    Ok(())
}

impl Geometry {
    /// The run's triangles, and the smoothing group of each.
    fn mesh(&self, run: &Run, slot: u32) -> Result<(Mesh, Vec<u32>)> {
        let (mut mesh, mut groups, mut made) = (Mesh::default(), Vec::new(), BTreeMap::new());
        for face in &run.faces {
            let polygon =
                Result::<Vec<u32>>::from_iter(self.corners[face.corners.clone()].iter().map(|corner| {
                    if !made.contains_key(corner) {
                        made.insert(*corner, mesh.push(self.vertex(corner)?));
                    }
                    Ok(made[corner])
                }));
            polygon
                .and_then(|polygon| push_polygon(&mut mesh, &polygon, slot))
                .map_err(|error| error.on_line(Some(face.line)))?;
            groups.resize(mesh.triangles.len(), face.smoothing_group);
        }
        Ok((mesh, groups))
    }

    fn vertex(&self, corner: &Corner) -> Result<Vertex> {
        /// Some exporters write every index even when the file has no such list.
        fn optional<T: Copy>(list: &[T], index: Option<u32>) -> Result<Option<T>> {
            let index = index.filter(|_| !list.is_empty());
            index.map(|index| list.get(index as usize).copied().ok_or_else(unknown_vertex)).transpose()
        }
        let position = *self.positions.get(corner.position as usize).ok_or_else(unknown_vertex)?;
        let uv = optional(&self.uvs, corner.uv)?.map_or([0.0; 2], |[u, v]| [u, 1.0 - v]);
        let mut vertex =
            Vertex::new(position, optional(&self.normals, corner.normal)?.unwrap_or_default(), uv);
        vertex.colour = self.colours.get(corner.position as usize).copied().flatten().map(linear_colour);
        Ok(vertex)
    }
}
