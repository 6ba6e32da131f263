//! The one reader of JSON that people write: profiles, presets, scenes and manifests.
//!
//! It accepts other spellings of names, refuses unknown fields with a suggestion, and names the place of a fault.

mod amend;
mod document;
mod fault;
mod lenient;
mod lines;
mod names;
mod parse;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use amend::amend;
pub use lines::locate;
pub use names::{SCHEMA, nearest, same_name, with_names};
pub use parse::parse;

use fault::Fault;

use crate::{Code, Error, Result};

/// Parses `text` for `reader`, and gives the line of a fault that it finds.
pub fn with_lines<T>(text: &[u8], reader: impl FnOnce(Value) -> Result<T>) -> Result<T> {
    reader(parse(text)?).map_err(|error| locate(error, text))
}

/// The value of the field `name`, however it is spelt, for a look before the whole object is read.
pub fn field<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(key, _)| same_name(key, name)).map(|(_, value)| value)
}

/// Reads a `T` from parsed JSON.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T> {
    read_beside(value, &[])
}

/// [`read`], for an object whose fields `others` the caller has taken out. An unknown field may be a slip for one.
pub fn read_beside<T: DeserializeOwned>(value: &Value, others: &[&str]) -> Result<T> {
    serde_path_to_error::deserialize(lenient::Lenient(value)).map_err(|error| {
        // The path is "." at the top, and ends in "?" where a key was being read.
        let path = error.path().to_string();
        let place = path.trim_end_matches(['?', '.']);
        let mut fault = error.into_inner();
        if fault.is_unknown_field && place.is_empty() && !others.is_empty() {
            fault.message += &format!(" (or {})", others.join(", "));
        }
        fault.into_error().at(place)
    })
}

/// `base`, a struct, with the fields that `overrides` names replaced. A group of `_settings` is overlaid in turn.
pub fn overlay<T: Serialize + DeserializeOwned>(base: &T, overrides: &Value) -> Result<T> {
    let (Ok(Value::Object(base)), Value::Object(overrides)) = (serde_json::to_value(base), overrides) else {
        return Err(Error::new(Code::Syntax, "expected an object, as in `{ \"name\": value }`"));
    };
    read(&overlaid(base, overrides)?.into())
}

fn overlaid(mut merged: Map<String, Value>, overrides: &Map<String, Value>) -> Result<Map<String, Value>> {
    let known = Vec::from_iter(merged.keys().cloned());
    let known = Vec::from_iter(known.iter().map(String::as_str));
    let fields = names::match_fields(overrides, &known)
        .map_err(|fault| misplaced(&merged, overrides, &known).unwrap_or(fault).into_error())?;
    for (field, value) in fields {
        let mut value = value.clone();
        if field.ends_with("_settings")
            && let Some(Value::Object(base)) = merged.get(field)
            && let Value::Object(own) = &value
        {
            value = overlaid(base.clone(), own).map_err(|error| error.at(field))?.into();
        }
        merged.insert(field.to_owned(), value);
    }
    Ok(merged)
}

/// What to say of a setting that is written outside its group.
fn misplaced(base: &Map<String, Value>, overrides: &Map<String, Value>, known: &[&str]) -> Option<Fault> {
    let is_among = |key: &str, names: &[&str]| names::find_name(key, names).is_some();
    let key = overrides.keys().find(|key| *key != SCHEMA && !is_among(key, known))?;
    let (group, _) = base.iter().find(|(_, group)| {
        group
            .as_object()
            .is_some_and(|group| is_among(key, &Vec::from_iter(group.keys().map(String::as_str))))
    })?;
    Some(Fault::in_key(key, format!("`{key}` belongs inside `{group}`")))
}

/// The name that a unit enum value has in files.
pub fn name_of<T: Serialize>(value: &T) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}
