//! Between Godot's variants and JSON, in which the library takes profiles and options and gives events.

use std::collections::BTreeMap;

use godot::prelude::*;
use sdf_sim::{Error, Result};
use serde_json::{Map, Value, json};

/// A value that goes deeper than this holds itself.
const MAX_DEPTH: u32 = 16;

/// The library knows sounds, scenes, meshes and materials only by name. These are the resources behind those names.
#[derive(Default)]
pub struct Names(BTreeMap<String, Gd<Resource>>);

impl Names {
    pub fn get<T: Inherits<Resource>>(&self, name: &str) -> Option<Gd<T>> {
        self.0.get(name)?.clone().try_cast().ok()
    }

    /// A resource's path is the same on every peer. One that a script made has none, and goes by its place in the profile.
    fn name(&mut self, resource: Gd<Resource>) -> String {
        let path = resource.get_path().to_string();
        let name = if path.is_empty() { format!("unsaved resource {}", self.0.len()) } else { path };
        self.0.insert(name.clone(), resource);
        name
    }

    /// Resources become their names, and a `DestructionValues` becomes its changes.
    pub fn json_of(&mut self, value: &Variant) -> Result<Value> {
        self.nested_json(value, 0)
    }

    fn nested_json(&mut self, value: &Variant, depth: u32) -> Result<Value> {
        let refuse = |message: &str| Err(Error::value("", message));
        Ok(match value.get_type() {
            _ if depth > MAX_DEPTH => return refuse("holds itself"),
            VariantType::NIL => Value::Null,
            VariantType::BOOL => value.to::<bool>().into(),
            VariantType::INT => value.to::<i64>().into(),
            VariantType::FLOAT if value.to::<f64>().is_finite() => value.to::<f64>().into(),
            VariantType::VECTOR3 if value.to::<Vector3>().is_finite() => {
                json!(value.to::<Vector3>().to_array())
            }
            VariantType::FLOAT | VariantType::VECTOR3 => return refuse("must be finite"),
            VariantType::STRING | VariantType::STRING_NAME => value.stringify().to_string().into(),
            VariantType::COLOR => format!("#{}", value.to::<Color>().to_html()).into(),
            VariantType::PACKED_STRING_ARRAY => {
                value.to::<PackedStringArray>().as_slice().iter().map(GString::to_string).collect()
            }
            VariantType::ARRAY => {
                let items = value.to::<AnyArray>();
                items.iter_shared().map(|item| self.nested_json(&item, depth + 1)).collect::<Result<_>>()?
            }
            VariantType::DICTIONARY => {
                let mut fields = Map::new();
                for (key, item) in value.to::<AnyDictionary>().iter_shared() {
                    let key = key.stringify().to_string();
                    let item = self.nested_json(&item, depth + 1).map_err(|error| error.at(&key))?;
                    fields.insert(key, item);
                }
                fields.into()
            }
            _ => match value.try_to::<Option<Gd<Resource>>>() {
                Ok(None) => Value::Null,
                Ok(Some(resource)) => match resource.get("changes") {
                    changes if changes.get_type() == VariantType::DICTIONARY => {
                        self.nested_json(&changes, depth + 1)?
                    }
                    _ => self.name(resource).into(),
                },
                Err(_) => return refuse("is of a type that has no meaning here"),
            },
        })
    }

    /// Three decimals become a `Vector3`, bounds an `AABB`, and names their resources.
    pub fn to_variant(&self, value: &Value) -> Variant {
        match value {
            Value::Null => Variant::nil(),
            Value::Bool(truth) => truth.to_variant(),
            Value::Number(number) => match number.as_i64().or(number.as_u64().map(u64::cast_signed)) {
                Some(whole) => whole.to_variant(),
                None => number.as_f64().unwrap_or_default().to_variant(),
            },
            Value::String(text) => self.0.get(text).map_or_else(|| text.to_variant(), Gd::to_variant),
            Value::Array(items) => match vector_in(value) {
                Some(vector) => vector.to_variant(),
                None => VarArray::from_iter(items.iter().map(|item| self.to_variant(item))).to_variant(),
            },
            Value::Object(fields) => match vector_in(&value["min"]).zip(vector_in(&value["max"])) {
                Some((min, max)) => Aabb::new(min, max - min).to_variant(),
                None => self.to_dictionary(fields).to_variant(),
            },
        }
    }

    pub fn to_dictionary(&self, fields: &Map<String, Value>) -> VarDictionary {
        let mut dictionary = VarDictionary::new();
        for (key, item) in fields {
            dictionary.set(key.as_str(), &self.to_variant(item));
        }
        dictionary
    }
}

fn vector_in(value: &Value) -> Option<Vector3> {
    let parts: &[Value; 3] = value.as_array()?.as_slice().try_into().ok()?;
    let numbers = parts.each_ref().map(|part| part.as_f64().unwrap_or_default() as f32);
    parts.iter().all(Value::is_f64).then(|| Vector3::from_array(numbers))
}

/// The last argument of a method: a dictionary that a script may leave out.
#[derive(Clone, Debug, Default, GodotConvert)]
#[godot(transparent)]
pub struct Options(pub VarDictionary);

// SAFETY: the only default is an empty dictionary, which is made read-only here and so can be shared.
unsafe impl godot::meta::GodotImmutable for Options {
    fn into_runtime_immutable(self) -> Self {
        Self(self.0.into_read_only())
    }
}
