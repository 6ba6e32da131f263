//! The same pieces and launches on Box3D, with its default settings and four substeps. It is spared the whole props.
//!
//! Every call is given a world, a body or a hull that this module made and has not yet destroyed, and pointers to
//! values that outlive the call. The one mesh outlives the world, which does not copy it.
#![expect(unsafe_code, reason = "Box3D is a C library")]

use std::hint::black_box;

use boxddd_sys::ffi::*;
use sdf_author::Baked;
use sdf_sim::{Pose, Rotation, Vec3};

use crate::shapes::loose_hulls;
use crate::tally::Lying;
use crate::{Ground, Launches, Layout, Rubble, Tally};

const STEP: f32 = 1.0 / 60.0;
const SUBSTEPS: i32 = 4;

/// One Box3D world.
pub struct Box3d {
    world: b3WorldId,
    terrain: Option<*mut b3MeshData>,
    prop: Baked,
    ground: Ground,
    launches: Launches,
    /// Each piece's hulls, and the density that gives them its mass.
    pieces: Vec<(Vec<*mut b3HullData>, f32)>,
    /// Each with its prop and its index.
    loose: Vec<(usize, u32, b3BodyId)>,
}

fn vector(value: &Vec3) -> b3Vec3 {
    b3Vec3 { x: value.x, y: value.y, z: value.z }
}

fn hull(points: &[Vec3]) -> *mut b3HullData {
    let points = Vec::from_iter(points.iter().map(vector));
    let hull = unsafe { b3CreateHull(points.as_ptr(), points.len() as i32, points.len() as i32) };
    assert!(!hull.is_null(), "the fixtures have no flat parts");
    hull
}

fn shape_def(prop: &Baked) -> b3ShapeDef {
    let mut def = unsafe { b3DefaultShapeDef() };
    def.baseMaterial.friction = prop.profile.geometry_collection_friction;
    def
}

impl Box3d {
    /// The layout's ground. Only the props that have `launches` can break.
    pub fn new(layout: &Layout, launches: Launches) -> Self {
        let gravity = vector(&sdf_sim::Settings::default().gravity);
        let world = unsafe { b3CreateWorld(&b3WorldDef { gravity, ..b3DefaultWorldDef() }) };
        let piece = |piece: &sdf_fracture::Piece| {
            let hulls = loose_hulls(piece);
            let volume: f32 = hulls.iter().map(|own| own.mass(1.0).kg()).sum();
            (hulls.iter().map(|own| hull(own.points())).collect(), piece.mass.kg() / volume)
        };
        Self {
            world,
            terrain: add_ground(world, layout),
            prop: layout.prop.clone(),
            ground: layout.ground,
            launches,
            pieces: layout.prop.asset.pieces.iter().map(piece).collect(),
            loose: Vec::new(),
        }
    }
}

/// Returns the mesh, if the ground is one.
fn add_ground(world: b3WorldId, layout: &Layout) -> Option<*mut b3MeshData> {
    let def = shape_def(layout.prop);
    if layout.ground == Ground::Floor {
        let (size, centre) = layout.floor();
        unsafe {
            let body = b3CreateBody(world, &b3BodyDef { position: vector(&centre), ..b3DefaultBodyDef() });
            let floor = b3MakeBoxHull(size.x / 2.0, size.y / 2.0, size.z / 2.0);
            b3CreateHullShape(body, &def, (&raw const floor).cast());
        }
        return None;
    }
    let (points, triangles) = layout.terrain();
    let mut points = Vec::from_iter(points.iter().map(vector));
    let mut corners = Vec::from_iter(triangles.as_flattened().iter().map(|&corner| corner as i32));
    let mesh = b3MeshDef {
        vertices: points.as_mut_ptr(),
        indices: corners.as_mut_ptr(),
        materialIndices: std::ptr::null_mut(),
        weldTolerance: 0.0,
        vertexCount: points.len() as i32,
        triangleCount: triangles.len() as i32,
        weldVertices: false,
        useMedianSplit: true,
        identifyEdges: true,
    };
    unsafe {
        let mesh = b3CreateMesh(&mesh, std::ptr::null_mut(), 0);
        assert!(!mesh.is_null(), "the terrain is a valid mesh");
        b3CreateMeshShape(b3CreateBody(world, &b3DefaultBodyDef()), &def, mesh, vector(&Vec3::repeat(1.0)));
        Some(mesh)
    }
}

impl Rubble for Box3d {
    fn tick(&mut self) {
        unsafe {
            b3World_Step(self.world, STEP, SUBSTEPS);
            let events = b3World_GetBodyEvents(self.world);
            (0..events.moveCount as usize)
                .for_each(|index| _ = black_box((*events.moveEvents.add(index)).transform));
        }
    }

    fn smash(&mut self, prop: usize) {
        for launch in &self.launches[&prop] {
            let def = b3BodyDef {
                type_: b3BodyType_b3_dynamicBody,
                position: vector(&launch.pose.translation.vector),
                rotation: b3Quat { v: vector(&launch.pose.rotation.imag()), s: launch.pose.rotation.w },
                linearVelocity: vector(&launch.velocity),
                angularVelocity: vector(&launch.spin),
                linearDamping: self.prop.profile.geometry_collection_linear_damping,
                angularDamping: self.prop.profile.geometry_collection_angular_damping,
                ..unsafe { b3DefaultBodyDef() }
            };
            let (body, (hulls, density)) =
                (unsafe { b3CreateBody(self.world, &def) }, &self.pieces[launch.index as usize]);
            for &hull in hulls {
                unsafe {
                    b3CreateHullShape(body, &b3ShapeDef { density: *density, ..shape_def(&self.prop) }, hull)
                };
            }
            self.loose.push((prop, launch.index, body));
        }
    }

    fn tally(&self) -> Tally {
        let lying = self.loose.iter().map(|&(prop, index, body)| {
            let b3Transform { p, q } = unsafe { b3Body_GetTransform(body) };
            let rotation = Rotation::new_unchecked([q.v.x, q.v.y, q.v.z, q.s].into());
            Lying { prop, index, pose: Pose::from_parts([p.x, p.y, p.z].into(), rotation) }
        });
        let moving = self.loose.iter().filter(|(.., body)| unsafe { b3Body_IsAwake(*body) }).count();
        Tally { spawned: self.loose.len() as u64, moving, ..Tally::default() }.with_pieces(
            &self.prop.asset,
            self.ground,
            lying.collect(),
        )
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        unsafe {
            b3DestroyWorld(self.world);
            if let Some(mesh) = self.terrain {
                b3DestroyMesh(mesh);
            }
            self.pieces.iter().flat_map(|(hulls, _)| hulls).for_each(|&hull| b3DestroyHull(hull));
        }
    }
}
