//! `sdf preset`.

use std::process::ExitCode;

use sdf_author::{Disk, Preset, differences, fields_of};
use sdf_core::{Profile, Result};
use serde_json::{Map, json};

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in preset, or the path of a preset file
    name: Option<String>,
    /// List them as JSON; one preset is always JSON
    #[arg(long)]
    json: bool,
}

/// Prints a complete preset file: every bake choice, and the properties that differ from the class defaults.
pub fn print(arguments: &Arguments) -> Result<ExitCode> {
    let all = Result::<Vec<_>>::from_iter(Preset::names().map(|name| Preset::named(name, &Disk)))?;
    let descriptions =
        Map::from_iter(all.iter().map(|preset| (preset.name().into(), preset.description().into())));
    match &arguments.name {
        None if arguments.json => console::print_json(
            &json!({ "presets": Vec::from_iter(Preset::names()), "descriptions": descriptions }),
        ),
        None => console::print(&Vec::from_iter(
            all.iter().map(|preset| format!("{:18}{}", preset.name(), preset.description())),
        )),
        Some(name) => {
            let preset = Preset::named(name, &Disk)?;
            let profile = differences(&Profile::default(), &preset.profile(None)?);
            let choices = fields_of(preset.choices());
            console::print_json(
                &json!({ "description": preset.description(), "family": preset.family(), "profile": profile, "bake": choices }),
            )
        }
    }?;
    Ok(ExitCode::SUCCESS)
}
