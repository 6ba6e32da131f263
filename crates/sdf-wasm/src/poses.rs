//! What a host reads every frame, as flat arrays: moves, the poses of pieces and debug lines.

use sdf_sim::{Object, Pose};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::{Result, argument, write, write_all};
use crate::world::RawWorld;

/// `js/moves.ts` gives the layout.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct RawMoves {
    #[wasm_bindgen(readonly)]
    pub objects: Vec<f64>,
    #[wasm_bindgen(readonly)]
    pub previous: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub current: Vec<f32>,
}

#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct RawLines {
    #[wasm_bindgen(readonly)]
    pub objects: Vec<f64>,
    #[wasm_bindgen(readonly)]
    pub positions: Vec<f32>,
    #[wasm_bindgen(readonly)]
    pub colours: Vec<u8>,
}

#[wasm_bindgen(getter_with_clone)]
pub struct RawPiecePoses {
    /// JSON.
    #[wasm_bindgen(readonly)]
    pub asset: String,
    #[wasm_bindgen(readonly)]
    pub poses: Vec<f32>,
    /// JSON.
    #[wasm_bindgen(readonly)]
    pub others: String,
}

#[wasm_bindgen]
impl RawWorld {
    pub fn piece_poses(&self, prop: &str) -> Result<RawPiecePoses> {
        let mut all = self.world.piece_poses(argument("prop", prop)?)?;
        let others = write_all(all.others.drain(..).map(|piece| self.piece_row(piece)));
        let all = self.for_host(all);
        let poses =
            all.poses.iter().flat_map(|it| flat_pose(&it.pose).into_iter().chain(it.scale.iter().copied()));
        Ok(RawPiecePoses { asset: write(&all.asset), poses: poses.collect(), others })
    }

    pub fn drain_moved(&mut self) -> RawMoves {
        let mut moves = RawMoves::default();
        for moved in self.world.drain_moved() {
            let moved = self.for_host(moved);
            moves.objects.extend(flat_object(moved.object));
            moves.previous.extend(flat_pose(&moved.previous));
            moves.current.extend(flat_pose(&moved.current));
        }
        moves
    }

    pub fn debug_lines(&self, bounds: &str) -> Result<RawLines> {
        let mut lines = RawLines::default();
        for line in self.for_host(self.world.debug_lines(&self.given("bounds", bounds)?)?) {
            lines.objects.extend(flat_object(line.object));
            lines.positions.extend(line.ends.iter().flatten());
            lines.colours.extend([line.colour; 2].as_flattened());
        }
        Ok(lines)
    }
}

fn flat_object(object: Object) -> [f64; 4] {
    let (kind, id, life, index) = match object {
        Object::Level(level) => (0, level.0, 0, 0),
        Object::Prop(prop) => (1, prop.0, 0, 0),
        Object::Body(body) => (2, body.0, 0, 0),
        Object::Piece(piece) => (3, piece.prop.0, piece.life, piece.index),
        Object::Section(section) => (4, section.prop.0, 0, section.index),
        _ => (-1, 0, 0, 0),
    };
    [kind.into(), id as f64, life.into(), index.into()]
}

fn flat_pose(pose: &Pose) -> [f32; 7] {
    let (at, turn) = (pose.translation.vector, pose.rotation);
    [at.x, at.y, at.z, turn.i, turn.j, turn.k, turn.w]
}
