//! The JSON Schemas. They describe files in SDF's own spelling, which is less than its reader accepts.

mod forms;
mod scene;
mod writer;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::Result;
use crate::declarations::{self, Declarations};
use writer::{Writer, merged};

/// Each schema's name, with the type that such a file is read as.
const ROOTS: [(&str, &str); 4] =
    [("profile", "Profile"), ("preset", "PresetFile"), ("scene", "SceneFile"), ("manifest", "Manifest")];
/// The files whose private types are formats.
const FORMATS: [&str; 6] = [
    "sdf-author/src/preset.rs",
    "sdf-author/src/setup/manifest.rs",
    "sdf-author/src/setup/fingerprint.rs",
    "sdf-author/src/setup/outputs.rs",
    "sdf-scene/src/scene.rs",
    "sdf-scene/src/assets.rs",
];
const CRATES: [&str; 4] = ["sdf-core", "sdf-sim", "sdf-fracture", "sdf-author"];

/// The name and the text of each schema, from the sources in the folder `crates`.
///
/// Source cannot be evaluated, so `defaults` has a serialized value with every default for each struct, by its name.
pub fn schemas(crates: &Path, defaults: &Value) -> Result<Vec<(&'static str, String)>> {
    let mut declarations = Declarations::new();
    for file in FORMATS {
        declarations::read(&crates.join(file), true, &mut declarations)?;
    }
    for name in CRATES {
        declarations::read(&crates.join(name).join("src"), false, &mut declarations)?;
    }
    let writer = Writer { declarations: &declarations, defaults };
    let text = |(name, root)| Ok((name, format!("{:#}\n", document(&writer, name, root)?)));
    ROOTS.into_iter().map(text).collect()
}

/// It stands alone, so that one file is all that an editor needs.
fn document(writer: &Writer, name: &str, root: &str) -> Result<Value> {
    let heading = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("SDF {name}"),
        // For VS Code.
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    let pointer =
        json!({ "description": "Where an editor finds this schema. SDF ignores it.", "type": "string" });
    let mut document = merged(heading, definition(writer, root)?);
    document["properties"]["$schema"] = pointer;

    let (mut definitions, mut wanted) = (Map::new(), BTreeSet::new());
    find_references(&document, &mut wanted);
    while let Some(name) = wanted.pop_first() {
        if !definitions.contains_key(&name) {
            let schema = definition(writer, &name)?;
            find_references(&schema, &mut wanted);
            definitions.insert(name, schema);
        }
    }
    definitions.sort_keys();
    document["$defs"] = definitions.into();
    Ok(document)
}

fn definition(writer: &Writer, name: &str) -> Result<Value> {
    let schema = scene::definition(writer, name).map_err(|error| format!("{name}: {error}"))?;
    let mut properties = schema["properties"].as_object().into_iter().flatten();
    if let Some((field, _)) = properties.find(|(_, property)| property.get("description").is_none()) {
        return Err(format!("{name}: `{field}` needs a doc comment").into());
    }
    Ok(schema)
}

fn find_references(schema: &Value, found: &mut BTreeSet<String>) {
    found.extend(schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()).map(str::to_owned));
    let (items, fields) = (schema.as_array().into_iter().flatten(), schema.as_object().into_iter());
    items.chain(fields.flat_map(Map::values)).for_each(|inner| find_references(inner, found));
}
