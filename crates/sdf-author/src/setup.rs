//! A setup: the folder that one bake writes.

use std::path::{Component, Path, PathBuf};

use sdf_core::{Code, Error, Family, Pose, Profile, Result, Vec3};
use sdf_fracture::{Asset, Collision, Hull, Mesh};
use serde::Serialize;

use crate::{
    Bake, Baked, Choices, Files, GlbWriter, Keyframe, Material, Preset, RepairReport, Source, Staged,
};

const MANIFEST: &str = "manifest.json";
const PROFILE: &str = "profile.json";
const ASSET: &str = "asset.sdf";
const FRAGMENTS: &str = "fragments.glb";
const SIMULATION: &str = "simulation.glb";

/// What a world needs from a baked folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// From `asset.sdf`.
    pub asset: Asset,
    /// From `profile.json`.
    pub profile: Profile,
}

impl Setup {
    /// Reads a baked folder.
    pub fn read(folder: &Path, files: &dyn Files) -> Result<Self> {
        let (asset, profile) = (folder.join(ASSET), folder.join(PROFILE));
        Ok(Self {
            asset: Asset::from_bytes(&files.read(&asset)?).map_err(|error| error.in_file(asset.display()))?,
            profile: Profile::from_json(files.read(&profile)?)
                .map_err(|error| error.in_file(profile.display()))?,
        })
    }

    /// What the asset's material slots look like, from `fragments.glb`. Those that are not there are grey.
    pub fn materials(&self, folder: &Path, files: &dyn Files) -> Vec<Material> {
        let mut found =
            crate::import::all_materials(&folder.join(FRAGMENTS), files).unwrap_or_default().into_iter();
        self.asset
            .materials
            .iter()
            .map(|name| found.next().unwrap_or_else(|| Material::plain(name, [0.6, 0.6, 0.6, 1.0])))
            .collect()
    }
}

#[derive(Serialize)]
struct Manifest<'a> {
    format: u32,
    source: String,
    preset: String,
    family: Option<Family>,
    choices: Choices,
    /// The names of the choices that differ from the preset's.
    overridden: Vec<String>,
    repairs: &'a RepairReport,
    outputs: Vec<Fingerprint>,
}

#[derive(Serialize)]
struct Fingerprint {
    path: &'static str,
    size: u64,
    blake3: String,
}

/// Refuses a folder that holds any of a setup's files, since they may have been edited by hand.
pub fn refuse_existing_setup(folder: &Path) -> Result<()> {
    let existing =
        [MANIFEST, PROFILE, ASSET, FRAGMENTS, SIMULATION].into_iter().find(|name| folder.join(name).exists());
    existing.map_or(Ok(()), |name| {
        let message =
            format!("it holds a setup already ({name}); bake into another folder, or remove this one first");
        Err(Error::new(Code::SetupExists, message).in_file(folder.display()))
    })
}

/// Adds a setup's files to `staged`, the manifest last, and returns their names.
pub fn stage_setup(
    staged: &mut Staged,
    folder: &Path,
    source: &Path,
    bake: &Bake,
    baked: &Baked,
) -> Result<Vec<&'static str>> {
    refuse_existing_setup(folder)?;
    let mut outputs = vec![
        (PROFILE, pretty(&baked.profile)),
        (ASSET, baked.asset.to_bytes()),
        (FRAGMENTS, baked.fragments_glb()),
    ];
    if let (Collision::Hulls(hulls), true) = (&baked.asset.collision, baked.generated_collision) {
        outputs.push((SIMULATION, hulls_glb(hulls)));
    }
    let mut choices = bake.choices.clone();
    let as_fields = |choices: &Choices| serde_json::to_value(choices).unwrap_or_default();
    let (chosen, preset_chose) = (as_fields(&choices), as_fields(bake.preset.choices()));
    let overridden =
        chosen.as_object().into_iter().flatten().filter(|(name, value)| preset_chose[name] != **value);
    choices.physics = Some(baked.profile.physics_mode);
    if !choices.interior.starts_with('#') {
        choices.interior = relative(choices.interior.as_ref(), folder);
    }
    let preset = bake.preset.name();
    let fingerprint = |(path, bytes): &(&'static str, Vec<u8>)| Fingerprint {
        path,
        size: bytes.len() as u64,
        blake3: blake3::hash(bytes).to_string(),
    };
    let manifest = Manifest {
        format: 1,
        source: relative(source, folder),
        preset: if Preset::is_path(preset) { relative(preset.as_ref(), folder) } else { preset.to_owned() },
        family: bake.preset.family(),
        choices,
        overridden: overridden.map(|(name, _)| name.clone()).collect(),
        repairs: &baked.repairs,
        outputs: outputs.iter().map(fingerprint).collect(),
    };
    outputs.push((MANIFEST, pretty(&manifest)));
    outputs.iter().map(|(name, bytes)| staged.add(&folder.join(name), bytes).map(|()| *name)).collect()
}

impl Baked {
    /// The contents of `fragments.glb`: a node for each piece, where it sits in the unbroken prop.
    pub fn fragments_glb(&self) -> Vec<u8> {
        let pieces = self.asset.pieces.iter().map(|piece| (&piece.mesh, piece.mass.centre()));
        still_glb(&self.materials, pieces, |index| format!("piece_{index:03}"))
    }
}

fn hulls_glb(hulls: &[Hull]) -> Vec<u8> {
    let shaded = Vec::from_iter(hulls.iter().filter_map(|hull| {
        let mut mesh = Mesh::default();
        (mesh.positions, mesh.triangles) =
            (hull.points().iter().map(|&point| point.into()).collect(), hull.triangles().to_vec());
        Source::from_mesh(mesh, Vec::new()).ok()
    }));
    let meshes = shaded.iter().map(|source| (source.mesh(), Vec3::zeros()));
    still_glb(&[Material::plain("collision", [0.1, 0.7, 0.3, 0.4])], meshes, |index| {
        format!("UCX_hull_{index:02}")
    })
}

fn still_glb<'a>(
    materials: &[Material],
    meshes: impl Iterator<Item = (&'a Mesh, Vec3)>,
    name: fn(usize) -> String,
) -> Vec<u8> {
    let mut writer = GlbWriter::default();
    let first_material = writer.add_materials(materials);
    for (index, (mesh, position)) in meshes.enumerate() {
        if let Some(mesh) = writer.add_mesh(mesh, first_material) {
            writer.add_node(
                &name(index),
                mesh,
                Vec3::repeat(1.0),
                &[Keyframe { time: 0.0, pose: Pose::from(position), visible: true }],
            );
        }
    }
    writer.finish()
}

fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec_pretty(value).expect("plain structs always encode");
    text.push(b'\n');
    text
}

/// `path` as seen from `folder`, with forward slashes, so that the two can be moved together.
fn relative(path: &Path, folder: &Path) -> String {
    let [path, folder] = [path, folder].map(|path| {
        let mut tidy = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
            if part == Component::ParentDir {
                tidy.pop();
            } else {
                tidy.push(part);
            }
        }
        tidy
    });
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    Vec::from_iter(up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy()))).join("/")
}
