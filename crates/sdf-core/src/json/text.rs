//! From bytes to a JSON value.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::names::shortened;
use crate::limits::at_most;
use crate::{Code, Error, Result};

const MAX_BYTES: usize = 256 << 20;
/// A scene of a million props has half as many. Each takes about 100 bytes once parsed.
const MAX_VALUES: usize = 16_000_000;
/// serde_json's own.
const MAX_NESTING: usize = 127;

/// Parses a JSON document in UTF-8 or UTF-16, which may have comments and trailing commas.
///
/// An error gives the line, the column and the field being read.
pub fn parse(bytes: &[u8]) -> Result<Value> {
    at_most(bytes.len(), MAX_BYTES, "bytes of JSON")?;
    let bytes = &super::saved::plain(bytes)?;
    at_most(bytes.iter().filter(|byte| b",[{".contains(byte)).count(), MAX_VALUES, "JSON values")?;
    if bytes.trim_ascii().is_empty() {
        return Err(Error::new(Code::Syntax, "the file is empty; it should hold a JSON object"));
    }
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let Unique(value) = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        match explain(bytes, error.inner()) {
            fault if error.path().iter().len() < MAX_NESTING => super::located(error.path(), fault),
            fault => fault,
        }
    })?;
    reader.end().map_err(|error| explain(bytes, &error))?;
    Ok(value)
}

fn explain(bytes: &[u8], error: &serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    let text = bytes.split(|&byte| byte == b'\n').nth(line.saturating_sub(1)).unwrap_or(&[]);
    // The parser stops on the first or second letter of these words.
    let near = text.get(column.saturating_sub(2)..(column + 2).min(text.len())).unwrap_or(&[]);
    let is_word = near.to_ascii_lowercase().windows(3).any(|word| word == b"nan" || word == b"inf");
    let said = error.to_string();
    let said = said.rsplit_once(" at line ").map_or(&said[..], |(said, _)| said);
    let (code, message) = match text.get(column.saturating_sub(3)..column) {
        _ if error.is_eof() => (Code::Syntax, "the file is cut short".to_owned()),
        _ if error.is_data() => (Code::Syntax, said.to_owned()),
        _ if said.contains("recursion") => {
            (Code::Unsupported, format!("lists and objects are nested past the limit of {MAX_NESTING}"))
        }
        _ if is_word || said.contains("out of range") => {
            (Code::Value, format!("the number at column {column} is not finite"))
        }
        Some([b'0'..=b'9', b',', b'0'..=b'9']) => {
            (Code::Syntax, format!("the number at column {column} has a decimal comma; write a point"))
        }
        _ if said.contains("invalid unicode") => {
            (Code::Syntax, "this is not UTF-8; save it as UTF-8".to_owned())
        }
        _ if said.contains("invalid escape") => {
            (Code::Syntax, format!("the backslash before column {column} is alone; write `/`, or double it"))
        }
        _ => (Code::Syntax, format!("{said} at column {column}")),
    };
    Error::new(code, message).on_line(Some(line as u32))
}

/// A value in which no object repeats a key. A plain [`Value`] would silently keep the last.
struct Unique(Value);

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        input.deserialize_any(UniqueVisitor).map(Self)
    }
}

struct UniqueVisitor;

macro_rules! scalars {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E>(self, value: $kind) -> std::result::Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a JSON value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> std::result::Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> std::result::Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Unique(item)) = input.next_element()? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> std::result::Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = input.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(de::Error::custom(format!("`{}` is written twice; remove one", shortened(&key))));
            }
            fields.insert(key, input.next_value::<Unique>()?.0);
        }
        Ok(Value::Object(fields))
    }
}
