//! A scene's assets: baked in memory from a mesh or a box, or read from a baked folder.

use std::path::Path;

use sdf_author::{Bake, Files, Material, Preset, Setup, Source, local_path};
use sdf_core::{Code, DestructionMode, Error, Profile, Result, Vec3, check, json};
use sdf_sim::Asset;
use serde::Deserialize;
use serde_json::Value;

/// One entry of a scene's `assets`, ready for a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneAsset {
    /// Its key in the scene.
    pub name: String,
    /// Its geometry.
    pub asset: Asset,
    /// Its rules.
    pub profile: Profile,
    /// What its material slots look like.
    pub materials: Vec<Material>,
    /// What was left out or looks doubtful, a sentence each.
    pub warnings: Vec<String>,
}

#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Deserialize)]
pub(crate) struct AssetEntry {
    /// The path of a glTF, GLB, FBX, OBJ or STL file, which is baked in memory.
    mesh: Option<String>,
    /// A box of these full sizes in metres, centred on the origin.
    #[serde(rename = "box")]
    cuboid: Option<Vec3>,
    /// Flat glass in the XY plane: `[width, height, thickness]` in metres, or an outline.
    pane: Option<Value>,
    /// The path of a folder that `sdf bake` wrote.
    setup: Option<String>,
    /// A built-in preset, or the path of a preset file.
    preset: Option<String>,
    /// Profile properties that replace the preset's.
    profile: Option<Value>,
    /// How many pieces to aim for.
    pieces: Option<u32>,
    /// Picks among the ways to place the cuts.
    seed: Option<u64>,
    /// Other bake choices.
    bake: Option<Value>,
    /// Whether the pieces carry load, held by the level and by the other structures that they touch.
    #[serde(default)]
    structure: bool,
}

impl AssetEntry {
    /// `will_simulate` says that the scene makes some prop of this asset simulate, whatever the profile.
    pub(crate) fn load(
        &self,
        name: &str,
        scene: &Path,
        will_simulate: bool,
        files: &dyn Files,
    ) -> Result<SceneAsset> {
        let bake = || self.bake(scene, will_simulate, files);
        let (bake, source) = match (&self.mesh, self.cuboid, &self.pane, &self.setup) {
            (None, None, None, Some(folder)) => {
                return self.load_setup(
                    name,
                    &local_path(scene, folder).map_err(|error| error.at("setup"))?,
                    files,
                );
            }
            (Some(mesh), None, None, None) => {
                let bake = bake()?;
                let source = Source::read(
                    &local_path(scene, mesh).map_err(|error| error.at("mesh"))?,
                    &bake.choices,
                    files,
                )?;
                (bake, source)
            }
            (None, Some(size), None, None) => {
                let bake = bake()?;
                let source = Source::cuboid_of(size, bake.preset.family())?;
                (bake, source)
            }
            (None, None, Some(shape), None) => (bake()?, pane(shape).map_err(|error| error.at("pane"))?),
            _ => {
                return Err(Error::new(
                    Code::Syntax,
                    "needs exactly one of `mesh`, `box`, `pane` and `setup`",
                ));
            }
        };
        let mut baked = bake.run(&source, files)?;
        let is_bare_mesh = self.mesh.is_some() && self.preset.is_none() && self.profile.is_none();
        if baked.profile.destruction_mode == DestructionMode::None
            && (is_bare_mesh || self.pieces.is_some() || self.pane.is_some())
        {
            baked
                .warnings
                .push("it will vanish without pieces; give it a `preset`, or a `destruction_mode`".into());
        }
        Ok(SceneAsset {
            name: name.into(),
            asset: baked.asset,
            profile: baked.profile,
            materials: baked.materials,
            warnings: baked.warnings,
        })
    }

    fn bake(&self, scene: &Path, will_simulate: bool, files: &dyn Files) -> Result<Bake> {
        let mut preset = match &self.preset {
            Some(path) if Preset::is_path(path) => Preset::named(
                &local_path(scene, path).map_err(|error| error.at("preset"))?.to_string_lossy(),
                files,
            )?,
            Some(name) => Preset::named(name, files).map_err(|error| error.at("preset"))?,
            None => Preset::none(),
        };
        if let Some(overrides) = &self.profile {
            preset = preset.with_profile(overrides.clone()).map_err(|error| error.at("profile"))?;
        }
        if self.structure {
            preset = preset.with_profile(as_structure()).map_err(|error| error.at("structure"))?;
        }
        let mut bake = Bake::new(preset);
        if self.pane.is_some() && self.preset.is_none() {
            bake.choices = Preset::named("glass", files)?.choices().clone();
        }
        if let Some(overrides) = &self.bake {
            bake.choices = bake.choices.with_overrides(overrides, scene).map_err(|error| error.at("bake"))?;
        }
        if let Some(pieces) = self.pieces {
            (bake.choices.pieces, bake.choices.structure_piece_size) = (pieces, None);
        }
        bake.choices.seed = self.seed.unwrap_or(bake.choices.seed);
        bake.will_simulate = will_simulate;
        Ok(bake)
    }

    fn load_setup(&self, name: &str, folder: &Path, files: &dyn Files) -> Result<SceneAsset> {
        let bake_fields = [
            ("preset", self.preset.is_some()),
            ("pieces", self.pieces.is_some()),
            ("seed", self.seed.is_some()),
            ("bake", self.bake.is_some()),
        ];
        if let Some((field, _)) = bake_fields.into_iter().find(|(_, given)| *given) {
            return Err(Error::value(field, "has no effect on a setup, which is baked already; remove it"));
        }
        let setup = Setup::read(folder, files)?;
        let profile = match &self.profile {
            Some(overrides) => {
                setup.profile.with_overrides(overrides).map_err(|error| error.at("profile"))?
            }
            None => setup.profile.clone(),
        };
        let profile = if self.structure { profile.with_overrides(&as_structure())? } else { profile };
        Ok(SceneAsset {
            name: name.into(),
            materials: setup.materials(folder, files),
            asset: setup.asset,
            warnings: profile.warnings(),
            profile,
        })
    }
}

/// A pane from its width, height and thickness, or from its outline.
fn pane(shape: &Value) -> Result<Source> {
    #[derive(Deserialize)]
    struct Polygon {
        outline: Vec<[f32; 2]>,
        #[serde(default)]
        holes: Vec<Vec<[f32; 2]>>,
        thickness: Option<f32>,
    }
    let asset = if shape.is_array() {
        let [width, height, thickness]: [f32; 3] = json::read(shape)?;
        [width, height].into_iter().try_for_each(|side| check::amount("", side))?;
        Asset::pane(
            &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[x, y]| [x * width, y * height]),
            &[],
            thickness,
        )
    } else {
        let Polygon { outline, holes, thickness } = json::read(shape)?;
        Asset::pane(&outline, &holes, thickness.unwrap_or(0.004))
    };
    let mut mesh = asset?.intact.clone();
    mesh.slots.fill(0);
    Source::from_mesh(mesh, vec![Material::plain("glass", [0.45, 0.7, 0.75, 0.4])])
}

fn as_structure() -> Value {
    serde_json::json!({ "structure": true, "destruction_mode": "geometry_collection" })
}
