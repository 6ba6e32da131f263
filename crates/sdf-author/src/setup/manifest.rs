//! `manifest.json`: what a setup is made from, what it owns, and what those files held.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Family, PhysicsMode, Profile, Result, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fingerprint::Fingerprint;
use super::outputs::Role;
use crate::fields::{Fields, canonical, comment_marks, differences, fields_of, pretty, respelled};
use crate::files::check_local;
use crate::{Choices, Preset, RepairReport};

pub const MANIFEST: &str = "manifest.json";
const FORMAT: u32 = 3;
/// It differs only in having fewer fields and choices.
const FIRST_FORMAT: u32 = 2;
/// Any other key at the top is the user's.
pub const KEYS: [&str; 10] = [
    "format",
    "source",
    "preset",
    "choices",
    "profile",
    "physics",
    "outputs",
    "baked",
    "fingerprints",
    "last_backup",
];

/// What a setup is made from, and what it owns. Paths are relative to the setup's folder.
#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The path of the mesh.
    pub source: String,
    /// The name of a built-in preset, or the path of a preset file.
    pub preset: String,
    /// The bake choices that the user set. The others follow the preset.
    pub choices: Fields,
    /// The profile values that the user set.
    pub profile: Fields,
    /// Whether the prop simulates.
    pub physics: Policy,
    /// Where each output is, inside the folder.
    pub outputs: BTreeMap<Role, String>,
    /// A record of the last bake. SDF writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baked: Option<Record>,
    /// What the inputs and outputs held then. SDF writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprints: Option<Fingerprints>,
    /// What `sdf restore` goes back to. SDF writes it.
    pub last_backup: Option<String>,
    #[serde(skip)]
    pub metadata: Fields,
}

#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// The physics mode. Without one, the published profile decides.
    pub mode: Option<PhysicsMode>,
    /// Whether a prop that must simulate may be given hulls.
    pub generate_collision: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { mode: None, generate_collision: true }
    }
}

/// What the inputs came to at the last bake. Its parts are plain JSON, so that any release can read them.
#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The preset's family.
    pub family: Option<Family>,
    /// Every choice.
    pub choices: Fields,
    /// Where the profile differed from the class defaults.
    pub profile: Fields,
    /// What repair changed.
    pub repairs: Fields,
}

impl Record {
    pub fn profile(&self) -> Result<Profile> {
        json::overlay(&Profile::default(), &self.profile.clone().into())
    }

    pub fn set_profile(&mut self, profile: &Profile) {
        self.profile = differences(&Profile::default(), profile);
    }
}

#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprints {
    /// The mesh.
    pub source: Fingerprint,
    /// Buffers, material libraries and textures, by their paths from the source's folder.
    pub side_files: Vec<Fingerprint>,
    /// A hash of the prop as it was read from those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
    /// The preset, then the built-in one that it extends. A preset file is measured by its values.
    pub preset: Vec<Fingerprint>,
    /// The interior texture, if there is one.
    pub interior: Option<Fingerprint>,
    /// A hash of the user's choices and profile values.
    pub choices: String,
    /// The files that the setup owns.
    pub outputs: BTreeMap<Role, Fingerprint>,
}

impl Manifest {
    /// With the usual outputs, and nothing else.
    pub fn blank() -> Self {
        Self {
            outputs: Role::REQUIRED.map(|role| (role, role.usual_path().into())).into(),
            ..Self::default()
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        json::with_lines(bytes, Self::read).map_err(|error| match error.code() {
            Code::ManifestNewer => error,
            _ => error.recast(Code::ManifestDamaged, |cause| {
                format!("{cause} (put the manifest right, or take it from version control or a backup)")
            }),
        })
    }

    fn read(document: Value) -> Result<Self> {
        let Value::Object(fields) = document else {
            return Err(Error::new(Code::Syntax, "expected a JSON object"));
        };
        let mut fields = json::with_names(fields, &KEYS)?;
        let format: Option<u64> = json::read(&fields.shift_remove("format").unwrap_or_default())
            .map_err(|error| error.at("format"))?;
        if let Some(format) = format.filter(|format| *format > FORMAT.into()) {
            let message =
                format!("the manifest has format {format} and this version reads up to {FORMAT}; update SDF");
            return Err(Error::new(Code::ManifestNewer, message).at("format"));
        }
        if let Some(format) = format.filter(|format| *format < FIRST_FORMAT.into()) {
            let message =
                format!("is {format}, which no release of SDF has written; the first is {FIRST_FORMAT}");
            return Err(Error::value("format", message));
        }
        let (mut ours, metadata): (Fields, Fields) =
            fields.into_iter().partition(|(key, _)| KEYS.contains(&key.as_str()));
        // A manifest may be written by hand: null means absent, and `physics` may be just its mode.
        ours.retain(|_, value| !value.is_null());
        if let Some(mode) = ours.get_mut("physics").filter(|physics| physics.is_string()) {
            *mode = json!({ "mode": mode });
        }
        if let Some(Value::Object(outputs)) = ours.get_mut("outputs") {
            outputs.retain(|_, path| !path.is_null());
        }
        // Roles are the keys of maps, whose spelling the reader would not resolve.
        let roles = Role::ALL.map(|role| json::name_of(&role));
        for place in ["outputs", "fingerprints.outputs"] {
            let by_role = place.split('.').try_fold(&mut ours, |fields, name| {
                fields.iter_mut().find(|(key, _)| json::same_name(key, name))?.1.as_object_mut()
            });
            if let Some(by_role) = by_role {
                *by_role = json::with_names(std::mem::take(by_role), &roles)?;
            }
        }
        let mut manifest = Self { metadata, ..json::read(&ours.into())? };
        if manifest.source.is_empty() {
            return Err(Error::value("source", "must be the path of the mesh, from the setup's folder"));
        }
        for (role, usual) in Self::blank().outputs {
            manifest.outputs.entry(role).or_insert(usual);
        }
        for path in manifest.outputs.values_mut() {
            *path = path.replace('\\', "/").trim_start_matches("./").into();
        }
        manifest.choices = respelled::<Choices>(&manifest.choices).map_err(|error| error.at("choices"))?;
        manifest.profile = respelled::<Profile>(&manifest.profile).map_err(|error| error.at("profile"))?;
        manifest.sort();
        manifest.gather_policy()?;
        manifest.tidy_inputs()?;
        if let Some(record) = &mut manifest.baked {
            // A record from another release may have fields that this one does not know.
            record.choices = respelled::<Choices>(&record.choices).unwrap_or_else(|_| record.choices.clone());
            record.profile = respelled::<Profile>(&record.profile).unwrap_or_else(|_| record.profile.clone());
            record.repairs =
                respelled::<RepairReport>(&record.repairs).unwrap_or_else(|_| record.repairs.clone());
        }
        // Without a hash of each output no edit can be seen, so the manifest counts as a legacy one.
        manifest.fingerprints.take_if(|prints| {
            Role::REQUIRED
                .iter()
                .any(|role| prints.outputs.get(role).is_none_or(|print| print.blake3.is_none()))
        });
        Ok(manifest)
    }

    /// Puts the user's values in order of name, so that the order in which they were set leaves no trace.
    pub fn sort(&mut self) {
        self.choices.sort_keys();
        self.profile.sort_keys();
    }

    /// Writes the names of the inputs as we do, and refuses any that is on the network.
    fn tidy_inputs(&mut self) -> Result<()> {
        if let Ok((name, _)) = crate::built_in::find(&self.preset) {
            self.preset = name.into();
        }
        let mut paths = vec![("source", &mut self.source), ("preset", &mut self.preset)];
        for (name, value) in &mut self.choices {
            match (name.as_str(), value) {
                ("interior", Value::String(path)) => paths.push(("choices.interior", path)),
                ("shared_textures", Value::String(path)) => paths.push(("choices.shared_textures", path)),
                _ => {}
            }
        }
        if let Some(Fingerprints { source, side_files, preset, interior, outputs, .. }) =
            &mut self.fingerprints
        {
            let prints = side_files.iter_mut().chain(preset).chain(interior).chain(outputs.values_mut());
            paths.extend(prints.chain([source]).map(|print| ("fingerprints", &mut print.path)));
        }
        for (place, path) in paths {
            check_local(path).map_err(|error| error.at(place))?;
            *path = path.replace('\\', "/");
        }
        Ok(())
    }

    /// Moves what the choices and profile values say of physics into the policy, its one home.
    pub fn gather_policy(&mut self) -> Result<()> {
        for mode in [self.choices.shift_remove("physics"), self.profile.shift_remove("physics_mode")] {
            let mode: Option<PhysicsMode> =
                json::read(&mode.unwrap_or_default()).map_err(|error| error.at("physics"))?;
            self.physics.mode = mode.or(self.physics.mode);
        }
        if let Some(allowed) = self.choices.shift_remove("generate_collision") {
            self.physics.generate_collision =
                json::read(&allowed).map_err(|error| error.at("generate_collision"))?;
        }
        Ok(())
    }

    pub fn to_fields(&self) -> Fields {
        let format = ("format".to_owned(), FORMAT.into());
        [format].into_iter().chain(fields_of(self)).chain(self.metadata.clone()).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        pretty(&self.to_fields())
    }

    /// An earlier `file`, edited to say this. `None` if it has no comments to keep.
    pub fn written_into(&self, file: &[u8]) -> Option<Vec<u8>> {
        let mut old = Self::parse(file).ok().filter(|_| comment_marks(file) > 0)?.to_fields();
        // Reading has brought the format up to date, and the file must say so too.
        old.shift_remove("format");
        let amended = json::amend(file, &old.into(), &self.to_fields().into()).ok()?;
        self.is_written_in(&amended).then_some(amended)
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        canonical(&self.to_fields().into()) == canonical(&other.to_fields().into())
    }

    /// Whether the file says just this, however it is spelt and laid out.
    pub fn is_written_in(&self, bytes: &[u8]) -> bool {
        Self::parse(bytes).is_ok_and(|written| self.says_the_same(&written))
    }

    /// The path of an output, or the one that it would get.
    pub fn output(&self, role: Role) -> &str {
        self.outputs.get(&role).map_or(role.usual_path(), String::as_str)
    }

    /// The interior texture that the user chose, if they did.
    pub fn interior_file(&self) -> Option<&str> {
        self.choices.get("interior")?.as_str().filter(|interior| is_file(interior))
    }

    /// The parts whose rule is a preset file, each with that file's path.
    pub fn part_presets(&self) -> Vec<(String, String)> {
        let rules = self.choices.get("parts").and_then(Value::as_object).into_iter().flatten();
        rules
            .filter_map(|(name, rule)| {
                Some((name.clone(), rule.as_str().filter(|rule| Preset::is_path(rule))?.into()))
            })
            .collect()
    }

    /// The folder for textures that the user chose, if they did.
    pub fn shared_textures(&self) -> Option<&str> {
        self.choices.get("shared_textures")?.as_str()
    }

    /// Shows an edit or a merge of the user's choices and profile values. A texture has a fingerprint of its own.
    pub fn hash_of_choices(&self) -> String {
        let mut choices = self.choices.clone();
        if self.interior_file().is_some() {
            choices["interior"] = "file".into();
        }
        blake3::hash(canonical(&json!([choices, self.profile])).to_string().as_bytes()).to_string()
    }
}

/// Whether an `interior` choice is a path and not a colour.
pub fn is_file(interior: &str) -> bool {
    !interior.is_empty() && !interior.starts_with('#')
}
