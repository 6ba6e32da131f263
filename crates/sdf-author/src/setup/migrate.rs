//! Switches a setup that leaves physics alone to simulating, without baking it again.

use sdf_core::{Code, DestructionMode, Error, Family, PhysicsMode, Profile, Result, json};
use sdf_fracture::{Asset, AssetData, Collision};
use serde_json::Value;

use super::drift::refuse_blocked;
use super::folder::Opened;
use super::manifest::Manifest;
use super::outputs::{Outputs, Role, hulls_glb};
use super::recipe::{HULL_GENERATED, WINDOW_IS_STATIC, fall_damage_of};
use super::{Action, Outcome, SetupFolder, SetupRequest};
use crate::fields::{Fields, amended_profile, differences};
use crate::{IntactCollision, collision};

impl SetupFolder<'_> {
    /// Makes a setup simulate if its physics is `keep_existing` or was never recorded. A dry run only verifies.
    ///
    /// Its pieces are not touched, and whatever had drifted still shows as drift.
    pub fn migrate(&self, request: &SetupRequest) -> Result<Outcome> {
        let opened = self.open(!request.dry_run)?;
        let mut outcome = opened.access.outcome(Action::Migrated);
        outcome.drift = self.drift(&opened, &request.unsaved)?;
        refuse_blocked(&outcome.drift, &[Code::UnsavedChanges, Code::NotOwned, Code::OutputMissing])?;
        let (old, published) = (&opened.manifest, opened.profile(&self.path)?);
        let family = match &old.baked {
            Some(baked) => baked.family,
            None => {
                self.preset(old).map_err(|error| error.in_file(self.manifest_path().display()))?.0.family()
            }
        };
        let has_panes = published.destruction_mode == DestructionMode::Glass
            && opened.asset(&self.path)?.pieces.len() > 1;
        if family == Some(Family::GlassWindow) || has_panes {
            outcome.notes.push(WINDOW_IS_STATIC.into());
            return Ok(Outcome { action: Action::LeftStatic, ..outcome });
        }
        if old.physics.mode == Some(PhysicsMode::Static) || published.physics_mode == PhysicsMode::Static {
            return Ok(Outcome { action: Action::LeftStatic, ..outcome });
        }
        if old.physics.mode == Some(PhysicsMode::Simulated) {
            return Ok(Outcome { action: Action::Current, ..outcome });
        }

        let mut manifest = old.clone();
        manifest.physics.mode = Some(PhysicsMode::Simulated);
        let edits = self.profile_edits(&mut manifest, old, &published, family.unwrap_or_default())?;
        if edits.contains_key("enable_fall_damage") {
            outcome.notes.push("it gets its family's fall damage".into());
        }
        let profile = published.with_overrides(&edits.clone().into())?;
        let file = amended_profile(opened.output(Role::Profile).unwrap_or_default(), &profile);
        let mut outputs = Outputs::from([(Role::Profile, file)]);
        // A setup can be migrated though its preset has gone, and then gets what a bake gives by default.
        let choices = self.recipe(&manifest, Some(&published)).map(|recipe| recipe.bake.choices);
        if let Some((asset, hull)) = self.with_hull(&opened, choices.unwrap_or_default().collision)? {
            outputs.extend([(Role::Asset, asset), (Role::Simulation, hull)]);
            outcome.notes.push(HULL_GENERATED.into());
        }
        restamp(&mut manifest, &opened, &outputs, edits);
        if !request.dry_run {
            let kept_drift = outcome.drift.clone();
            self.publish(&opened.files, manifest, outputs, &kept_drift, &mut outcome)?;
        }
        Ok(outcome)
    }

    /// What changes in the published profile. Fall damage that the old manifest left to it is now recorded.
    fn profile_edits(
        &self,
        manifest: &mut Manifest,
        old: &Manifest,
        published: &Profile,
        family: Family,
    ) -> Result<Fields> {
        let intended = self.recipe(manifest, None).and_then(|recipe| recipe.bake.profile(None));
        let intended = fall_damage_of(
            &intended.or_else(|_| family.profile().with_overrides(&old.profile.clone().into()))?,
        );
        let mut profile = published.clone();
        profile.physics_mode = PhysicsMode::Simulated;
        if matches!(family, Family::Ceramic | Family::GlassVessel) && !published.enable_fall_damage {
            let tuned = differences(&Profile::default(), published);
            let untouched = intended.clone().into_iter().filter(|(name, _)| !tuned.contains_key(name));
            profile = profile.with_overrides(&untouched.collect())?;
        }
        if old.physics.mode.is_none() {
            let custom = fall_damage_of(&profile)
                .into_iter()
                .filter(|(name, value)| intended.get(name) != Some(value));
            manifest.profile.extend(custom);
            manifest.sort();
        }
        Ok(differences(published, &profile))
    }

    /// The asset and `simulation.glb` with the hull that a new bake would give, if it has none.
    ///
    /// The hull is fitted to the asset's own copy of the mesh, since the source may have changed.
    fn with_hull(&self, opened: &Opened, wanted: IntactCollision) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
        let asset = opened.asset(&self.path)?;
        if matches!(&asset.collision, Collision::Hulls(hulls) if !hulls.is_empty()) {
            return Ok(None);
        }
        let refuse = |code, message| Error::new(code, message).in_file(self.path.display());
        if !opened.manifest.physics.generate_collision {
            let message = "it cannot simulate, having no simple collision, and generating that is switched off; \
                add `UCX_` hulls and regenerate, or run `sdf modify --generate-collision`";
            return Err(refuse(Code::CollisionNeeded, message));
        }
        let hulls = collision::generate_for(&asset, wanted).ok_or_else(|| {
            refuse(Code::CollisionFailed, "no hull fits its mesh; run `sdf modify --physics static`")
        })?;
        let (glb, mut data) = (hulls_glb(&hulls), AssetData::clone(&asset));
        data.collision = Collision::Hulls(hulls);
        Ok(Some((Asset::new(data)?.to_bytes(), glb)))
    }
}

/// Moves the baseline by what migration changed and no further, so that drift is neither made nor absorbed.
fn restamp(manifest: &mut Manifest, opened: &Opened, outputs: &Outputs, edits: Fields) {
    for (&role, bytes) in outputs {
        if opened.is_as_stamped(role) || opened.output(role).is_none() {
            manifest.stamp(role, bytes);
        }
    }
    let choices = manifest.hash_of_choices();
    if let Some(prints) =
        manifest.fingerprints.as_mut().filter(|prints| prints.choices == opened.manifest.hash_of_choices())
    {
        prints.choices = choices;
    }
    if let Some(baked) = &mut manifest.baked {
        baked.choices.insert("physics".into(), json::name_of(&PhysicsMode::Simulated).into());
        if let Ok(profile) = baked.profile().and_then(|profile| profile.with_overrides(&Value::Object(edits)))
        {
            baked.set_profile(&profile);
        }
    }
}
