//! The one reader of JSON that people write: profiles, presets, scenes and manifests.
//!
//! It accepts other spellings of names, refuses unknown fields with a suggestion, and names the place of a fault.

mod lenient;
mod names;
mod text;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use names::nearest;
pub use text::parse;

use crate::{Code, Error, Result};

/// Reads a `T` from parsed JSON.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T> {
    serde_path_to_error::deserialize(lenient::Lenient(value))
        .map_err(|error| located(error.path(), Error::new(Code::Syntax, error.inner().to_string())))
}

/// `base`, a struct, with the fields that `overrides` names replaced.
pub fn overlay<T: Serialize + DeserializeOwned>(base: &T, overrides: &Value) -> Result<T> {
    let syntax = |message: String| Error::new(Code::Syntax, message);
    let (Ok(Value::Object(mut merged)), Value::Object(overrides)) = (serde_json::to_value(base), overrides)
    else {
        return Err(syntax("expected an object, as in `{ \"name\": value }`".into()));
    };
    let known = Vec::from_iter(merged.keys().cloned());
    let known = Vec::from_iter(known.iter().map(String::as_str));
    for (field, value) in names::match_fields(overrides, &known).map_err(syntax)? {
        merged.insert(field.to_owned(), value.clone());
    }
    read(&Value::Object(merged))
}

/// The name that a unit enum value has in files.
pub fn name_of<T: Serialize>(value: &T) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

fn located(path: &serde_path_to_error::Path, error: Error) -> Error {
    let place = path.to_string();
    match place.trim_end_matches(['?', '.']) {
        "" => error,
        place => error.at(place),
    }
}
