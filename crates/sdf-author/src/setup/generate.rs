//! A setup's first bake.

use std::path::Path;

use sdf_core::{Code, Error, Result};

use super::disk::{Contents, exists};
use super::folder::Opened;
use super::manifest::MANIFEST;
use super::outputs::Role;
use super::{Action, Changes, Outcome, SetupFolder, SetupRequest};
use crate::{Preset, Proposal, Source};

impl SetupFolder<'_> {
    /// Makes a new setup. `changes` must name a source. It never replaces a file.
    ///
    /// If they name no preset, it takes the one that [`Preset::propose`] gives, and says so in a note.
    pub fn bake(&self, changes: &Changes, request: &SetupRequest) -> Result<Outcome> {
        let source = changes
            .source
            .as_ref()
            .ok_or_else(|| Error::value("source", "is missing; name the mesh to bake"))?;
        let access = if request.dry_run { self.enter(false)? } else { self.lock()? };
        if exists(self.storage, &self.manifest_path())? {
            let mut outcome = access.outcome(Action::Current);
            let advice = if request.skip_current {
                self.why_not_current(&self.read()?, changes, &mut outcome)?
            } else {
                Some("; use `sdf regenerate` to rebuild it, or `sdf modify` to change its choices")
            };
            let Some(advice) = advice else { return Ok(outcome) };
            return Err(Error::new(Code::WouldOverwrite, format!("it holds a setup already{advice}"))
                .in_file(self.path.display()));
        }
        for name in Role::ALL.map(Role::usual_path) {
            if exists(self.storage, &self.path.join(name))? {
                let message = format!(
                    "it holds a {name} already, and no {MANIFEST} to `sdf regenerate` from; move that away, or bake into another folder"
                );
                return Err(Error::new(Code::WouldOverwrite, message).in_file(self.path.display()));
            }
        }
        let mut outcome = access.outcome(Action::Baked);
        let mut manifest = self.new_manifest(&self.with_preset(changes, source, &mut outcome)?)?;
        let recipe = self.recipe(&manifest, None)?;
        if request.dry_run {
            return self.rehearse(manifest, &recipe, source, request, outcome);
        }
        let baked = self.build(&mut manifest, &recipe, source)?;
        let outputs = self.outputs(&manifest, &recipe, &baked)?;
        manifest.stamp_all(&outputs);
        outcome.add_bake(&recipe, baked);
        self.publish(&Contents::new(), manifest, outputs, &[], &mut outcome)?;
        self.share_textures(&recipe, request, outcome)
    }

    fn with_preset(&self, changes: &Changes, mesh: &Path, outcome: &mut Outcome) -> Result<Changes> {
        if changes.preset.is_some() {
            return Ok(changes.clone());
        }
        let choices = changes.choices_for_any_mesh(self.storage)?;
        let name = choices
            .node
            .clone()
            .unwrap_or_else(|| mesh.file_stem().unwrap_or_default().to_string_lossy().into());
        let Proposal { preset, reason } =
            Preset::propose(&Source::read(mesh, &choices, self.storage)?, &name);
        outcome.notes.push(format!("given the preset `{preset}`, since {reason}; `--preset` overrules that"));
        Ok(changes.clone().preset(preset))
    }

    /// What was tuned since does not count against a setup, as long as all that is asked for holds.
    fn why_not_current(
        &self,
        opened: &Opened,
        changes: &Changes,
        outcome: &mut Outcome,
    ) -> Result<Option<&'static str>> {
        let mut asked = opened.manifest.clone();
        self.apply(changes, &mut asked)?;
        if self.recipe(&asked, None)?.is_window() {
            asked.physics.mode = opened.manifest.physics.mode;
        }
        let differs = !asked.says_the_same(&opened.manifest);
        // A batch gives a setup its first choices. Those that were made for it alone since then are the later word.
        let was_modified = opened.manifest.last_backup.is_some() && asked.source == opened.manifest.source;
        if differs && was_modified {
            outcome.warnings.push("it was changed since it was baked, and keeps its own preset and choices; `sdf modify` sets others".into());
        }
        Ok(if differs && !was_modified {
            Some(
                ", with another source or other choices; use `sdf modify` to change them, or `sdf regenerate` to keep them",
            )
        } else if !self.drift(opened, &[])?.is_empty() {
            Some(", which has drifted; `sdf validate` shows how, and `sdf regenerate` rebuilds it")
        } else {
            None
        })
    }
}
