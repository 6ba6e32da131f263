//! What declarations do not show: types that are read by hand, and the ranges that `check` methods hold.

use serde_json::{Value, json};

use super::writer::{Writer, list, merged, reference, row};
use crate::Result;

pub fn definition(writer: &Writer, name: &str) -> Result<Value> {
    let described = |text: &str, schema| merged(json!({ "description": text }), schema);
    let patched = |properties| amended(writer.declared(name)?, properties);
    Ok(match name {
        "Vec3" => described("[x, y, z], with Y up.", row(merged(number(), range(-100_000, 100_000)), 3)),
        "Rotation" => described("A unit quaternion, [x, y, z, w].", row(number(), 4)),
        "PropId" | "BodyId" | "LevelId" => json!({ "type": "integer", "minimum": 0 }),
        "Save" => {
            described("The bytes of a save.", list(merged(json!({ "type": "integer" }), range(0, 255))))
        }
        "Length" => described(
            "In metres, or a share of the diagonal of the prop's box, such as \"1.5%\".",
            json!({ "type": ["number", "string"], "minimum": 0, "pattern": "^[0-9]*\\.?[0-9]+ *%?$" }),
        ),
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
        "BuiltInPreset" => json!({ "enum": writer.defaults["presets"] }),
        "PresetFile" => patched(json!({
            "extends": holding("BuiltInPreset"),
            "profile": holding("Profile"),
            "bake": holding("Choices"),
        }))?,
        "Manifest" => {
            let own = patched(json!({
                "source": { "minLength": 1 },
                "preset": holding("PresetName"),
                "choices": holding("Choices"),
                "profile": holding("Profile"),
                "physics": { "$ref": null, "anyOf": [reference("Policy"), reference("PhysicsMode")] },
            }))?;
            // Any other key is the user's.
            let rest = json!({
                "properties": { "format": { "description": "The version of this format.", "const": 2 } },
                "required": ["source", "preset"],
                "additionalProperties": true,
            });
            merged(own, rest)
        }
        "Policy" => patched(json!({ "generate_collision": { "default": true } }))?,
        "Record" => patched(json!({
            "choices": { "type": "object" },
            "profile": { "type": "object" },
            "repairs": { "type": "object" },
        }))?,
        _ => writer.declared(name)?,
    })
}

/// The schema of an object with some of its properties patched. A null removes one.
pub fn amended(mut schema: Value, properties: Value) -> Result<Value> {
    for (name, patch) in properties.as_object().into_iter().flatten() {
        if schema["properties"].get(name).is_none() {
            return Err(format!("it has no field `{name}` to amend").into());
        }
        if let (true, Some(Value::Array(required))) = (patch.is_null(), schema.get_mut("required")) {
            required.retain(|other| other != name);
        }
    }
    Ok(merged(schema, json!({ "properties": properties })))
}

/// A patch that gives a field another type than it has in Rust.
pub fn holding(name: &str) -> Value {
    merged(json!({ "type": null, "anyOf": null }), reference(name))
}

pub fn number() -> Value {
    json!({ "type": "number" })
}

fn range(least: impl Into<Value>, most: impl Into<Value>) -> Value {
    json!({ "minimum": least.into(), "maximum": most.into() })
}
