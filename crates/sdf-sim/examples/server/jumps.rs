//! Compares how far a client moves each solid piece in a tick with how far the server moved it.

use std::collections::{BTreeMap, BTreeSet};

use sdf_sim::{Object, PieceId, Vec3, World};

pub type Places = BTreeMap<PieceId, Vec3>;

/// What the server did.
#[derive(Default)]
pub struct Truth {
    places: Places,
    /// By the tick that it led to, how far each step moved each piece that it moved, in metres.
    steps: BTreeMap<u64, BTreeMap<PieceId, f32>>,
}

impl Truth {
    /// Call it after each step.
    pub fn note(&mut self, server: &World) {
        self.steps.insert(server.tick(), steps(server, &mut self.places));
    }

    /// How many pieces have ever moved.
    pub fn fallen(&self) -> usize {
        BTreeSet::from_iter(self.steps.values().flat_map(BTreeMap::keys)).len()
    }

    /// The most by which the client's last step of a piece exceeds the server's, on the tick that the client is at.
    pub fn worst_jump(&self, client: &World, drawn: &mut Places) -> f32 {
        let true_step =
            |piece| self.steps.get(&client.tick()).and_then(|steps| steps.get(&piece)).unwrap_or(&0.0);
        steps(client, drawn).into_iter().map(|(piece, step)| step - true_step(piece)).fold(0.0, f32::max)
    }
}

/// How far each piece has moved from its place, which is then brought up to date. Debris is each client's own.
fn steps(world: &World, places: &mut Places) -> BTreeMap<PieceId, f32> {
    let solid = world.pieces().filter(|piece| !matches!(piece.carrier, Object::Piece(_)));
    let before =
        std::mem::replace(places, solid.map(|piece| (piece.id, piece.pose.translation.vector)).collect());
    let steps =
        places.iter().filter_map(|(piece, place)| Some((*piece, (place - before.get(piece)?).norm())));
    steps.filter(|(_, step)| *step > 0.0).collect()
}
