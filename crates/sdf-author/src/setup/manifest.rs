//! `manifest.json`: what a setup is made from, what it owns, and what those files held.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Family, PhysicsMode, Profile, Result, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::{Fields, canonical, differences, fields_of, pretty, respelled};
use super::fingerprint::Fingerprint;
use super::outputs::Role;
use crate::Choices;

pub const MANIFEST: &str = "manifest.json";
const FORMAT: u32 = 2;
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

/// Paths are relative to the setup's folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub source: String,
    /// A built-in name or a path.
    pub preset: String,
    /// The bake choices that the user set. The others follow the preset.
    pub choices: Fields,
    /// The profile values that the user set.
    pub profile: Fields,
    pub physics: Policy,
    pub outputs: BTreeMap<Role, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baked: Option<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprints: Option<Fingerprints>,
    pub last_backup: Option<String>,
    #[serde(skip)]
    pub metadata: Fields,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// `None` where no policy was recorded, and the published profile decides.
    pub mode: Option<PhysicsMode>,
    pub generate_collision: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { mode: None, generate_collision: true }
    }
}

/// What the inputs came to at the last bake. Its parts are plain JSON, so that any release can read them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub family: Option<Family>,
    /// Every choice.
    pub choices: Fields,
    /// Where the profile differed from the class defaults.
    pub profile: Fields,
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprints {
    pub source: Fingerprint,
    /// Buffers, material libraries and textures, by their paths from the source's folder.
    pub side_files: Vec<Fingerprint>,
    /// The preset, then the built-in one that it extends.
    pub preset: Vec<Fingerprint>,
    /// The interior texture, if there is one.
    pub interior: Option<Fingerprint>,
    /// From [`Manifest::hash_of_choices`].
    pub choices: String,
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
        Self::read(bytes).map_err(|error| match error.code() {
            Code::ManifestNewer => error,
            _ => {
                let message = format!(
                    "{} (put the manifest right, or take it from version control or a backup)",
                    error.message()
                );
                Error::new(Code::ManifestDamaged, message).at(error.place())
            }
        })
    }

    fn read(bytes: &[u8]) -> Result<Self> {
        let Value::Object(mut fields) = json::parse(bytes)? else {
            return Err(Error::new(Code::Syntax, "expected a JSON object"));
        };
        let format: Option<u64> = json::read(&fields.shift_remove("format").unwrap_or_default())
            .map_err(|error| error.at("format"))?;
        if let Some(format) = format.filter(|format| *format > FORMAT.into()) {
            let message =
                format!("the manifest has format {format} and this version reads up to {FORMAT}; update SDF");
            return Err(Error::new(Code::ManifestNewer, message).at("format"));
        }
        if format.is_some_and(|format| format < FORMAT.into()) {
            upgrade_first_format(&mut fields);
        }
        let (mut ours, metadata): (Fields, Fields) =
            fields.into_iter().partition(|(key, _)| KEYS.contains(&key.as_str()));
        ours.retain(|_, value| !value.is_null());
        if let Some(mode) = ours.get_mut("physics").filter(|physics| physics.is_string()) {
            *mode = json!({ "mode": mode });
        }
        if let Some(Value::Object(outputs)) = ours.get_mut("outputs") {
            outputs.retain(|_, path| !path.is_null());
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
        manifest.gather_policy()?;
        manifest.fingerprints.take_if(|prints| {
            Role::REQUIRED
                .iter()
                .any(|role| prints.outputs.get(role).is_none_or(|print| print.blake3.is_none()))
        });
        Ok(manifest)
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

    /// Whether the file says just this, however it is laid out.
    pub fn is_written_in(&self, bytes: &[u8]) -> bool {
        json::parse(bytes).is_ok_and(|written| canonical(&written) == canonical(&self.to_fields().into()))
    }

    /// The path of an output, or the one that it would get.
    pub fn output(&self, role: Role) -> &str {
        self.outputs.get(&role).map_or(role.usual_path(), String::as_str)
    }

    /// The interior texture that the user chose, if they did.
    pub fn interior_file(&self) -> Option<&str> {
        self.choices.get("interior")?.as_str().filter(|interior| is_file(interior))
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

/// Format 1 held every choice with a list of those that were the user's, and fingerprinted no input.
fn upgrade_first_format(fields: &mut Fields) {
    let overridden = fields.shift_remove("overridden");
    if let (Some(Value::Array(overridden)), Some(Value::Object(choices))) =
        (overridden, fields.get_mut("choices"))
    {
        choices.retain(|name, _| {
            matches!(name.as_str(), "physics" | "generate_collision")
                || overridden.iter().any(|other| other == name)
        });
    }
    if let Some(Value::Array(outputs)) = fields.get("outputs") {
        let is_listed = |role: &Role| outputs.iter().any(|output| output["path"] == role.usual_path());
        let roles = Role::ALL.into_iter().filter(is_listed);
        fields["outputs"] = Value::from_iter(roles.map(|role| (json::name_of(&role), role.usual_path())));
    }
    fields.retain(|key, _| !matches!(key.as_str(), "family" | "repairs" | "fingerprints"));
}
