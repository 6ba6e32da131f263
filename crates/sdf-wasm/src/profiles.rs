//! Profiles, presets and weighted choices, apart from any world.

use sdf_author::Preset;
use sdf_sim::{Family, Power, Profile};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::{Result, argument, row, write};

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}

#[wasm_bindgen]
pub fn preset_names() -> Vec<String> {
    Preset::names().map(str::to_owned).collect()
}

#[wasm_bindgen]
pub fn read_profile(text: &str, family: &str) -> Result<String> {
    let base = argument::<Option<Family>>("family", family)?.map(Family::profile).unwrap_or_default();
    Ok(write(&base.with_json(text)?))
}

#[wasm_bindgen]
pub fn profile_warnings(profile: &str) -> Result<Vec<String>> {
    Ok(Profile::from_json(profile)?.warnings())
}

#[wasm_bindgen]
pub fn power_for_damage(damage: &str) -> Result<String> {
    Ok(write(&Power::for_damage(argument("damage", damage)?)))
}

#[wasm_bindgen]
pub fn select_sound(entries: &str, seed: &str) -> Result<String> {
    let choice = sdf_sim::select_sound(&argument::<Vec<_>>("entries", entries)?, argument("seed", seed)?);
    Ok(write(&choice.map(|choice| row!(choice => index, volume, pitch))))
}

#[wasm_bindgen]
pub fn select_effect(entries: &str, seed: &str) -> Result<String> {
    let choice = sdf_sim::select_effect(&argument::<Vec<_>>("entries", entries)?, argument("seed", seed)?);
    Ok(write(&choice.map(|choice| row!(choice => index, scale))))
}
