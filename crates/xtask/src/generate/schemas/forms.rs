//! What Rust's types do not show: fields that are kept as plain JSON, and the ranges that `check` methods hold.

use anyhow::Result;
use serde_json::{Value, json};

use super::build::{amended, holding, merged, range, reference};
use super::derived::Derived;

/// The schema of a type as files have it.
pub fn definition(derived: &Derived, name: &str) -> Result<Value> {
    let patched = |properties| amended(derived.get(name)?, properties);
    Ok(match name {
        "Choices" => patched(json!({
            "source_scale": range(1.0e-6, 1.0e6),
            "density": range(0.001, 100_000),
            "interior": { "minLength": 1 },
            "pieces": range(0, 16_384),
            "second_level_pieces": range(0, 32),
            "length_cuts": range(-1, 32),
            "noise_frequency": { "minimum": 0 },
            "noise_octaves": range(1, 6),
        }))?,
        "Settings" => {
            patched(json!({ "tick_rate": range(10, 1000), "kill_height": range(-100_000, 100_000) }))?
        }
        "PresetName" => {
            json!({ "anyOf": [reference("BuiltInPreset"), { "type": "string", "pattern": "[./\\\\]" }] })
        }
        "BuiltInPreset" => json!({ "enum": Value::from_iter(sdf_author::Preset::names()) }),
        "PresetFile" => patched(json!({
            "extends": holding("BuiltInPreset"),
            "profile": holding("Profile"),
            "bake": holding("Choices"),
        }))?,
        "Manifest" => {
            let own = patched(json!({
                "source": { "minLength": 1, "default": null },
                "preset": holding("PresetName"),
                "choices": holding("Choices"),
                "profile": holding("Profile"),
                "physics": { "$ref": null, "anyOf": [reference("Policy"), reference("PhysicsMode")] },
            }))?;
            // Any other key is the user's.
            let rest = json!({
                "properties": { "format": { "description": "The version of this format.", "enum": [2, 3] } },
                "required": ["source", "preset"],
                "additionalProperties": true,
            });
            merged(own, rest)
        }
        _ => derived.get(name)?,
    })
}
