//! Undoes what editors and people add to JSON. Every line stays where it was, so that errors can name it.

use crate::{Code, Error, Result};

/// Plain UTF-8 JSON: decoded, with comments and trailing commas blanked out.
pub(super) fn plain(bytes: &[u8]) -> Result<Vec<u8>> {
    let original = utf8(bytes)?;
    let mut text = original.clone();
    if json_strip_comments::strip_slice(&mut text).is_err() {
        // A lone slash, which the parser will point to.
        return Ok(original);
    }
    text.iter_mut().zip(original).filter(|(_, was)| *was == b'\n').for_each(|(byte, was)| *byte = was);
    Ok(text)
}

fn utf8(bytes: &[u8]) -> Result<Vec<u8>> {
    // JSON starts with an ASCII letter, so UTF-16 shows even without its mark.
    let (units, read): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return Ok(rest.to_vec()),
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => (bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => (bytes, u16::from_be_bytes),
        _ => return Ok(bytes.to_vec()),
    };
    let (pairs, rest) = units.as_chunks();
    let text =
        char::decode_utf16(pairs.iter().copied().map(read)).collect::<std::result::Result<String, _>>();
    let text = text.ok().filter(|text| rest.is_empty() && !text.contains('\0'));
    text.map(String::into_bytes)
        .ok_or_else(|| Error::new(Code::Syntax, "the file is not text in UTF-8 or UTF-16"))
}
