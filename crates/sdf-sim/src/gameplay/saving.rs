//! What goes into a save, and what of a save fits the props as they are now.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Condition, Pose, PropId, Result, check};

use super::soundness::{MAX_COUNT, is_amount, is_pose};
use super::{Change, Gameplay, Journal, Prop};
use crate::form::Form;
use crate::ledger::digest;
use crate::stored::{Damage, SavedProp};
use crate::structure::{Place, Structure};
use crate::{LoadReport, PropBody, Save};

/// A prop has moved once it is this many metres from where it was placed, or about a degree: settling is no move.
const MOVED: f32 = 0.01;

impl Prop {
    fn has_moved(&self) -> bool {
        let (now, placed) = (&self.state.pose, &self.placed);
        (now.translation.vector - placed.translation.vector).norm() > MOVED
            || now.rotation.coords.dot(&placed.rotation.coords).abs() < 0.99996
    }
}

impl Gameplay {
    pub(crate) fn save(&self, region: Option<&[PropId]>, poses: bool) -> Result<Save> {
        let ids = region.map_or_else(
            || self.props.range(..).map(|(id, _)| id).collect(),
            |ids| BTreeSet::from_iter(ids.iter().copied()),
        );
        ids.iter().try_for_each(|&id| self.prop(id).map(drop))?;
        Ok(Save {
            props: ids.iter().filter_map(|&id| self.saved(id, poses)).collect(),
            region: region.map(|_| ids.into_iter().collect()),
        })
    }

    /// `None` if the prop is as it was placed.
    fn saved(&self, id: PropId, poses: bool) -> Option<SavedProp> {
        let prop = &self.props[id];
        let mut damage = self
            .structures
            .get(id)
            .map(|structure| self.structure_damage(id, structure, poses))
            .unwrap_or_default();
        damage.standing = prop
            .standing
            .iter()
            .flat_map(|standing| standing.iter().copied())
            .filter(|&index| prop.shard(index).is_none())
            .collect();
        damage.shards = prop.shards.iter().map(|shard| (shard.pane, shard.outline.clone())).collect();
        damage.pane_health = prop.pane_health.iter().map(|(&pane, &health)| (pane, health)).collect();
        let damage = (damage != Damage::default()).then(|| {
            Box::new(Damage { geometry: geometry(prop.broken_form()), next_crack: prop.next_crack, ..damage })
        });
        let pose = Some(prop.state.pose).filter(|_| poses && prop.has_moved() && prop.parent.is_none());
        let differs = damage.is_some()
            || pose.is_some()
            || !prop.is_whole()
            || prop.condition != prop.form.rules.undamaged();
        differs.then(|| SavedProp {
            id,
            destroyed: !prop.is_whole(),
            health: prop.condition.health,
            stages: prop.stages.clone(),
            pose,
            damage,
        })
    }

    fn structure_damage(&self, id: PropId, structure: &Structure, poses: bool) -> Damage {
        let worn = (0..)
            .zip(structure.integrity.iter().copied())
            .filter(|&(bond, left)| left < 1.0 && structure.link(bond).is_some());
        let gone = (0..)
            .zip(structure.places.iter())
            .filter(|(_, place)| **place == Place::Gone || (!poses && **place != Place::Standing));
        let chunks = self.sections_of(id).filter(|(_, section)| poses && section.fall.is_some());
        Damage {
            worn: worn.collect(),
            gone: gone.map(|(piece, _)| piece).collect(),
            chunks: chunks.map(|(_, chunk)| (chunk.pieces.to_vec(), chunk.state.pose)).collect(),
            ..Damage::default()
        }
    }

    /// The saved states that have a prop, made to fit it.
    pub(crate) fn match_save(&self, save: &Save) -> Result<(BTreeMap<PropId, SavedProp>, LoadReport)> {
        let (mut states, mut report) = (BTreeMap::new(), LoadReport::default());
        for mut saved in save.props.iter().cloned() {
            let Some(prop) = self.props.get(saved.id) else {
                report.missing.push(saved.id);
                continue;
            };
            // It is about to be reset, and so to have its own asset's pieces.
            let own = geometry(&prop.form);
            if saved.damage.take_if(|damage| damage.geometry != own).is_some() {
                report.changed.push(saved.id);
                // A window without its cracks is better whole than gone, frame and all.
                saved.destroyed &= !prop.form.is_window();
            }
            saved
                .stages
                .retain(|&(stage, _)| (stage as usize) < prop.form.rules.profile().damage_stages.len());
            let full = prop.form.rules.undamaged().health;
            saved.health = if saved.destroyed {
                0.0
            } else if saved.health > 0.0 {
                saved.health.min(full)
            } else {
                full
            };
            saved.pose = saved
                .pose
                .filter(|_| prop.parent.is_none() && prop.form.graph.is_none())
                .map(checked)
                .transpose()?;
            for (_, pose) in saved.damage.iter_mut().flat_map(|damage| &mut damage.chunks) {
                *pose = checked(*pose)?;
            }
            if !saved.fits(prop, self.structures.get(saved.id)) {
                return Err(Save::damaged());
            }
            states.insert(saved.id, saved);
        }
        Ok((states, report))
    }

    pub(super) fn load(&mut self, save: &Save, journal: &mut Journal) -> Result<()> {
        let (mut states, _) = self.match_save(save)?;
        let region = save.region.as_ref().map(|ids| BTreeSet::from_iter(ids.iter().copied()));
        let ids = self
            .props
            .range(..)
            .map(|(id, _)| id)
            .filter(|id| region.as_ref().is_none_or(|region| region.contains(id)));
        for id in Vec::from_iter(ids) {
            let state = states.remove(&id);
            let changes =
                state.is_some() || self.saved(id, self.props[id].body == PropBody::Dynamic).is_some();
            self.apply(Change::Loaded { prop: id, changes, state }, journal)?;
        }
        Ok(())
    }
}

/// Tells whether piece numbers saved earlier still mean the same.
fn geometry(form: &Form) -> u64 {
    digest(&(form.asset.fingerprint(), form.scale, form.cracks(), form.graph.is_some()))
}

fn checked(pose: Pose) -> Result<Pose> {
    check::pose(&pose.translation.vector, &pose.rotation).map_err(|_| Save::damaged())
}

impl SavedProp {
    /// Whether every index and number in it is one that the prop could have had.
    pub(super) fn fits(&self, prop: &Prop, structure: Option<&Structure>) -> bool {
        let stages = self.stages.iter().map(|&(stage, health)| Condition { health, stage: Some(stage) });
        is_amount(self.health)
            && stages.into_iter().all(|condition| prop.can_be_in(condition))
            && self.pose.is_none_or(|pose| is_pose(&pose) && structure.is_none())
            && self.damage.as_ref().is_none_or(|damage| damage.fits(prop, structure))
    }
}

impl Damage {
    fn fits(&self, prop: &Prop, structure: Option<&Structure>) -> bool {
        let (pieces, mut placed) = (prop.form.asset.pieces.len() as u32, BTreeSet::new());
        let each_once = self
            .standing
            .iter()
            .chain(&self.gone)
            .chain(self.chunks.iter().flat_map(|(pieces, _)| pieces))
            .all(|&piece| piece < pieces && placed.insert(piece));
        each_once
            && match structure {
                Some(structure) => {
                    self.standing.is_empty()
                        && structure.can_wear(&self.worn, None)
                        && self.chunks_are_free(structure)
                }
                None => self.worn.is_empty() && self.gone.is_empty() && self.chunks.is_empty(),
            }
            && self.standing.is_sorted()
            && self.next_crack < MAX_COUNT
            && self.shards.iter().all(|(pane, outline)| prop.has_pane(*pane) && outline.is_valid())
            && self.pane_health.iter().all(|&(pane, health)| prop.has_pane(pane) && is_amount(health))
            && self.chunks.iter().all(|(pieces, pose)| !pieces.is_empty() && is_pose(pose))
    }

    /// Whether every bond from a chunk to another, or to what stands, is broken.
    fn chunks_are_free(&self, structure: &Structure) -> bool {
        let (worn, gone) = (BTreeMap::from_iter(self.worn.iter().copied()), BTreeSet::from_iter(&self.gone));
        self.chunks.iter().all(|(pieces, _)| {
            let own = BTreeSet::from_iter(pieces);
            let mut bonds = pieces.iter().flat_map(|&piece| &structure.graph.neighbours[piece as usize]);
            bonds.all(|(other, bond)| {
                own.contains(other) || gone.contains(other) || worn.get(bond) == Some(&0.0)
            })
        })
    }
}
