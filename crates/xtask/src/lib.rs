//! What `cargo xtask` does: it writes the generated files, pins the hashes, and checks the repository itself.

pub mod checks;
#[cfg(feature = "generate")]
pub mod generate;
pub mod output;
pub mod repository;
