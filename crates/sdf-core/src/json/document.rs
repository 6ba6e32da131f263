//! JSON text as a syntax tree, in which every key and value knows where it is written.

use jsonc_parser::ast;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, parse_to_ast};

use crate::limits::at_most;
use crate::text::{Decoded, decode};
use crate::{Code, Error, Result};

const MAX_BYTES: usize = 256 << 20;
/// A scene of a million props has half as many. Each takes about 100 bytes once parsed.
const MAX_VALUES: usize = 16_000_000;
/// Levels of lists and objects. Reading them recurses, and this many fit any thread's stack.
pub(super) const MAX_NESTING: usize = 127;

/// Plain JSON. NaN and Infinity are let through only so that their field can be named when they are refused.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: true,
    allow_extended_string_escapes: false,
};

/// A decoded file, with its comments and trailing commas blanked out. Every line is where it was.
pub(super) struct Document {
    text: String,
    /// Whether it had bytes that are not UTF-8. They do no harm in a comment.
    pub(super) is_lossy: bool,
}

impl Document {
    pub(super) fn new(bytes: &[u8]) -> Result<Self> {
        at_most(bytes.len(), MAX_BYTES, "bytes of JSON")?;
        let Decoded { mut text, is_lossy, is_utf16 } = decode(bytes);
        // UTF-32 reads as UTF-16 with a zero after each letter.
        if is_utf16 && (is_lossy || text.contains('\0')) {
            return Err(Error::new(Code::Syntax, "the file is not text in UTF-8 or UTF-16"));
        }
        // A comment ends only at a line feed.
        if !text.contains('\n') && text.contains('\r') {
            text = text.replace('\r', "\n").into();
        }
        let text = without_comments(&text).unwrap_or_else(|| text.into_owned());
        // Each value but the first follows one of these, so a file is refused before its tree takes any memory.
        at_most(text.bytes().filter(|byte| b",[{".contains(byte)).count(), MAX_VALUES, "JSON values")?;
        Ok(Self { text, is_lossy })
    }

    pub(super) fn tree(&self) -> Result<ast::Value<'_>> {
        let parsed = parse_to_ast(&self.text, &CollectOptions::default(), &SYNTAX)
            .map_err(|error| self.explain(&error))?;
        parsed
            .value
            .ok_or_else(|| Error::new(Code::Syntax, "the file is empty; it should hold a JSON object"))
    }

    /// The line of the byte at `offset`, counted from 1.
    pub(super) fn line_of(&self, offset: usize) -> u32 {
        self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() as u32 + 1
    }

    /// The column of that byte in letters, counted from 1.
    pub(super) fn column_of(&self, offset: usize) -> usize {
        self.text[..offset].chars().rev().take_while(|&letter| letter != '\n').count() + 1
    }

    /// Names the slips that people make, by the kind of fault and the text at its span.
    fn explain(&self, error: &ParseError) -> Error {
        use ParseStringErrorKind::{ExpectedFourHexDigits, InvalidEscape, InvalidEscapeInDoubleQuoteString};

        // The span is at whatever was left open, such as `tru` or `1.`. serde_json can tell that the text ran out.
        if serde_json::from_str::<serde_json::Value>(&self.text).is_err_and(|error| error.is_eof()) {
            let last_line = self.line_of(self.text.len());
            return Error::new(Code::Syntax, "the file is cut short").on_line(Some(last_line));
        }
        let start = error.range().start;
        let column = error.column_display();
        let (before, from) = self.text.as_bytes().split_at(start);
        let word = from.strip_prefix(b"-").unwrap_or(from).get(..3).unwrap_or_default();
        let syntax = |message| Error::new(Code::Syntax, message);
        let fault = match (error.kind(), before, from) {
            (ParseErrorKind::NestingDepthExceeded, ..) => nested_too_deeply(),
            (
                ParseErrorKind::String(
                    InvalidEscape | InvalidEscapeInDoubleQuoteString | ExpectedFourHexDigits,
                ),
                ..,
            ) => syntax(format!("the backslash at column {column} is alone; write `/`, or double it")),
            (_, [.., b'0'..=b'9', b','], [b'0'..=b'9', ..]) => {
                syntax(format!("the number at column {column} has a decimal comma; write a point"))
            }
            _ if word.eq_ignore_ascii_case(b"nan") || word.eq_ignore_ascii_case(b"inf") => not_finite(column),
            (kind, ..) => syntax(format!("{} at column {column}", kind.to_string().to_lowercase())),
        };
        fault.on_line(Some(self.line_of(start)))
    }
}

pub(super) fn nested_too_deeply() -> Error {
    Error::new(Code::Unsupported, format!("lists and objects are nested past the limit of {MAX_NESTING}"))
}

pub(super) fn not_finite(column: usize) -> Error {
    Error::new(Code::Value, format!("the number at column {column} is not finite"))
}

/// The parser knows no `#` comments, so all are blanked first. `None` for a lone slash, which it will point to.
fn without_comments(text: &str) -> Option<String> {
    let mut blanked = text.as_bytes().to_vec();
    json_strip_comments::strip_slice(&mut blanked).ok()?;
    // The line ends inside block comments were blanked too.
    for (byte, was) in blanked.iter_mut().zip(text.bytes()) {
        if was == b'\n' {
            *byte = was;
        }
    }
    String::from_utf8(blanked).ok()
}
