//! Why parsed JSON could not be read as a type. Unlike serde_json's error, it remembers the key that is at fault.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::{Code, Error};

#[derive(Debug)]
pub(super) struct Fault {
    pub(super) message: String,
    /// As it is written.
    pub(super) key: Option<String>,
    /// Whether that key is one that the type does not have.
    pub(super) is_unknown_field: bool,
}

impl Fault {
    pub(super) fn in_key(key: &str, message: String) -> Self {
        Self { message, key: Some(key.into()), is_unknown_field: false }
    }

    pub(super) fn unknown_field(key: &str, message: String) -> Self {
        Self { is_unknown_field: true, ..Self::in_key(key, message) }
    }

    /// Not a `From`: a second conversion into [`Error`] would stop callers' closures from inferring their error type.
    pub(super) fn into_error(self) -> Error {
        let error = Error::new(Code::Syntax, self.message);
        match self.key {
            Some(key) => error.at_key(&key),
            None => error,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), key: None, is_unknown_field: false }
    }

    // serde_json words these two for JSON: `null`, where serde would say "unit value".
    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(serde_json::Error::invalid_type(found, expected))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(serde_json::Error::invalid_value(found, expected))
    }
}
