//! From the bytes of a text file to its text, for JSON, OBJ, MTL and STL alike.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// The text of a file.
pub struct Decoded<'a> {
    /// Without its byte-order mark. Bytes that could not be decoded have become U+FFFD.
    pub text: Cow<'a, str>,
    /// Whether there were any such bytes.
    pub is_lossy: bool,
    /// Whether it was UTF-16, and not UTF-8.
    pub is_utf16: bool,
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    // A mark overrides this. Without one, the first letter's zero byte shows UTF-16, as in RFC 4627.
    let unmarked = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, is_lossy) = unmarked.decode(bytes);
    Decoded { text, is_lossy, is_utf16: encoding != UTF_8 }
}
