//! What is fixed to a building goes with it: a window, a sign or a static prop whose wall has gone falls or breaks.

use std::collections::BTreeSet;

use sdf_core::{FALL_TAG, Hit, Power, PropId, Vec3};

use super::aftermath::give_loot;
use super::blame;
use super::crumbling::plan_crumbling;
use super::glass::crack;
use super::hits::strike_alone;
use super::rubble::break_up;
use super::strike::{Cause, Strike};
use crate::api::Object;
use crate::prototype::Kind;
use crate::state::change::{Broke, CutLoose};
use crate::state::{Context, CrackCause, FIXING_REACH, Gameplay};

/// So many fixed props that touch each other are scenery, and are taken to hold themselves up.
const SCENERY: usize = 64;

/// Lets a fixed prop fall, with all that is fixed to it, if nothing holds them any more.
pub(super) fn check(cx: &mut Context, id: PropId) {
    if !cx.props()[id].is_fixture() {
        return;
    }
    let Some(group) = unsupported_group(cx, id) else { return };
    let instigator = culprit(cx, id);
    for id in group {
        let prop = &cx.props()[id];
        let can_fall =
            prop.is_whole() && prop.refusal().is_none() && matches!(prop.prototype.kind, Kind::Plain);
        blame::pass_on(cx, id, instigator);
        if !can_fall {
            fall_apart(cx, id, instigator);
        }
        // One that has broken is marked too, so that its reset looks for its wall.
        cx.commit(CutLoose { prop: id });
    }
}

/// The fixed props that hang together with this one. `None` if something holds any of them.
fn unsupported_group(gameplay: &Gameplay, start: PropId) -> Option<BTreeSet<PropId>> {
    let space = gameplay.space();
    let (mut group, mut frontier) = (BTreeSet::from([start]), vec![start]);
    while let Some(id) = frontier.pop() {
        // A support that is only unloaded still counts.
        let own = gameplay.handle(Object::Prop(id)).filter(|_| !gameplay.is_held(Object::Prop(id)))?;
        let (shape, pose, mut near) = (space.shape(own), gameplay.props()[id].state.pose, Vec::new());
        space.for_each_near(&space.bounds(own).grown(FIXING_REACH), |other| near.push(other));
        for other in near.into_iter().filter(|&other| other != own && space.is_fixed(other)) {
            let is_known = matches!(space.tag(other), Object::Prop(prop) if group.contains(&prop));
            if is_known || !space.within(other, shape, &pose, FIXING_REACH) {
                continue;
            }
            match space.tag(other) {
                Object::Prop(prop) if gameplay.props()[prop].is_fixture() && group.len() < SCENERY => {
                    group.insert(prop);
                    frontier.push(prop);
                }
                _ => return None,
            }
        }
    }
    Some(group)
}

/// Who answers for the chunks and the ruins round a prop.
fn culprit(gameplay: &Gameplay, id: PropId) -> Option<u64> {
    let bounds = gameplay.space().bounds(gameplay.handle(Object::Prop(id))?).grown(FIXING_REACH);
    let damaged = gameplay.structures().iter().filter(|(_, structure)| !structure.is_intact());
    let mut near = damaged.filter(|(_, structure)| structure.bounds().overlaps(&bounds));
    near.find_map(|(wall, _)| gameplay.instigator_of(Object::Prop(wall)))
}

/// For what cannot fall as one body.
fn fall_apart(cx: &mut Context, id: PropId, instigator: Option<u64>) {
    if matches!(cx.props()[id].prototype.kind, Kind::Glass) {
        for pane in cx.props()[id].pane_indices() {
            shatter(cx, id, pane, instigator);
            drop_shards(cx, id, pane);
        }
    }
    if cx.handle(Object::Prop(id)).is_none() {
        return;
    }
    let prop = &cx.props()[id];
    let (was_whole, source) = (prop.is_whole(), prop.piece_source().clone());
    let plan = plan_crumbling(cx, id, None, &prop.present(), None);
    let cause = plan.hit.clone();
    break_up(cx, id, plan, &source);
    if was_whole {
        give_loot(cx, id, &cause);
    }
}

/// Cracks all that is left of a pane, as the twisting of its frame would.
fn shatter(cx: &mut Context, id: PropId, pane: u32, instigator: Option<u64>) {
    let prop = &cx.props()[id];
    let Some(shard) =
        prop.shards_of(pane).into_iter().max_by(|a, b| a.outline.area().total_cmp(&b.outline.area()))
    else {
        return;
    };
    let point =
        prop.state.point(&prop.pane_point(pane, &shard.outline.centroid()).component_mul(&prop.scale));
    let mut hit =
        Hit::new(Power::Heavy).damage(prop.prototype.profile().max_health).point(point).tag(FALL_TAG);
    (hit.direction, hit.instigator) = (Some(Vec3::zeros()), instigator);
    strike_alone(cx, id, Strike::new(hit, Cause::Contact));
}

fn drop_shards(cx: &mut Context, id: PropId, pane: u32) {
    if cx.props()[id].shards.iter().all(|shard| shard.pane != pane) {
        return;
    }
    let mut plan = plan_crumbling(cx, id, None, &[], None);
    crack(cx, id, pane, CrackCause::Dropped, &mut plan);
    cx.commit(Broke::new(cx, id, plan));
}
