//! Finds the line on which a faulty field is written. A value has forgotten it, so the text is parsed again.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::document::Document;
use super::names::find_name;
use crate::Error;

/// `error` with the line of its place in `text`, unless it is traced to a line or another file already.
pub fn locate(error: Error, text: &[u8]) -> Error {
    if error.file().is_some() || error.line().is_some() {
        return error;
    }
    let Ok(document) = Document::new(text) else { return error };
    let Ok(tree) = document.tree() else { return error };
    let line = offset_of(&tree, error.place(), error.key()).map(|offset| document.line_of(offset));
    error.on_line(line)
}

/// Follows a place such as `props[2].position`, and then the key, as far as they go. `None` if that is nowhere.
fn offset_of(mut node: &ast::Value, mut place: &str, key: Option<&str>) -> Option<usize> {
    let mut offset = None;
    while !place.is_empty() {
        let step = match node {
            ast::Value::Object(object) => property_at(object, place).map(|(property, rest)| {
                offset = Some(property.name.start());
                (&property.value, rest)
            }),
            ast::Value::Array(array) => element_at(array, place),
            _ => None,
        };
        let Some((inner, rest)) = step else { return offset };
        (node, place) = (inner, rest);
        // An object in a list has no key, so its brace is its line. A number in a list is shown by the list's key.
        if let ast::Value::Object(object) = node {
            offset = Some(object.start());
        }
    }
    let property = key.and_then(|key| node.as_object()?.get(key));
    property.map(|property| property.name.start()).or(offset)
}

/// The property that the first step of `place` names, and the rest of the place.
fn property_at<'t, 'a, 'p>(
    object: &'t ast::Object<'a>,
    place: &'p str,
) -> Option<(&'t ast::ObjectProp<'a>, &'p str)> {
    let place = place.strip_prefix('.').unwrap_or(place);
    let (name, below) = place.split_at(place.find(['.', '[']).unwrap_or(place.len()));
    object.properties.iter().find_map(|property| {
        let key = property.name.as_str();
        // An asset's name is spelt as it is written, and may hold a dot. A field's is spelt our way.
        match place.strip_prefix(key) {
            Some(rest) if rest.is_empty() || rest.starts_with(['.', '[']) => Some((property, rest)),
            _ => find_name(key, &[name]).map(|_| (property, below)),
        }
    })
}

/// The same for an element of a list.
fn element_at<'t, 'a, 'p>(
    array: &'t ast::Array<'a>,
    place: &'p str,
) -> Option<(&'t ast::Value<'a>, &'p str)> {
    let (index, rest) = place.strip_prefix('[')?.split_once(']')?;
    Some((array.elements.get(index.parse::<usize>().ok()?)?, rest))
}
