//! Runs a command on one setup or many, and prints its progress, results and summary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sdf_author::{Disk, SetupFolder, run_batch};
use sdf_core::Result;
use serde_json::{Map, Value, json};

use crate::console;
use crate::progress::Progress;

pub struct Job {
    /// The mesh, for a bake.
    pub source: Option<PathBuf>,
    /// The one node of it that is baked, where each gets a setup.
    pub node: Option<String>,
    pub folder: Result<PathBuf>,
}

/// What there is to say of one setup.
pub struct Entry {
    /// What the summary counts it as.
    pub state: String,
    /// Whether a check found something.
    pub is_problem: bool,
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
    pub json: Map<String, Value>,
}

pub struct Batch {
    pub jobs: Vec<Job>,
    pub json: bool,
    pub dry_run: bool,
}

impl Job {
    fn name(&self) -> &Path {
        let folder = self.folder.as_ref().ok();
        // Several jobs may share a mesh, and then only their folders tell them apart.
        folder
            .filter(|_| self.node.is_some())
            .or(self.source.as_ref())
            .or(folder)
            .map_or(Path::new(""), PathBuf::as_path)
    }

    /// The keys that say which setup an entry or an error is about.
    fn labels(&self) -> Map<String, Value> {
        let paths = [("folder", self.folder.as_ref().ok()), ("source", self.source.as_ref())];
        paths
            .into_iter()
            .filter_map(|(key, path)| Some((key.into(), path?.to_string_lossy().into())))
            .chain(self.node.iter().map(|node| ("node".into(), node.as_str().into())))
            .collect()
    }
}

impl Batch {
    pub fn of_setups(folders: Vec<PathBuf>, json: bool, dry_run: bool) -> Self {
        let jobs =
            folders.into_iter().map(|folder| Job { source: None, node: None, folder: Ok(folder) }).collect();
        Self { jobs, json, dry_run }
    }

    /// A job that fails is reported, and the rest still run. The status is the worst of them.
    pub fn run(&self, work: impl Fn(&Job, &Path, SetupFolder) -> Result<Entry> + Sync) -> Result<ExitCode> {
        let bar = Progress::new(self.jobs.len());
        let mut tally = Tally::default();
        let mut printed = Ok(());
        let with_progress = |job: &Job| {
            let show = |step| bar.show(job.name(), step);
            let entry = job
                .folder
                .clone()
                .and_then(|folder| work(job, &folder, SetupFolder::new(&folder, &Disk).with_progress(&show)));
            bar.finish(job.name());
            entry
        };
        run_batch(&self.jobs, rayon::current_num_threads(), with_progress, |job, result| {
            let line = bar.suspend(|| self.report(job, result, &mut tally));
            printed = printed.clone().and(line);
        });
        drop(bar);
        printed?;
        if self.json {
            let Tally { setups, errors, counts, .. } = &tally;
            console::print_json(
                &json!({ "setups": setups, "errors": errors, "summary": counts, "dry_run": self.dry_run }),
            )?;
        } else if self.jobs.len() > 1 {
            let counts =
                tally.counts.iter().map(|(state, count)| format!("{count} {}", state.replace('_', " ")));
            let heading = if self.dry_run { "Plan for " } else { "" };
            console::print(&[format!(
                "{heading}{} setups: {}",
                self.jobs.len(),
                Vec::from_iter(counts).join(", ")
            )])?;
        }
        Ok(tally.status.into())
    }

    fn report(&self, job: &Job, result: Result<Entry>, tally: &mut Tally) -> Result<()> {
        let (name, mut labels) = (job.name().display(), job.labels());
        match result {
            Ok(entry) => {
                for warning in &entry.warnings {
                    console::warn(&format!("{name}: {warning}"));
                }
                tally.count(&entry.state, entry.is_problem.into());
                labels.extend(entry.json);
                labels.insert("warnings".into(), entry.warnings.into());
                tally.setups.push(labels);
                if !self.json {
                    return console::print(&entry.lines);
                }
                if self.jobs.len() > 1 {
                    let done = tally.setups.len() + tally.errors.len();
                    console::note(&format!("[{done}/{}] {name}: {}", self.jobs.len(), entry.state));
                }
            }
            Err(error) => {
                let error = error.in_file(&name);
                // Among many, a fault in a shared file must say which setup it stopped.
                let is_named = error.file().is_some_and(|file| Path::new(file).starts_with(job.name()));
                console::error(&if is_named || self.jobs.len() == 1 {
                    error.to_string()
                } else {
                    format!("{name}: {error}")
                });
                tally.count(
                    if error.code().is_refusal() { "refused" } else { "failed" },
                    console::status_of(&error),
                );
                labels.extend([
                    ("code".into(), error.code().as_str().into()),
                    ("message".into(), error.to_string().into()),
                ]);
                tally.errors.push(labels);
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Tally {
    setups: Vec<Map<String, Value>>,
    errors: Vec<Map<String, Value>>,
    counts: BTreeMap<String, usize>,
    status: u8,
}

impl Tally {
    fn count(&mut self, state: &str, status: u8) {
        *self.counts.entry(state.into()).or_default() += 1;
        self.status = self.status.max(status);
    }
}
