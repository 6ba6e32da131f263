//! Builds a setup again, with the choices that it records or with new ones.

use std::collections::BTreeSet;

use sdf_core::{Code, DestructionMode, Error, PhysicsMode, Profile, Result, json};

use super::drift::{Effect, refuse_blocked};
use super::folder::Opened;
use super::manifest::{MANIFEST, Manifest};
use super::outputs::{Outputs, Role};
use super::recipe::{Recipe, keep_differences};
use super::{Action, Changes, Drift, DriftKind, Outcome, SetupFolder, SetupRequest};
use crate::fields::{amended_profile, differences, fields_of, pretty};

/// The profile's properties that a bake looks at.
const SHAPE_GEOMETRY: [&str; 3] = ["physics_mode", "destruction_mode", "glass_settings"];

impl SetupFolder<'_> {
    /// Bakes the setup again from its manifest. Only the files that come out different are written.
    pub fn regenerate(&self, request: &SetupRequest) -> Result<Outcome> {
        self.rebuild(None, request)
    }

    /// Records new choices in the manifest, and regenerates with them.
    pub fn modify(&self, changes: &Changes, request: &SetupRequest) -> Result<Outcome> {
        self.rebuild(Some(changes), request)
    }

    fn rebuild(&self, changes: Option<&Changes>, request: &SetupRequest) -> Result<Outcome> {
        let opened = self.open(request.writes())?;
        let mut outcome =
            opened.access.outcome(if changes.is_some() { Action::Modified } else { Action::Regenerated });
        outcome.drift = self.drift(&opened, &request.unsaved)?;
        // With nothing to put right there is nothing to confirm. Only a confirmed call bakes such a setup again.
        if request.lacks_confirmation()
            && changes.is_none()
            && outcome.drift.is_empty()
            && opened.manifest.is_written_in(&opened.files[MANIFEST])
        {
            outcome.action = Action::Current;
            if !request.preview {
                return Ok(outcome);
            }
            let (recipe, source) =
                (self.recipe(&opened.manifest, None)?, self.resolve(&opened.manifest.source)?);
            return self.rehearse(opened.manifest.clone(), &recipe, &source, request, outcome);
        }
        self.check_consent(&outcome.drift, request)?;

        let mut manifest = opened.manifest.clone();
        let published = opened.profile(&self.path);
        if request.keep_edits
            && opened.output(Role::Profile).is_some()
            && !opened.is_as_stamped(Role::Profile)
        {
            let baseline = match &manifest.baked {
                Some(baked) => baked
                    .profile()
                    .map_err(|error| error.at("baked.profile").in_file(self.manifest_path().display()))?,
                None => self.recipe(&manifest, None)?.profile_for(&opened.asset(&self.path)?)?,
            };
            keep_differences(
                &mut manifest,
                &baseline,
                published.as_ref().map_err(Error::clone)?,
                &mut outcome,
            );
        }
        if let Some(changes) = changes {
            self.apply(changes, &mut manifest)?;
        }
        let recipe = self.recipe(&manifest, published.as_ref().ok());
        let recipe = recipe.map_err(|error| {
            if changes.is_some() { error } else { error.in_file(self.manifest_path().display()) }
        })?;
        let is_current = outcome.drift.is_empty() && manifest.says_the_same(&opened.manifest);
        // The manifest of a setup that was moved still has to learn its new paths.
        if is_current && request.skip_current && manifest.is_written_in(&opened.files[MANIFEST]) {
            return Ok(Outcome { action: Action::Current, ..outcome });
        }
        let source = self.resolve(&manifest.source)?;
        if request.dry_run {
            return self.rehearse(manifest, &recipe, &source, request, outcome);
        }

        let retuned = self
            .retuned_profile(&opened, &manifest, &recipe, &outcome.drift)?
            .filter(|_| !request.preview && (!is_current || request.skip_current));
        let mut outputs = if let Some(profile) = retuned {
            outcome.warnings.extend(profile.warnings());
            record_profile(&mut manifest, &profile)
        } else {
            let baked = self.build(&mut manifest, &recipe, &source)?;
            let outputs = self.outputs(&manifest, &recipe, &baked)?;
            let is_asked_for = changes.is_some_and(Changes::concern_collision);
            if baked.generated_collision && !is_asked_for {
                self.refuse_lost_collision(&opened.manifest, &baked.profile)?;
            }
            manifest.stamp_all(&outputs);
            outcome.add_bake(&recipe, baked);
            outputs
        };
        if let Some(old) = opened.output(Role::Profile) {
            outputs
                .insert(Role::Profile, amended_profile(old, &Profile::from_json(&outputs[&Role::Profile])?));
        }
        self.publish(&opened.files, manifest, outputs, &[], &mut outcome)?;
        self.share_textures(&recipe, request, outcome)
    }

    fn check_consent(&self, drift: &[Drift], request: &SetupRequest) -> Result<()> {
        if request.lacks_confirmation() {
            let kinds = BTreeSet::from_iter(drift.iter().map(|drift| json::name_of(&drift.kind)));
            let found = if kinds.is_empty() { "none".into() } else { Vec::from_iter(kinds).join(", ") };
            let message =
                format!("rebuilding replaces the setup's outputs (drift: {found}); confirm with `--yes`");
            return Err(Error::new(Code::NotConfirmed, message).in_file(self.path.display()));
        }
        refuse_blocked(drift, &[Code::UnsavedChanges, Code::LegacyManifest, Code::NotOwned])?;
        if !request.recreate_missing {
            refuse_blocked(drift, &[Code::OutputMissing])?;
        }
        let is_kept = |drift: &Drift| request.keep_edits && drift.kind == DriftKind::RuntimeProfileChanged;
        match drift.iter().find(|drift| drift.effect == Effect::Edit && !is_kept(drift)) {
            Some(edit) if !request.replace_edits => Err(edit.to_error(Code::EditsNotConfirmed)),
            _ => Ok(()),
        }
    }

    /// The new profile, if nothing else would come out different. Tuning a value then needs no bake.
    fn retuned_profile(
        &self,
        opened: &Opened,
        manifest: &Manifest,
        recipe: &Recipe,
        drift: &[Drift],
    ) -> Result<Option<Profile>> {
        let old = &opened.manifest;
        let same_inputs = (&old.source, &old.preset, &old.choices)
            == (&manifest.source, &manifest.preset, &manifest.choices)
            && fields_of(&old.physics) == fields_of(&manifest.physics)
            && drift.iter().all(|drift| drift.kind == DriftKind::RuntimeProfileChanged);
        let baseline = old.baked.as_ref().and_then(|baked| baked.profile().ok()).filter(|_| same_inputs);
        let (Some(baseline), Ok(asset)) = (baseline, opened.asset(&self.path)) else { return Ok(None) };
        // The sounds of parts come from their own presets, which only a bake looks at.
        if !asset.parts.is_empty()
            && old.profile.get("debris_impact_sounds") != manifest.profile.get("debris_impact_sounds")
        {
            return Ok(None);
        }
        let mut profile = recipe.profile_for(&asset)?;
        if !asset.parts.is_empty() {
            profile.debris_impact_sounds.clone_from(&baseline.debris_impact_sounds);
        }
        let changed = differences(&baseline, &profile);
        Ok(SHAPE_GEOMETRY.iter().all(|name| !changed.contains_key(*name)).then_some(profile))
    }

    /// A prop that rested on an artist's hulls must not come to rest on a generated one unnoticed.
    fn refuse_lost_collision(&self, old: &Manifest, profile: &Profile) -> Result<()> {
        let was = old.baked.as_ref().and_then(|baked| baked.profile().ok());
        // Flat glass is its own hull, and never had the artist's.
        let had_hulls = was.is_none_or(|was| {
            let simulated = was.physics_mode == PhysicsMode::Simulated || old.physics.mode.is_none();
            simulated && was.destruction_mode != DestructionMode::Glass
        });
        if !had_hulls
            || profile.physics_mode != PhysicsMode::Simulated
            || old.outputs.contains_key(&Role::Simulation)
        {
            return Ok(());
        }
        let message = "the setup simulates, but its source has no usable simple collision now and it owns no hull to rebuild; \
            put the `UCX_` hulls back, or run `sdf modify` with `--generate-collision` or `--physics static`";
        Err(Error::new(Code::CollisionLost, message).in_file(self.path.display()))
    }
}

fn record_profile(manifest: &mut Manifest, profile: &Profile) -> Outputs {
    let (bytes, choices) = (pretty(profile), manifest.hash_of_choices());
    manifest.stamp(Role::Profile, &bytes);
    manifest.baked.get_or_insert_default().set_profile(profile);
    manifest.fingerprints.get_or_insert_default().choices = choices;
    Outputs::from([(Role::Profile, bytes)])
}
