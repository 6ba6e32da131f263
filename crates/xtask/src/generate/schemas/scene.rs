//! A scene's flat forms of the commands, as `sdf-scene` reads them.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::build::{amended, holding, list, merged, number, object, reference, row};
use super::derived::Derived;
use super::forms;

/// The scene's form of a type, or else its usual one.
pub fn definition(derived: &Derived, name: &str) -> Result<Value> {
    let plain = || derived.get(name);
    Ok(match name {
        "SceneFile" => scene(plain()?)?,
        "AssetEntry" => asset(plain()?)?,
        "PropDef" => {
            let scale = json!({ "$ref": null, "anyOf": [reference("Vec3"), number()] });
            let asset = json!({ "description": "A name in `assets`." });
            with_id(amended(plain()?, json!({ "asset": asset, "scale": scale }))?, "prop")
        }
        "BodyDef" => with_id(with_shape(derived, plain()?)?, "body"),
        "LevelDef" => with_id(with_shape(derived, plain()?)?, "level"),
        "Command" => command(derived)?,
        _ => forms::definition(derived, name)?,
    })
}

/// The lists are read entry by entry, so in Rust they hold plain JSON.
fn scene(plain: Value) -> Result<Value> {
    let numbered = |name| merged(reference(name), json!({ "required": ["id"] }));
    let properties = json!({
        "format": { "const": 1 },
        "seed": { "default": 0 },
        "ticks": { "maximum": 10_000_000 },
        "level": { "items": reference("LevelDef") },
        "bodies": { "items": numbered("BodyDef") },
        "props": { "items": numbered("PropDef") },
        "commands": { "items": reference("Command") },
    });
    amended(plain, properties)
}

fn asset(plain: Value) -> Result<Value> {
    let outline = || list(row(number(), 2));
    let polygon = json!({
        "outline": merged(outline(), json!({ "description": "Its corners, in metres." })),
        "holes": merged(list(outline()), json!({ "description": "The corners of each hole." })),
        "thickness": { "description": "In metres.", "type": "number", "default": 0.004 },
    });
    let properties = json!({
        "pane": { "anyOf": [row(number(), 3), object(polygon, &["outline"])] },
        "preset": holding("PresetName"),
        "profile": holding("Profile"),
        "bake": holding("Choices"),
    });
    Ok(merged(amended(plain, properties)?, one_of(["mesh", "box", "pane", "setup"])))
}

/// `tick`, and one command.
fn command(derived: &Derived) -> Result<Value> {
    let mut commands = derived.variants("Command")?;
    let added = |name, noun| merged(reference(name), one_of(["id", noun]));
    let prop =
        json!({ "properties": { "prop": commands["hit"]["properties"]["prop"] }, "required": ["prop"] });
    for (name, form) in [
        ("spawn", added("PropDef", "prop")),
        ("spawn_many", object(json!({ "props": list(added("PropDef", "prop")) }), &["props"])),
        ("add_level", added("LevelDef", "level")),
        ("add_body", added("BodyDef", "body")),
        ("hit", merged(hit(derived)?, prop)),
        ("attack", merged(hit(derived)?, probe(derived)?)),
    ] {
        let about =
            commands.get(name).with_context(|| format!("there is no command `{name}`"))?["description"]
                .clone();
        commands[name] = merged(form, json!({ "description": about }));
    }
    commands["set_profile"]["properties"]["asset"]["description"] =
        "A name in `assets` whose geometry is the prop's own.".into();
    let tick =
        json!({ "description": "It is applied before this tick's step.", "type": "integer", "minimum": 0 });
    let until = json!({ "description": "It is applied again on every tick up to this one.", "type": "integer", "minimum": 0 });
    let entry = object(merged(json!({ "tick": tick, "until": until }), commands), &["tick"]);
    let exactly = |count: u32| json!({ "minProperties": count, "maxProperties": count });
    Ok(merged(entry, json!({ "if": { "required": ["until"] }, "then": exactly(3), "else": exactly(2) })))
}

/// Its power may be left to follow from its damage.
fn hit(derived: &Derived) -> Result<Value> {
    let mut hit = derived.get("Hit")?;
    hit["required"] = json!([]);
    hit["anyOf"] = json!([{ "required": ["power"] }, { "required": ["damage"] }]);
    Ok(hit)
}

fn probe(derived: &Derived) -> Result<Value> {
    let mut reaches = derived.variants("Reach")?;
    reaches["sweep"] = with_shape(derived, reaches["sweep"].take())?;
    flattened(derived.get("Probe")?, "reach", reaches)
}

fn with_shape(derived: &Derived, schema: Value) -> Result<Value> {
    let mut shapes = derived.variants("ShapeDef")?;
    shapes["mesh"]["type"] = json!(["string", "object"]);
    shapes["mesh"]["description"] = "The path of a mesh file, or points and triangles.".into();
    flattened(schema, "shape", shapes)
}

/// The object with one of an enum's `variants` in place of the `field` that holds it.
fn flattened(schema: Value, field: &str, variants: Value) -> Result<Value> {
    let choice = one_of(variants.as_object().into_iter().flatten().map(|(name, _)| name.as_str()));
    let rest = amended(schema, json!({ field: null }))?;
    Ok(merged(merged(rest, json!({ "properties": variants })), choice))
}

fn with_id(schema: Value, noun: &str) -> Value {
    let id = |about: &str| json!({ "description": about, "type": "integer", "minimum": 0 });
    let ids = json!({ "id": id("The number that commands know it by."), noun: id("In a command, the same as `id`.") });
    merged(json!({ "properties": ids }), schema)
}

/// Exactly one of these keys.
fn one_of<'a>(keys: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "oneOf": Value::from_iter(keys.into_iter().map(|key| json!({ "required": [key] }))) })
}
