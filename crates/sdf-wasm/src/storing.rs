//! Snapshots, saves and recordings.

use sdf_sim::{Keep, PropId, Replay, Save, Snapshot};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::{Result, argument, hex, row, write};
use crate::world::RawWorld;

#[wasm_bindgen]
pub struct RawSnapshot(Snapshot);

#[wasm_bindgen]
impl RawSnapshot {
    pub fn tick(&self) -> f64 {
        self.0.tick() as f64
    }

    pub fn hash(&self) -> String {
        hex(self.0.hash())
    }

    pub fn to_bytes(&self, level: bool) -> Vec<u8> {
        if level { self.0.to_bytes() } else { self.0.to_bytes_without_level() }
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn snapshot(&self) -> RawSnapshot {
        RawSnapshot(self.world.snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawSnapshot) -> Result<()> {
        Ok(self.world.restore(&snapshot.0)?)
    }

    pub fn save(&self, props: &str, poses: bool) -> Result<Vec<u8>> {
        let keep = if poses { Keep::DamageAndPoses } else { Keep::Damage };
        let save = match argument::<Option<Vec<PropId>>>("props", props)? {
            Some(props) => self.world.save_region(&props, keep)?,
            None => self.world.save(keep),
        };
        Ok(save.to_bytes())
    }

    pub fn load(&mut self, save: &[u8]) -> Result<String> {
        Ok(write(&row!(self.world.load(&Save::from_bytes(save)?)? => missing, changed)))
    }

    pub fn recording(&self, start: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.world.recording(argument::<u32>("start", start)? as usize))
    }
}

#[wasm_bindgen]
pub fn replay(recording: &[u8]) -> Result<String> {
    let Replay { ticks, hash, cut_short, simulation_version, refused, difference, .. } =
        sdf_sim::replay(recording)?;
    Ok(write(&json!({
        "ticks": ticks, "hash": hex(hash), "cut_short": cut_short, "simulation_version": simulation_version,
        "refused": refused, "difference": difference,
    })))
}
