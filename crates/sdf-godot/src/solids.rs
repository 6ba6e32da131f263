//! What collides of Godot's bodies, grid maps and CSG shapes, as SDF's shapes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use godot::classes::collision_object_3d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CsgShape3D, CylinderShape3D,
    GridMap, HeightMapShape3D, Mesh, PhysicsBody3D, Shape3D, SphereShape3D, StaticBody3D,
    WorldBoundaryShape3D,
};
use godot::prelude::*;
use sdf_sim::{Layers, Pose, Result, Rotation, ShapeDef, Vec3};

use crate::convert::{bits, decompose, signature, vec3};

/// The sides of the prism that stands in for a cylinder. A hull keeps 64 corners.
const CYLINDER_SIDES: u32 = 32;
/// The box that stands in for an endless plane, in metres.
const BOUNDARY_SIZE: Vec3 = Vec3::new(2000.0, 10.0, 2000.0);

/// One shape of a node. Listing these is cheap, since no points are read.
pub struct Solid {
    /// A `Shape3D`, or the `Mesh` of a CSG shape.
    source: Gd<Resource>,
    /// In the node's space.
    pub place: Transform3D,
}

/// Whether the node is of a kind that can collide.
pub fn can_collide(node: &Gd<Node>) -> bool {
    ["PhysicsBody3D", "GridMap", "CSGShape3D"].iter().any(|class| node.is_class(*class))
}

/// In Godot, only the mask of what moves decides. So what is fixed accepts everything.
pub fn layers_of(node: &Gd<Node3D>) -> Layers {
    let bits = |name: &str| node.get(name).try_to::<u32>().unwrap_or(0);
    let is_fixed = node.clone().try_cast::<StaticBody3D>().is_ok() || !node.is_class("PhysicsBody3D");
    // A character is often on no layer, and still pushes things.
    let on = bits("collision_layer").max(u32::from(!is_fixed));
    Layers { on, collides_with: if is_fixed { u32::MAX } else { bits("collision_mask") } }
}

/// The node's shapes that are switched on.
pub fn solids_of(node: &Gd<Node3D>) -> Vec<Solid> {
    let layers = layers_of(node);
    if layers.on == 0 || layers.collides_with == 0 || is_disabled(node) {
        return Vec::new();
    }
    match_class! { node.clone(),
        mut body @ PhysicsBody3D => solids_of_body(&mut body),
        grid @ GridMap => solids_of_grid(&grid),
        shape @ CsgShape3D => {
            let mesh = shape.is_using_collision().then(|| mesh_of_csg(&shape)).flatten();
            Vec::from_iter(mesh.map(|mesh| Solid { source: mesh.upcast(), place: Transform3D::IDENTITY }))
        },
        _ => Vec::new(),
    }
}

/// Godot takes a body out of its physics while it is not processed, unless its `disable_mode` says otherwise.
fn is_disabled(node: &Gd<Node3D>) -> bool {
    let body = node.clone().try_cast::<PhysicsBody3D>();
    body.is_ok_and(|body| body.get_disable_mode() == DisableMode::REMOVE) && is_switched_off(node)
}

/// Whether its process mode is Disabled, or it inherits that. A paused tree does not count.
pub fn is_switched_off(node: &Gd<Node3D>) -> bool {
    let lineage = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
    lineage.map(|node| node.get_process_mode()).find(|mode| *mode != ProcessMode::INHERIT)
        == Some(ProcessMode::DISABLED)
}

/// How often a shape has been edited since it was first asked about.
fn revision_of(shape: &Gd<Resource>) -> u32 {
    static REVISIONS: Mutex<BTreeMap<InstanceId, u32>> = Mutex::new(BTreeMap::new());
    let lock = || REVISIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let (id, mut revisions) = (shape.instance_id(), lock());
    if !revisions.contains_key(&id) {
        // Each time that the list has doubled, it forgets the shapes that have been freed.
        if revisions.len().is_power_of_two() {
            revisions.retain(|known, _| known.lookup_validity());
        }
        let count = move |_: &[&Variant]| *lock().entry(id).or_default() += 1;
        shape.clone().connect("changed", &Callable::from_sync_fn("count_edit", count));
    }
    *revisions.entry(id).or_default()
}

/// The whole of a tree of CSG shapes. Only its root has one.
pub fn mesh_of_csg(shape: &Gd<CsgShape3D>) -> Option<Gd<Mesh>> {
    if !shape.is_root_shape() {
        return None;
    }
    // Godot builds it at the end of the frame, which is too late for what is placed on it in this one.
    if shape.get_meshes().is_empty() {
        _ = shape.clone().try_call("_update_shape", &[]);
    }
    shape.get_meshes().get(1)?.try_to().ok()
}

fn solids_of_body(body: &mut Gd<PhysicsBody3D>) -> Vec<Solid> {
    let mut solids = Vec::new();
    for owner in body.get_shape_owners().as_slice().iter().map(|owner| owner.cast_unsigned()) {
        if !body.is_shape_owner_disabled(owner) {
            let place = body.shape_owner_get_transform(owner);
            let shapes = (0..body.shape_owner_get_shape_count(owner))
                .filter_map(|index| body.shape_owner_get_shape(owner, index));
            solids.extend(shapes.map(|shape| Solid { source: shape.upcast(), place }));
        }
    }
    solids
}

fn solids_of_grid(grid: &Gd<GridMap>) -> Vec<Solid> {
    let (Some(library), mut solids) = (grid.get_mesh_library(), Vec::new()) else { return Vec::new() };
    let items = library.get_item_list();
    let shapes =
        BTreeMap::from_iter(items.as_slice().iter().map(|&item| (item, library.get_item_shapes(item))));
    // In order, since the order in which cells were painted need not be the same on every peer.
    let mut cells = Vec::from_iter(grid.get_used_cells().iter_shared());
    cells.sort_by_key(Vector3i::to_array);
    for cell in cells {
        let turn = grid.get_cell_item_basis(cell) * grid.get_cell_scale();
        let cell_place = Transform3D::new(turn, grid.map_to_local(cell));
        let listed =
            Vec::from_iter(shapes.get(&grid.get_cell_item(cell)).into_iter().flat_map(VarArray::iter_shared));
        for [shape, place] in listed.as_chunks().0 {
            if let (Ok(shape), Ok(place)) = (shape.try_to::<Gd<Shape3D>>(), place.try_to::<Transform3D>()) {
                solids.push(Solid { source: shape.upcast(), place: cell_place * place });
            }
        }
    }
    solids
}

impl Solid {
    pub fn of(shape: Gd<Shape3D>) -> Self {
        Self { source: shape.upcast(), place: Transform3D::IDENTITY }
    }

    /// Changes when the shape is replaced, moved or edited.
    pub fn signature(&self) -> u64 {
        signature((self.source.instance_id(), bits(&self.place), revision_of(&self.source)))
    }

    /// The shape under its node's `scale`, and its pose in the node's frame. `None` for a kind with no volume.
    pub fn shape(&self, scale: &Vec3) -> Result<Option<(ShapeDef, Pose)>> {
        let place = crate::convert::transform(&Pose::identity(), scale) * self.place;
        let (mut pose, own_scale) = decompose(&place)?;
        let (size, width) = (own_scale.abs(), own_scale.xz().abs().max());
        let scaled = |point: Vector3| vec3(point).component_mul(&own_scale);
        let shape = match_class! { self.source.clone(),
            shape @ BoxShape3D => ShapeDef::Box(vec3(shape.get_size()).component_mul(&size)),
            shape @ SphereShape3D => ShapeDef::Ball(shape.get_radius() * size.max()),
            shape @ CapsuleShape3D => {
                let radius = shape.get_radius() * width;
                ShapeDef::Capsule { radius, height: (shape.get_height() * size.y).max(2.0 * radius) }
            },
            shape @ CylinderShape3D => ShapeDef::Hull(prism(&shape).map(scaled).collect()),
            shape @ ConvexPolygonShape3D => {
                ShapeDef::Hull(shape.get_points().as_slice().iter().copied().map(scaled).collect())
            },
            shape @ ConcavePolygonShape3D => return Ok(welded(&shape.get_faces(), &own_scale).zip(Some(pose))),
            mesh @ Mesh => return Ok(welded(&mesh.get_faces(), &own_scale).zip(Some(pose))),
            shape @ HeightMapShape3D => terrain(&shape, &own_scale)?,
            shape @ WorldBoundaryShape3D => {
                let plane = shape.get_plane();
                let normal = vec3(plane.normal).try_normalize(0.0).unwrap_or(Vec3::y());
                let upside_down = Rotation::from_quaternion([1.0, 0.0, 0.0, 0.0].into());
                let turn = Rotation::rotation_between(&Vec3::y(), &normal).unwrap_or(upside_down);
                pose *= Pose::from_parts((normal * (plane.d * size.y - BOUNDARY_SIZE.y / 2.0)).into(), turn);
                ShapeDef::Box(BOUNDARY_SIZE)
            },
            _ => return Ok(None),
        };
        Ok(Some((shape, pose)))
    }

    /// Points whose hull is about its own, under its node's `scale` and in the node's frame.
    pub fn outline(&self, scale: &Vec3) -> Vec<Vec3> {
        let Ok(Some((shape, pose))) = self.shape(scale) else { return Vec::new() };
        // Towards the corners, edges and faces of a cube.
        let ways = (0..27)
            .map(|way| Vec3::new((way % 3) as f32, (way / 3 % 3) as f32, (way / 9) as f32).add_scalar(-1.0));
        let round = |radius: f32, half: f32| {
            let point = |way: Vec3| Some(way.try_normalize(0.0)? * radius + Vec3::y() * half * way.y);
            ways.clone().filter_map(point).collect()
        };
        let points: Vec<Vec3> = match shape {
            ShapeDef::Box(size) => ways
                .clone()
                .filter(|way| way.product() != 0.0)
                .map(|way| way.component_mul(&size) / 2.0)
                .collect(),
            ShapeDef::Ball(radius) => round(radius, 0.0),
            ShapeDef::Capsule { radius, height } => round(radius, height / 2.0 - radius),
            ShapeDef::Hull(points) | ShapeDef::Mesh { points, .. } => points,
            _ => Vec::new(),
        };
        points.iter().map(|point| pose.translation.vector + pose.rotation * point).collect()
    }

    pub fn is_convex(&self) -> bool {
        ["BoxShape3D", "SphereShape3D", "CapsuleShape3D", "CylinderShape3D", "ConvexPolygonShape3D"]
            .iter()
            .any(|class| self.source.is_class(*class))
    }
}

fn prism(shape: &Gd<CylinderShape3D>) -> impl Iterator<Item = Vector3> {
    let (radius, half) = (shape.get_radius(), shape.get_height() / 2.0);
    (0..CYLINDER_SIDES).flat_map(move |side| {
        let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * side as f32 / CYLINDER_SIDES as f32);
        [-half, half].map(|y| Vector3::new(radius * cosine, y, radius * sine))
    })
}

/// Loose triangles as a mesh that shares its corners, by which SDF knows the seams to slide over.
fn welded(faces: &PackedVector3Array, scale: &Vec3) -> Option<ShapeDef> {
    let (mut points, mut places) = (Vec::new(), BTreeMap::new());
    let mut place_of = |corner: Vector3| {
        *places.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            points.push(vec3(corner).component_mul(scale));
            points.len() as u32 - 1
        })
    };
    let wind = |&[a, b, c]: &[Vector3; 3]| if scale.product() > 0.0 { [a, c, b] } else { [a, b, c] };
    let triangles =
        Vec::from_iter(faces.as_slice().as_chunks().0.iter().map(|face| wind(face).map(&mut place_of)));
    (!triangles.is_empty()).then_some(ShapeDef::Mesh { points, triangles })
}

/// A height that is NaN is a hole, so terrain goes in as the triangles that are left.
fn terrain(shape: &Gd<HeightMapShape3D>, scale: &Vec3) -> Result<ShapeDef> {
    let (columns, rows, data) = (shape.get_map_width(), shape.get_map_depth(), shape.get_map_data());
    let heights = data.as_slice().chunks(columns.max(1) as usize).map(<[f32]>::to_vec).collect();
    let mut mesh = ShapeDef::Heightfield { heights, size: [columns - 1, rows - 1].map(|cells| cells as f32) }
        .as_mesh()?;
    if let ShapeDef::Mesh { points, triangles } = &mut mesh {
        triangles.retain(|corners| corners.iter().all(|&corner| points[corner as usize].y.is_finite()));
        for point in points {
            *point = point.map(|part| if part.is_finite() { part } else { 0.0 }).component_mul(scale);
        }
    }
    Ok(mesh)
}
