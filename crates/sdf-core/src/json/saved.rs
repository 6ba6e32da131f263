//! Undoes what editors and people add to JSON. Every line stays where it was, so that errors can name it.

use std::borrow::Cow;

use crate::{Code, Error, Result};

/// Plain UTF-8 JSON: decoded, with comments and trailing commas blanked out.
pub(super) fn plain(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut original = utf8(bytes)?.into_owned();
    if !original.contains(&b'\n') {
        original.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let mut text = original.clone();
    if json_strip_comments::strip_slice(&mut text).is_err() {
        // A lone slash, which the parser will point to.
        return Ok(original);
    }
    text.iter_mut().zip(original).filter(|(_, was)| *was == b'\n').for_each(|(byte, was)| *byte = was);
    Ok(text)
}

/// Text without its byte-order mark, and turned to UTF-8 if it is in UTF-16.
pub fn utf8(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    // Our formats start with an ASCII letter, so UTF-16 shows even without its mark.
    let (units, read): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return Ok(rest.into()),
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => (bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => (bytes, u16::from_be_bytes),
        _ => return Ok(bytes.into()),
    };
    let (pairs, rest) = units.as_chunks();
    let text =
        char::decode_utf16(pairs.iter().copied().map(read)).collect::<std::result::Result<String, _>>();
    let text = text.ok().filter(|text| rest.is_empty() && !text.contains('\0'));
    text.map(|text| text.into_bytes().into())
        .ok_or_else(|| Error::new(Code::Syntax, "the file is not text in UTF-8 or UTF-16"))
}
