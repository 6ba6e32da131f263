//! JSON in, and JSON and errors out.

use sdf_core::{Error, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

pub type Result<T> = std::result::Result<T, Thrown>;

/// An error on its way to JavaScript, which gets it as JSON and throws an `SdfError`.
pub struct Thrown(Error);

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        write(&(error.to_string(), error.code().as_str(), error.place())).into()
    }
}

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(json::read(&json::parse(text.as_bytes())?)?)
}

/// Reads one argument, which an error names.
pub fn argument<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    read(text).map_err(|Thrown(error)| error.at(name).into())
}

/// `base` with the fields that `text` names replaced.
pub fn overlay<T: Serialize + DeserializeOwned>(base: &T, text: &str) -> Result<T> {
    Ok(json::overlay(base, &json::parse(text.as_bytes())?)?)
}

pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("no map here has keys that JSON refuses")
}

pub fn write_all<T: Serialize>(values: impl IntoIterator<Item = T>) -> String {
    write(&Vec::from_iter(values))
}

/// A hash as text, since JavaScript's numbers hold only 53 bits.
pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

/// Some fields of a struct that has no `Serialize` of its own. `json!` would write 0.1 as 0.10000000149011612.
macro_rules! row {
    ($value:expr => $($field:ident),*) => {{
        #[allow(non_camel_case_types)]
        mod own {
            #[derive(serde::Serialize)]
            pub struct Row<$($field),*> {
                $(pub $field: $field),*
            }
        }
        let value = $value;
        own::Row { $($field: value.$field),* }
    }};
}
pub(crate) use row;
