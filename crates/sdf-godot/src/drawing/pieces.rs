//! Keeps the batches as the world has its pieces, and poses them between ticks.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{Mesh, RenderingServer};
use godot::prelude::*;
use sdf_sim::{
    self as sdf, Moved, Object, PieceId, PieceInfo, PieceSource, PieceState, Pose, PropId, Vec3, World,
};

use super::batch::Batch;
use crate::bake::Loaded;
use crate::convert::transform;
use crate::meshes::{read_surface, skinned};
use crate::subject::Subject;
use crate::variants::Names;

/// Where the meshes and materials of one prop's pieces come from.
pub struct Looks<'a> {
    pub subject: &'a Subject,
    pub bake: &'a Loaded,
    pub names: &'a Names,
}

#[derive(Default)]
pub struct Drawing {
    props: BTreeMap<PropId, Drawn>,
    carriers: BTreeMap<Object, Rc<Carrier>>,
    /// The moves of the last tick.
    moving: Vec<(Rc<Carrier>, Moved)>,
    /// Counts those ticks.
    round: u64,
    /// Shards that have been made, and not yet drawn.
    shards: BTreeMap<PieceId, Arc<sdf::Piece>>,
}

#[derive(Default)]
struct Drawn {
    /// A batch goes with its last seat.
    seats: BTreeMap<PieceId, Seat>,
    carriers: BTreeSet<Object>,
}

/// A piece's bone in a batch.
#[derive(Clone)]
struct Seat {
    batch: Rc<Batch>,
    bone: u32,
    /// Whether the batch is that of the baked pieces, and not one that was made for chips or shards.
    is_baked: bool,
}

/// A prop, a chunk or a loose piece, with the pieces that move with it.
#[derive(Default)]
struct Carrier {
    riders: RefCell<Vec<Rider>>,
    last_round: Cell<u64>,
}

struct Rider {
    seat: Seat,
    offset: Vec3,
    scale: Vec3,
}

impl Carrier {
    fn pose(&self, server: &mut Gd<RenderingServer>, pose: &Pose) {
        for Rider { seat, offset, scale } in self.riders.borrow().iter() {
            let mut own = *pose;
            own.translation.vector += pose.rotation * offset;
            seat.batch.pose(server, seat.bone, transform(&own, scale));
        }
    }
}

/// A chip is a second copy of a piece, and so has no bone among the baked ones.
fn has_baked_bone(piece: &PieceInfo) -> bool {
    matches!(piece.source, PieceSource::Baked { index, .. } if index == piece.id.index)
}

impl Drawing {
    pub fn add_shard(&mut self, piece: PieceId, geometry: Arc<sdf::Piece>) {
        self.shards.insert(piece, geometry);
    }

    pub fn forget(&mut self, prop: PropId) {
        for object in self.props.remove(&prop).unwrap_or_default().carriers {
            if let Some(carrier) = self.carriers.remove(&object) {
                carrier.riders.take();
            }
        }
        self.shards.retain(|piece, _| piece.prop != prop);
    }

    /// Makes all that is drawn of a prop, but for its intact mesh, as the world has it.
    pub fn redraw(&mut self, world: &World, prop: PropId, looks: &Looks) {
        // An intact structure has pieces too, but its one mesh shows them all.
        let is_intact = world.prop(prop).is_ok_and(|info| info.intact);
        let pieces = Vec::from_iter(
            world.pieces_of(prop).filter(|piece| !is_intact || piece.state != PieceState::Attached),
        );
        let (mut old, mut server) =
            (self.props.remove(&prop).unwrap_or_default(), RenderingServer::singleton());
        let mut drawn = Drawn::default();
        let mut unseated = Vec::new();
        for piece in &pieces {
            match (!self.shards.contains_key(&piece.id)).then(|| old.seats.remove(&piece.id)).flatten() {
                Some(seat) => _ = drawn.seats.insert(piece.id, seat),
                None => unseated.push(piece),
            }
        }
        old.seats.values().for_each(|seat| seat.batch.hide(&mut server, seat.bone));
        if !unseated.is_empty() {
            let (baked, made): (Vec<_>, Vec<_>) =
                unseated.into_iter().partition(|piece| has_baked_bone(piece));
            drawn.seat_baked(&baked, looks);
            drawn.seats.extend(self.seats_in_new_batch(world, &made, looks));
        }

        for carrier in old.carriers.iter().filter_map(|object| self.carriers.get(object)) {
            carrier.riders.borrow_mut().clear();
        }
        for piece in &pieces {
            let seat = drawn.seats[&piece.id].clone();
            seat.batch.pose(&mut server, seat.bone, transform(&piece.pose, &piece.scale));
            let rider = Rider { seat, offset: piece.offset, scale: piece.scale };
            self.carriers.entry(piece.carrier).or_default().riders.borrow_mut().push(rider);
            drawn.carriers.insert(piece.carrier);
        }
        for gone in old.carriers.difference(&drawn.carriers) {
            self.carriers.remove(gone);
        }
        if !pieces.is_empty() {
            self.props.insert(prop, drawn);
        }
    }

    /// Chips, shards and scattered meshes that come in one tick share a mesh that is made for them.
    fn seats_in_new_batch(
        &mut self,
        world: &World,
        pieces: &[&PieceInfo],
        looks: &Looks,
    ) -> Vec<(PieceId, Seat)> {
        if pieces.is_empty() {
            return Vec::new();
        }
        let (mut merged, mut bones) = (sdf::Mesh::default(), Vec::new());
        let mut materials = looks.bake.materials(looks.subject);
        for (bone, piece) in (0..).zip(pieces) {
            let mut append = |mesh: &sdf::Mesh| {
                let first = bones.len() as u32;
                for vertex in 0..mesh.positions.len() as u32 {
                    merged.push(mesh.vertex(vertex));
                    bones.push(bone);
                }
                for (triangle, &slot) in mesh.triangles.iter().zip(&mesh.slots) {
                    merged.push_triangle(triangle.map(|corner| first + corner), slot);
                }
            };
            match piece.source {
                PieceSource::Baked { index, .. } => {
                    looks.bake.asset.piece(index).map(|piece| append(&piece.mesh))
                }
                PieceSource::Shard(id) => self
                    .shards
                    .remove(&id)
                    .as_deref()
                    .or_else(|| world.standing_shard(id))
                    .map(|shard| append(&shard.mesh)),
                PieceSource::Scatter { asset, entry } => {
                    scattered(world, asset, entry, looks.names).map(|mesh| {
                        for surface in 0..mesh.get_surface_count() {
                            let material = mesh.surface_get_material(surface);
                            let slot = materials
                                .iter()
                                .position(|known| *known == material)
                                .unwrap_or(materials.len());
                            if slot == materials.len() {
                                materials.push(material);
                            }
                            let mut read = read_surface(&mesh, surface, &Transform3D::IDENTITY, slot as u32);
                            read.normals.resize(read.positions.len(), [0.0, 1.0, 0.0]);
                            read.uvs.resize(read.positions.len(), [0.0; 2]);
                            append(&read);
                        }
                    })
                }
                _ => None,
            };
        }
        let batch = Rc::new(Batch::new(looks.subject, &skinned(&merged, &bones), pieces.len(), &materials));
        (0..)
            .zip(pieces)
            .map(|(bone, piece)| (piece.id, Seat { batch: batch.clone(), bone, is_baked: false }))
            .collect()
    }

    /// Takes the moves of a tick, once that tick's changes have been redrawn.
    pub fn take_moves(&mut self, moves: &[Moved]) {
        self.round += 1;
        let mut earlier = std::mem::take(&mut self.moving).into_iter().peekable();
        let mut passed_over = Vec::new();
        self.moving.reserve(moves.len());
        for moved in moves {
            // Most come in the order of the last tick, which saves looking them up.
            let is_next = |(carrier, last): &(Rc<Carrier>, Moved)| {
                last.object == moved.object && !carrier.riders.borrow().is_empty()
            };
            let carrier = earlier.next_if(is_next).map(|(carrier, _)| carrier).or_else(|| {
                let carrier = self.carriers.get(&moved.object)?.clone();
                if carrier.last_round.get() + 1 == self.round {
                    passed_over.extend(earlier.by_ref().take_while(|(_, last)| last.object != moved.object));
                }
                Some(carrier)
            });
            if let Some(carrier) = carrier {
                carrier.last_round.set(self.round);
                self.moving.push((carrier, *moved));
            }
        }
        // What has not moved again would be left part of the way.
        let mut server = RenderingServer::singleton();
        for (carrier, moved) in
            earlier.chain(passed_over).filter(|(carrier, _)| carrier.last_round.get() != self.round)
        {
            carrier.pose(&mut server, &moved.current);
        }
    }

    /// Poses what moves `share` of the way through the last tick.
    pub fn blend(&self, share: f32) {
        let mut server = RenderingServer::singleton();
        for (carrier, moved) in &self.moving {
            carrier.pose(&mut server, &moved.blended(share));
        }
    }

    pub fn set_visible(&self, prop: PropId, is_visible: bool) {
        self.props
            .get(&prop)
            .iter()
            .flat_map(|drawn| drawn.seats.values())
            .for_each(|seat| seat.batch.set_visible(is_visible));
    }

    pub fn batch_count(&self) -> usize {
        let seats = self.props.values().flat_map(|drawn| drawn.seats.values());
        BTreeSet::from_iter(seats.map(|seat| Rc::as_ptr(&seat.batch))).len()
    }
}

impl Drawn {
    /// The baked pieces of one break share a batch.
    fn seat_baked(&mut self, pieces: &[&PieceInfo], looks: &Looks) {
        for of_one_life in pieces.chunk_by(|a, b| a.id.life == b.id.life) {
            let is_fellow =
                |(id, seat): &(&PieceId, &Seat)| seat.is_baked && id.life == of_one_life[0].id.life;
            let batch =
                self.seats.iter().find(is_fellow).map(|(_, seat)| seat.batch.clone()).unwrap_or_else(|| {
                    let (bones, materials) =
                        (looks.bake.asset.all_pieces().count(), looks.bake.materials(looks.subject));
                    Rc::new(Batch::new(looks.subject, looks.bake.skin(), bones, &materials))
                });
            let seat = |piece: &&PieceInfo| {
                (piece.id, Seat { batch: batch.clone(), bone: piece.id.index, is_baked: true })
            };
            self.seats.extend(of_one_life.iter().map(seat));
        }
    }
}

fn scattered(world: &World, asset: sdf::AssetId, entry: u32, names: &Names) -> Option<Gd<Mesh>> {
    names.get(world.asset(asset).ok()?.1.debris.get(entry as usize)?.mesh.as_ref()?)
}
