//! Who answers for a prop that was thrown, knocked over or left to fall.

use std::collections::BTreeSet;

use sdf_core::{Bounds, PropId};

use crate::api::Object;
use crate::state::change::Blamed;
use crate::state::{Blame, Context};

/// Somebody answers for a prop for this many seconds after last disturbing it, or after it last ran into something.
const BLAME_TIME: f32 = 10.0;
/// Props whose middles differ in height by less than this stand side by side, in metres.
const LEVEL_WITH: f32 = 0.005;

/// Makes `instigator` answer for a prop that is about to move or break, and for all that rests on it.
pub(super) fn pass_on(cx: &mut Context, id: PropId, instigator: Option<u64>) {
    let object = Object::Prop(id);
    if instigator.is_none() && cx.instigator_of(object).is_none() {
        return;
    }
    let until = cx.tick() + cx.settings().ticks(BLAME_TIME);
    let blame = instigator.map(|instigator| Blame { instigator, until });
    // It is renewed only when half gone, so that a heap is not gone through again for each bump in it.
    let half_gone = until - cx.settings().ticks(BLAME_TIME / 2.0);
    let is_news = |prop: PropId| match cx.props()[prop].blame {
        Some(old) => Some(old.instigator) != instigator || old.until < half_gone,
        None => instigator.is_some(),
    };
    if !is_news(id) {
        return;
    }
    let mut props = BTreeSet::from([id]);
    let mut supports = Vec::from_iter(cx.handle(object));
    supports.extend(cx.sections_of(id).map(|(_, section)| section.handle));
    while let Some(support) = supports.pop() {
        let (space, up) = (cx.space(), cx.space().up());
        let height = |handle| space.bounds(handle).centre().dot(&up);
        for resting in space.resting_on(support) {
            // A neighbour at its side, or the table under it, does not fall with it. What is on a low shelf does.
            let middle = space.bounds(resting).centre();
            let is_upon = height(resting) > height(support) + LEVEL_WITH
                || space.bounds(support).contains(&Bounds { min: middle, max: middle });
            if let Object::Prop(prop) = space.tag(resting)
                && is_upon
                && is_news(prop)
                && props.insert(prop)
            {
                supports.push(resting);
            }
        }
    }
    cx.commit(Blamed { props: props.into_iter().collect(), blame });
}
