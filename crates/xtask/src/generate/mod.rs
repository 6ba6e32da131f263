//! Every file that is made from the code. All are committed, so that only those who change SDF run the generators.

mod c;
mod command_tables;
mod godot;
mod profile_reference;
mod schemas;
mod typescript;

use anyhow::{Context, Result};

use crate::output::{Output, between_markers};
use crate::repository::Repository;
use schemas::Schemas;

/// Each generated file, as it should be now.
pub fn all(repository: &Repository) -> Result<Vec<Output>> {
    let mut outputs = c::header_and_bindings(repository)?;
    outputs.push(Output::new("crates/sdf-wasm/js/data.ts", typescript::text()?));

    let schemas = Schemas::new()?;
    for (name, schema) in schemas.files() {
        outputs
            .push(Output::new(format!("crates/sdf-cli/schemas/{name}.schema.json"), format!("{schema:#}\n")));
    }
    outputs.push(Output::new("docs/profile-reference.md", profile_reference::text(&schemas.profile)));
    outputs.extend(godot::profile_classes(&schemas.profile)?);
    for (page, table) in [
        ("docs/world.md", command_tables::for_programs(&schemas.commands)),
        ("docs/scenes.md", command_tables::for_scenes(&schemas.scene)),
    ] {
        outputs.push(Output::new(page, between_markers(&repository.read(page)?, &table).context(page)?));
    }

    for (name, bytes) in sdf_fixtures::generated::files() {
        outputs.push(Output::new(format!("fixtures/{name}"), bytes));
    }
    Ok(outputs)
}
