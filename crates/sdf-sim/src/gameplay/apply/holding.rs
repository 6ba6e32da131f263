//! What rests on a support that is only unloaded stays where it is until that returns.

use sdf_physics::{Handle, Motion};

use crate::Object;
use crate::gameplay::{Gameplay, Journal};

impl Gameplay {
    /// Call it while the support's `bodies` are still there.
    pub(super) fn hold_what_touches(&mut self, support: Object, bodies: &[Handle], journal: &mut Journal) {
        let simulates = |object| {
            self.is_held(object) || self.handle(object).is_some_and(|body| self.space.is_dynamic(body))
        };
        let touching = bodies.iter().flat_map(|&body| self.space.touching(body, simulates));
        for object in Vec::from_iter(touching.map(|other| self.space.tag(other))) {
            let mut supports = self.waiting.remove(object).unwrap_or_default();
            supports.insert(support);
            self.waiting.insert(object, supports);
            self.rebuild(object, journal);
        }
    }

    pub(super) fn release_what_waits_for(&mut self, support: Object, journal: &mut Journal) {
        let waiting = self.waiting.range(..).filter(|(_, supports)| supports.contains(&support));
        for object in Vec::from_iter(waiting.map(|(object, _)| object)) {
            if self.waiting.edit(object, |supports| supports.remove(&support) && supports.is_empty())
                == Some(true)
            {
                self.waiting.remove(object);
                self.rebuild(object, journal);
            }
        }
    }

    fn rebuild(&mut self, object: Object, journal: &mut Journal) {
        let motion = |own: Motion| if self.is_held(object) { Motion::Fixed } else { own };
        match object {
            Object::Prop(id) => self.rebuild_prop(id, journal),
            Object::Body(id) => {
                self.rebuild_body(id, self.bodies[id].state.pose, motion(self.bodies[id].motion), journal)
            }
            Object::Section(id) => self.rebuild_chunk(id, motion(self.sections[id].motion), journal),
            Object::Level(_) | Object::Piece(_) => {}
        }
    }
}
