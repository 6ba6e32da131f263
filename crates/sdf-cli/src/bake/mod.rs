//! `sdf bake`.

mod arguments;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sdf_author::{
    Bake, Baked, Disk, RepairReport, Source, Stage, Staged, refuse_existing_setup, stage_setup,
};
use sdf_core::Result;
use serde::Serialize;
use serde_json::{Value, json};

pub use arguments::Arguments;

use crate::{console, picture};

#[derive(Serialize)]
struct Summary {
    source: String,
    out: String,
    files: Vec<&'static str>,
    pieces: usize,
    bonds: usize,
    triangles: usize,
    mass: f32,
    hollowed: bool,
    repairs: RepairReport,
    notes: Vec<String>,
    warnings: Vec<String>,
}

/// A bad mesh among several is reported, and the rest are still baked.
pub fn bake(arguments: &Arguments) -> Result<ExitCode> {
    let bake = arguments.bake()?;
    let jobs = arguments.jobs()?;
    let progress = progress_bar(jobs.len());
    let (mut summaries, mut errors, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    let mut status = ExitCode::SUCCESS;
    for (done, (mesh, folder)) in (0..).zip(&jobs) {
        let show = |step: u64, doing: &str| {
            progress.set_position(STEPS * done + step);
            progress.set_message(format!(
                "{doing} {}",
                mesh.file_name().unwrap_or_default().to_string_lossy().escape_debug()
            ));
        };
        let outcome = bake_one(&bake, mesh, folder, &show).and_then(|(baked, mut staged, summary)| {
            if let Some(path) = &arguments.png {
                rows.push(picture::exploded(&baked, &mesh.file_name().unwrap_or_default().to_string_lossy()));
                // Each mesh adds a row to the one picture.
                staged.add(path, &picture::stacked(&rows))?;
            }
            staged.commit().map(|()| summary)
        });
        match outcome {
            Ok(summary) => {
                progress.suspend(|| {
                    summary
                        .warnings
                        .iter()
                        .for_each(|warning| console::warn(&format!("{}: {warning}", summary.source)));
                    if arguments.json { Ok(()) } else { console::print(&summary.to_text()) }
                })?;
                summaries.push(summary);
            }
            Err(error) if jobs.len() == 1 => return Err(error),
            Err(error) => {
                progress.suspend(|| console::error(&error));
                status = if status == ExitCode::from(2) { status } else { crate::status_of(&error) };
                errors.push(json!({ "source": mesh.to_string_lossy(), "code": error.code().as_str(), "message": error.to_string() }));
            }
        }
    }
    drop(progress);
    if arguments.json {
        console::print_json(&Listing { setups: summaries, errors })?;
    }
    Ok(status)
}

#[derive(Serialize)]
struct Listing {
    setups: Vec<Summary>,
    errors: Vec<Value>,
}

/// Reading, the three stages of a bake, and writing.
const STEPS: u64 = 5;

/// It shows only on a terminal, and clears itself when dropped.
fn progress_bar(meshes: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {elapsed} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS * meshes as u64).with_style(style.progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(150));
    bar
}

fn bake_one(
    bake: &Bake,
    mesh: &Path,
    folder: &Path,
    show: &dyn Fn(u64, &str),
) -> Result<(Baked, Staged, Summary)> {
    refuse_existing_setup(folder)?;
    show(0, "reading");
    let source = Source::read(mesh, &bake.choices, &Disk)?;
    let show_stage = |stage| match stage {
        Stage::Repair => show(1, "repairing"),
        Stage::Hollow => show(2, "hollowing"),
        _ => show(3, "cutting"),
    };
    let baked =
        bake.run_with_progress(&source, &Disk, &show_stage).map_err(|error| error.in_file(mesh.display()))?;
    show(4, "writing");
    let mut staged = Staged::default();
    let generated = "collision was generated; the source is unchanged [SDF-AUTH-PHYS-004]";
    let summary = Summary {
        source: mesh.display().to_string(),
        out: folder.display().to_string(),
        files: stage_setup(&mut staged, folder, mesh, bake, &baked)?,
        pieces: baked.asset.pieces.len(),
        bonds: baked.asset.bonds.len(),
        triangles: baked.asset.pieces.iter().map(|piece| piece.mesh.triangles.len()).sum(),
        mass: baked.asset.mass.kg(),
        hollowed: baked.hollowed,
        repairs: baked.repairs.clone(),
        notes: Vec::from_iter(baked.generated_collision.then(|| generated.to_owned())),
        warnings: baked.warnings.clone(),
    };
    Ok((baked, staged, summary))
}

impl Summary {
    fn to_text(&self) -> String {
        let Self { source, out, pieces, triangles, mass, .. } = self;
        let decimals = if *mass < 10.0 { 3 } else { 1 };
        let mut lines =
            vec![format!("{source} -> {out}: {pieces} pieces, {triangles} triangles, {mass:.decimals$} kg")];
        let changes =
            [self.repairs.changes(), Vec::from_iter(self.hollowed.then(|| "hollowed".into()))].concat();
        lines.extend(
            (!changes.is_empty())
                .then(|| changes.join(", "))
                .iter()
                .chain(&self.notes)
                .map(|line| format!("  {line}")),
        );
        lines.join("\n")
    }
}
