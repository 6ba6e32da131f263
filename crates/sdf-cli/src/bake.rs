//! `sdf bake`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use sdf_author::{Changes, Disk, SetupRequest, Staged, find_meshes, find_nodes};
use sdf_core::Result;

use crate::batch::{Batch, Job};
use crate::choices::{ChoiceArguments, LENGTHS};
use crate::describe::entry_of;
use crate::outputs::Output;
use crate::{console, picture};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = LENGTHS)]
pub struct Arguments {
    /// glTF, GLB, FBX, OBJ or STL files, or folders of them. Several get a sub-folder each, and those that are current are skipped
    #[arg(required = true, value_name = "MESH")]
    meshes: Vec<PathBuf>,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A preset that `sdf preset` lists, or the path of a preset file
    #[arg(long, value_name = "NAME")]
    preset: String,
    /// Make a setup of each prop in the file, in a sub-folder named after its node, with its origin at that node's
    #[arg(long, conflicts_with = "node", help_heading = "Source")]
    each_node: bool,
    /// Draw each prop whole and exploded
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Print what would be baked, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON document instead of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choices: ChoiceArguments,
}

pub fn bake(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { meshes, out, dry_run, json, .. } = arguments;
    // The props of a pack stand side by side, far from its origin.
    let defaults =
        if arguments.each_node { Changes::default().choice("pivot", "node") } else { Changes::default() };
    let changes = arguments.choices.added_to(defaults).preset(&arguments.preset);
    changes.check(&Disk)?;
    let png = arguments.png.as_ref().filter(|_| !dry_run);
    // Tried first, so that a path that cannot be written costs no bake.
    if let Some(path) = png {
        Output::Picture.stage(&mut Staged::default(), path, &[])?;
    }

    let mut jobs = Vec::new();
    for (mesh, folder) in find_meshes(meshes, out, &Disk) {
        let folders = match folder {
            Ok(folder) if arguments.each_node => find_nodes(&mesh, &folder, &changes, &Disk),
            folder => vec![(None, folder)],
        };
        jobs.extend(folders.into_iter().map(|(node, folder)| Job {
            source: Some(mesh.clone()),
            node,
            folder,
        }));
    }
    let batch = Batch { jobs, json: *json, dry_run: *dry_run };
    let mut request = SetupRequest::default();
    request.dry_run = *dry_run;
    request.skip_current = arguments.each_node || meshes.len() > 1 || meshes.iter().any(|mesh| mesh.is_dir());
    let rows = Mutex::new(BTreeMap::new());
    let status = batch.run(|job, folder, setup| {
        let mesh = job.source.as_deref().unwrap_or(Path::new(""));
        let mut changes = changes.clone().source(mesh);
        if let Some(node) = &job.node {
            changes = changes.choice("node", node.as_str());
        }
        let outcome = setup.bake(&changes, &request)?;
        if let (Some(_), Some(baked)) = (png, &outcome.baked) {
            let row = picture::exploded(
                baked,
                job.node.as_deref().unwrap_or(&mesh.file_name().unwrap_or_default().to_string_lossy()),
            );
            rows.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned(), row);
        }
        Ok(entry_of(&format!("{} -> {}", mesh.display(), folder.display()), outcome, *dry_run))
    })?;

    let mut rows = rows.into_inner().unwrap_or_else(PoisonError::into_inner);
    let rows = Vec::from_iter(batch.jobs.iter().filter_map(|job| rows.remove(job.folder.as_ref().ok()?)));
    match png {
        Some(path) if rows.is_empty() => {
            console::warn(&format!("nothing was baked, so {} was not drawn", path.display()))
        }
        Some(path) => {
            let mut staged = Staged::default();
            Output::Picture.stage(&mut staged, path, &picture::stacked(&rows))?;
            staged.commit()?;
        }
        None => {}
    }
    Ok(status)
}
