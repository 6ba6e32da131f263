//! Puts a manifest and its outputs in place of what a setup had. Every change but a restore ends here.

use sdf_core::{Code, Error, Result, text};

use super::disk::{Backup, Contents, Transaction, read_if_there};
use super::drift::{Effect, refuse_blocked};
use super::fingerprint::Fingerprint;
use super::manifest::{MANIFEST, Manifest};
use super::outputs::{Outputs, Role};
use super::{Action, Drift, Outcome, SetupFolder};
use crate::Step;
use crate::fields::comment_marks;

const GIT_IGNORE: &str = ".gitignore";
const KEEP_ASSET: &str = "!*.sdf";

impl Manifest {
    /// Claims the output with these bytes.
    pub fn stamp(&mut self, role: Role, bytes: &[u8]) {
        let path = self.outputs.entry(role).or_insert_with(|| role.usual_path().into());
        if let Some(prints) = &mut self.fingerprints {
            prints.outputs.insert(role, Fingerprint::of(path, Some(bytes)));
        }
    }

    /// Claims these outputs and no others.
    pub fn stamp_all(&mut self, outputs: &Outputs) {
        self.outputs.retain(|role, _| outputs.contains_key(role));
        for (role, bytes) in outputs {
            self.stamp(*role, bytes);
        }
    }
}

impl SetupFolder<'_> {
    /// Outputs of the manifest that are not in `outputs` stay as they are. Of the outputs' drift, only what
    /// is in `kept_drift` may remain.
    pub(super) fn publish(
        &self,
        before: &Contents,
        mut manifest: Manifest,
        mut outputs: Outputs,
        kept_drift: &[Drift],
        outcome: &mut Outcome,
    ) -> Result<()> {
        (self.progress)(Step::Write);
        refuse_blocked(&self.disputed_outputs(&manifest)?, &[Code::NotOwned])?;
        let mut after = Contents::new();
        for (role, path) in &manifest.outputs {
            let old = before.get(path);
            // A file that differs only in its line ends is left alone.
            let differs = |new: &Vec<u8>| !Fingerprint::of("", old.map(Vec::as_slice)).matches(Some(new));
            let new = outputs.remove(role).filter(differs);
            if let Some(Err(error)) = new.as_ref().map(|new| role.check(new)) {
                return Err(self.failed_check(&format!("the new {path} cannot be loaded ({error})")));
            }
            after.extend(new.or(old.cloned()).map(|bytes| (path.clone(), bytes)));
        }
        if let Some(old) = before.get(MANIFEST).filter(|old| manifest.is_written_in(old)) {
            after.insert(MANIFEST.into(), old.clone());
        }
        let git_ignore = self.git_ignore(&mut outcome.warnings)?;
        if after == *before && git_ignore.is_none() {
            outcome.action = Action::Current;
            return Ok(());
        }
        let backup = self.back_up(before)?;
        manifest.last_backup = backup.as_ref().map(|backup| Backup::path(&backup.name));
        let amended = before.get(MANIFEST).and_then(|old| manifest.written_into(old));
        after.insert(MANIFEST.into(), amended.unwrap_or_else(|| manifest.to_bytes()));
        after.extend(git_ignore.map(|bytes| (GIT_IGNORE.into(), bytes)));
        let validate = || {
            let is_kept = |new: &Drift| {
                kept_drift.iter().any(|old| old.asset == new.asset && old.effect == Effect::Edit)
            };
            let fault = self.output_drift(&self.read()?).into_iter().find(|drift| !is_kept(drift));
            fault.map_or(Ok(()), |drift| {
                Err(self.failed_check(&format!("{}: {}", drift.asset.display(), drift.explanation)))
            })
        };
        self.replace(before, &after, backup.as_ref(), None, &validate, outcome)
    }

    /// What to write as the folder's `.gitignore`. One that is there is the user's, and is left alone.
    fn git_ignore(&self, warnings: &mut Vec<String>) -> Result<Option<Vec<u8>>> {
        let Some(own) = read_if_there(self.storage, &self.path.join(GIT_IGNORE))? else {
            return Ok(Some(format!("# Ignore files for Unreal and Visual Studio list *.sdf, which a game needs.\n{KEEP_ASSET}\n").into()));
        };
        let own = text::decode(&own).text;
        if !own.lines().any(|line| line.starts_with('!') && line.trim_end().ends_with(".sdf")) {
            warnings.push(format!(
                "its {GIT_IGNORE} lacks the line `{KEEP_ASSET}`, without which git may leave out the asset"
            ));
        }
        Ok(None)
    }

    pub(super) fn back_up(&self, files: &Contents) -> Result<Option<Backup>> {
        (!files.is_empty()).then(|| Backup::of(self.storage, &self.path, files.clone())).transpose()
    }

    pub(super) fn replace(
        &self,
        before: &Contents,
        after: &Contents,
        backup: Option<&Backup>,
        spared_backup: Option<&str>,
        check: &dyn Fn() -> Result<()>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (storage, folder) = (self.storage, &*self.path);
        let transaction =
            Transaction { storage, folder, before, after, last: MANIFEST, backup, spared_backup };
        let untidy = transaction.run(check)?;
        outcome
            .warnings
            .extend(untidy.map(|error| format!("the setup is written, but tidying up failed: {error}")));
        for path in transaction.changed() {
            if after.contains_key(path) { &mut outcome.written } else { &mut outcome.removed }
                .push(path.into());
        }
        outcome.backup = backup.map(|backup| self.path.join(Backup::path(&backup.name)));
        let marks = |files: &Contents, path: &str| files.get(path).map_or(0, |bytes| comment_marks(bytes));
        for path in outcome.written.iter().filter(|path| marks(after, path) < marks(before, path)) {
            let kept = outcome.backup.as_deref().unwrap_or(folder).join(path);
            outcome.warnings.push(format!(
                "{path} has lost comments along with their values; they are kept in {}",
                kept.display()
            ));
        }
        Ok(())
    }

    fn failed_check(&self, fault: &str) -> Error {
        let message = format!("the new setup failed its check, so the folder is left as it was: {fault}");
        Error::new(Code::WriteUnsound, message).in_file(self.path.display())
    }
}
