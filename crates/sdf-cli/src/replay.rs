//! `sdf replay`.

use std::path::PathBuf;
use std::process::ExitCode;

use sdf_author::{Disk, Files};
use sdf_core::Result;
use sdf_sim::{Replay, SIMULATION_VERSION};
use serde_json::json;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// From `sdf run --record`, or from a game
    recording: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn replay(arguments: &Arguments) -> Result<ExitCode> {
    let path = &arguments.recording;
    let Replay { ticks, hash, cut_short, simulation_version, refused, difference, .. } =
        sdf_sim::replay(&Disk.read(path)?).map_err(|error| error.in_file(path.display()))?;
    let hash = format!("{hash:016x}");
    if cut_short {
        console::warn(&format!("{} is cut short, and was played up to the cut", path.display()));
    }
    let checked = simulation_version == SIMULATION_VERSION;
    if !checked {
        console::warn(&format!(
            "{} is of simulation version {simulation_version} and this is {SIMULATION_VERSION}, so its hashes cannot be checked",
            path.display()
        ));
    }
    if refused > 0 {
        console::warn(&format!("this version refuses {refused} of its commands, and passed over them"));
    }
    if arguments.json {
        console::print_json(
            &json!({ "ticks": ticks, "hash": hash, "cut_short": cut_short, "simulation_version": simulation_version, "hashes_checked": checked, "refused": refused, "difference": difference }),
        )?;
    } else if difference.is_none() {
        let outcome = if checked { "came out as recorded" } else { "were played" };
        console::print(&[format!("All {ticks} ticks {outcome}."), format!("hash {hash}")])?;
    }
    let Some(difference) = difference else { return Ok(ExitCode::SUCCESS) };
    console::error(&format!("tick {} differs from the recording: {}", difference.tick, difference.what));
    Ok(ExitCode::FAILURE)
}
