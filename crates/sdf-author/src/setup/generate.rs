//! A setup's first bake.

use sdf_core::{Code, Error, Result};

use super::disk::{Contents, exists};
use super::folder::Opened;
use super::manifest::MANIFEST;
use super::outputs::Role;
use super::{Action, Changes, Outcome, SetupFolder, SetupRequest};

impl SetupFolder<'_> {
    /// Makes a new setup. `changes` must name a source and a preset. It never replaces a file.
    pub fn bake(&self, changes: &Changes, request: &SetupRequest) -> Result<Outcome> {
        let source = changes
            .source
            .as_ref()
            .ok_or_else(|| Error::value("source", "is missing; name the mesh to bake"))?;
        let access = if request.dry_run { self.enter(false)? } else { self.lock()? };
        if exists(self.storage, &self.manifest_path())? {
            let advice = if request.skip_current {
                self.why_not_current(&self.read()?, changes)?
            } else {
                Some("; use `sdf regenerate` to rebuild it, or `sdf modify` to change its choices")
            };
            let Some(advice) = advice else { return Ok(access.outcome(Action::Current)) };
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
        let mut manifest = self.new_manifest(changes)?;
        let recipe = self.recipe(&manifest, None)?;
        let mut outcome = access.outcome(Action::Baked);
        if request.dry_run {
            return self
                .read_source(&manifest, &recipe, source)?
                .0
                .map(|source| outcome.with_reading(source));
        }
        let baked = self.build(&mut manifest, &recipe, source)?;
        let outputs = self.outputs(&manifest, &recipe, &baked)?;
        manifest.stamp_all(&outputs);
        outcome.add_bake(&recipe, baked);
        self.publish(&Contents::new(), manifest, outputs, &[], &mut outcome)?;
        self.share_textures(&recipe, request, outcome)
    }

    /// What was tuned since does not count against a setup, as long as all that is asked for holds.
    fn why_not_current(&self, opened: &Opened, changes: &Changes) -> Result<Option<&'static str>> {
        let mut asked = opened.manifest.clone();
        self.apply(changes, &mut asked)?;
        if self.recipe(&asked, None)?.is_window() {
            asked.physics.mode = opened.manifest.physics.mode;
        }
        Ok(if !asked.says_the_same(&opened.manifest) {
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
