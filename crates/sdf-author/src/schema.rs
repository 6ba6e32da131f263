//! This crate's part in the JSON Schemas, which `cargo xtask generate` writes.

use sdf_core::schema::schemars::SchemaGenerator;

use crate::preset::PresetFile;
use crate::setup::Manifest;
use crate::{Length, PartKind};

sdf_core::describe_by_hand!(Length, {
    "description": "In metres, or a share of the diagonal of the prop's box, such as \"1.5%\".",
    "type": ["number", "string"],
    "minimum": 0,
    "pattern": "^[0-9]*\\.?[0-9]+ *%?$",
});

sdf_core::describe_by_hand!(PartKind, {
    "description": "A preset's name or path, or `whole`, `discard`, `solid` or `shell`.",
    "type": "string",
    "minLength": 1,
    "examples": ["whole", "discard", "solid", "shell", "metal", "soft", "wood"],
});

/// Adds the private types that presets and manifests are read as.
pub fn add_files(generator: &mut SchemaGenerator) {
    generator.subschema_for::<PresetFile>();
    generator.subschema_for::<Manifest>();
}
