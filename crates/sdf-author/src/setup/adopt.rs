//! Takes a legacy setup's outputs, as they are, for its baseline.

use sdf_core::{Code, Error, Result};

use super::disk::{read_if_there, same_place};
use super::drift::{Effect, refuse_blocked};
use super::fingerprint::Fingerprint;
use super::folder::Opened;
use super::outputs::{Outputs, Role};
use super::recipe::keep_differences;
use super::{Action, Outcome, SetupFolder, SetupRequest};

impl SetupFolder<'_> {
    /// Gives a legacy manifest fingerprints of the files that are there now. No output is changed.
    ///
    /// Profile values that differ from the preset's are recorded as the user's, so regenerating keeps them.
    pub fn adopt(&self, request: &SetupRequest) -> Result<Outcome> {
        let mut opened = self.open(request.writes()).map_err(|error| match error.code() {
            Code::ManifestMissing => self.refusal(Code::AdoptIncomplete, error.message()),
            _ => error,
        })?;
        if let Err(error) = self.preset(&opened.manifest) {
            return Err(self.refusal(Code::AdoptIncomplete, &format!("its preset cannot be used: {error}")));
        }
        if request.lacks_confirmation() {
            let message =
                "adopting trusts the outputs as they are now; check them, then confirm with `--yes`";
            return Err(self.refusal(Code::AdoptNotConfirmed, message));
        }
        let mut outcome = opened.access.outcome(Action::Adopted);
        outcome.drift = self.drift(&opened, &request.unsaved)?;
        refuse_blocked(&outcome.drift, &[Code::UnsavedChanges])?;
        let is_ambiguous = |effect| matches!(effect, Effect::Blocks(Code::OutputMissing | Code::NotOwned));
        if let Some(drift) = outcome.drift.iter().find(|drift| is_ambiguous(drift.effect)) {
            let message = format!(
                "{}; put the file back, or correct `outputs` in the manifest. If it was never baked, remove the manifest and run `sdf bake`",
                drift.explanation
            );
            return Err(Error::new(Code::AdoptAmbiguous, message).in_file(drift.asset.display()));
        }
        if opened.manifest.fingerprints.is_some() {
            outcome.notes.push("the manifest has its fingerprints already".into());
            return Ok(Outcome { action: Action::Current, ..outcome });
        }
        self.claim_unlisted_hull(&mut opened)?;
        let outputs = self.usable_outputs(&opened)?;

        let (mut manifest, published) = (opened.manifest.clone(), opened.profile(&self.path)?);
        let in_manifest = |error: Error| error.in_file(self.manifest_path().display());
        let expected = self
            .recipe(&manifest, Some(&published))
            .map_err(in_manifest)?
            .profile_for(&opened.asset(&self.path)?)?;
        keep_differences(&mut manifest, &expected, &published, &mut outcome);
        let recipe = self.recipe(&manifest, Some(&published))?;
        // A source that is missing or damaged shows as drift afterwards.
        let (_, prints) = self.read_source(&manifest, &recipe, &self.resolve(&manifest.source)?)?;
        let interior = recipe.interior_file().map(|path| {
            read_if_there(self.storage, path)
                .map(|bytes| (path.to_owned(), Fingerprint::of("", bytes.as_deref())))
        });
        self.record(&mut manifest, &recipe, prints, interior.transpose()?, &published)?;
        manifest.stamp_all(&outputs);
        if !request.dry_run {
            self.publish(&opened.files, manifest, Outputs::new(), &[], &mut outcome)?;
        }
        Ok(outcome)
    }

    /// A hand-written manifest seldom lists the hull. One that a bake has sealed is no file of the user's.
    fn claim_unlisted_hull(&self, opened: &mut Opened) -> Result<()> {
        let (role, name) = (Role::Simulation, Role::Simulation.usual_path());
        let path = self.path.join(name);
        if opened.manifest.outputs.contains_key(&role)
            || opened.files.contains_key(name)
            || same_place(self.storage, &path, &self.resolve(&opened.manifest.source)?)?
        {
            return Ok(());
        }
        if let Some(bytes) = read_if_there(self.storage, &path)?.filter(|bytes| role.is_untouched(bytes)) {
            opened.manifest.outputs.insert(role, name.into());
            opened.files.insert(name.into(), bytes);
        }
        Ok(())
    }

    fn usable_outputs(&self, opened: &Opened) -> Result<Outputs> {
        let usable = |(&role, path): (&Role, &String)| {
            let bytes = opened.output(role).unwrap_or_default();
            role.check(bytes).map(|()| (role, bytes.to_vec())).map_err(|error| {
                Error::new(Code::AdoptAmbiguous, error.message())
                    .at(error.place())
                    .in_file(self.path.join(path).display())
            })
        };
        opened.manifest.outputs.iter().map(usable).collect()
    }

    fn refusal(&self, code: Code, message: &str) -> Error {
        Error::new(code, message).in_file(self.path.display())
    }
}
