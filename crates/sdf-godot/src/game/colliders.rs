//! Props and large rubble in Godot's own physics: kinematic bodies that follow SDF's, and report the prop's node.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{ConcavePolygonShape3D, ConvexPolygonShape3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;
use sdf_sim::{Asset, Collision, Hull, Layers, Object, PieceInfo, PieceSource, Pose, PropInfo, Vec3, World};

use crate::convert::{transform, vector3};
use crate::meshes::faces;

/// What one asset at one scale collides as: whole, or by one of its pieces.
type ShapeKey = ([u8; 32], [u32; 3], Option<u32>);

/// Godot's shapes for one thing, with their triangles for navigation.
struct Shapes {
    shapes: Vec<Gd<Shape3D>>,
    faces: Vec<Vector3>,
}

/// Lets the props of one kind share their shapes, for as long as one is in use.
#[derive(Default)]
pub struct ShapeCache(BTreeMap<ShapeKey, Weak<Shapes>>);

/// The bodies of one prop: one for what is whole or stands, and one for each chunk.
#[derive(Default)]
pub struct Colliders(BTreeMap<Object, Body>);

struct Body {
    rid: Rid,
    /// The indices of the pieces that it is made of; none if it is the whole prop.
    pieces: Vec<u32>,
    /// Each with its offset.
    parts: Vec<(Rc<Shapes>, Vector3)>,
    place: Transform3D,
}

impl Drop for Body {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}

impl Shapes {
    fn of_hulls(hulls: &[Hull], scale: Vector3) -> Self {
        let shape = |hull: &Hull| {
            let mut shape = ConvexPolygonShape3D::new_gd();
            shape.set_points(&hull.points().iter().map(|point| vector3(point) * scale).collect());
            // Godot's usual margin would round a thin shard away.
            shape.set_margin(0.002);
            shape.upcast()
        };
        let faces_of = |hull: &Hull| {
            Vec::from_iter(faces(hull.triangles(), |corner| vector3(&hull.points()[corner]), scale))
        };
        Self { shapes: hulls.iter().map(shape).collect(), faces: hulls.iter().flat_map(faces_of).collect() }
    }

    fn of_mesh(mesh: &sdf_sim::Mesh, scale: Vector3) -> Self {
        let faces = Vec::from_iter(faces(
            &mesh.triangles,
            |corner| Vector3::from_array(mesh.positions[corner]),
            scale,
        ));
        let mut shape = ConcavePolygonShape3D::new_gd();
        shape.set_faces(&faces.as_slice().into());
        shape.set_backface_collision_enabled(true);
        Self { shapes: vec![shape.upcast()], faces }
    }
}

impl ShapeCache {
    fn get(
        &mut self,
        asset: &Asset,
        scale: &Vec3,
        piece: Option<u32>,
        make: impl FnOnce() -> Shapes,
    ) -> Rc<Shapes> {
        let known = self.0.entry((asset.fingerprint(), scale.map(f32::to_bits).into(), piece)).or_default();
        known.upgrade().unwrap_or_else(|| {
            let shapes = Rc::new(make());
            *known = Rc::downgrade(&shapes);
            shapes
        })
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, shapes| shapes.strong_count() > 0);
    }

    fn whole(&mut self, world: &World, asset: &Asset, info: &PropInfo) -> Rc<Shapes> {
        self.get(asset, &info.scale, None, || match (!info.structure).then(|| world.collision(info.id)) {
            Some(Ok(Collision::Hulls(hulls))) => Shapes::of_hulls(&hulls, Vector3::ONE),
            // The hulls of a structure's pieces would be hundreds, with seams to trip on.
            _ => Shapes::of_mesh(&asset.intact, vector3(&info.scale)),
        })
    }

    fn piece(&mut self, world: &World, asset: &Asset, piece: &PieceInfo) -> Option<Rc<Shapes>> {
        let scale = vector3(&piece.scale);
        match piece.source {
            PieceSource::Baked { index, .. } => {
                let own = asset.piece(index)?;
                // A window's frame has no hulls.
                let make = || {
                    if own.hulls.is_empty() {
                        Shapes::of_mesh(&own.mesh, scale)
                    } else {
                        Shapes::of_hulls(&own.hulls, scale)
                    }
                };
                Some(self.get(asset, &piece.scale, Some(index), make))
            }
            PieceSource::Shard(id) => {
                Some(Rc::new(Shapes::of_hulls(&world.standing_shard(id)?.hulls, scale)))
            }
            _ => None,
        }
    }
}

impl Colliders {
    /// Makes the bodies those of the prop as it is now. One whose pieces are the same is kept.
    pub fn rebuild(
        &mut self,
        world: &World,
        info: &PropInfo,
        node: &Gd<Node3D>,
        layers: Layers,
        cache: &mut ShapeCache,
    ) {
        let mut old = std::mem::take(&mut self.0);
        let (Ok((asset, _)), Some(space)) =
            (world.asset(info.asset), node.get_world_3d().map(|world| world.get_space()))
        else {
            return;
        };
        let mut groups: BTreeMap<Object, Vec<PieceInfo>> = BTreeMap::new();
        if info.intact {
            groups.insert(Object::Prop(info.id), Vec::new());
        } else {
            for piece in world.pieces_of(info.id).filter(|piece| piece.carrier.prop().is_some()) {
                groups.entry(piece.carrier).or_default().push(piece);
            }
        }
        for (carrier, pieces) in groups {
            let indices = Vec::from_iter(pieces.iter().map(|piece| piece.id.index));
            let body = old.remove(&carrier).filter(|body| body.pieces == indices).unwrap_or_else(|| {
                let part =
                    |piece: &PieceInfo| Some((cache.piece(world, asset, piece)?, vector3(&piece.offset)));
                let (parts, pose) = match pieces.first() {
                    Some(first) => {
                        (pieces.iter().filter_map(part).collect(), first.pose * Pose::from(-first.offset))
                    }
                    None => (vec![(cache.whole(world, asset, info), Vector3::ZERO)], info.pose),
                };
                Body::new(indices, parts, &pose, node, space)
            });
            self.0.insert(carrier, body);
        }
        self.set_layers(layers);
    }

    pub fn set_layers(&self, layers: Layers) {
        let mut server = PhysicsServer3D::singleton();
        for body in self.0.values() {
            server.body_set_collision_layer(body.rid, layers.on);
            server.body_set_collision_mask(body.rid, layers.collides_with);
        }
    }

    /// The body gets there in Godot's next step, and so carries and pushes what is on it.
    pub fn move_to(&mut self, carrier: Object, pose: &Pose) {
        if let Some(body) = self.0.get_mut(&carrier) {
            body.place = transform(pose, &Vec3::repeat(1.0));
            PhysicsServer3D::singleton().body_set_state(
                body.rid,
                BodyState::TRANSFORM,
                &body.place.to_variant(),
            );
        }
    }

    /// The corners of each solid triangle in turn, in the world.
    pub fn faces(&self) -> impl Iterator<Item = Vector3> {
        self.0.values().flat_map(|body| {
            let placed = |(shapes, offset): &(Rc<Shapes>, Vector3)| {
                Vec::from_iter(shapes.faces.iter().map(|&at| body.place * (at + *offset)))
            };
            body.parts.iter().flat_map(placed)
        })
    }
}

impl Body {
    fn new(
        pieces: Vec<u32>,
        parts: Vec<(Rc<Shapes>, Vector3)>,
        pose: &Pose,
        node: &Gd<Node3D>,
        space: Rid,
    ) -> Self {
        let (mut server, place) = (PhysicsServer3D::singleton(), transform(pose, &Vec3::repeat(1.0)));
        let rid = server.body_create();
        server.body_attach_object_instance_id(rid, node.instance_id().to_i64().cast_unsigned());
        for (own, offset) in &parts {
            for shape in &own.shapes {
                server
                    .body_add_shape_ex(rid, shape.get_rid())
                    .transform(Transform3D::new(Basis::IDENTITY, *offset))
                    .done();
            }
        }
        server.body_set_mode(rid, BodyMode::KINEMATIC);
        server.body_set_state(rid, BodyState::TRANSFORM, &place.to_variant());
        // Last, since a body that is in a space is built anew for each shape that it is given.
        server.body_set_space(rid, space);
        Self { rid, pieces, parts, place }
    }
}
