//! Wavefront OBJ.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use nalgebra::Matrix4;
use sdf_core::{Error, MAX_COORDINATE, Result};
use sdf_fracture::{Mesh, Point, Vertex, area_vector, triangulate};

use super::builder::{Builder, NO_MATERIAL, Placement};
use super::error::bad_mesh;
use super::limits::{CORNERS, Tally};
use super::mtl::Libraries;
use super::shading::Creases;
use super::text::statements;
use crate::Files;

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let text = statements(bytes);
    let libraries = RefCell::new(Libraries::new(path, files));
    check_counts(&text, builder)?;
    let load_library = |name: &Path| libraries.borrow_mut().load(&name.to_string_lossy());
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, materials) = tobj::load_obj_buf(&mut text.as_bytes(), &options, load_library)
        .map_err(|error| bad_mesh(format!("this is not valid OBJ, or it is cut short: {error}")))?;
    let materials = materials.unwrap_or_default();
    let libraries = libraries.into_inner();
    libraries.warn_of_missing(builder);
    let mut slots = BTreeMap::new();
    for model in models {
        let names = [model.name];
        if !builder.wants(&names) {
            continue;
        }
        let slot = model.mesh.material_id.and_then(|id| Some((id, materials.get(id)?))).map_or(
            NO_MATERIAL,
            |(id, material)| {
                *slots.entry(id).or_insert_with(|| {
                    let material = libraries.convert(material, builder);
                    builder.add_material(material)
                })
            },
        );
        let mesh = polygons(&model.mesh, slot);
        let placement = Placement { names: &names, matrix: Matrix4::identity() };
        mesh.and_then(|mesh| builder.add(mesh, &placement, Creases::ByAngle))
            .map_err(|error| error.at(&names[0]))?;
    }
    libraries.check()
}

/// Holds what the parser would make of the text to the limits, and refuses the indices that would overflow in it.
fn check_counts(text: &str, builder: &Builder) -> Result<()> {
    let (mut tally, mut name) = (Tally::default(), "");
    let mut wanted = builder.would_want(&[name]);
    let (mut uvs, mut normals) = (0, 0);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match keyword {
            "o" | "g" => {
                name = rest.trim();
                wanted = builder.would_want(&[name]);
                tally.parts(1, &[name])?;
            }
            "usemtl" => tally.parts(1, &[name])?,
            "v" | "vt" | "vn"
                if rest.chars().take_while(|&letter| letter != '#').any(|letter| letter == ',') =>
            {
                return Err(
                    bad_mesh("a number has a decimal comma; export it with points").on_line(Some(number))
                );
            }
            "vt" => uvs += 1,
            "vn" => normals += 1,
            "f" if !rest.split_whitespace().all(|corner| is_in_reach(corner, [uvs, normals])) => {
                return Err(unknown_vertex());
            }
            "f" if wanted => tally.geometry(0, (rest.split_whitespace().count() as u64).saturating_sub(2))?,
            _ => {}
        }
    }
    Ok(())
}

/// Whether a corner's UV and normal could exist, after so many of each. The parser takes the one before the first for none.
fn is_in_reach(corner: &str, counts: [i64; 2]) -> bool {
    let mut indices = corner.split('/').skip(1).zip(counts);
    indices
        .all(|(index, count)| index.parse().ok().is_none_or(|index| (-count - 1..1 << 30).contains(&index)))
}

fn unknown_vertex() -> Error {
    bad_mesh("a face uses a vertex that does not exist")
}

fn polygons(obj: &tobj::Mesh, slot: u32) -> Result<Mesh> {
    fn item<const N: usize>(list: &[f32], index: Option<&u32>) -> Option<[f32; N]> {
        list.get(*index? as usize * N..)?.first_chunk().copied()
    }
    // Splitting a face needs real numbers.
    if !obj.positions.iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE) {
        return Err(bad_mesh("a position is not finite, or is over 100 km from the origin"));
    }
    // An attribute counts only if every corner has it.
    let [uvs, normals] = [&obj.texcoord_indices, &obj.normal_indices]
        .map(|list| if list.len() == obj.indices.len() { &list[..] } else { &[] });
    let mut mesh = Mesh::default();
    let mut made = BTreeMap::new();
    let mut corners = Vec::with_capacity(obj.indices.len());
    for (corner, point) in obj.indices.iter().enumerate() {
        let uv = item(&obj.texcoords, uvs.get(corner)).map_or([0.0; 2], |[u, v]| [u, 1.0 - v]);
        let mut vertex = Vertex::new(
            item(&obj.positions, Some(point)).ok_or_else(unknown_vertex)?,
            item(&obj.normals, normals.get(corner)).unwrap_or_default(),
            uv,
        );
        vertex.colour =
            item(&obj.vertex_color, Some(point)).map(|[red, green, blue]| [red, green, blue, 1.0]);
        corners.push(
            *made.entry((point, uvs.get(corner), normals.get(corner))).or_insert_with(|| mesh.push(vertex)),
        );
    }
    let points = Vec::from_iter(mesh.positions.iter().map(|position| Point::from(position.map(f64::from))));
    let mut arities = obj.face_arities.iter();
    let mut rest = &corners[..];
    while !rest.is_empty() {
        let polygon =
            rest.split_off(..arities.next().map_or(3, |&arity| arity as usize)).ok_or_else(unknown_vertex)?;
        for triangle in split(&points, polygon)? {
            mesh.push_triangle(triangle, slot);
        }
    }
    Ok(mesh)
}

/// A fan where that is right, as other tools do; ear clipping for concave faces.
fn split(points: &[Point], polygon: &[u32]) -> Result<Vec<[u32; 3]>> {
    let fan = Vec::from_iter(polygon.windows(2).skip(1).map(|edge| [polygon[0], edge[0], edge[1]]));
    let facings = fan.iter().map(|triangle| area_vector(&triangle.map(|corner| points[corner as usize])));
    let normal = facings.clone().sum::<Point>().normalize();
    if facings.into_iter().any(|facing| facing.dot(&normal) < 0.0) {
        CORNERS.check(polygon.len() as u64).map(|()| triangulate(points, &[polygon.to_vec()], &normal))
    } else {
        Ok(fan)
    }
}
