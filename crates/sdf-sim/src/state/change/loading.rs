//! A save puts a prop in another state.

use std::sync::Arc;

use sdf_core::limits::MAX_LIST;
use sdf_core::{Condition, PropId, Result, SectionId};
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use super::breaks::leave_standing;
use super::props::{CutLoose, PhysicsOverridden, Reset, teleport_prop};
use super::structures::{BondsWorn, Regrouped};
use crate::api::{BondCause, Chunk, Damage, EventKind, Extras, PropBody, SavedProp};
use crate::prototype::Shard;
use crate::state::fitting::{fits, source_of};
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::physics_bodies::rebuild_chunk;
use crate::state::supports::await_supports;

/// A save speaks for a prop. A fall that starts now does it no harm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loaded {
    pub(crate) prop: PropId,
    /// Whether it is reset, since it or its saved state differs from how it was placed.
    pub(crate) resets: bool,
    /// What it becomes after that.
    pub(crate) state: Option<SavedProp>,
    /// Whether its physics override and what it reveals become those of that state too.
    pub(crate) sets_overrides: bool,
}

impl Apply for Loaded {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        let can_take = |saved: &SavedProp| self.resets && saved.id == self.prop && fits(gameplay, saved);
        gameplay.props.contains(self.prop) && self.state.as_ref().is_none_or(can_take)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let (id, tick) = (self.prop, gameplay.tick);
        let earlier_events = journal.outbox.posted();
        if self.resets {
            Reset { prop: id }.apply(gameplay, journal)?;
            if self.sets_overrides {
                let extras = self.state.as_ref().and_then(|saved| saved.extras.as_deref());
                set_overrides(gameplay, id, extras.unwrap_or(&Extras::default()), journal)?;
            }
        }
        gameplay.props.edit(id, |prop| prop.loaded_at = Some(tick));
        if let Some(saved) = &self.state {
            restore(gameplay, id, saved, journal)?;
        }
        // The steps by which it got there would make a host play them.
        journal.outbox.retract_after(earlier_events);
        if self.resets {
            announce(gameplay, id, EventKind::Loaded, journal);
        }
        Ok(())
    }
}

/// For a prop that has just been reset.
fn set_overrides(gameplay: &mut Gameplay, id: PropId, extras: &Extras, journal: &mut Journal) -> Result<()> {
    gameplay.props.edit(id, |prop| {
        let placed = prop.placed_reveals as usize;
        prop.reveal.truncate(placed);
        for &thing in extras.revealed.iter().take(MAX_LIST.saturating_sub(placed)) {
            if !prop.reveal.contains(&thing) {
                prop.reveal.push(thing);
            }
        }
    });
    let prop = &gameplay.props[id];
    let (physics, placed) = (extras.physics.unwrap_or(prop.placed_physics), prop.placed);
    if physics != prop.physics {
        // The reset left it where it is, if it has been made static since it moved.
        let returns = prop.parent.is_none() && prop.body != PropBody::Host && !prop.prototype.is_structure();
        PhysicsOverridden { prop: id, physics }.apply(gameplay, journal)?;
        if returns {
            teleport_prop(gameplay, id, placed, journal);
        }
    }
    Ok(())
}

/// Damages a prop that has just been reset.
fn restore(gameplay: &mut Gameplay, id: PropId, saved: &SavedProp, journal: &mut Journal) -> Result<()> {
    let no_damage = Damage::default();
    let damage = saved.damage.as_deref().unwrap_or(&no_damage);
    gameplay.props.edit(id, |prop| {
        let stage = saved.stages.iter().map(|(stage, _)| *stage).max();
        prop.condition = Condition { health: saved.health, stage };
        prop.stages = saved.stages.clone();
        prop.pane_health = damage.pane_health.iter().copied().collect();
        prop.next_crack = damage.next_crack;
        // A save keeps no numbers for shards, so they get the first of this life. A whole prop has none.
        let outlines = if saved.destroyed { &damage.shards[..] } else { &[] };
        let shards = (prop.next_shard..).zip(outlines);
        prop.set_shards(
            shards
                .map(|(index, (pane, outline))| Arc::new(Shard::new(index, *pane, outline.clone())))
                .collect(),
        );
        prop.next_shard += damage.shards.len() as u32;
    });
    if let Some(motion) = &saved.motion {
        teleport_prop(gameplay, id, motion.pose, journal);
    }
    if let Some(structure) = gameplay.structures.get(id) {
        let all_gone = saved.destroyed && saved.damage.is_none();
        let gone =
            if all_gone { (0..structure.locations.len() as u32).collect() } else { damage.gone.clone() };
        BondsWorn { prop: id, bonds: damage.worn.clone(), blow: None, cause: BondCause::Hit }
            .apply(gameplay, journal)?;
        restore_chunks(gameplay, id, damage, gone, journal)?;
        await_supports(gameplay, id, &damage.supports);
    }
    if saved.destroyed {
        if let Some(source) = damage.into.and_then(|_| source_of(gameplay, &gameplay.props[id], damage)) {
            gameplay.props.edit(id, |prop| prop.break_into(source));
        }
        let mut standing = damage.standing.clone();
        standing.extend(gameplay.props[id].shards.iter().map(|shard| shard.index));
        leave_standing(gameplay, id, &standing, journal);
        if !gameplay.structures.contains(id) {
            restore_chunks(gameplay, id, damage, Vec::new(), journal)?;
        }
    }
    if saved.extras.as_ref().is_some_and(|extras| extras.cut_loose) {
        CutLoose { prop: id }.apply(gameplay, journal)?;
    }
    Ok(())
}

fn restore_chunks(
    gameplay: &mut Gameplay,
    id: PropId,
    damage: &Damage,
    gone: Vec<u32>,
    journal: &mut Journal,
) -> Result<()> {
    let first = gameplay.structures.get(id).map(|structure| structure.next_section);
    let chunks = Vec::from_iter((0..).zip(&damage.chunks).map(|(number, saved)| {
        let mut pieces = saved.pieces.clone();
        pieces.sort_unstable();
        Chunk { index: first.map_or(pieces[0], |first| first + number), pieces }
    }));
    Regrouped::new(gameplay, id, None, chunks.clone(), gone).apply(gameplay, journal)?;
    // The chunks have come away in place, and now go to where they lay.
    for (Chunk { index, .. }, saved) in chunks.into_iter().zip(&damage.chunks) {
        let section = SectionId { prop: id, index };
        gameplay.sections.edit(section, |chunk| {
            chunk.state.pose = saved.motion.pose;
            chunk.looseness.iter_mut().for_each(|looseness| looseness.health = saved.health);
        });
        rebuild_chunk(gameplay, section, saved.asleep, journal);
        gameplay.unchecked.insert(id);
    }
    Ok(())
}
