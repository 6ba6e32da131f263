//! Baking from raw buffers, in builds with the `bake` feature.

use std::mem::MaybeUninit;

use crate::memory::{Growing, answer, fill};
use crate::status::Result;
use crate::{Asset, Bool, Convention, List, Mesh, Status, Text};

/// A mesh to bake, and how.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BakeDef {
    pub struct_size: u32,
    /// That of the mesh.
    pub convention: MaybeUninit<Convention>,
    /// Only its positions and triangles are needed.
    pub mesh: Mesh,
    /// The names of its material slots; may be empty.
    pub materials: List<Text>,
    /// A built-in preset, such as "ceramic"; or "auto", which goes by the names of the materials. Default: "generic".
    pub preset: Text,
    /// Properties that replace those of the preset's profile.
    pub profile_json: Text,
    /// Choices that replace the preset's, such as {"pieces": 12}.
    pub choices_json: Text,
    /// Whether props will simulate even if the profile does not say so, and so need hulls.
    pub will_simulate: Bool,
}

impl Growing for BakeDef {}

impl BakeDef {
    fn new(convention: MaybeUninit<Convention>) -> Self {
        let [preset, profile_json, choices_json] = [std::ptr::null(); 3];
        let (mesh, materials, will_simulate) = Default::default();
        Self {
            struct_size: 0,
            convention,
            mesh,
            materials,
            preset,
            profile_json,
            choices_json,
            will_simulate,
        }
    }
}

/// A generic bake. It still needs a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_bake_def(convention: MaybeUninit<Convention>, out: *mut BakeDef) -> Status {
    fill(out, || Ok(BakeDef::new(convention)))
}

/// Repairs and cuts a mesh. It is slow, and reads no files. Unsupported unless the library was built with `bake`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_bake(def: *const BakeDef, out: *mut Asset) -> Status {
    answer(out, || bake(&BakeDef::new(MaybeUninit::zeroed()).overlaid("def", def)?))
}

#[cfg(not(feature = "bake"))]
fn bake(_: &BakeDef) -> Result<Asset> {
    let message = "this library cannot bake; build it with the `bake` feature, or use `sdf bake`";
    Err(crate::status::Fault::new(Status::Unsupported, message))
}

#[cfg(feature = "bake")]
unsafe fn bake(def: &BakeDef) -> Result<Asset> {
    use std::collections::BTreeMap;
    use std::path::{Path, PathBuf};

    use sdf_author::{Bake, Material, Preset, Source};

    use crate::enums::Choice;
    use crate::memory::{text, text_or_null};

    let no_files = BTreeMap::<PathBuf, Vec<u8>>::new();
    let json = |place: &str, json: Text| -> Result<_> {
        let json = text_or_null(place, json)?.unwrap_or("{}");
        Ok(sdf_core::json::parse(json.as_bytes()).map_err(|error| error.at(place))?)
    };
    let mut mesh = sdf_sim::Mesh::default();
    mesh.positions = def.mesh.positions.read("mesh.positions", Into::into)?;
    mesh.normals = def.mesh.normals.read("mesh.normals", Into::into)?;
    mesh.uvs = def.mesh.uvs.read("mesh.uvs", Into::into)?;
    mesh.second_uvs = def.mesh.second_uvs.read("mesh.second_uvs", Into::into)?;
    mesh.tangents = def.mesh.tangents.read("mesh.tangents", Into::into)?;
    mesh.colours = def.mesh.colours.read("mesh.colours", Into::into)?;
    mesh.triangles = def.mesh.triangles.read("mesh.triangles", Into::into)?;
    mesh.slots = def.mesh.slots.read("mesh.slots", Into::into)?;
    let mesh = Convention::read("convention", def.convention)?.to_sdf().convert(mesh);
    let materials = def
        .materials
        .try_read("materials", |name| Ok(Material::plain(text("materials", name)?, [1.0; 4])))?;
    let source = Source::from_mesh(mesh, materials)?;

    let name = text_or_null("preset", def.preset)?.unwrap_or("generic");
    let name = if name == Preset::AUTO { Preset::propose(&source, "").preset } else { name };
    let preset = Preset::named(name, &no_files)?;
    let mut bake = Bake::new(preset.with_profile(json("profile_json", def.profile_json)?)?);
    bake.choices = bake.choices.with_overrides(&json("choices_json", def.choices_json)?, Path::new(""))?;
    bake.will_simulate = def.will_simulate.get();

    let baked = bake.run(&source, &no_files)?;
    let report = baked.report(bake.preset.name()).to_string();
    Ok(Asset::with_report(baked.asset, baked.profile, baked.warnings, report))
}

#[cfg(not(feature = "bake"))]
#[test]
fn a_library_that_cannot_bake_says_so() {
    let def = BakeDef { struct_size: size_of::<BakeDef>() as u32, ..BakeDef::new(MaybeUninit::zeroed()) };
    assert_eq!(unsafe { sdf_bake(&def, &mut Asset::default()) }, Status::Unsupported);
}
