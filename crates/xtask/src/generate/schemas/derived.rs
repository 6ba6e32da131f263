//! The schemas that `schemars` derives from Rust's types, tidied for editors.

use anyhow::{Context, Result};
use sdf_core::schema::schemars::Schema;
use sdf_core::schema::schemars::generate::SchemaSettings;
use sdf_core::schema::schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

use super::build::{merged, object};

/// The schema of every type that a file can hold, by the type's name.
pub struct Derived(Map<String, Value>);

impl Derived {
    pub fn new() -> Self {
        let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(tidy));
        let mut generator = settings.into_generator();
        generator.subschema_for::<sdf_sim::Profile>();
        generator.subschema_for::<sdf_sim::Command>();
        generator.subschema_for::<sdf_author::Choices>();
        sdf_author::schema::add_files(&mut generator);
        sdf_scene::schema::add_files(&mut generator);
        Self(generator.take_definitions(true))
    }

    /// The schema of a struct or an enum.
    pub fn get(&self, name: &str) -> Result<Value> {
        let mut schema = self.find(name)?.clone();
        let Some(Value::Array(variants)) = schema.as_object_mut().and_then(|keys| keys.shift_remove("oneOf"))
        else {
            return Ok(schema);
        };
        // `schemars` gives an enum as a choice among schemas. Editors complete a list of names, or the keys of one
        // object, far better, and say more plainly what is wrong.
        let plain: Vec<&Value> = variants.iter().filter(|variant| variant.get("const").is_some()).collect();
        let names = json!({
            "enum": Value::from_iter(plain.iter().map(|variant| variant["const"].clone())),
            "enumDescriptions": Value::from_iter(plain.iter().map(|variant| variant["description"].clone())),
        });
        let keyed =
            merged(object(self.variants(name)?, &[]), json!({ "minProperties": 1, "maxProperties": 1 }));
        let choice = if plain.len() == variants.len() {
            names
        } else if plain.is_empty() {
            keyed
        } else {
            json!({ "anyOf": [names, keyed] })
        };
        Ok(merged(schema, choice))
    }

    /// Those variants of an enum that have fields, as the properties of an object.
    pub fn variants(&self, name: &str) -> Result<Value> {
        let variants =
            self.find(name)?["oneOf"].as_array().with_context(|| format!("{name} is not an enum"))?;
        let mut properties = Map::new();
        for variant in variants {
            for (key, content) in variant["properties"].as_object().into_iter().flatten() {
                properties.insert(
                    key.clone(),
                    merged(json!({ "description": variant["description"] }), content.clone()),
                );
            }
        }
        Ok(properties.into())
    }

    fn find(&self, name: &str) -> Result<&Value> {
        self.0.get(name).with_context(|| format!("no type named {name} has a schema"))
    }
}

fn tidy(schema: &mut Schema) {
    let Some(keys) = schema.as_object_mut() else { return };
    // `float` and `uint32` are not among the standard's formats, and strict validators refuse them.
    keys.shift_remove("format");
    if keys.get("default").is_some_and(Value::is_null) {
        keys.shift_remove("default");
    }
    if let Some(default) = keys.get_mut("default") {
        shorten_numbers(default);
    }
    for end in ["minimum", "maximum"] {
        if let Some(value) = keys.get_mut(end) {
            shorten_numbers(value);
            if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0) {
                *value = (whole as i64).into();
            }
        }
    }
    // The description comes first, for those who read the file itself.
    if let Some(description) = keys.shift_remove("description") {
        keys.shift_insert(0, "description".into(), description);
    }
}

/// Writes each number as a person would: 0.3 for the `f32` that is 0.30000001192….
fn shorten_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let Some(wide) = number.as_f64() else { return };
            if let Ok(short) = (wide as f32).to_string().parse::<f64>() {
                *value = short.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(shorten_numbers),
        Value::Object(fields) => fields.values_mut().for_each(shorten_numbers),
        _ => {}
    }
}
