//! `sdf schema`. The files are generated from the Rust source, and a test keeps them current.

use std::process::ExitCode;

use sdf_core::Result;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of file
    #[arg(ignore_case = true, value_name = "profile|scene|manifest|preset", hide_possible_values = true)]
    format: Format,
    /// Accepted for scripts; the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Profile,
    Scene,
    Manifest,
    Preset,
}

impl Format {
    pub fn schema(self) -> &'static str {
        match self {
            Self::Profile => include_str!("../schemas/profile.schema.json"),
            Self::Scene => include_str!("../schemas/scene.schema.json"),
            Self::Manifest => include_str!("../schemas/manifest.schema.json"),
            Self::Preset => include_str!("../schemas/preset.schema.json"),
        }
    }
}

pub fn print(arguments: &Arguments) -> Result<ExitCode> {
    console::print_own(arguments.format.schema().as_bytes()).map(|()| ExitCode::SUCCESS)
}
