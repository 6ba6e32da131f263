//! FBX, binary or text, as `ufbx` parses it. It is given only the bytes, so it opens no file of its own.

mod materials;
mod property;
mod transforms;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use nalgebra::Matrix4;
use sdf_core::{Code, Error, Result};
use sdf_fracture::{Mesh, Vertex};
use ufbx::{ElementType, ErrorType, Node};

use transforms::{Transforms, point};

use super::builder::{Builder, NO_MATERIAL};
use super::error::bad_mesh;
use super::limits::{DEPTH, PARSED_BYTES, Tally};
use super::outline::{Lineage, Step};
use super::polygons::push_polygon;
use super::references::References;
use super::shading::Creases;
use super::text::text_of;
use crate::Files;
use crate::pixels::linear_colour;

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let scene = parse(bytes)?;
    if !scene.nurbs_surfaces.is_empty() {
        builder.warn("NURBS surfaces are left out; export them as polygons".into());
    }
    let transforms = Transforms::of(&scene)?;
    let nodes = Vec::from_iter(scene.nodes.iter().filter_map(|node| Some((&**node, node.mesh.as_deref()?))));
    let layers = scene.display_layers.iter().filter(|layer| !layer.visible);
    let in_hidden_layers =
        BTreeSet::from_iter(layers.flat_map(|layer| &layer.nodes).map(|node| node.element.typed_id));
    let mut tally = Tally::default();
    let lineages = nodes.iter().map(|(node, _)| {
        let lineage = lineage_of(node, &transforms, &in_hidden_layers);
        tally.parts(1, &lineage).map(|()| lineage)
    });
    let chosen = builder.choose(lineages.collect::<Result<_>>()?)?;
    for &index in &chosen {
        let (_, mesh) = nodes[index];
        tally.geometry(mesh.num_indices as u64, mesh.num_triangles as u64)?;
    }

    let mut materials = materials::Converter::new(path, References::new(files));
    for index in chosen {
        let (node, mesh) = nodes[index];
        builder.begin(index);
        let used = node.materials.iter().map(|material| &**material).filter(|_| builder.draws(index));
        let used = Vec::from_iter(used);
        add_mesh(node, mesh, &used, &transforms, &mut materials, builder)
            .map_err(|error| error.at(&*node.element.name))?;
    }
    Ok(())
}

fn parse(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let allocator =
        || ufbx::AllocatorOpts { memory_limit: PARSED_BYTES.most() as usize, ..Default::default() };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        // Blender keeps roughness and metalness in fields that mean something else to other programs.
        use_blender_pbr_material: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: DEPTH.most() as u32,
        ..Default::default()
    };
    // Its reader of text knows only UTF-8, and ends a comment only at a line feed.
    let text = (!bytes.starts_with(b"Kaydara")).then(|| text_of(bytes).replace('\r', "\n"));
    // The parser takes the end of a text for the end of every block.
    let last_line = text
        .iter()
        .flat_map(|text| text.lines().map(str::trim))
        .rfind(|line| !line.is_empty() && !line.starts_with(';'));
    if last_line.is_some_and(|line| !line.contains('}')) {
        return Err(bad_mesh("this is not FBX, or it is cut short; export it again"));
    }
    ufbx::load_memory(text.as_deref().map_or(bytes, str::as_bytes), options).map_err(|error| {
        match error.type_ {
            ErrorType::MemoryLimit | ErrorType::OutOfMemory => PARSED_BYTES.refusal(),
            ErrorType::NodeDepthLimit => DEPTH.refusal(),
            ErrorType::UnsupportedVersion => Error::new(
                Code::Unsupported,
                "this version of FBX cannot be read; export it as FBX 2020 or earlier",
            ),
            _ => bad_mesh(format!(
                "this is not valid FBX, or it is cut short ({}); export it again",
                error.description
            )),
        }
    })
}

fn lineage_of(node: &Node, transforms: &Transforms, in_hidden_layers: &BTreeSet<u32>) -> Lineage {
    let step = |node: &Node| {
        // The children of a LOD group are its levels, the finest first.
        let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ElementType::LodGroup);
        let is_own = |child: &ufbx::Ref<Node>| child.element.typed_id == node.element.typed_id;
        let lod = group.and_then(|group| group.children.iter().position(is_own)).map(|level| level as u32);
        let is_hidden = !node.visible || in_hidden_layers.contains(&node.element.typed_id);
        Step {
            name: node.element.name.to_string(),
            // Maya shows whichever level suited its camera.
            is_hidden: is_hidden && lod.is_none(),
            lod,
            origin: Some(transforms.origin(node)),
        }
    };
    let upwards =
        std::iter::successors(Some(node), |node| node.parent.as_deref()).filter(|node| !node.is_root);
    let mut lineage = Vec::from_iter(upwards.map(step));
    lineage.reverse();
    // Blender names each mesh of a collection's instance `instance|mesh|Dupli|number`.
    if let Some(last) = lineage.last_mut()
        && let Some((instance, mesh)) =
            last.name.split_once("|Dupli|").and_then(|(names, _)| names.split_once('|'))
    {
        let mesh = Step::named(mesh);
        last.name = instance.to_owned();
        lineage.push(mesh);
    }
    lineage
}

/// Adds one primitive for each of the mesh's materials.
fn add_mesh(
    node: &Node,
    mesh: &ufbx::Mesh,
    used: &[&ufbx::Material],
    transforms: &Transforms,
    materials: &mut materials::Converter,
    builder: &mut Builder,
) -> Result<()> {
    if mesh.num_point_faces + mesh.num_line_faces > 0 {
        builder.warn("points and lines are left out".into());
    }
    let mut by_material: BTreeMap<usize, Vec<ufbx::Face>> = BTreeMap::new();
    for (index, face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        by_material
            .entry(mesh.face_material.get(index).map_or(0, |&at| at as usize))
            .or_default()
            .push(*face);
    }
    let mut positions = mesh.vertices.to_vec();
    for blend in &mesh.blend_deformers {
        ufbx::add_blend_vertex_offsets(blend, &mut positions, 1.0);
    }
    let placed = transforms.of_vertices(node, mesh);
    for (material, faces) in by_material {
        let material = used.get(material);
        let (slot, uv_sets) =
            material.map_or(Ok((NO_MATERIAL, [0, 1])), |material| materials.slot(material, mesh, builder))?;
        // Beside a texture, colours are masks for a shader, and engines do not show them.
        let shows_colours = material.is_none_or(|material| material.pbr.base_color.texture.is_none());
        let (mut primitive, mut made, mut control_points) = (Mesh::default(), BTreeMap::new(), Vec::new());
        for face in faces {
            let corners = face.index_begin as usize..(face.index_begin + face.num_indices) as usize;
            let polygon = Vec::from_iter(corners.map(|corner| {
                let control_point = mesh.vertex_indices[corner];
                let vertex =
                    vertex_at(mesh, corner, &positions[control_point as usize], uv_sets, shows_colours);
                *made.entry((control_point, bits_of(&vertex))).or_insert_with(|| {
                    control_points.push(control_point);
                    primitive.push(vertex)
                })
            }));
            push_polygon(&mut primitive, &polygon, slot)?;
        }
        let place = |vertex: u32| -> Matrix4<f64> { placed(control_points[vertex as usize]) };
        builder.add(primitive, &place, Creases::ByAngle)?;
    }
    Ok(())
}

/// The file's own tangents are passed over, as Unreal and Unity do: normal maps are baked against MikkTSpace's.
fn vertex_at(
    mesh: &ufbx::Mesh,
    corner: usize,
    position: &ufbx::Vec3,
    uv_sets: [u64; 2],
    shows_colours: bool,
) -> Vertex {
    let uv = |set: usize| {
        let uvs = &mesh.uv_sets.get(uv_sets[set] as usize)?.vertex_uv;
        uvs.exists.then(|| [uvs[corner].x as f32, 1.0 - uvs[corner].y as f32])
    };
    let normal = mesh.vertex_normal.exists.then(|| point(&mesh.vertex_normal[corner]).cast().into());
    let mut vertex =
        Vertex::new(point(position).cast().into(), normal.unwrap_or_default(), uv(0).unwrap_or_default());
    vertex.second_uv = uv(1);
    vertex.colour = (shows_colours && mesh.vertex_color.exists).then(|| {
        let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
        linear_colour([x, y, z, w].map(|part| if part.is_nan() { 1.0 } else { part.clamp(0.0, 1.0) as f32 }))
    });
    vertex
}

/// All that can tell apart two corners at one control point.
fn bits_of(vertex: &Vertex) -> Vec<u32> {
    let lists = [
        &vertex.normal[..],
        &vertex.uv,
        &vertex.second_uv.unwrap_or_default(),
        &vertex.colour.unwrap_or_default(),
    ];
    lists.into_iter().flatten().map(|number| number.to_bits()).collect()
}
