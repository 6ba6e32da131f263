//! Writes that are no part of play, and so are no changes: assets, budgets, and a whole other state.

use std::collections::BTreeMap;

use sdf_core::{AssetId, Pose, Profile, Result};
use sdf_fracture::Asset;

use super::gameplay::Gameplay;
use super::outbox::Outbox;
use crate::api::{Budgets, Object};

impl Gameplay {
    pub(crate) fn add_asset(&mut self, asset: Asset, profile: Profile) -> Result<AssetId> {
        self.catalog.add(asset, profile)
    }

    pub(crate) fn remove_asset(&mut self, id: AssetId) -> Result<()> {
        self.catalog.remove(id)
    }

    /// Takes over the assets of `other` that it lacks. Returns their ids.
    pub(crate) fn add_assets_of(&mut self, other: &Self) -> Vec<AssetId> {
        self.catalog.add_those_of(&other.catalog)
    }

    /// No rule reads the budgets, and they are not hashed.
    pub(crate) fn set_budgets(&mut self, budgets: Budgets) {
        self.settings.budgets = budgets;
    }

    /// Becomes `other`, but for this world's own settings, and reports each pose that changes. Returns what it was.
    pub(crate) fn replace(&mut self, other: Self, outbox: &mut Outbox) -> Self {
        debug_assert!(self.settings.shared() == other.settings.shared(), "the two must be of one game");
        let abandoned = std::mem::replace(self, other);
        self.settings = abandoned.settings.clone();
        let mut shown = BTreeMap::from_iter(poses_unlike(&abandoned, self));
        for (object, pose) in poses_unlike(self, &abandoned) {
            if shown.remove(&object) != Some(pose) {
                outbox.report_move(object, pose, pose);
            }
        }
        // What is left was only in the abandoned state.
        for gone in shown.keys() {
            outbox.moved.remove(gone);
        }
        abandoned
    }
}

/// The pose of each prop, host body and section of `own`, less most of those that are the same in `other`.
fn poses_unlike<'a>(own: &'a Gameplay, other: &'a Gameplay) -> impl Iterator<Item = (Object, Pose)> + 'a {
    let props = own.props.unshared(&other.props).map(|(id, prop)| (Object::Prop(id), prop.state.pose));
    let bodies = own.bodies.unshared(&other.bodies).map(|(id, body)| (Object::Body(id), body.state.pose));
    let sections = own.sections.unshared(&other.sections);
    props.chain(bodies).chain(sections.map(|(id, section)| (Object::Section(id), section.state.pose)))
}
