//! Meshes, hulls and mass, in the host's convention.

use sdf_sim::{Collision, Convention, Hull, Mass, Mesh, Piece, Rotation, Vec3};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::write;

#[wasm_bindgen(getter_with_clone)]
#[derive(Clone)]
pub struct RawMesh {
    #[wasm_bindgen(readonly)]
    pub positions: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub normals: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub uvs: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub second_uvs: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub tangents: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub colours: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub triangles: Vec<u32>,
    #[wasm_bindgen(readonly)]
    pub slots: Vec<u32>,
}

impl RawMesh {
    pub(crate) fn new(mesh: &Mesh, convention: Convention) -> Self {
        let mesh = convention.to_host().convert(mesh.clone());
        Self {
            positions: mesh.positions.into_flattened(),
            normals: mesh.normals.into_flattened(),
            uvs: mesh.uvs.into_flattened(),
            second_uvs: mesh.second_uvs.into_flattened(),
            tangents: mesh.tangents.into_flattened(),
            colours: mesh.colours.into_flattened(),
            triangles: mesh.triangles.into_flattened(),
            slots: mesh.slots,
        }
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct RawMergedMesh {
    #[wasm_bindgen(readonly)]
    pub mesh: RawMesh,
    #[wasm_bindgen(readonly)]
    pub pieces: Vec<u32>,
}

#[wasm_bindgen(getter_with_clone)]
pub struct RawPiece {
    #[wasm_bindgen(readonly)]
    pub mesh: RawMesh,
    /// JSON for its hulls, mass and children.
    #[wasm_bindgen(readonly)]
    pub body: String,
}

impl RawPiece {
    pub(crate) fn new(piece: &Piece, convention: Convention) -> Self {
        let children = Vec::from_iter(piece.children.clone());
        let body = write(&(hulls(&piece.hulls, convention), MassRow::new(&piece.mass, convention), children));
        Self { mesh: RawMesh::new(&piece.mesh, convention), body }
    }
}

#[derive(Serialize)]
pub struct MassRow {
    kg: f32,
    centre: Vec3,
    moments: Vec3,
    frame: Rotation,
}

impl MassRow {
    pub fn new(mass: &Mass, convention: Convention) -> Self {
        let (by, inertia) = (convention.to_host(), mass.inertia());
        Self {
            kg: mass.kg(),
            centre: by.vector(mass.centre()),
            moments: by.scale(inertia.moments).map(|moment| by.area(moment)),
            frame: by.convert(inertia.frame),
        }
    }
}

#[derive(Serialize)]
struct HullRow {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

fn hulls(hulls: &[Hull], convention: Convention) -> Vec<HullRow> {
    let converted = hulls.iter().map(|hull| convention.to_host().hull(hull));
    converted.map(|(points, triangles)| HullRow { points, triangles }).collect()
}

/// JSON for a list of hulls, or for `"triangles"`.
pub fn collision(collision: &Collision, convention: Convention) -> String {
    match collision {
        Collision::Hulls(list) => write(&hulls(list, convention)),
        _ => write(&"triangles"),
    }
}
