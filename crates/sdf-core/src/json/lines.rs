//! Finds the line on which a faulty field is written. Parsed JSON has forgotten it, so the text is read again.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::names::find_name;
use crate::Error;

/// `error` with the line of its place in `text`, unless it is traced to a line or another file already.
pub fn locate(error: Error, text: &[u8]) -> Error {
    let (None, None, Ok(text)) = (error.file(), error.line(), super::saved::plain(text)) else {
        return error;
    };
    // A fault in a key has the object as its place, and quotes the key first.
    let key = error.message().split('`').nth(1).unwrap_or_default();
    let (read, found) = (Cell::new(0), Cell::new(None));
    let seek = Seek { path: &format!("{}.{key}", error.place()), read: &read, found: &found };
    // It fails where the path leads into a plain value, which is as near as it gets.
    _ = seek.deserialize(&mut serde_json::Deserializer::from_reader(Counted { text: &text, read: &read }));
    let line = found.get().map(|end| text[..end].iter().filter(|&&byte| byte == b'\n').count() as u32 + 1);
    error.on_line(line)
}

/// The parser takes a byte at a time, so `read` is where it stands.
struct Counted<'a> {
    text: &'a [u8],
    read: &'a Cell<usize>,
}

impl io::Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.text[self.read.get()..]).read(buffer)?;
        self.read.set(self.read.get() + count);
        Ok(count)
    }
}

/// Follows a path such as `props[2].position` as far as it goes, and notes each step in `found`.
#[derive(Clone, Copy)]
struct Seek<'a> {
    path: &'a str,
    read: &'a Cell<usize>,
    found: &'a Cell<Option<usize>>,
}

impl Seek<'_> {
    fn arrive(self) {
        self.found.set(Some(self.read.get()));
    }
}

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<(), A::Error> {
        // Inside a list, an object's opening brace is the entry's own line.
        self.found.get().into_iter().for_each(|_| self.arrive());
        let path = self.path.strip_prefix('.').unwrap_or(self.path);
        let (name, below) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        while let Some(key) = input.next_key::<String>()? {
            // The last step is a quoted key, which is spelt as written. An asset's name may hold a dot.
            let exact =
                path.strip_prefix(&key).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
            let respelt = !below.is_empty() && find_name(&key, &[name]).is_some();
            if let Some(path) = exact.or(respelt.then_some(below)) {
                self.arrive();
                return input.next_value_seed(Self { path, ..self });
            }
            input.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<(), A::Error> {
        let step = self.path.strip_prefix('[').and_then(|path| path.split_once(']'));
        let Some((Ok(index), path)) = step.map(|(index, path)| (index.parse::<usize>(), path)) else {
            return Ok(());
        };
        for _ in 0..index {
            input.next_element::<IgnoredAny>()?;
        }
        input.next_element_seed(Self { path, ..self }).map(drop)
    }
}
