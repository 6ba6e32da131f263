//! Props whose support is only unloaded stay where they are until it returns.

use sdf_core::PropId;
use sdf_physics::Handle;

use crate::gameplay::{Gameplay, Journal};
use crate::{Object, PropBody};

impl Gameplay {
    /// Call it while the support's `bodies` are still there.
    pub(super) fn hold_what_touches(&mut self, support: Object, bodies: &[Handle], journal: &mut Journal) {
        let simulates =
            |object| matches!(object, Object::Prop(id) if self.props[id].body == PropBody::Dynamic);
        let touching = bodies.iter().flat_map(|&body| self.space.touching(body, simulates));
        for id in Vec::from_iter(touching.filter_map(|other| self.space.tag(other).prop())) {
            if self.held.insert((support, id)) {
                self.edit_prop(id, |prop| prop.waits_for.push(support));
                self.rebuild_prop(id, journal);
            }
        }
    }

    pub(super) fn release_what_waits_for(&mut self, support: Object, journal: &mut Journal) {
        while let Some(&(_, id)) = self.held.range((support, PropId(0))..=(support, PropId(u64::MAX))).next()
        {
            self.held.remove(&(support, id));
            self.edit_prop(id, |prop| prop.waits_for.retain(|&other| other != support));
            self.rebuild_prop(id, journal);
        }
    }

    /// For a prop that is going, or being moved.
    pub(super) fn stop_waiting(&mut self, id: PropId) {
        for support in self.props.edit(id, |prop| std::mem::take(&mut prop.waits_for)).unwrap_or_default() {
            self.held.remove(&(support, id));
        }
    }
}
