//! Results go to standard output; everything else goes to standard error.
//!
//! Any text may hold names from users' files, so nothing in it may steer the terminal or start a line.

use std::io::{ErrorKind, Write};

use sdf_core::{Code, Error, Result};
use serde::Serialize;

pub fn print(lines: &[impl AsRef<str>]) -> Result<()> {
    print_own(String::from_iter(lines.iter().map(|line| plain(line.as_ref()) + "\n")).as_bytes())
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    // Line ends in strings are escaped already, and other escapes read back as the same text.
    let text = serde_json::to_string_pretty(value).expect("plain structs always encode");
    print(&Vec::from_iter(text.lines()))
}

/// Prints text that is wholly SDF's own, as it is.
pub fn print_own(text: &[u8]) -> Result<()> {
    match std::io::stdout().lock().write_all(text) {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(Code::File, format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", plain(line));
}

pub fn warn(message: &str) {
    note(&format!("warning: {message}"));
}

pub fn error(error: &impl std::fmt::Display) {
    note(&format!("error: {error}"));
}

/// The exit status: 1 for a refusal, 2 for bad input.
pub fn status_of(error: &Error) -> u8 {
    if error.code().is_refusal() { 1 } else { 2 }
}

/// As in `1 piece` and `2 pieces`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// With JSON's escapes for control characters, line separators, and the marks that reorder text.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            plain += &format!("\\u{:04x}", u32::from(letter));
        } else {
            plain.push(letter);
        }
    }
    plain
}
