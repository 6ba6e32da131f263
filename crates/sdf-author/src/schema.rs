//! This crate's part in the JSON Schemas, which `cargo xtask generate` writes.

use sdf_core::schema::schemars::SchemaGenerator;

use crate::Length;
use crate::preset::PresetFile;
use crate::setup::Manifest;

sdf_core::describe_by_hand!(Length, {
    "description": "In metres, or a share of the diagonal of the prop's box, such as \"1.5%\".",
    "type": ["number", "string"],
    "minimum": 0,
    "pattern": "^[0-9]*\\.?[0-9]+ *%?$",
});

/// Adds the private types that presets and manifests are read as.
pub fn add_files(generator: &mut SchemaGenerator) {
    generator.subschema_for::<PresetFile>();
    generator.subschema_for::<Manifest>();
}
