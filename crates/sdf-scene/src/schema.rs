//! This crate's part in the JSON Schemas, which `cargo xtask generate` writes.

use sdf_core::schema::schemars::SchemaGenerator;

use crate::scene::SceneFile;

/// Adds the private type that scenes are read as.
pub fn add_files(generator: &mut SchemaGenerator) {
    generator.subschema_for::<SceneFile>();
}
