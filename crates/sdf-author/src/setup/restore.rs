//! Puts a backup back.

use sdf_core::{Code, Error, Result};

use super::disk::{Backup, Contents, backup_names, check_inside, read_if_there};
use super::drift::refuse_blocked;
use super::manifest::MANIFEST;
use super::{Action, Outcome, SetupFolder, SetupRequest};

impl SetupFolder<'_> {
    /// The names of the setup's backups, oldest first. It keeps ten.
    pub fn backups(&self) -> Result<Vec<String>> {
        self.enter(false).and_then(|_| backup_names(self.storage, &self.path))
    }

    /// Puts back the backup of this name or number, or else the manifest's last. What it replaces is backed up.
    ///
    /// A named backup can be restored even where the manifest is missing or damaged.
    pub fn restore(&self, backup: Option<&str>, request: &SetupRequest) -> Result<Outcome> {
        let access = self.enter(request.writes())?;
        let opened = match self.read() {
            Err(error)
                if backup.is_some()
                    && matches!(
                        error.code(),
                        Code::ManifestMissing | Code::ManifestDamaged | Code::PathOutsideSetup
                    ) =>
            {
                None
            }
            opened => Some(opened?),
        };
        let refuse = |code, message: &str| Err(Error::new(code, message).in_file(self.path.display()));
        let Some(wanted) = backup.or_else(|| opened.as_ref()?.manifest.last_backup.as_deref()) else {
            return refuse(
                Code::NoBackup,
                "its manifest names no backup to go back to; `sdf restore --list` shows any others",
            );
        };
        let backup = Backup::read(self.storage, &self.path, Backup::name_in(wanted))?;
        if request.lacks_confirmation() {
            let message =
                format!("restoring replaces the setup with backup {}; confirm with `--yes`", backup.name);
            return refuse(Code::NotConfirmed, &message);
        }
        let saved = self.path.join(Backup::path(&backup.name)).join(MANIFEST);
        let manifest = backup
            .contents
            .keys()
            .try_for_each(|path| check_inside(self.storage, &self.path, path))
            .and_then(|()| self.parse(backup.contents.get(MANIFEST).map_or(&[], Vec::as_slice)))
            .map_err(|error| error.in_file(saved.display()))?;
        for manifest in opened.iter().map(|opened| &opened.manifest).chain([&manifest]) {
            let blockers =
                [self.unsaved_changes(manifest, &request.unsaved)?, self.disputed_outputs(manifest)?];
            refuse_blocked(&blockers.concat(), &[Code::UnsavedChanges, Code::NotOwned])?;
        }
        let before =
            opened.map_or_else(|| self.files_at(backup.contents.keys()), |opened| Ok(opened.files))?;

        let mut outcome =
            access.outcome(if before == backup.contents { Action::Current } else { Action::Restored });
        outcome.notes.push(format!("from backup {}", backup.name));
        if request.dry_run || outcome.action == Action::Current {
            return Ok(outcome);
        }
        // The restored manifest names the backup before it, which a second restore goes back to.
        let spared = manifest.last_backup.as_deref().map(Backup::name_in);
        self.replace(
            &before,
            &backup.contents,
            self.back_up(&before)?.as_ref(),
            spared,
            &|| Ok(()),
            &mut outcome,
        )?;
        let drift = self.read().and_then(|restored| self.drift(&restored, &[])).unwrap_or_default();
        outcome
            .notes
            .extend(drift.iter().map(|drift| format!("{}: {}", drift.asset.display(), drift.explanation)));
        Ok(outcome)
    }

    fn files_at<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Result<Contents> {
        let mut files = Contents::new();
        for path in paths {
            files.extend(
                read_if_there(self.storage, &self.path.join(path))?.map(|bytes| (path.clone(), bytes)),
            );
        }
        Ok(files)
    }
}
