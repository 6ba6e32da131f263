//! `sdf bake`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sdf_author::{Changes, Disk, SetupRequest, find_meshes, find_nodes, find_skipped};
use sdf_core::{Error, Result};
use wildmatch::WildMatch;

use crate::batch::{Batch, Job};
use crate::choices::{ChoiceArguments, LENGTHS};
use crate::console;
use crate::describe::entry_of;
use crate::gallery::Gallery;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = LENGTHS)]
pub struct Arguments {
    /// glTF, GLB, FBX, OBJ or STL files, or folders of them. Several get a sub-folder each, and those that are current are skipped
    #[arg(required = true, value_name = "MESH")]
    meshes: Vec<PathBuf>,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A preset that `sdf preset` lists, or the path of a preset file. '*barrel*=wooden_barrel' gives one to the files or nodes of such names [default: proposed for each prop]
    #[arg(long, value_name = "[PATTERN=]NAME")]
    preset: Vec<String>,
    /// Make a setup of each prop in the file, in a sub-folder named after its node, with its origin at that node's
    #[arg(long, conflicts_with = "node", help_heading = "Source")]
    each_node: bool,
    /// Draw each prop: whole, exploded, by region, as it collides, and close up
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Print what would be baked, and write nothing but a picture
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON document instead of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choices: ChoiceArguments,
}

/// A `--preset`.
struct PresetChoice<'a> {
    /// The names that it is for; all if absent.
    pattern: Option<&'a str>,
    preset: &'a str,
}

impl<'a> PresetChoice<'a> {
    fn parse(text: &'a str) -> Self {
        match text.split_once('=').filter(|_| !Path::new(text).is_file()) {
            Some((pattern, preset)) => Self { pattern: Some(pattern), preset },
            None => Self { pattern: None, preset: text },
        }
    }

    /// Whether its pattern fits the job's node, or its file with or without the extension.
    fn names(&self, job: &Job) -> bool {
        let file = job.source.iter().flat_map(|mesh| [mesh.file_name(), mesh.file_stem()]).flatten();
        let mut names = file.filter_map(|name| name.to_str()).chain(job.node.as_deref());
        self.pattern
            .map(WildMatch::new_case_insensitive)
            .is_some_and(|pattern| names.any(|name| pattern.matches(name)))
    }
}

pub fn bake(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { meshes, out, dry_run, json, .. } = arguments;
    // The props of a pack stand side by side, far from its origin.
    let defaults =
        if arguments.each_node { Changes::default().choice("pivot", "node") } else { Changes::default() };
    let changes = arguments.choices.added_to(defaults);
    let presets = Vec::from_iter(arguments.preset.iter().map(|text| PresetChoice::parse(text)));
    if presets.iter().filter(|choice| choice.pattern.is_none()).count() > 1 {
        return Err(Error::value(
            "--preset",
            "is given twice for every prop; give one a pattern, as in '*barrel*=wooden_barrel'",
        ));
    }
    let with_preset = |choice: Option<&PresetChoice>| {
        choice.map_or(changes.clone(), |choice| changes.clone().preset(choice.preset))
    };
    let usual = presets.iter().find(|choice| choice.pattern.is_none());
    presets.iter().map(Some).chain([usual]).try_for_each(|choice| with_preset(choice).check(&Disk))?;
    let gallery = Gallery::new(arguments.png.as_deref())?;

    let mut jobs = Vec::new();
    for (mesh, folder) in find_meshes(meshes, out, &Disk) {
        let folders = match folder {
            Ok(folder) if arguments.each_node => find_nodes(&mesh, &folder, &with_preset(usual), &Disk),
            folder => vec![(None, folder)],
        };
        jobs.extend(folders.into_iter().map(|(node, folder)| Job {
            source: Some(mesh.clone()),
            node,
            folder,
        }));
    }
    if let Some(pattern) = presets
        .iter()
        .filter(|choice| !jobs.iter().any(|job| choice.names(job)))
        .find_map(|choice| choice.pattern)
    {
        return Err(Error::value(
            "--preset",
            format!("`{pattern}` fits no file or node; `*` stands for any letters"),
        ));
    }
    for file in find_skipped(meshes, &Disk) {
        console::note(&format!(
            "{}: skipped; it is not a mesh that SDF reads, or is there in another format too",
            file.display()
        ));
    }
    let batch = Batch { jobs, json: *json, dry_run: *dry_run };
    let mut request = SetupRequest::default();
    request.dry_run = *dry_run;
    request.preview = arguments.png.is_some();
    request.skip_current = arguments.each_node || meshes.len() > 1 || meshes.iter().any(|mesh| mesh.is_dir());
    let status = batch.run(|job, folder, setup| {
        let mesh = job.source.as_deref().unwrap_or(Path::new(""));
        let mut changes = with_preset(presets.iter().find(|choice| choice.names(job)).or(usual)).source(mesh);
        if let Some(node) = &job.node {
            changes = changes.choice("node", node.as_str());
        }
        let outcome = setup.bake(&changes, &request)?;
        gallery.add(
            folder,
            job.node.as_deref().unwrap_or(&mesh.file_name().unwrap_or_default().to_string_lossy()),
            &outcome,
        );
        Ok(entry_of(&format!("{} -> {}", mesh.display(), folder.display()), outcome, *dry_run))
    })?;
    gallery.write(&batch).map(|()| status)
}
