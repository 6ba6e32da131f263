//! A scene file, read and baked for a page to play.

use sdf_scene::Scene;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::asset::RawAsset;
use crate::bake::{RawBakery, intact_glb};
use crate::boundary::{Result, write};

#[wasm_bindgen]
pub struct RawScene(Scene);

#[wasm_bindgen]
impl RawScene {
    pub fn read(files: &RawBakery, name: &str) -> Result<RawScene> {
        Ok(Self(Scene::load(name.as_ref(), &files.files)?))
    }

    /// All of it but the assets' geometry.
    pub fn describe(&self) -> Result<String> {
        let (
            Scene { settings, viewers, ticks, warnings, assets, .. },
            sdf_scene::Script { commands, assets: ids, .. },
        ) = (&self.0, self.0.script()?);
        let assets = assets
            .iter()
            .zip(ids)
            .map(|(entry, id)| json!({ "name": entry.name, "id": id, "profile": entry.profile }));
        let commands = commands.iter().map(|(tick, command)| json!({ "tick": tick, "command": command }));
        let (assets, commands) = (Vec::from_iter(assets), Vec::from_iter(commands));
        Ok(write(&json!({
            "settings": settings, "viewers": viewers, "ticks": ticks, "warnings": warnings, "assets": assets, "commands": commands,
        })))
    }

    pub fn asset(&self, index: usize) -> RawAsset {
        self.0.assets[index].asset.clone().into()
    }

    pub fn glb(&self, index: usize) -> Vec<u8> {
        intact_glb(&self.0.assets[index].asset, &self.0.assets[index].materials)
    }
}
