//! `sdf profile`.

use std::path::PathBuf;
use std::process::ExitCode;

use sdf_author::{Disk, Files, Preset};
use sdf_core::Result;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// A profile file, whose values replace the preset's or the class defaults
    file: Option<PathBuf>,
    /// A built-in preset, or the path of a preset file
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Accepted for scripts; the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub fn print(arguments: &Arguments) -> Result<ExitCode> {
    let preset = arguments.preset.as_ref().map_or(Ok(Preset::none()), |name| Preset::named(name, &Disk))?;
    let mut profile = preset.profile(None)?;
    if let Some(path) = &arguments.file {
        profile = profile.with_json(Disk.read(path)?).map_err(|error| error.in_file(path.display()))?;
    }
    for warning in &profile.warnings() {
        console::warn(warning);
    }
    profile.destroy_on_single_valid_hit = Some(profile.breaks_on_single_hit());
    console::print_json(&profile).map(|()| ExitCode::SUCCESS)
}
