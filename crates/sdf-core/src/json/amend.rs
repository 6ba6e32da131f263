//! Changes values in a file that someone wrote, and leaves all else in it as it was: comments, order and spelling.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::document::Document;
use super::names::same_name;
use super::parse::parse;
use crate::Result;
use crate::text::decode;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The `file`, which reads as `old`, edited wherever `new` differs from that. One in UTF-16 comes back in UTF-8.
pub fn amend(file: &[u8], old: &Value, new: &Value) -> Result<Vec<u8>> {
    let decoded = decode(file);
    let file = if decoded.is_utf16 { decoded.text.as_bytes() } else { file };
    let body = file.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(file);
    // A comment may be in any code page. Its bytes are kept, and count here as one letter each.
    let text = String::from_iter(
        body.utf8_chunks().map(|run| run.valid().to_owned() + &"?".repeat(run.invalid().len())),
    );
    let document = Document::new(text.as_bytes())?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut editor = Editor { text: &text, newline, splices: Vec::new() };
    editor.change(&document.tree()?, old, new);

    editor.splices.sort_by_key(|(range, _)| range.start);
    let (mut amended, mut copied) = (file[..file.len() - body.len()].to_vec(), 0);
    for (range, replacement) in editor.splices {
        amended.extend(body[copied..range.start].iter().chain(replacement.as_bytes()));
        copied = range.end;
    }
    amended.extend(&body[copied..]);
    Ok(amended)
}

struct Editor<'a> {
    text: &'a str,
    newline: &'a str,
    /// Parts of the text that do not overlap, each with what takes its place.
    splices: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    fn change(&mut self, written: &ast::Value, old: &Value, new: &Value) {
        match (written, old, new) {
            _ if old == new => {}
            (ast::Value::Object(written), Value::Object(old), Value::Object(new))
                if old.keys().all(|name| new.contains_key(name)) =>
            {
                self.change_fields(written, old, new);
            }
            (ast::Value::Array(written), Value::Array(old), Value::Array(new))
                if [old.len(), new.len()] == [written.elements.len(); 2] =>
            {
                for ((written, old), new) in written.elements.iter().zip(old).zip(new) {
                    self.change(written, old, new);
                }
            }
            _ => self.splices.push((written.start()..written.end(), self.spelt(new, written.start()))),
        }
    }

    fn change_fields(&mut self, written: &ast::Object, old: &Map<String, Value>, new: &Map<String, Value>) {
        let mut added = Vec::new();
        for (name, value) in new.iter().filter(|(name, value)| old.get(*name) != Some(value)) {
            match written.properties.iter().find(|field| same_name(field.name.as_str(), name)) {
                Some(field) => self.change(&field.value, old.get(name).unwrap_or(&Value::Null), value),
                None => added.push((name, value)),
            }
        }
        if added.is_empty() {
            return;
        }
        // New fields go last, after any comment on the one that was.
        let (last, brace) = (written.properties.last(), written.end() - 1);
        let end = self.text[..brace].trim_end().len();
        let model = last.map_or(written.start(), Ranged::start);
        let is_one_line = !self.text[written.start()..brace].contains(['\n', '\r']);
        let lead =
            if is_one_line { " ".into() } else { format!("{}{}", self.newline, self.indent_at(model)) };
        let field = |(name, value): &(&String, &Value)| {
            format!("{lead}{}: {}", Value::from(name.as_str()), self.spelt(value, model))
        };
        let fields = Vec::from_iter(added.iter().map(field)).join(",");
        if let Some(last) = last.filter(|last| !has_comma(&self.text[last.end()..brace])) {
            self.splices.push((last.end()..last.end(), ",".into()));
        }
        self.splices.push((end..end, fields));
    }

    /// A value as it is written on the line that has this place.
    fn spelt(&self, value: &Value, place: usize) -> String {
        format!("{value:#}").replace('\n', &format!("{}{}", self.newline, self.indent_at(place)))
    }

    fn indent_at(&self, place: usize) -> &str {
        let line = self.text[..place].rsplit(['\n', '\r']).next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }
}

/// Whether there is a comma among some spaces and comments, and not in one of those.
fn has_comma(gap: &str) -> bool {
    parse(format!("[0{}0]", gap.replace('\r', "\n") + "\n").as_bytes()).is_ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn amended(file: &[u8], edits: &Value) -> Vec<u8> {
        let old = parse(file).unwrap();
        let mut new = old.clone();
        new.as_object_mut().unwrap().extend(edits.as_object().unwrap().clone());
        let amended = amend(file, &old, &new).unwrap();
        assert_eq!(parse(&amended).unwrap(), new);
        amended
    }

    #[test]
    fn only_the_values_that_differ_are_touched() {
        let file = "// Mine\n{\n  \"z\": 1.50, # é, so\n  \"list\": [1, /* two */ 2],\n  \"a\": { \"b\": 1 } // last, b\n}\n";
        let edits = json!({"list": [1, 3], "a": {"b": 2, "c": true}, "new": [4]});
        let expected = "// Mine\n{\n  \"z\": 1.50, # é, so\n  \"list\": [1, /* two */ 3],\n  \"a\": { \"b\": 2, \"c\": true }, // last, b\n  \"new\": [\n    4\n  ]\n}\n";
        assert_eq!(String::from_utf8(amended(file.as_bytes(), &edits)).unwrap(), expected);
    }

    #[test]
    fn a_file_keeps_its_mark_its_line_ends_its_code_page_and_its_trailing_comma() {
        let file = b"\xEF\xBB\xBF{\r\n\t\"a\": 1, // caf\xE9\r\n}";
        assert_eq!(
            amended(file, &json!({"a": 2, "b": 3})),
            b"\xEF\xBB\xBF{\r\n\t\"a\": 2, // caf\xE9\r\n\t\"b\": 3\r\n}"
        );
        assert_eq!(amended(b"{}", &json!({"a": 2})), b"{ \"a\": 2}");
        let wide = Vec::from_iter("\u{FEFF}{\"a\": 1} // é".encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(amended(&wide, &json!({"a": 2})), "{\"a\": 2} // é".as_bytes());
    }
}
