//! Baking from files in memory, from raw buffers or from a box.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sdf_author::{Asset, Bake, Baked, GlbWriter, Keyframe, Material, Mesh, Preset, Source};
use sdf_core::{Code, Error, Pose, Vec3};
use sdf_sim::Convention;
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::asset::RawAsset;
use crate::boundary::{Result, argument, read, write};

#[derive(Deserialize)]
struct Options {
    preset: Option<String>,
    profile: Option<Value>,
    choices: Option<Value>,
    #[serde(default)]
    will_simulate: bool,
}

#[derive(Deserialize)]
struct MaterialDef {
    name: String,
    colour: [f32; 4],
}

/// Gathers a bake's input.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawBakery {
    pub(crate) files: BTreeMap<PathBuf, Vec<u8>>,
    mesh: Mesh,
}

#[wasm_bindgen]
impl RawBakery {
    pub fn create() -> RawBakery {
        Self::default()
    }

    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.insert(name.into(), bytes);
    }

    pub fn set_attribute(&mut self, name: &str, values: &[f32]) -> Result<()> {
        match name {
            "positions" => self.mesh.positions = grouped(name, values)?,
            "normals" => self.mesh.normals = grouped(name, values)?,
            "uvs" => self.mesh.uvs = grouped(name, values)?,
            "second_uvs" => self.mesh.second_uvs = grouped(name, values)?,
            "tangents" => self.mesh.tangents = grouped(name, values)?,
            "colours" => self.mesh.colours = grouped(name, values)?,
            _ => return Err(Error::new(Code::Syntax, format!("a mesh has no attribute `{name}`")).into()),
        }
        Ok(())
    }

    pub fn set_triangles(&mut self, triangles: &[u32], slots: Vec<u32>) -> Result<()> {
        (self.mesh.triangles, self.mesh.slots) = (grouped("triangles", triangles)?, slots);
        Ok(())
    }

    pub fn bake_file(&self, name: &str, options: &str) -> Result<RawBaked> {
        let (path, choices) = (Path::new(name), self.prepare(options, "generic")?.choices);
        self.run(
            options,
            &Source::read(path, &choices, &self.files)?,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        )
    }

    pub fn bake_box(&self, size: &str, options: &str) -> Result<RawBaked> {
        self.run(options, &Source::cuboid(argument("box", size)?)?, "")
    }

    pub fn bake_mesh(&self, materials: &str, convention: &str, options: &str) -> Result<RawBaked> {
        let mesh = argument::<Convention>("convention", convention)?.to_sdf().convert(self.mesh.clone());
        let materials = argument::<Vec<MaterialDef>>("materials", materials)?;
        let materials = materials.iter().map(|material| Material::plain(&material.name, material.colour));
        self.run(options, &Source::from_mesh(mesh, materials.collect())?, "")
    }
}

impl RawBakery {
    /// `proposed` stands in for the preset `auto`.
    fn prepare(&self, options: &str, proposed: &str) -> Result<Bake> {
        let options: Options = read(options)?;
        let name = options.preset.as_deref().unwrap_or("generic");
        let name = if name == Preset::AUTO { proposed } else { name };
        let mut preset = Preset::named(name, &self.files).map_err(|error| error.at("preset"))?;
        if let Some(overrides) = options.profile {
            preset = preset.with_profile(overrides).map_err(|error| error.at("profile"))?;
        }
        let mut bake = Bake::new(preset);
        if let Some(overrides) = &options.choices {
            let choices = bake.choices.with_overrides(overrides, Path::new(""));
            bake.choices = choices.map_err(|error| error.at("choices"))?;
        }
        bake.will_simulate = options.will_simulate;
        Ok(bake)
    }

    /// `name` is what the prop is called, if anything.
    fn run(&self, options: &str, source: &Source, name: &str) -> Result<RawBaked> {
        let is_auto = read::<Options>(options)?.preset.as_deref() == Some(Preset::AUTO);
        let bake =
            self.prepare(options, if is_auto { Preset::propose(source, name).preset } else { "generic" })?;
        Ok(RawBaked { baked: bake.run(source, &self.files)?, preset: bake.preset.name().into() })
    }
}

fn grouped<T: Copy, const N: usize>(name: &str, values: &[T]) -> Result<Vec<[T; N]>> {
    match values.as_chunks() {
        (groups, []) => Ok(groups.to_vec()),
        _ => {
            Err(Error::value(name, format!("has {} numbers, which is no multiple of {N}", values.len()))
                .into())
        }
    }
}

#[wasm_bindgen]
pub struct RawBaked {
    baked: Baked,
    preset: String,
}

#[wasm_bindgen]
impl RawBaked {
    pub fn asset(&self) -> RawAsset {
        self.baked.asset.clone().into()
    }

    pub fn profile(&self) -> String {
        write(&self.baked.profile)
    }

    pub fn report(&self) -> String {
        write(&self.baked.report(&self.preset))
    }

    pub fn glb(&self) -> Vec<u8> {
        intact_glb(&self.baked.asset, &self.baked.materials)
    }
}

/// The intact mesh, with the materials of all slots in their order.
pub(crate) fn intact_glb(asset: &Asset, materials: &[Material]) -> Vec<u8> {
    let mut writer = GlbWriter::default();
    let first_material = writer.add_materials(materials);
    if let Some(mesh) = writer.add_mesh(&asset.intact, first_material) {
        let still = Keyframe { time: 0.0, pose: Pose::identity(), visible: true };
        writer.add_node("intact", mesh, Vec3::repeat(1.0), &[still]);
    }
    writer.finish()
}
