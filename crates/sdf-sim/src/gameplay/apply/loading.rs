//! Puts a prop that has just been reset into a saved state.

use std::sync::Arc;

use sdf_core::{Condition, PropId, SectionId};

use crate::gameplay::{Gameplay, Journal};
use crate::shard::Shard;
use crate::stored::{Damage, SavedProp};
use crate::{BondCause, Chunk};

impl Gameplay {
    pub(super) fn restore(&mut self, id: PropId, saved: Option<&SavedProp>, journal: &mut Journal) {
        let tick = self.tick;
        self.edit_prop(id, |prop| prop.loaded_at = Some(tick));
        let Some(saved) = saved else { return };
        let none = Damage::default();
        let damage = saved.damage.as_deref().unwrap_or(&none);
        self.edit_prop(id, |prop| {
            prop.condition =
                Condition { health: saved.health, stage: saved.stages.iter().map(|(stage, _)| *stage).max() };
            prop.stages = saved.stages.clone();
            prop.pane_health = damage.pane_health.iter().copied().collect();
            prop.next_crack = damage.next_crack;
            let shards = (prop.next_shard..)
                .zip(&damage.shards)
                .map(|(index, (pane, outline))| Arc::new(Shard::new(index, *pane, outline.clone())));
            prop.set_shards(shards.filter(|_| saved.destroyed).collect());
            prop.next_shard += damage.shards.len() as u32;
        });
        if let Some(pose) = saved.pose {
            self.move_prop(id, pose, true, journal);
        }
        if self.structures.get(id).is_some() {
            self.restore_structure(id, saved.destroyed && saved.damage.is_none(), damage, journal);
        }
        if saved.destroyed {
            let shards = self.props[id].shards.iter().map(|shard| shard.index);
            self.leave_standing(id, &Vec::from_iter(damage.standing.iter().copied().chain(shards)), journal);
        }
    }

    fn restore_structure(&mut self, id: PropId, all_gone: bool, damage: &Damage, journal: &mut Journal) {
        self.wear_bonds(id, &damage.worn, None, BondCause::Hit, journal);
        let structure = &self.structures[id];
        let gone = if all_gone { (0..structure.places.len() as u32).collect() } else { damage.gone.clone() };
        let chunks = Vec::from_iter(
            (structure.next_section..)
                .zip(&damage.chunks)
                .map(|(index, (pieces, _))| Chunk { index, pieces: pieces.clone() }),
        );
        self.regroup_pieces(id, None, &chunks, &gone, journal);
        let up = self.space.up();
        for (chunk, (_, pose)) in chunks.iter().zip(&damage.chunks) {
            let section = SectionId { prop: id, index: chunk.index };
            self.sections.edit(section, |chunk| {
                chunk.state.pose = *pose;
                chunk.fall = Some(sdf_physics::Fall::from_height(chunk.state.point(&chunk.centre).dot(&up)));
            });
            self.rebuild_chunk(section, self.sections[section].motion, journal);
        }
    }
}
