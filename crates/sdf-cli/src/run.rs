//! `sdf run`.

use std::path::PathBuf;
use std::process::ExitCode;

use sdf_author::{Disk, Staged};
use sdf_core::Result;
use sdf_scene::{Report, RunOptions, Scene, Traffic};
use sdf_sim::{DebrisMode, EventKind};

use crate::film::Film;
use crate::outputs::Output;
use crate::phases::{self, Phases};
use crate::{animation, console, picture, timeline, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file; `sdf init` writes one
    scene: PathBuf,
    /// Print one JSON document instead of the timeline
    #[arg(long)]
    json: bool,
    /// Run this many ticks instead of the scene's
    #[arg(long, value_name = "N", value_parser = values::whole::<u64>)]
    ticks: Option<u64>,
    /// Who simulates debris: simulated, host or off
    #[arg(long, value_name = "MODE", value_parser = values::named::<DebrisMode>)]
    debris: Option<DebrisMode>,
    /// Write the run as an animated GLB
    #[arg(long, value_name = "OUT.glb")]
    gltf: Option<PathBuf>,
    /// Draw a sheet of frames
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Colour the structures in that sheet by their load, and show their joints and anchors
    #[arg(long, requires = "png")]
    loads: bool,
    /// Write a recording for `sdf replay`
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    /// Roll back and simulate every tick again, and fail if it comes out differently
    #[arg(long)]
    sync_test: bool,
    /// Also play it for a client that loses this share of its packets, and tell the traffic
    #[arg(long, value_name = "LOSS_PERCENT", value_parser = values::whole_within::<0, 90>)]
    network: Option<u32>,
    /// Time each phase of a tick, and name its worst tick
    #[arg(long, conflicts_with = "sync_test")]
    stats: bool,
}

#[derive(serde::Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    phases: Option<Phases>,
}

pub fn run(arguments: &Arguments, threads: Option<u32>) -> Result<ExitCode> {
    let Arguments { gltf, png, record, .. } = arguments;
    for (output, path) in [(Output::Animation, gltf), (Output::Picture, png), (Output::Recording, record)] {
        // Before the run, so that a refusal costs no time.
        if let Some(path) = path {
            output.check(path)?;
        }
    }
    let scene = Scene::load(&arguments.scene, &Disk)?;
    for warning in &scene.warnings {
        console::warn(warning);
    }
    let options = RunOptions {
        ticks: arguments.ticks,
        debris: arguments.debris,
        sync_test: arguments.sync_test,
        record: record.is_some(),
        threads: threads.filter(|_| cfg!(feature = "parallel")),
    };
    let mut film = Film::new(&scene, gltf.is_some() || png.is_some());
    let mut play = || scene.run(&options, &mut film);
    let (mut report, phases) = if arguments.stats {
        let (report, phases) = phases::timed(play);
        (report?, Some(phases))
    } else {
        (play()?, None)
    };

    if let Some(percent) = arguments.network {
        report.traffic = Some(scene.traffic(report.ticks, f64::from(percent) / 100.0)?);
    }

    // The timeline is cut short, and may be in a pipe, so a slip in placing a module is named here too.
    for event in report.gameplay_events().filter(|event| event.kind == EventKind::Unsupported) {
        console::warn(&format!("{} is a structure that nothing holds up", film.prop_name(event.id.prop)));
    }

    let mut staged = Staged::default();
    if let Some(path) = gltf {
        Output::Animation.stage(&mut staged, path, &animation::glb(&film))?;
    }
    if let Some(path) = png {
        let sheet =
            if arguments.loads { picture::loads(&film, &report)? } else { picture::strip(&film, &report) };
        Output::Picture.stage(&mut staged, path, &sheet)?;
    }
    if let (Some(path), Some(bytes)) = (record, &report.recording) {
        Output::Recording.stage(&mut staged, path, bytes)?;
    }
    staged.commit()?;
    if arguments.json {
        console::print_json(&Printed { report: &report, phases })
    } else {
        let mut lines = timeline::describe(&film, &report);
        if let Some(phases) = &phases {
            lines.extend(phases::describe(phases, report.ticks));
        }
        lines.extend(report.traffic.as_ref().map(describe_traffic));
        console::print(&lines)
    }?;
    if let Some(desync) = report.desync {
        console::error(&format!(
            "tick {} came out differently when simulated again: {}",
            desync.tick, desync.what
        ));
        return Ok(ExitCode::FAILURE);
    }
    if report.traffic.is_some_and(|traffic| !traffic.agree) {
        console::error(&"the client did not end as its server did");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn describe_traffic(traffic: &Traffic) -> String {
    let Traffic { bytes, peak_bytes_per_second, worst_lag, restarts, .. } = traffic;
    let restarts =
        if *restarts > 0 { format!(", and had to start again {restarts} times") } else { String::new() };
    format!(
        "A client was sent {bytes} bytes, at most {peak_bytes_per_second} in a second. It trailed by up to {worst_lag:.2} s{restarts}."
    )
}
