//! `cargo xtask pin`: writes down what the fixtures come to today.

use anyhow::Result;
use sdf_fixtures::{every_command, game, outcomes, read_stored, stored};
use xtask::output::{self, Output};
use xtask::repository;

/// These belong to one `SIMULATION_VERSION`, and users never keep them. Every other stored file stands for those that
/// users do keep, so it is written once and never again.
const NEVER_KEPT: [&str; 2] = ["snapshot.bin", "update.bin"];

fn main() -> Result<()> {
    pin("meshes/hashes.txt", outcomes::of_bakes()?)?;
    pin("scenes/hashes.txt", outcomes::of_scenes()?)?;

    // The assets come first, since the game is played with them as they are stored.
    store(game::assets()?)?;
    store(every_command::files()?)?;
    store(stored::games(&read_stored)?)?;
    pin("stored/hashes.txt", stored::check(&read_stored)?)
}

fn store(files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Result<()> {
    for (name, bytes) in files {
        let fixture = format!("stored/{name}");
        if NEVER_KEPT.contains(&name) || !sdf_fixtures::path(&fixture).exists() {
            pin(&fixture, bytes)?;
        }
    }
    Ok(())
}

fn pin(fixture: &str, bytes: impl Into<Vec<u8>>) -> Result<()> {
    output::write(repository::root(), &[Output::new(format!("fixtures/{fixture}"), bytes)])
}
