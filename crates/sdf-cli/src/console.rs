//! Results go to standard output; everything else goes to standard error.

use std::io::{ErrorKind, Write};

use sdf_core::{Code, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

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

pub fn warn(message: &str) {
    let _ = writeln!(std::io::stderr(), "warning: {}", plain(message));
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
