//! Readers of flags' values, which take them as files do.

use sdf_author::Length;
use sdf_core::{Error, json};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// An enum value.
pub fn named<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    json::read(&text.into()).map_err(cause)
}

pub fn length(text: &str) -> Result<Length, String> {
    text.parse().map_err(cause)
}

pub fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a finite number")
}

/// `FIELD=VALUE`, where the value is JSON, or else a word.
pub fn assignment(text: &str) -> Result<(String, Value), String> {
    let (field, value) = text.split_once('=').ok_or("expected FIELD=VALUE")?;
    let value = if value.starts_with(['[', '{']) {
        json::parse(value.as_bytes()).map_err(|error| format!("the value is not JSON: {}", cause(error)))?
    } else if let Ok(truth) = value.to_ascii_lowercase().parse::<bool>() {
        truth.into()
    } else {
        // Strictly, since a colour or a path would look like a comment.
        serde_json::from_str(value).unwrap_or_else(|_| value.into())
    };
    Ok((field.trim().into(), value))
}

fn cause(error: Error) -> String {
    error.message().to_owned()
}
