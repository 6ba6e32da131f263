//! `sdf run`.

use std::path::PathBuf;
use std::process::ExitCode;

use sdf_author::{Disk, Staged};
use sdf_core::Result;
use sdf_scene::{RunOptions, Scene};
use sdf_sim::DebrisMode;

use crate::film::Film;
use crate::{console, picture, timeline};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file
    scene: PathBuf,
    /// Print one JSON document instead of the timeline
    #[arg(long)]
    json: bool,
    /// Run this many ticks instead of the scene's
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Who simulates debris: simulated, host or off
    #[arg(long, value_name = "MODE", value_parser = console::named::<DebrisMode>)]
    debris: Option<DebrisMode>,
    /// Write the run as an animated GLB
    #[arg(long, value_name = "OUT.glb")]
    gltf: Option<PathBuf>,
    /// Draw a strip of frames
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Write a recording for `sdf replay`
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    /// Roll back and simulate every tick again, and fail if it comes out differently
    #[arg(long)]
    sync_test: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let scene = Scene::load(&arguments.scene, &Disk)?;
    scene.warnings.iter().for_each(|warning| console::warn(warning));
    let options = RunOptions {
        ticks: arguments.ticks,
        debris: arguments.debris,
        sync_test: arguments.sync_test,
        record: arguments.record.is_some(),
    };
    let mut film = Film::new(&scene, arguments.gltf.is_some() || arguments.png.is_some());
    let report = scene.run(&options, &mut film)?;

    let mut staged = Staged::default();
    if let Some(path) = &arguments.gltf {
        staged.add(path, &film.to_glb())?;
    }
    if let Some(path) = &arguments.png {
        staged.add(path, &picture::strip(&film, &report))?;
    }
    if let (Some(path), Some(bytes)) = (&arguments.record, &report.recording) {
        staged.add(path, bytes)?;
    }
    staged.commit()?;
    if arguments.json {
        console::print_json(&report)
    } else {
        console::print(&timeline::describe(&film, &report))
    }?;
    if let Some(desync) = report.desync {
        console::error(&format!(
            "tick {} came out differently when simulated again: {}",
            desync.tick, desync.what
        ));
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
