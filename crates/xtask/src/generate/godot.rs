//! The Godot add-on's profile resources, in GDScript, from the schema that is generated from the code.

use std::fmt::Write;

use anyhow::{Result, bail};
use heck::ToSnakeCase;
use serde_json::Value;

use crate::output::Output;

const FOLDER: &str = "crates/sdf-godot/addon/profile";
/// GDScript's linter allows this many characters in a line.
const WIDTH: usize = 100;

/// Each record that a profile has lists of, with its class.
const ENTRIES: [(&str, &str); 6] = [
    ("DamageStage", "DestructionStage"),
    ("DebrisEntry", "DestructionDebris"),
    ("WeightedSound", "DestructionSound"),
    ("WeightedEffect", "DestructionEffect"),
    ("WeightedDecal", "DestructionDecal"),
    ("WeightedLoot", "DestructionLoot"),
];

/// The names that are resources in Godot: the record, the property and the class.
const RESOURCES: [(&str, &str, &str); 7] = [
    ("DamageStage", "static_mesh", "Mesh"),
    ("DamageStage", "material_overrides", "Material"),
    ("DebrisEntry", "mesh", "Mesh"),
    ("WeightedSound", "sound", "AudioStream"),
    ("WeightedEffect", "effect", "PackedScene"),
    ("WeightedDecal", "material", "Texture2D"),
    ("WeightedLoot", "actor_class", "PackedScene"),
];

/// The first property of each of the inspector's groups, its title, and the prefix that it hides.
const GROUPS: [(&str, &str, &str); 15] = [
    ("use_health", "Health", ""),
    ("invulnerable", "What Breaks It", ""),
    ("physics_mode", "Physics and Falls", ""),
    ("destruction_mode", "How It Breaks", ""),
    ("glass_settings", "Glass", "glass_settings_"),
    ("structure_settings", "Structure", "structure_settings_"),
    ("fallback_to_swap_and_scatter", "Pieces", ""),
    ("debris", "Swap and Scatter", ""),
    ("remove_debris_after_lifetime", "How Long Debris Stays", ""),
    ("enable_audio_requests", "Sounds", ""),
    ("enable_vfx_requests", "Particles", ""),
    ("enable_rejected_hit_effects", "Reactions and Stages", ""),
    ("enable_impact_decals", "Decals", ""),
    ("loot_mode", "Loot", ""),
    ("allow_destruction_propagation", "Chain Reactions", ""),
];

/// The node has the first as a property of its own, and the add-on draws the pieces itself.
const LEFT_OUT: [&str; 2] = ["structure", "geometry_collection_asset"];

const ABOUT_PROFILES: &str = "Changes to how a [Destructible3D] behaves. Each value is that of the prop's preset until it is changed, \
    and only the changes are saved. So one profile can serve props of several presets. A name ends in its unit, unless that is SI.";

pub fn profile_classes(schema: &Value) -> Result<Vec<Output>> {
    let writer = Writer { definitions: &schema["$defs"] };
    let mut outputs = vec![writer.class("DestructionProfile", "Profile", schema, ABOUT_PROFILES)?];
    for (record, class) in ENTRIES {
        let schema = &writer.definitions[record];
        outputs.push(writer.class(class, record, schema, text(&schema["description"]))?);
    }
    Ok(outputs)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let all = schema["properties"].as_object().into_iter().flatten();
    all.filter(|(name, _)| !name.starts_with('$') && !LEFT_OUT.contains(&name.as_str()))
}

/// A doc comment, in which Markdown's code has become Godot's.
fn comment(about: &str) -> String {
    let spans = about.split('`').enumerate();
    let marked =
        spans.map(|(index, span)| if index % 2 == 1 { format!("[code]{span}[/code]") } else { span.into() });
    let mut lines = vec![String::from("##")];
    for word in String::from_iter(marked).split_whitespace() {
        if lines.last().is_some_and(|line| line.chars().count() + word.chars().count() >= WIDTH) {
            lines.push("##".into());
        }
        *lines.last_mut().expect("there is a first") += &format!(" {word}");
    }
    lines.join("\n") + "\n"
}

/// One property, in GDScript's terms.
struct Property {
    annotation: String,
    kind: String,
    /// What the getter returns.
    read: String,
    /// What the setter stores for `value`.
    stored: &'static str,
    /// More for its doc comment.
    remark: String,
}

struct Writer<'a> {
    definitions: &'a Value,
}

impl Writer<'_> {
    fn class(&self, class: &str, record: &str, schema: &Value, about: &str) -> Result<Output> {
        let mut script = format!(
            "# `cargo xtask generate` writes this file.\n# gdlint: disable=max-file-lines\n@tool\nclass_name {class}\nextends DestructionValues\n{}",
            comment(about)
        );
        for (name, property) in properties(schema) {
            if let Some((_, title, prefix)) =
                GROUPS.iter().find(|(first, ..)| record == "Profile" && first == name)
            {
                write!(script, "\n@export_group(\"{title}\", \"{prefix}\")")?;
            }
            match self.referred(property).filter(|(_, group)| group["properties"].is_object()) {
                Some((_, group)) => {
                    for (field, property) in properties(group) {
                        self.write_property(&mut script, record, &format!("{name}_{field}"), property)?;
                    }
                }
                None => self.write_property(&mut script, record, name, property)?,
            }
        }
        Ok(Output::new(format!("{FOLDER}/{}.gd", class.to_snake_case()), script))
    }

    fn referred<'a>(&'a self, property: &'a Value) -> Option<(&'a str, &'a Value)> {
        let name = property["$ref"].as_str()?.strip_prefix("#/$defs/")?;
        Some((name, &self.definitions[name]))
    }

    fn write_property(&self, script: &mut String, record: &str, name: &str, schema: &Value) -> Result<()> {
        let Property { annotation, kind, read, stored, remark } = self.property(record, name, schema)?;
        let about = comment(&format!("{} {remark}", text(&schema["description"])));
        Ok(write!(
            script,
            "\n{about}{annotation}\nvar {name}: {kind}:\n\tget:\n\t\treturn {read}\n\tset(value):\n\t\t_write(\"{name}\", value, {stored})\n"
        )?)
    }

    fn property(&self, record: &str, name: &str, schema: &Value) -> Result<Property> {
        let plain = |annotation: String, kind: &str, default: String| Property {
            annotation,
            kind: kind.into(),
            read: format!("_read(\"{name}\", {default})"),
            stored: "value",
            remark: String::new(),
        };
        let (export, default) = (String::from("@export"), &schema["default"]);
        let resource = RESOURCES.iter().find(|it| (it.0, it.1) == (record, name)).map(|it| it.2);
        if let Some((_, choices)) = self.referred(schema).filter(|(_, kind)| kind["enum"].is_array()) {
            let values = choices["enum"].as_array().into_iter().flatten();
            let meaning = |(index, value)| {
                format!("[br]`{}`: {}", text(value), text(&choices["enumDescriptions"][index]))
            };
            let listed = Vec::from_iter(values.clone().map(Value::to_string)).join(", ");
            let remark = Vec::from_iter(values.enumerate().map(meaning)).join(" ");
            return Ok(Property {
                remark,
                ..plain(format!("@export_enum({listed})"), "String", default.to_string())
            });
        }
        // Where two types are listed, the second is null.
        let is_optional = schema["type"].is_array();
        Ok(match (schema["type"].as_str().or(schema["type"][0].as_str()), resource) {
            (None, _) => {
                plain(export, "Vector3", format!("Vector3({}, {}, {})", default[0], default[1], default[2]))
            }
            (Some("array"), _) => {
                let entry = self
                    .referred(&schema["items"])
                    .and_then(|(own, _)| ENTRIES.iter().find(|it| it.0 == own));
                let Some(class) = entry.map(|it| it.1).or(resource) else {
                    bail!("{name} is a list of something new")
                };
                let maker = if entry.is_some() { format!(", {class}") } else { String::new() };
                let read = format!("_read_list(\n\t\t\t\"{name}\", [] as Array[{class}]{maker}\n\t\t)");
                Property { read, ..plain(export, &format!("Array[{class}]"), String::new()) }
            }
            (Some("string"), Some(class)) => Property {
                read: format!("_read_resource(\"{name}\")"),
                ..plain(export, class, String::new())
            },
            (Some("string"), None) => Property {
                stored: "null if value.is_empty() else value",
                ..plain(export, "String", "\"\"".into())
            },
            (Some("boolean"), _) if is_optional => Property {
                read: format!("[null, true, false].find(_read(\"{name}\", null))"),
                stored: "[null, true, false][value]",
                ..plain("@export_enum(\"Absent\", \"Yes\", \"No\")".into(), "int", String::new())
            },
            (Some("boolean"), _) => plain(export, "bool", default.to_string()),
            (Some("number"), _) if is_optional => Property {
                stored: "null if value == 0.0 else value",
                remark: "Here 0 stands for absent.".into(),
                ..plain(range(schema), "float", "0.0".into())
            },
            (Some("number"), _) => plain(range(schema), "float", default.to_string()),
            (Some("integer"), _) => plain(range(schema), "int", default.to_string()),
            (Some(other), _) => bail!("{name} is a {other}, for which Godot has no property yet"),
        })
    }
}

/// A number with no limit gets a slider that reaches well past its default, and can be typed beyond that.
fn range(schema: &Value) -> String {
    let (low, is_whole) = (schema["minimum"].as_f64().unwrap_or(0.0), schema["type"] == "integer");
    let step = if is_whole { "1" } else { "0.001" };
    let roomy = (10.0 * schema["default"].as_f64().unwrap_or(100.0)).max(10.0).round();
    match schema["maximum"].as_f64() {
        Some(high) if high > 1.0e4 && low > 0.0 => format!("@export_range({low}, {high}, {step}, \"exp\")"),
        Some(high) => format!("@export_range({low}, {high}, {step})"),
        None => format!("@export_range({low}, {roomy}, {step}, \"or_greater\")"),
    }
}
