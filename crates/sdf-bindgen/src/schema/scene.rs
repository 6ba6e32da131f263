//! A scene's flat forms of the commands, as `sdf-scene` reads them.

use serde_json::{Value, json};

use super::forms::{self, amended, holding, number};
use super::writer::{Writer, list, merged, object, reference, row};
use crate::Result;

/// The scene's form of a type, or else its usual one.
pub fn definition(writer: &Writer, name: &str) -> Result<Value> {
    let declared = || writer.declared(name);
    Ok(match name {
        "SceneFile" => scene(declared()?)?,
        "AssetEntry" => asset(declared()?)?,
        "AssetId" => json!({ "type": "string" }),
        "PropDef" => {
            let scale = json!({ "$ref": null, "anyOf": [reference("Vec3"), number()] });
            let asset = json!({ "description": "A name in `assets`." });
            with_id(amended(declared()?, json!({ "asset": asset, "scale": scale }))?, "prop")
        }
        "BodyDef" => with_id(with_shape(writer, declared()?)?, "body"),
        "LevelDef" => with_id(with_shape(writer, declared()?)?, "level"),
        "Command" => command(writer)?,
        _ => forms::definition(writer, name)?,
    })
}

fn scene(declared: Value) -> Result<Value> {
    let entries = |about: &str, entry: Value| json!({ "description": about, "items": entry });
    let numbered = |name| merged(reference(name), json!({ "required": ["id"] }));
    let properties = json!({
        "format": { "description": "The version of this format.", "const": 1 },
        "seed": { "description": "Starts every random stream.", "default": 0 },
        "ticks": { "description": "How long to run.", "default": 600, "maximum": 10_000_000 },
        "settings": { "description": "The world's settings." },
        "assets": { "description": "What props are made from, by name." },
        "level": entries("Fixed shapes. One without an `id` has its place in this list.", reference("LevelDef")),
        "bodies": entries("Pawns, platforms and other things that cannot break.", numbered("BodyDef")),
        "props": entries("Things that can break.", numbered("PropDef")),
        "commands": entries("What happens, and when.", reference("Command")),
    });
    let about = json!({ "description": "Assets, things and commands. Paths are relative to this file." });
    Ok(merged(amended(declared, properties)?, about))
}

fn asset(declared: Value) -> Result<Value> {
    let outline = || list(row(number(), 2));
    let polygon = json!({
        "outline": merged(outline(), json!({ "description": "Its corners, in metres." })),
        "holes": merged(list(outline()), json!({ "description": "The corners of each hole." })),
        "thickness": { "description": "In metres.", "type": "number", "default": 0.004 },
    });
    let held = |about: &str, name| merged(holding(name), json!({ "description": about }));
    let properties = json!({
        "mesh": { "description": "The path of a glTF, GLB, OBJ or STL file, which is baked in memory." },
        "box": { "description": "A box of these full sizes in metres, centred on the origin." },
        "pane": {
            "description": "Flat glass in the XY plane: [width, height, thickness] in metres, or an outline.",
            "anyOf": [row(number(), 3), object(polygon, &["outline"])],
        },
        "setup": { "description": "The path of a folder that `sdf bake` wrote." },
        "preset": held("A built-in preset, or the path of a preset file.", "PresetName"),
        "profile": held("Profile properties that replace the preset's.", "Profile"),
        "pieces": { "description": "How many pieces to aim for." },
        "seed": { "description": "Picks among the ways to place the cuts." },
        "bake": held("Other bake choices.", "Choices"),
        "structure": {
            "description": "Whether the pieces that touch the level are anchored, and the rest carry load.",
            "default": false,
        },
    });
    // Lists are joined, so the one that says only "anything, or null" must go first.
    let cleared = amended(declared, json!({ "pane": { "anyOf": null } }))?;
    Ok(merged(amended(cleared, properties)?, one_of(["mesh", "box", "pane", "setup"])))
}

/// `tick`, and one command.
fn command(writer: &Writer) -> Result<Value> {
    let mut commands = writer.variants("Command")?;
    let added = |name, noun| merged(reference(name), one_of(["id", noun]));
    let prop =
        json!({ "properties": { "prop": commands["hit"]["properties"]["prop"] }, "required": ["prop"] });
    for (name, form) in [
        ("spawn", added("PropDef", "prop")),
        ("spawn_many", object(json!({ "props": list(added("PropDef", "prop")) }), &["props"])),
        ("add_level", added("LevelDef", "level")),
        ("add_body", added("BodyDef", "body")),
        ("hit", merged(writer.declared("Hit")?, prop)),
        ("attack", merged(writer.declared("Hit")?, probe(writer)?)),
    ] {
        let about = commands.get(name).ok_or(format!("there is no command `{name}`"))?["description"].clone();
        commands[name] = merged(form, json!({ "description": about }));
    }
    let tick =
        json!({ "description": "It is applied before this tick's step.", "type": "integer", "minimum": 0 });
    let entry = object(merged(json!({ "tick": tick }), commands), &["tick"]);
    Ok(merged(entry, json!({ "minProperties": 2, "maxProperties": 2 })))
}

fn probe(writer: &Writer) -> Result<Value> {
    let mut reaches = writer.variants("Reach")?;
    reaches["sweep"] = with_shape(writer, reaches["sweep"].take())?;
    flattened(writer.declared("Probe")?, "reach", reaches)
}

fn with_shape(writer: &Writer, schema: Value) -> Result<Value> {
    let mut shapes = writer.variants("ShapeDef")?;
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
