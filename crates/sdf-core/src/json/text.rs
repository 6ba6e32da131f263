//! From bytes to a JSON value.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{Code, Error, Result};

/// Parses a JSON document in UTF-8 or UTF-16, which may have comments and trailing commas.
///
/// An error gives the line, the column and the field being read.
pub fn parse(bytes: &[u8]) -> Result<Value> {
    let bytes = &super::saved::plain(bytes)?;
    if bytes.trim_ascii().is_empty() {
        return Err(Error::new(Code::Syntax, "the file is empty; it should hold a JSON object"));
    }
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let Unique(value) = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| super::located(error.path(), explain(bytes, error.inner())))?;
    reader.end().map_err(|error| explain(bytes, &error))?;
    Ok(value)
}

fn explain(bytes: &[u8], error: &serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    if error.is_eof() {
        return Error::new(Code::Syntax, format!("the file is cut short at line {line} column {column}"));
    }
    let text = bytes.split(|&byte| byte == b'\n').nth(line.saturating_sub(1)).unwrap_or(&[]);
    // The parser stops on the first or second letter of these words.
    let near = text.get(column.saturating_sub(2)..(column + 2).min(text.len())).unwrap_or(&[]);
    let near = near.to_ascii_lowercase();
    let message = error.to_string();
    if near.windows(3).any(|word| word == b"nan" || word == b"inf") || message.contains("out of range") {
        return Error::new(Code::Value, format!("the number at line {line} column {column} is not finite"));
    }
    if let Some([b'0'..=b'9', b',', b'0'..=b'9']) = text.get(column.saturating_sub(3)..column) {
        let message = format!("the number at line {line} column {column} has a decimal comma; write a point");
        return Error::new(Code::Syntax, message);
    }
    if message.contains("invalid unicode") {
        return Error::new(Code::Syntax, format!("line {line} is not UTF-8; save the file as UTF-8"));
    }
    Error::new(Code::Syntax, message)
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
                return Err(de::Error::custom(format!("`{key}` is written twice; remove one")));
            }
            fields.insert(key, input.next_value::<Unique>()?.0);
        }
        Ok(Value::Object(fields))
    }
}
