//! A prop takes another profile where it stands.

use std::sync::Arc;

use sdf_core::{AssetId, Code, Error, PropId, Result};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use super::props::reapply_mode;
use crate::prototype::Prototype;
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;

/// A prop is from now on one of `asset`, which has the same geometry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProfileSet {
    pub(crate) prop: PropId,
    pub(crate) asset: AssetId,
}

impl Apply for ProfileSet {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.prop;
        let (old, new) = (gameplay.props[id].prototype.clone(), self.build(gameplay)?);
        let mode = gameplay.props[id].mode();
        gameplay.catalog.hold(&new);
        gameplay.catalog.release(&old);

        let (before, after) = (old.profile().max_health, new.profile().max_health);
        let rescaled = |health: f32| if before > 0.0 { health / before * after } else { after };
        let stages = new.profile().damage_stages.len() as u32;
        gameplay.props.edit(id, |prop| {
            if prop.is_whole() {
                prop.condition.health = rescaled(prop.condition.health);
            }
            for health in prop.pane_health.values_mut() {
                *health = rescaled(*health);
            }
            // As in a load, the stages that no longer exist are dropped.
            prop.stages.retain(|&(stage, _)| stage < stages);
            for (_, health) in &mut prop.stages {
                *health = rescaled(*health);
            }
            prop.condition.stage = prop.stages.iter().map(|&(stage, _)| stage).max();
            prop.placed_asset = prop.placed_asset.or(Some(prop.asset)).filter(|&placed| placed != self.asset);
            prop.asset = self.asset;
            prop.prototype = new;
        });
        if gameplay.props[id].mode() != mode {
            reapply_mode(gameplay, id, mode, journal);
        }
        // Its bonds may bear less than they did, and those that it needs to stand untouched are found anew.
        let rules = gameplay.props[id].prototype.rules.clone();
        let has_bonds = gameplay.structures.edit(id, |structure| {
            structure.rules = rules;
            structure.stress.forget_baseline();
        });
        gameplay.disturbed.extend(has_bonds.map(|()| id));
        Ok(())
    }
}

impl ProfileSet {
    /// The prop's new prototype, or why it cannot have it.
    fn build(&self, gameplay: &Gameplay) -> Result<Arc<Prototype>> {
        let prop = &gameplay.props[self.prop];
        let new = gameplay.catalog.prototype(self.asset, &prop.scale).map_err(|error| error.at("asset"))?;
        if new.geometry_digest() == prop.prototype.geometry_digest() {
            return Ok(new);
        }
        let message = if new.asset.fingerprint() == prop.prototype.asset.fingerprint() {
            format!("{} cannot become or stop being glass or a structure; spawn it anew", self.prop)
        } else {
            format!("{} has other geometry; add its own asset again under the new profile", self.prop)
        };
        Err(Error::new(Code::WrongState, message).at("asset"))
    }
}
