//! A prop comes apart, or is lost.

use std::collections::BTreeSet;

use sdf_core::{PropId, Result};
use sdf_physics::BodyState;
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use crate::api::{EventKind, MAX_COUNT};
use crate::state::breaking::{Break, Chips, Crack, Wave};
use crate::state::gameplay::Gameplay;
use crate::state::grip::loosen_grip;
use crate::state::journal::Journal;
use crate::state::physics_bodies::rebuild_prop;
use crate::state::prop::Prop;
use crate::state::validate::{ascend, can_have_shard, has_pane, is_amount, is_hit, is_point};
use crate::state::waking::Woken;
use crate::structure::PieceLocation;

/// A prop is destroyed, or more of what stood of it comes loose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Broke {
    pub(crate) prop: PropId,
    pub(crate) plan: Break,
    pub(crate) woken: Woken,
}

impl Broke {
    /// Only a prop that is whole wakes what rests on it.
    pub(crate) fn new(gameplay: &Gameplay, prop: PropId, plan: Break) -> Self {
        let whole = gameplay.props[prop].handle.filter(|_| gameplay.props[prop].is_whole());
        let mut resting = whole.map_or_else(Vec::new, |handle| gameplay.space.resting_on(handle));
        resting.retain(|&other| !gameplay.is_fitting(gameplay.space.tag(other), prop));
        Self { prop, plan, woken: Woken::new(resting) }
    }
}

impl Apply for Broke {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        is_valid_plan(&self.plan)
            && self.plan.chips.is_empty()
            && gameplay.props.get(self.prop).is_some_and(|prop| can_break(gameplay, prop, &self.plan))
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let (id, plan) = (self.prop, &self.plan);
        if let Some(asset) = plan.into {
            let prototype = gameplay.catalog.prototype(asset, &gameplay.props[id].scale)?;
            gameplay.props.edit(id, |prop| prop.break_into(prototype));
        }
        // The bounds are those of the prop as it was, so they come before it is rebuilt.
        let wake_bounds = gameplay.props[id].handle.map(|handle| gameplay.space.wake_bounds(handle));
        let standing = plan.standing.clone();
        let event = if gameplay.props[id].is_whole() {
            let woken = self.woken.count;
            self.woken.wake(gameplay);
            gameplay.props.edit(id, |prop| prop.last_wake_count = woken);
            let name = &gameplay.props[id].prototype.profile().geometry_collection_asset;
            let shows_baked_pieces = !plan.loose.is_empty() && plan.crack.is_none();
            let geometry_collection = if shows_baked_pieces { name.clone() } else { None };
            EventKind::Destroyed { woken, standing, geometry_collection, wake_bounds }
        } else {
            EventKind::Chipped { pieces: plan.loose.clone(), standing, wake_bounds }
        };
        gameplay.props.edit(id, |prop| {
            prop.keep_shards(plan);
            prop.count_occasion();
        });
        leave_standing(gameplay, id, &plan.standing, journal);
        announce(gameplay, id, event, journal);
        Ok(())
    }
}

/// How the pieces that have just come loose from a structure or a chunk fly off. It is for debris and effects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Crumbled {
    pub(crate) prop: PropId,
    pub(crate) plan: Break,
}

impl Apply for Crumbled {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        let Some(prop) = gameplay.props.get(self.prop) else { return false };
        let exists = |piece: u32| (piece as usize) < prop.piece_source().pieces.len();
        let is_gone = |piece: u32| {
            let location =
                gameplay.structures.get(self.prop).and_then(|own| own.locations.get(piece as usize));
            location.is_none_or(|location| *location == PieceLocation::Gone)
        };
        let fits = |chips: &Chips| {
            exists(chips.piece)
                && (Chips::FIRST..MAX_COUNT).contains(&chips.first)
                && chips.count <= Chips::MOST
                && (1.0e-3..=1.0).contains(&chips.size)
        };
        is_valid_plan(&self.plan)
            && only_crumbles(&self.plan)
            && self.plan.loose.iter().all(|&piece| exists(piece) && is_gone(piece))
            && self.plan.chips.iter().all(fits)
            && self.plan.chips.is_sorted_by(|a, b| a.first + a.count <= b.first)
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        gameplay.props.edit(self.prop, Prop::count_occasion);
        Ok(())
    }
}

/// A prop left the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lost {
    pub(crate) prop: PropId,
}

impl Apply for Lost {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        leave_standing(gameplay, self.prop, &[], journal);
        announce(gameplay, self.prop, EventKind::Lost, journal);
        Ok(())
    }
}

/// Makes the prop a broken one, of which only these pieces are solid.
pub(super) fn leave_standing(gameplay: &mut Gameplay, id: PropId, standing: &[u32], journal: &mut Journal) {
    debug_assert!(standing.is_sorted(), "shards are found among the standing pieces by binary search");
    loosen_grip(gameplay, id);
    gameplay.props.edit(id, |prop| {
        prop.standing = Some(standing.into());
        prop.condition.health = 0.0;
    });
    rebuild_prop(gameplay, id, journal);
}

pub(crate) fn is_valid_plan(plan: &Break) -> bool {
    let motion = BodyState { pose: plan.pose, velocity: plan.velocity, spin: plan.spin, asleep: false };
    is_hit(&plan.hit)
        && motion.is_valid()
        && is_point(&plan.point)
        && is_point(&plan.centre)
        && plan.launch_radius.is_none_or(f32::is_finite)
        && plan.landing_speed.is_finite()
        && plan.wave.is_none_or(|wave| is_wave(&wave))
        && ascend(plan.loose.iter().copied())
        && ascend(plan.standing.iter().copied())
}

fn is_wave(Wave { blast, speed }: &Wave) -> bool {
    is_point(&blast.centre) && [*speed, blast.radius, blast.inner_radius].into_iter().all(is_amount)
}

fn only_crumbles(plan: &Break) -> bool {
    plan.into.is_none() && plan.crack.is_none() && !plan.scatters && plan.standing.is_empty()
}

/// Each piece must be there now, and end up loose or standing but not both.
fn can_break(gameplay: &Gameplay, prop: &Prop, plan: &Break) -> bool {
    // A structure's pieces have all gone by other changes, and this one only marks its end.
    if prop.prototype.is_structure() {
        return only_crumbles(plan) && plan.loose.is_empty();
    }
    let mut present = match plan.into.map(|asset| gameplay.catalog.get(asset)) {
        None => BTreeSet::from_iter(prop.present()),
        Some(Ok((asset, _))) if prop.is_whole() && prop.can_break_into_another_asset() => {
            (0..asset.pieces.len() as u32).collect()
        }
        Some(_) => return false,
    };
    let fits_its_way_of_breaking = match &plan.crack {
        None if plan.scatters => prop.is_whole() && plan.standing.is_empty(),
        None => prop.shards.is_empty(),
        Some(crack) => {
            present.extend(crack.new_shards().map(|shard| shard.index));
            !plan.scatters && crack_fits(crack, prop)
        }
    };
    fits_its_way_of_breaking && plan.loose.iter().chain(&plan.standing).all(|piece| present.remove(piece))
}

fn crack_fits(crack: &Crack, prop: &Prop) -> bool {
    has_pane(prop, crack.pane)
        && crack.first_new == prop.next_shard
        && crack.next_crack < MAX_COUNT
        && ascend(crack.shards.iter().map(|shard| shard.index))
        && crack.shards.iter().all(|shard| can_have_shard(prop, shard))
}
