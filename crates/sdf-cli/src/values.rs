//! Readers of flags' values, which take them as files do.

use std::str::FromStr;

use sdf_author::Length;
use sdf_core::{Error, check, json};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// An enum value.
pub fn named<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    json::read(&text.into()).map_err(cause)
}

/// A whole number, which may be written `8`, `8.0` or `8e0`.
pub fn whole<T: FromStr + DeserializeOwned>(text: &str) -> Result<T, String> {
    text.parse().or_else(|_| json::read(&scalar(text)).map_err(cause))
}

/// A whole number within `MIN..=MAX`.
pub fn whole_within<const MIN: u32, const MAX: u32>(text: &str) -> Result<u32, String> {
    let number = whole(text)?;
    check::within("", number, MIN..=MAX).map_err(cause)?;
    Ok(number)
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
        scalar(value)
    };
    Ok((field.trim().into(), value))
}

/// JSON, or else a word. It is read strictly, since a colour or a path would look like a comment.
fn scalar(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

fn cause(error: Error) -> String {
    error.message().to_owned()
}

/// `NAME=RULE`. A part's name may hold an `=` itself.
pub fn rule(text: &str) -> Result<(String, String), String> {
    let pair = text.rsplit_once('=').filter(|(name, rule)| !name.is_empty() && !rule.is_empty());
    pair.map(|(name, rule)| (name.into(), rule.into()))
        .ok_or_else(|| "expected NAME=RULE, such as region2=metal".into())
}
