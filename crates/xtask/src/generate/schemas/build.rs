//! Small parts of JSON Schema, and the ways to lay one over another.

use anyhow::{Result, bail};
use serde_json::{Value, json};

pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

pub fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

pub fn row(item: Value, length: usize) -> Value {
    merged(list(item), json!({ "minItems": length, "maxItems": length }))
}

/// An object with these properties and no others.
pub fn object(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

/// `patch` laid over `base`. Objects are merged in turn, lists are joined, and a null removes its key.
pub fn merged(base: Value, patch: Value) -> Value {
    match (base, patch) {
        (Value::Object(mut base), Value::Object(patch)) => {
            for (key, value) in patch {
                match base.get_mut(&key) {
                    _ if value.is_null() => drop(base.shift_remove(&key)),
                    Some(old) => *old = merged(old.take(), value),
                    None => drop(base.insert(key, value)),
                }
            }
            base.into()
        }
        (Value::Array(base), Value::Array(patch)) => base.into_iter().chain(patch).collect(),
        (_, patch) => patch,
    }
}

/// The schema of an object with some of its properties patched. A null removes one.
pub fn amended(mut schema: Value, properties: Value) -> Result<Value> {
    for (name, patch) in properties.as_object().into_iter().flatten() {
        if schema["properties"].get(name).is_none() {
            bail!("it has no field `{name}` to amend");
        }
        if let (true, Some(Value::Array(required))) = (patch.is_null(), schema.get_mut("required")) {
            required.retain(|other| other != name);
        }
    }
    Ok(merged(schema, json!({ "properties": properties })))
}

/// A patch that gives a field another type than it has in Rust.
pub fn holding(name: &str) -> Value {
    merged(
        json!({ "type": null, "anyOf": null, "additionalProperties": null, "default": null }),
        reference(name),
    )
}

pub fn number() -> Value {
    json!({ "type": "number" })
}

pub fn range(least: impl Into<Value>, most: impl Into<Value>) -> Value {
    json!({ "minimum": least.into(), "maximum": most.into() })
}
