//! From bytes to a JSON value.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Number, Value};

use super::document::{Document, MAX_NESTING, nested_too_deeply, not_finite};
use super::names::shortened;
use crate::{Code, Error, Result};

/// Parses a JSON document in UTF-8 or UTF-16, which may have comments and trailing commas.
///
/// An error gives the line, and either the column or the field being read.
pub fn parse(bytes: &[u8]) -> Result<Value> {
    let document = Document::new(bytes)?;
    document.value(document.tree()?, 0)
}

impl Document {
    /// `depth` counts the lists and objects round the node. The tree is taken apart as it is read, so that a large
    /// scene is not in memory twice.
    fn value(&self, node: ast::Value, depth: usize) -> Result<Value> {
        match node {
            ast::Value::NullKeyword(_) => Ok(Value::Null),
            ast::Value::BooleanLit(flag) => Ok(flag.value.into()),
            ast::Value::NumberLit(number) => self.number(&number).map(Value::Number),
            ast::Value::StringLit(string) => {
                self.check_decoded(&string.value, string.start())?;
                Ok(string.value.into_owned().into())
            }
            _ if depth == MAX_NESTING => Err(self.fault(nested_too_deeply(), node.start())),
            ast::Value::Array(array) => {
                let mut items = Vec::with_capacity(array.elements.len());
                for (index, item) in array.elements.into_iter().enumerate() {
                    items.push(
                        self.value(item, depth + 1)
                            .map_err(|error| inside(error, format_args!("[{index}]")))?,
                    );
                }
                Ok(Value::Array(items))
            }
            ast::Value::Object(object) => self.fields(object, depth).map(Value::Object),
        }
    }

    fn fields(&self, object: ast::Object, depth: usize) -> Result<Map<String, Value>> {
        let mut fields = Map::with_capacity(object.properties.len());
        for ast::ObjectProp { name, value } in object.properties {
            let start = name.start();
            let key = name.into_string();
            self.check_decoded(&key, start)?;
            // Keeping either would silently drop the other.
            if fields.contains_key(&key) {
                let message = format!("`{}` is written twice; remove one", shortened(&key));
                return Err(self.fault(Error::new(Code::Syntax, message), start));
            }
            let value = self.value(value, depth + 1).map_err(|error| inside(error, &key))?;
            fields.insert(key, value);
        }
        Ok(fields)
    }

    /// serde_json reads the digits, since it keeps whole numbers whole and rounds the rest correctly.
    fn number(&self, number: &ast::NumberLit) -> Result<Number> {
        number.value.parse().map_err(|_| {
            let column = self.column_of(number.start());
            let error = match number.value.parse::<f64>() {
                Ok(value) if !value.is_finite() => not_finite(column),
                _ => Error::new(Code::Syntax, format!("invalid number at column {column}")),
            };
            self.fault(error, number.start())
        })
    }

    fn check_decoded(&self, string: &str, start: usize) -> Result<()> {
        if self.is_lossy && string.contains(char::REPLACEMENT_CHARACTER) {
            return Err(self.fault(Error::new(Code::Syntax, "this is not UTF-8; save it as UTF-8"), start));
        }
        Ok(())
    }

    fn fault(&self, error: Error, offset: usize) -> Error {
        error.on_line(Some(self.line_of(offset)))
    }
}

/// Adds a step to the error's place. Nesting past the limit gets none, as its place would not fit a screen.
fn inside(error: Error, step: impl std::fmt::Display) -> Error {
    if error.code() == Code::Unsupported { error } else { error.at(step) }
}
