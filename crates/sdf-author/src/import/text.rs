//! The lines, words and numbers of OBJ, MTL and STL files.

use std::borrow::Cow;
use std::fmt::Write;

use sdf_core::{Result, text};

use super::error::bad_mesh;

/// These formats name no encoding, and old exporters write names in their own code page. Bytes that are not UTF-8
/// are spelt as `%E4`, so that two such names stay two, and match between one file and another.
pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let decoded = text::decode(bytes);
    if !decoded.is_lossy || decoded.is_utf16 {
        return decoded.text;
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            write!(text, "%{byte:02X}").expect("a string can always be written");
        }
    }
    text.into()
}

/// Each line with its number, whatever ends it, and without the padding that editors and old exporters leave.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    // A mark is in the middle where files have been joined, and DOS ended a file with Ctrl-Z.
    let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\u{1A}' | '\0');
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(move |line| line.trim_matches(is_padding)))
}

/// A line of an OBJ or MTL file, with those that continue it, and without its comment.
pub(super) struct Statement<'a> {
    pub(super) line: u32,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    /// The keyword in lower case, and what follows it.
    pub(super) fn parts(&self) -> (Cow<'_, str>, &str) {
        let (keyword, rest) = first_word(&self.text);
        let is_lower = !keyword.bytes().any(|letter| letter.is_ascii_uppercase());
        (if is_lower { keyword.into() } else { keyword.to_ascii_lowercase().into() }, rest)
    }
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = lines(text).map(|(number, line)| (number, without_comment(line)));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, line)| !line.is_empty())?;
        let mut text = Cow::from(first);
        while text.ends_with('\\') {
            text.to_mut().pop();
            text.to_mut().extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some(Statement { line, text })
    })
}

/// A `#` starts a comment, except where exporters use one otherwise: in `Material #25`, `#ff8800` and `1.#QNAN`.
fn without_comment(line: &str) -> &str {
    let has_name = !matches!(first_word(line).0, "v" | "vt" | "vn" | "f" | "s");
    let comment = line.match_indices('#').map(|(at, _)| at).find(|&at| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        if !has_name || before.is_empty() {
            return !(before.ends_with("1.") && is_windows_nan(after));
        }
        let word = after.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or("");
        let is_number = !word.is_empty() && word.bytes().all(|digit| digit.is_ascii_hexdigit());
        before.ends_with(char::is_whitespace) && !is_number
    });
    if line.starts_with('#') { "" } else { line[..comment.unwrap_or(line.len())].trim_end() }
}

/// Whether this is what follows `1.#` where Microsoft's C library prints what is not a number.
fn is_windows_nan(rest: &str) -> bool {
    ["IND", "INF", "QNAN", "SNAN", "IO", "QO", "J", "R"].iter().any(|start| rest.starts_with(start))
}

/// The first word, and the rest without the space before it.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// It may be NaN or infinite, in any C library's spelling.
pub(super) fn number(word: &str) -> Result<f32> {
    word.parse().or_else(|_| {
        let is_nan = word.split_once(".#").is_some_and(|(_, rest)| is_windows_nan(rest))
            || word.trim_start_matches(['-', '+']).to_ascii_lowercase().starts_with("nan(");
        match word {
            _ if is_nan => Ok(f32::NAN),
            _ if word.contains(',') => Err(bad_mesh("a number has a decimal comma; export it with points")),
            _ => Err(bad_mesh(format!("`{word:.40}` is not a number; export the file again"))),
        }
    })
}
