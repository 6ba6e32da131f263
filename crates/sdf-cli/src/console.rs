//! Results go to standard output; everything else goes to standard error.

use std::io::{ErrorKind, Write};

use sdf_core::{Code, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Prints text that may hold names from users' files.
pub fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout().lock(), "{}", plain(text)) {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(Code::File, format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(value).expect("plain structs always encode"))
}

/// By way of text, which keeps 0.6 from becoming 0.6000000238418579.
pub fn fields_of(value: &impl Serialize) -> Map<String, Value> {
    serde_json::to_string(value)
        .and_then(|text| serde_json::from_str(&text))
        .expect("plain structs always encode")
}

pub fn warn(message: &str) {
    let _ = writeln!(std::io::stderr(), "warning: {}", plain(message));
}

pub fn progress(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", plain(message));
}

/// The exit status: 1 for a refusal, 2 for bad input.
pub fn status_of(error: &Error) -> u8 {
    if error.code().is_refusal() { 1 } else { 2 }
}

pub fn error(error: &impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "error: {}", plain(&error.to_string()));
}

/// Without the control characters by which a name could steer the terminal.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{FFFD}")
}

/// Reads an argument that names an enum value, as files spell it.
pub fn named<T: DeserializeOwned>(text: &str) -> std::result::Result<T, String> {
    sdf_core::json::read(&text.into()).map_err(|error| error.message().to_owned())
}
