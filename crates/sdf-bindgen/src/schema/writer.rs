//! Writes Rust's types as JSON Schema, in the shape that serde reads them.

use serde_json::{Map, Value, json};

use crate::Result;
use crate::declarations::{Attributes, Body, Declaration, Declarations, Field, Kind, Variant};

pub struct Writer<'a> {
    pub declarations: &'a Declarations,
    pub defaults: &'a Value,
}

impl Writer<'_> {
    fn find(&self, name: &str) -> Result<&Declaration> {
        Ok(self.declarations.get(name).ok_or(format!("no type is named {name}"))?)
    }

    /// The schema of a struct or an enum.
    pub fn declared(&self, name: &str) -> Result<Value> {
        let Declaration { attributes, body } = self.find(name)?;
        let schema = match body {
            Body::Struct(fields) => content(fields, attributes, &self.defaults[name])?,
            Body::Enum(variants) => choice(variants, attributes)?,
        };
        Ok(described(attributes, schema))
    }

    /// An enum's variants as the properties of an object, for a form in which they stand beside other fields.
    pub fn variants(&self, name: &str) -> Result<Value> {
        let Declaration { attributes, body: Body::Enum(variants) } = self.find(name)? else {
            return Err(format!("{name} is not an enum").into());
        };
        properties_of(variants.iter(), attributes)
    }
}

fn properties_of<'a>(variants: impl Iterator<Item = &'a Variant>, owner: &Attributes) -> Result<Value> {
    let property = |Variant { attributes, name, fields }: &Variant| {
        Ok((name.clone(), described(attributes, content(fields, owner, &Value::Null)?)))
    };
    variants.map(property).collect()
}

/// A variant without fields is a name. One with fields is an object with that name as its only key.
fn choice(variants: &[Variant], owner: &Attributes) -> Result<Value> {
    let (plain, filled): (Vec<_>, Vec<_>) = variants.iter().partition(|variant| variant.fields.is_empty());
    let names = json!({
        "enum": Value::from_iter(plain.iter().map(|variant| variant.name.clone())),
        "enumDescriptions": Value::from_iter(plain.iter().map(|variant| variant.attributes.doc())),
    });
    let keyed = object(properties_of(filled.iter().copied(), owner)?, &[]);
    let keyed = merged(keyed, json!({ "minProperties": 1, "maxProperties": 1 }));
    Ok(match (plain.is_empty(), filled.is_empty()) {
        (_, true) => names,
        (true, false) => keyed,
        (false, false) => json!({ "anyOf": [names, keyed] }),
    })
}

fn content(fields: &[Field], owner: &Attributes, defaults: &Value) -> Result<Value> {
    if let [Field { name: None, kind, .. }] = fields {
        return schema_of(kind);
    }
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for field in fields.iter().filter(|field| !field.attributes.has("serde", "skip")) {
        let name = field.name.as_deref().ok_or("tuples are not supported")?;
        let mut schema = described(&field.attributes, schema_of(&field.kind)?);
        for (key, end) in ["minimum", "maximum"].into_iter().zip(field.range) {
            if let Some(end) = end {
                schema[key] = if end.fract() == 0.0 { json!(end as i64) } else { json!(end) };
            }
        }
        let has_default = owner.has("serde", "default") || field.attributes.has("serde", "default");
        if !has_default && !matches!(field.kind, Kind::Optional(_)) {
            required.push(name);
        } else if !defaults[name].is_null() {
            schema["default"] = defaults[name].clone();
        }
        properties.insert(name.into(), schema);
    }
    Ok(object(properties.into(), &required))
}

fn schema_of(kind: &Kind) -> Result<Value> {
    Ok(match kind {
        Kind::Number(name) => match name.as_str() {
            "f32" | "f64" => json!({ "type": "number" }),
            "i32" => json!({ "type": "integer" }),
            _ => json!({ "type": "integer", "minimum": 0 }),
        },
        Kind::Bool => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Optional(inner) => or_null(schema_of(inner)?),
        Kind::List(inner) => list(schema_of(inner)?),
        Kind::Map(key, value) => {
            json!({ "type": "object", "propertyNames": schema_of(key)?, "additionalProperties": schema_of(value)? })
        }
        Kind::Row(parts) => match &parts[..] {
            [first, rest @ ..] if rest.iter().all(|part| part == first) => {
                row(schema_of(first)?, parts.len())
            }
            _ => {
                let items = parts.iter().map(schema_of).collect::<Result<Value>>()?;
                merged(row(true.into(), parts.len()), json!({ "prefixItems": items }))
            }
        },
        // Plain JSON, whose form says what it holds.
        Kind::Named(name) if name == "Value" || name == "Fields" => json!({}),
        Kind::Named(name) => reference(name),
        Kind::Other => return Err("a field has a type that JSON cannot hold".into()),
    })
}

fn described(attributes: &Attributes, schema: Value) -> Value {
    let doc = attributes.doc();
    if doc.is_empty() { schema } else { merged(json!({ "description": doc }), schema) }
}

fn or_null(mut schema: Value) -> Value {
    let Some(kind) = schema.get_mut("type") else { return json!({ "anyOf": [schema, { "type": "null" }] }) };
    *kind = json!([kind, "null"]);
    schema
}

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
