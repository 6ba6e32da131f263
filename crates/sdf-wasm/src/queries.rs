//! Reading a world.

use sdf_sim::{BondLoad, PieceInfo, PropInfo, Slide, Touch, Vec3};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::asset::RawAsset;
use crate::boundary::{Result, argument, row, write, write_all};
use crate::geometry::{RawPiece, collision};
use crate::world::{OutcomeRow, RawWorld};

#[wasm_bindgen]
impl RawWorld {
    pub fn asset(&self, asset: &str) -> Result<RawAsset> {
        let (asset, _) = self.world.asset(argument("asset", asset)?)?;
        Ok(RawAsset { asset: asset.clone(), convention: self.convention })
    }

    pub fn profile(&self, asset: &str) -> Result<String> {
        Ok(write(self.world.asset(argument("asset", asset)?)?.1))
    }

    pub fn prop(&self, prop: &str) -> Result<String> {
        Ok(write(&self.prop_row(self.world.prop(argument("prop", prop)?)?)))
    }

    pub fn props(&self) -> String {
        write_all(self.world.props().map(|prop| self.prop_row(prop)))
    }

    pub fn pieces(&self) -> String {
        write_all(self.world.pieces().map(|piece| self.piece_row(piece)))
    }

    pub fn pieces_of(&self, prop: &str) -> Result<String> {
        Ok(write_all(self.world.pieces_of(argument("prop", prop)?).map(|piece| self.piece_row(piece))))
    }

    pub fn body_pose(&self, body: &str) -> Result<String> {
        Ok(write(&self.for_host(self.world.body_pose(argument("body", body)?)?)))
    }

    pub fn query(&self, probe: &str) -> Result<String> {
        Ok(self.touches(self.world.query(&self.given("probe", probe)?)?))
    }

    pub fn query_debris(&self, probe: &str) -> Result<String> {
        Ok(self.touches(self.world.query_debris(&self.given("probe", probe)?)?))
    }

    pub fn last_attack(&self) -> String {
        #[derive(Serialize)]
        struct ReachedRow<Row> {
            touch: Row,
            outcome: Option<OutcomeRow>,
        }
        let reached = self.for_host(self.world.last_attack().to_vec()).into_iter();
        write_all(
            reached.map(|each| ReachedRow {
                touch: touch_row(each.touch),
                outcome: each.outcome.map(Into::into),
            }),
        )
    }

    pub fn last_slide(&self) -> String {
        let slide = self.world.last_slide().map(|slide| self.for_host(slide.clone()));
        write(&slide.map(|Slide { position, grounded, touches, .. }| SlideRow {
            position,
            grounded,
            touches: Vec::from_iter(touches.into_iter().map(touch_row)),
        }))
    }

    pub fn bond_loads(&self, prop: &str) -> Result<String> {
        let row = |load| row!(self.for_host::<BondLoad>(load) => pieces, other, centre, force, moment, integrity, utilisation);
        let loads = self.world.bond_loads(argument("prop", prop)?)?;
        Ok(write(&loads.map(|loads| Vec::from_iter(loads.map(row)))))
    }

    pub fn standing_shard(&self, piece: &str) -> Result<Option<RawPiece>> {
        let shard = self.world.standing_shard(argument("piece", piece)?);
        Ok(shard.map(|shard| RawPiece::new(shard, self.convention)))
    }

    pub fn appearance(&self, prop: &str) -> Result<String> {
        Ok(write(&self.world.appearance(argument("prop", prop)?)?))
    }

    pub fn last_stage_change(&self, prop: &str) -> Result<String> {
        Ok(write(&self.world.last_stage_change(argument("prop", prop)?)?))
    }

    pub fn collision(&self, prop: &str) -> Result<String> {
        Ok(collision(&self.world.collision(argument("prop", prop)?)?, self.convention))
    }

    pub fn statistics(&self) -> String {
        write(&self.world.statistics())
    }

    pub fn last_audio_request(&self) -> String {
        write(&self.for_host(self.world.last_audio_request().cloned()))
    }

    pub fn last_vfx_request(&self) -> String {
        write(&self.for_host(self.world.last_vfx_request().cloned()))
    }
}

impl RawWorld {
    fn prop_row(&self, prop: PropInfo) -> impl Serialize {
        row!(self.for_host(prop) =>
            id, asset, life, destroyed, health, stage, pose, scale, velocity, asleep, held, structure, intact, body,
            physics_mode, physics_status, last_support_wake_count, last_fall_height_cm, last_fall_damage,
            mass, carrier)
    }

    pub(crate) fn piece_row(&self, piece: PieceInfo) -> impl Serialize {
        row!(self.for_host(piece) => id, source, pose, scale, velocity, mass, state, carrier, offset)
    }

    fn touches(&self, touches: Vec<Touch>) -> String {
        write_all(self.for_host(touches).into_iter().map(touch_row))
    }
}

fn touch_row(touch: Touch) -> impl Serialize {
    row!(touch => object, part, point, normal, direction, distance, strength)
}

#[derive(Serialize)]
struct SlideRow<T> {
    position: Vec3,
    grounded: bool,
    touches: Vec<T>,
}
