//! Wavefront OBJ, with its MTL file.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use nalgebra::Matrix4;
use sdf_core::Result;
use sdf_fracture::{Mesh, Point, Vertex, area_vector, triangulate};

use super::{Builder, Creases, Placement, bad_mesh};
use crate::files::beside;
use crate::{Files, Material};

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let text = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes)
            .trim_start_matches('\u{FEFF}')
            .replace("\\\r\n", " ")
            .replace("\\\n", " ")
    };
    let libraries: RefCell<Vec<(PathBuf, bool)>> = RefCell::default();
    let load_library = |name: &Path| {
        let library = beside(path, &name.to_string_lossy());
        let loaded = files
            .bytes(&library)
            .ok()
            .and_then(|bytes| tobj::load_mtl_buf(&mut text(&bytes).as_bytes()).ok());
        libraries.borrow_mut().push((library, loaded.is_some()));
        Ok(loaded.unwrap_or_default())
    };
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, materials) = tobj::load_obj_buf(&mut text(bytes).as_bytes(), &options, load_library)
        .map_err(|error| bad_mesh(format!("this is not sound OBJ, or it is cut short: {error}")))?;
    let (materials, libraries) = (materials.unwrap_or_default(), libraries.into_inner());
    for (library, _) in libraries.iter().filter(|(_, loaded)| !loaded) {
        builder.warn(format!("{} is missing or unreadable, so its materials are plain", library.display()));
    }
    let library = libraries.iter().find(|(_, loaded)| *loaded).map_or(path, |(library, _)| library);
    let mut slots = BTreeMap::new();
    for model in models {
        let names = [model.name];
        if !builder.wants(&names) {
            continue;
        }
        let slot = model.mesh.material_id.and_then(|id| Some((id, materials.get(id)?))).map_or(
            u32::MAX,
            |(id, material)| {
                *slots.entry(id).or_insert_with(|| {
                    let material = convert(material, library, files, builder);
                    builder.add_material(material)
                })
            },
        );
        let mesh =
            polygons(&model.mesh, slot).ok_or_else(|| bad_mesh("a face uses a vertex that does not exist"));
        let placement = Placement { names: &names, matrix: Matrix4::identity() };
        mesh.and_then(|mesh| builder.add(mesh, &placement, Creases::ByAngle))
            .map_err(|error| error.at(&names[0]))?;
    }
    Ok(())
}

fn convert(material: &tobj::Material, library: &Path, files: &dyn Files, builder: &mut Builder) -> Material {
    let plain = |[red, green, blue]: [f32; 3]| {
        Material::plain(&material.name, [red, green, blue, material.dissolve.unwrap_or(1.0)])
    };
    let textured = material.diffuse_texture.as_deref().and_then(|line| {
        // Options such as `-s 1 1 1` come before the name.
        let name = if line.starts_with('-') { line.split_whitespace().last()? } else { line };
        let path = beside(library, name);
        let textured = files.bytes(&path).ok().and_then(|image| plain([1.0; 3]).with_image(image));
        if textured.is_none() {
            builder.warn(format!(
                "the texture {} is missing or is not PNG or JPEG, so it is left out",
                path.display()
            ));
        }
        textured
    });
    textured.unwrap_or_else(|| plain(material.diffuse.unwrap_or([0.6; 3])))
}

fn polygons(obj: &tobj::Mesh, slot: u32) -> Option<Mesh> {
    fn item<const N: usize>(list: &[f32], index: Option<&u32>) -> Option<[f32; N]> {
        list.get(*index? as usize * N..)?.first_chunk().copied()
    }
    // An attribute counts only if every corner has it.
    let [uvs, normals] = [&obj.texcoord_indices, &obj.normal_indices]
        .map(|list| if list.len() == obj.indices.len() { &list[..] } else { &[] });
    let mut mesh = Mesh::default();
    let mut made = BTreeMap::new();
    let mut corners = Vec::with_capacity(obj.indices.len());
    for (corner, point) in obj.indices.iter().enumerate() {
        let uv = item(&obj.texcoords, uvs.get(corner)).map_or([0.0; 2], |[u, v]| [u, 1.0 - v]);
        let vertex = Vertex {
            colour: item(&obj.vertex_color, Some(point)).map(|[red, green, blue]| [red, green, blue, 1.0]),
            ..Vertex::new(
                item(&obj.positions, Some(point))?,
                item(&obj.normals, normals.get(corner)).unwrap_or_default(),
                uv,
            )
        };
        corners.push(
            *made.entry((point, uvs.get(corner), normals.get(corner))).or_insert_with(|| mesh.push(vertex)),
        );
    }
    let points = Vec::from_iter(mesh.positions.iter().map(|position| Point::from(position.map(f64::from))));
    let mut arities = obj.face_arities.iter();
    let mut rest = &corners[..];
    while !rest.is_empty() {
        let polygon = rest.split_off(..arities.next().map_or(3, |&arity| arity as usize))?;
        split(&points, polygon).into_iter().for_each(|triangle| mesh.push_triangle(triangle, slot));
    }
    Some(mesh)
}

/// A fan where that is right, as other tools do; ear clipping for concave faces.
fn split(points: &[Point], polygon: &[u32]) -> Vec<[u32; 3]> {
    let fan = Vec::from_iter(polygon.windows(2).skip(1).map(|edge| [polygon[0], edge[0], edge[1]]));
    let facings = fan.iter().map(|triangle| area_vector(&triangle.map(|corner| points[corner as usize])));
    let normal = facings.clone().sum::<Point>().normalize();
    if facings.into_iter().any(|facing| facing.dot(&normal) < 0.0) {
        triangulate(points, &[polygon.to_vec()], &normal)
    } else {
        fan
    }
}
