//! The JSON Schemas. They describe files in SDF's own spelling, which is less than its reader accepts.
//!
//! `schemars` derives a schema for each type. Files differ from the types in a few places, where their readers take
//! plain JSON apart by hand; `forms` and `scene` amend the derived schemas there.

mod build;
mod derived;
mod forms;
mod scene;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};

use build::merged;
use derived::Derived;

pub struct Schemas {
    pub profile: Value,
    preset: Value,
    pub scene: Value,
    manifest: Value,
    /// The variants of `Command` as serde has them, and not in a scene's flat forms.
    pub commands: Value,
}

impl Schemas {
    pub fn new() -> Result<Self> {
        let derived = Derived::new();
        Ok(Self {
            profile: document(&derived, "profile", "Profile")?,
            preset: document(&derived, "preset", "PresetFile")?,
            scene: document(&derived, "scene", "SceneFile")?,
            manifest: document(&derived, "manifest", "Manifest")?,
            commands: derived.variants("Command")?,
        })
    }

    /// Each that `sdf schema` prints, by its name there.
    pub fn files(&self) -> [(&str, &Value); 4] {
        [
            ("profile", &self.profile),
            ("preset", &self.preset),
            ("scene", &self.scene),
            ("manifest", &self.manifest),
        ]
    }
}

/// The schema of a file that is read as the type `root`. It stands alone, so that one file is all that an editor needs.
fn document(derived: &Derived, name: &str, root: &str) -> Result<Value> {
    let heading = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("SDF {name}"),
        // For VS Code.
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    let mut document = merged(heading, definition(derived, root)?);
    document["properties"]["$schema"] =
        json!({ "description": "Where an editor finds this schema. SDF ignores it.", "type": "string" });

    let (mut definitions, mut wanted) = (Map::new(), BTreeSet::new());
    find_references(&document, &mut wanted);
    while let Some(name) = wanted.pop_first() {
        if !definitions.contains_key(&name) {
            let schema = definition(derived, &name)?;
            find_references(&schema, &mut wanted);
            definitions.insert(name, schema);
        }
    }
    definitions.sort_keys();
    document["$defs"] = definitions.into();
    Ok(document)
}

fn definition(derived: &Derived, name: &str) -> Result<Value> {
    let schema = scene::definition(derived, name).with_context(|| format!("in the schema of {name}"))?;
    for (field, property) in schema["properties"].as_object().into_iter().flatten() {
        if property.get("description").is_none() {
            bail!("`{field}` of {name} needs a doc comment");
        }
    }
    Ok(schema)
}

fn find_references(schema: &Value, found: &mut BTreeSet<String>) {
    if let Some(name) = schema["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
        found.insert(name.to_owned());
    }
    let items = schema.as_array().into_iter().flatten();
    let fields = schema.as_object().into_iter().flat_map(Map::values);
    for inner in items.chain(fields) {
        find_references(inner, found);
    }
}
