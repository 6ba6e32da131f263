//! The commands on setups that exist: their arguments, and the calls that they make.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sdf_author::{Changes, Disk, Outcome, SetupFolder, SetupRequest, find_setups};
use sdf_core::{Error, Result};

use crate::batch::Batch;
use crate::choices::{ChoiceArguments, LENGTHS};
use crate::describe::{self, entry_of};
use crate::gallery::Gallery;

#[derive(clap::Args)]
struct Targets {
    /// Setups, or folders to search for them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// A file that an editor has unsaved changes to; may be repeated
    #[arg(long, value_name = "PATH")]
    unsaved: Vec<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

impl Targets {
    fn search(&self) -> Vec<PathBuf> {
        find_setups(&self.folders, &Disk)
    }

    fn change(
        &self,
        folders: Vec<PathBuf>,
        mut request: SetupRequest,
        png: Option<&Path>,
        change: impl Fn(SetupFolder, &SetupRequest) -> Result<Outcome> + Sync,
    ) -> Result<ExitCode> {
        request.unsaved.clone_from(&self.unsaved);
        request.preview = png.is_some();
        let (batch, gallery) = (Batch::of_setups(folders, self.json, request.dry_run), Gallery::new(png)?);
        let status = batch.run(|_, folder, setup| {
            let (outcome, name) = (change(setup, &request)?, folder.to_string_lossy());
            gallery.add(folder, &name, &outcome);
            Ok(entry_of(&name, outcome, request.dry_run))
        })?;
        gallery.write(&batch).map(|()| status)
    }
}

#[derive(clap::Args)]
struct Consent {
    /// Confirm the change
    #[arg(long, short)]
    yes: bool,
    /// Print what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Consent {
    fn request(&self) -> SetupRequest {
        let mut request = SetupRequest::default();
        request.confirmed = self.yes;
        request.dry_run = self.dry_run;
        request
    }
}

#[derive(clap::Args)]
pub struct Validate {
    #[command(flatten)]
    targets: Targets,
}

impl Validate {
    pub fn run(&self) -> Result<ExitCode> {
        let Targets { unsaved, json, .. } = &self.targets;
        Batch::of_setups(self.targets.search(), *json, false)
            .run(|_, folder, setup| setup.validate(unsaved).map(|report| describe::report(folder, report)))
    }
}

#[derive(clap::Args)]
pub struct Regenerate {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    consent: Consent,
    /// Replace outputs that were edited by hand; they stay in the backup
    #[arg(long)]
    replace_edits: bool,
    /// Record hand edits to profile.json in the manifest, and so keep them
    #[arg(long)]
    keep_edits: bool,
    /// Write missing outputs again
    #[arg(long)]
    recreate_missing: bool,
    /// In a batch, also bake the setups that are current
    #[arg(long)]
    all: bool,
    /// Draw each prop that is baked; with --dry-run, as it would be
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
}

impl Regenerate {
    pub fn run(&self) -> Result<ExitCode> {
        self.rebuild(self.targets.search(), |setup, request| setup.regenerate(request))
    }

    fn rebuild(
        &self,
        folders: Vec<PathBuf>,
        rebuild: impl Fn(SetupFolder, &SetupRequest) -> Result<Outcome> + Sync,
    ) -> Result<ExitCode> {
        let mut request = self.consent.request();
        request.replace_edits = self.replace_edits;
        request.keep_edits = self.keep_edits;
        request.recreate_missing = self.recreate_missing;
        request.skip_current = !self.all && (folders.len() > 1 || folders != self.targets.folders);
        self.targets.change(folders, request, self.png.as_deref(), rebuild)
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = LENGTHS)]
pub struct Modify {
    #[command(flatten)]
    regenerate: Regenerate,
    /// Another mesh, or the mesh's new place
    #[arg(long, value_name = "MESH")]
    source: Option<PathBuf>,
    /// Another preset; the choices that you have set stay
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Let a choice or profile value follow the preset again
    #[arg(long, value_name = "FIELD")]
    unset: Vec<String>,
    #[command(flatten)]
    choices: ChoiceArguments,
}

impl Modify {
    pub fn run(&self) -> Result<ExitCode> {
        let folders = self.regenerate.targets.search();
        let mut changes = self
            .unset
            .iter()
            .fold(self.choices.added_to(Changes::default()), |changes, field| changes.unset(field));
        if let Some(preset) = &self.preset {
            changes = changes.preset(preset);
        }
        if let Some(source) = &self.source {
            if folders.len() > 1 {
                return Err(Error::value(
                    "--source",
                    "would give several setups one mesh; name a single setup",
                ));
            }
            changes = changes.source(source);
        }
        self.regenerate.rebuild(folders, |setup, request| setup.modify(&changes, request))
    }
}

#[derive(clap::Args)]
pub struct Adopt {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    consent: Consent,
}

impl Adopt {
    pub fn run(&self) -> Result<ExitCode> {
        self.targets.change(self.targets.search(), self.consent.request(), None, |setup, request| {
            setup.adopt(request)
        })
    }
}

#[derive(clap::Args)]
#[command(mut_arg("folders", |folders| folders.help("Setups")))]
pub struct Restore {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    consent: Consent,
    /// The name or number of the backup [default: the manifest's last]
    #[arg(long, value_name = "BACKUP")]
    from: Option<String>,
    /// List the backups, oldest first
    #[arg(long, conflicts_with_all = ["from", "yes"])]
    list: bool,
}

impl Restore {
    pub fn run(&self) -> Result<ExitCode> {
        // No search: the setups under a folder were last changed at different times, and not all are to be undone.
        let folders = self.targets.folders.clone();
        if self.list {
            return Batch::of_setups(folders, self.targets.json, false)
                .run(|_, folder, setup| setup.backups().map(|names| describe::backups(folder, names)));
        }
        self.targets.change(folders, self.consent.request(), None, |setup, request| {
            setup.restore(self.from.as_deref(), request)
        })
    }
}

#[derive(clap::Args)]
pub struct Migrate {
    #[command(flatten)]
    targets: Targets,
    /// Report each setup's state and change nothing; only a problem fails, not a setup that waits to be migrated
    #[arg(long, visible_alias = "dry-run")]
    verify_only: bool,
    /// Accepted for scripts; migrating needs no confirmation
    #[arg(long, short, hide = true)]
    yes: bool,
}

impl Migrate {
    pub fn run(&self) -> Result<ExitCode> {
        let mut request = SetupRequest::default();
        request.dry_run = self.verify_only;
        self.targets.change(self.targets.search(), request, None, |setup, request| setup.migrate(request))
    }
}
