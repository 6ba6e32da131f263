//! A damaged module that comes back before the rest of its building waits for that.
//!
//! Judged alone it might fall, so its building is not judged until all that its save names is there, or play harms it.

use std::collections::BTreeSet;

use sdf_core::{Pose, PropId};
use sdf_physics::Shape;

use super::gameplay::Gameplay;
use crate::api::Object;
use crate::structure::{Building, JOINT_GAP};

/// A save names at most this many modules round each damaged one, nearest first.
const MODULES: usize = 24;

/// What a structure may need to stand: modules of its building, the level shapes that those touch, and what they wait for.
pub(super) fn supports(gameplay: &Gameplay, id: PropId) -> Vec<Object> {
    let (mut modules, mut found, space) = (vec![id], BTreeSet::new(), &gameplay.space);
    for place in 0..MODULES {
        let Some(&module) = modules.get(place) else { break };
        let structure = &gameplay.structures[module];
        for link in structure.links.iter().filter(|link| gameplay.structures[link.other].standing > 0) {
            modules.extend((!modules.contains(&link.other)).then_some(link.other));
        }
        found.insert(Object::Prop(module));
        found.extend(gameplay.waiting.get(Object::Prop(module)).into_iter().flatten());
        if !structure.footing().anchors.is_empty() {
            let local = structure.graph.bounds;
            let (shape, pose) = (Shape::cuboid(&local.size()), structure.pose * Pose::from(local.centre()));
            space.for_each_near(&structure.bounds().grown(JOINT_GAP), |body| {
                let is_ground = matches!(space.tag(body), Object::Level(_))
                    && space.within(body, &shape, &pose, JOINT_GAP);
                found.extend(is_ground.then(|| space.tag(body)));
            });
        }
    }
    found.remove(&Object::Prop(id));
    found.into_iter().collect()
}

/// Has a structure that has just been loaded wait for those of its `supports` that are not in the world.
pub(super) fn await_supports(gameplay: &mut Gameplay, id: PropId, supports: &[Object]) {
    for &support in supports {
        let is_missing = match support {
            Object::Prop(other) => !gameplay.props.contains(other),
            Object::Level(shape) => !gameplay.level.contains(shape),
            _ => false,
        };
        if is_missing {
            gameplay.note_waiting(Object::Prop(id), support);
        }
    }
}

/// Has a structure wait only for the neighbours that it has stubs of. Returns whether it waited for more.
pub(super) fn stop_awaiting(gameplay: &mut Gameplay, id: PropId) -> bool {
    let awaited = Vec::from_iter(gameplay.awaited(id));
    if awaited.is_empty() {
        return false;
    }
    gameplay.edit_waiting(Object::Prop(id), |supports| supports.retain(|support| !awaited.contains(support)));
    true
}

/// Play has done something to this prop. If it is of a building that waits, that is judged as it stands from now on,
/// since what it waits for may have been taken out of the level for good.
pub(super) fn judge_as_it_stands(gameplay: &mut Gameplay, id: PropId) {
    if gameplay.waiting.len() == 0 || !gameplay.structures.contains(id) {
        return;
    }
    for member in Building::members(&gameplay.structures, id) {
        if stop_awaiting(gameplay, member) {
            gameplay.unchecked.insert(member);
            gameplay.disturbed.insert(member);
        }
    }
}

impl Gameplay {
    pub(super) fn note_waiting(&mut self, object: Object, support: Object) {
        self.edit_waiting(object, |supports| _ = supports.insert(support));
    }

    /// An object that waits for nothing has no entry.
    fn edit_waiting(&mut self, object: Object, edit: impl FnOnce(&mut BTreeSet<Object>)) {
        let mut supports = self.waiting.remove(object).unwrap_or_default();
        edit(&mut supports);
        if !supports.is_empty() {
            self.waiting.insert(object, supports);
        }
    }

    /// What a structure waits for that no stub stands in for.
    fn awaited(&self, id: PropId) -> impl Iterator<Item = Object> {
        let stubs = &self.structures[id].footing().stubs;
        let waits = self.waiting.get(Object::Prop(id)).into_iter().flatten().copied();
        waits.filter(|&support| stubs.iter().all(|stub| Object::Prop(stub.other) != support))
    }

    /// Whether the building of these members is to be left as it is for now.
    pub(crate) fn awaits_supports(&self, members: &BTreeSet<PropId>) -> bool {
        self.waiting.len() > 0 && members.iter().any(|&id| self.awaited(id).next().is_some())
    }
}
