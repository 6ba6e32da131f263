//! Small meshes, and ways to measure a bake that share little with the baker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sdf_author::{
    Bake, Baked, Choices, Disk, GlbWriter, Keyframe, Material, Mesh, Preset, Result, Source, Vec3,
};
use sdf_fracture::{Extent, Origin, Piece, Point, Solid, area_vector};
use serde_json::Value;

pub type Triangle = [Point; 3];

pub fn point(x: f64, y: f64, z: f64) -> Point {
    Point::new(x, y, z)
}

pub fn block(min: [f64; 3], max: [f64; 3]) -> Solid {
    Solid::cuboid(&Extent { min: min.into(), max: max.into() })
}

/// Two triangles for each of -X, +X, -Y, +Y, -Z and +Z.
pub fn box_faces(min: [f64; 3], max: [f64; 3]) -> Vec<Triangle> {
    block(min, max).faces().collect()
}

pub fn unit_cube() -> Vec<Triangle> {
    box_faces([0.0; 3], [1.0; 3])
}

/// The faces of a box, without those of the listed sides.
pub fn open_box(min: [f64; 3], max: [f64; 3], missing: &[usize]) -> Vec<Triangle> {
    let faces = box_faces(min, max).into_iter().enumerate();
    faces.filter(|(index, _)| !missing.contains(&(index / 2))).map(|(_, face)| face).collect()
}

pub fn flipped([a, b, c]: Triangle) -> Triangle {
    [a, c, b]
}

/// No vertex is shared.
pub fn soup(triangles: &[Triangle]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.positions = triangles.as_flattened().iter().map(|corner| corner.cast().into()).collect();
    mesh.triangles =
        (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    mesh
}

pub fn source(triangles: &[Triangle]) -> Source {
    Source::from_mesh(soup(triangles), Vec::new()).unwrap()
}

/// A GLB file with one named node for each list of triangles.
pub fn glb(nodes: &[(&str, Vec<Triangle>)]) -> Vec<u8> {
    let mut writer = GlbWriter::default();
    writer.add_materials(&[Material::plain("plain", [1.0; 4])]);
    for (name, triangles) in nodes {
        let mesh = writer.add_mesh(source(triangles).mesh(), 0).unwrap();
        writer.add_node(
            name,
            mesh,
            Vec3::repeat(1.0),
            &[Keyframe { time: 0.0, pose: Default::default(), visible: true }],
        );
    }
    writer.finish()
}

/// Reads the first of these files.
pub fn read(files: &[(&str, &[u8])], choices: Value) -> Result<Source> {
    let disk = BTreeMap::from_iter(files.iter().map(|(name, bytes)| (PathBuf::from(name), bytes.to_vec())));
    Source::read(files[0].0.as_ref(), &Choices::default().with_overrides(&choices, "".as_ref())?, &disk)
}

pub fn fixture(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/meshes/{name}.glb"));
    Source::read(&path, &Choices::default(), &Disk).unwrap()
}

pub fn try_bake(source: &Source, preset: &str, choices: Value) -> Result<Baked> {
    let mut bake = Bake::new(Preset::named(preset, &Disk)?);
    bake.choices = bake.choices.with_overrides(&choices, "".as_ref())?;
    bake.run(source, &Disk)
}

/// Also holds the result to what every bake promises.
#[track_caller]
pub fn bake(source: &Source, preset: &str, choices: Value) -> Baked {
    let has_grout = choices.get("grout").is_some();
    let baked = try_bake(source, preset, choices).unwrap();
    for piece in baked.asset.all_pieces() {
        let solid = solid_of(piece);
        assert!(solid.is_closed() && solid.volume() > 0.0, "a piece is open or inside out");
    }
    if !has_grout {
        assert_near(kg(&baked.asset.pieces), baked.asset.mass.kg().into(), 1.0e-6);
    }
    baked
}

pub fn kg(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|piece| f64::from(piece.mass.kg())).sum()
}

/// A mesh's triangles, joined where their corners are exactly equal.
pub fn welded(mesh: &Mesh, offset: Vec3) -> Solid {
    let (mut solid, mut known) = (Solid::default(), BTreeMap::new());
    for corners in mesh.faces() {
        let triangle = corners.map(|corner| {
            *known.entry(<[u64; 3]>::from(corner.map(|part| (part + 0.0).to_bits()))).or_insert_with(|| {
                solid.points.push(corner + offset.cast());
                solid.points.len() as u32 - 1
            })
        });
        solid.triangles.push(triangle);
        solid.origins.push(Origin::Fill);
    }
    solid
}

/// What is drawn of a piece, in the prop's space.
pub fn solid_of(piece: &Piece) -> Solid {
    welded(&piece.mesh, piece.mass.centre())
}

pub fn solids(baked: &Baked) -> Vec<Solid> {
    baked.asset.pieces.iter().map(solid_of).collect()
}

pub fn volume(baked: &Baked) -> f64 {
    solids(baked).iter().map(Solid::volume).sum()
}

/// How many of the solids hold the point.
pub fn holders(solids: &[Solid], point: &Point) -> usize {
    let near = solids.iter().filter(|solid| solid.extent().distance_squared(point) == 0.0);
    near.map(|solid| solid.winding_number(point).round() as usize).sum()
}

/// The sides of a solid's box, longest first.
pub fn sizes(solid: &Solid) -> [f64; 3] {
    let mut sizes: [f64; 3] = solid.extent().size().into();
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes
}

pub fn slot_area(mesh: &Mesh, slot: u32) -> f64 {
    mesh.faces()
        .zip(&mesh.slots)
        .filter(|(_, own)| **own == slot)
        .map(|(corners, _)| area_vector(&corners).norm())
        .sum()
}

/// Over all the pieces.
pub fn area_in_slot(baked: &Baked, slot: u32) -> f64 {
    baked.asset.pieces.iter().map(|piece| slot_area(&piece.mesh, slot)).sum()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_bounds(source: &Source, min: [f32; 3], max: [f32; 3]) {
    let bounds = source.mesh().bounds().unwrap();
    assert!(
        (bounds.min - Vec3::from(min)).norm() + (bounds.max - Vec3::from(max)).norm() < 1.0e-5,
        "{bounds:?}"
    );
}

/// The JSON of the `fragments.glb` that a plain bake writes.
pub fn fragments_json(source: &Source) -> Value {
    let file = try_bake(source, "generic", serde_json::json!({ "pieces": 2 })).unwrap().fragments_glb();
    serde_json::from_slice(&gltf::Glb::from_slice(&file).unwrap().json).unwrap()
}
