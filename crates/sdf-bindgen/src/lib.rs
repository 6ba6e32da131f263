//! Writes the JSON Schemas of SDF's files from the Rust source that reads them.

mod declarations;
mod schema;

pub use declarations::doc_lines;
pub use schema::schemas;

/// Any fault ends the generator, so it needs only a message.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
