//! What debris does about gameplay's changes.

use sdf_core::{LevelId, PropId, SectionId};
use tracing::info_span;

use super::store::Debris;
use crate::api::{DebrisMode, Object};
use crate::state::change::{Broke, Crumbled, Despawned, LevelAdded, LevelRemoved, Loaded, Reset, Swept};
use crate::state::{Change, Gameplay, Journal, Outbox};

impl Debris {
    /// Keeps a change until the command or the phase of a tick is over, so that its pieces meet the world as it ends up.
    pub(crate) fn note(&mut self, change: Change) {
        if self.settings.debris != DebrisMode::Off {
            self.inbox.push(change);
        }
    }

    /// Acts on the changes that it has noted.
    pub(crate) fn present_changes(&mut self, gameplay: &Gameplay, journal: &mut Journal) {
        let Journal { rebuilt, outbox, .. } = journal;
        let _span = (!self.inbox.is_empty()).then(|| info_span!("debris_spawning").entered());
        // While ticks are simulated again only breaks and resets matter. The rest is caught up with afterwards.
        let in_step = !self.is_ahead_of(gameplay);
        for object in rebuilt.drain(..) {
            if in_step {
                self.refresh(object, gameplay);
            }
        }
        self.note_thaws(outbox);
        self.backlog.expect(&self.inbox);
        let mut inbox = std::mem::take(&mut self.inbox);
        for change in inbox.drain(..) {
            match change {
                Change::Broke(Broke { prop, plan, .. }) | Change::Crumbled(Crumbled { prop, plan }) => {
                    self.present(prop, &plan, gameplay, outbox);
                }
                Change::Reset(Reset { prop }) | Change::Loaded(Loaded { prop, resets: true, .. }) => {
                    self.clear(prop, gameplay.props()[prop].life.wrapping_sub(1), outbox);
                }
                Change::Despawned(Despawned { prop, unloaded }) => {
                    self.remove_prop(prop, unloaded && in_step, gameplay, outbox)
                }
                Change::Swept(Swept { probe, hit }) if in_step => self.disturb(&probe, &hit, gameplay),
                Change::LevelAdded(LevelAdded { level, .. }) if in_step => self.add_level(level, gameplay),
                Change::LevelRemoved(LevelRemoved { level, unloaded }) if in_step => {
                    self.remove_level(level, unloaded, outbox)
                }
                _ => {}
            }
            self.note_thaws(outbox);
        }
        // It goes back for the sake of its capacity.
        self.inbox = inbox;
        self.keep_to_budgets(outbox);
    }

    fn remove_prop(&mut self, prop: PropId, unloaded: bool, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.clear(prop, u32::MAX, outbox);
        // One that goes for good has been refreshed already.
        if unloaded && !self.slots.is_empty() {
            let [first, last] = [0, u32::MAX].map(|index| Object::Section(SectionId { prop, index }));
            for object in [Object::Prop(prop)].into_iter().chain(self.solver.things(first..=last)) {
                self.freeze_what_lies_on(object, outbox);
                self.look_again_at(object, gameplay);
            }
        }
    }

    pub(super) fn add_level(&mut self, id: LevelId, gameplay: &Gameplay) {
        if let Some(added) = gameplay.level().get(id) {
            self.level.insert(id, added.def_digest);
            self.look_again_at(Object::Level(id), gameplay);
        }
    }

    pub(super) fn remove_level(&mut self, id: LevelId, unloaded: bool, outbox: &mut Outbox) {
        self.level.remove(&id);
        if unloaded {
            self.freeze_what_lies_on(Object::Level(id), outbox);
        } else {
            self.solver.wake_what_rests_on(Object::Level(id));
        }
        self.solver.change_thing(Object::Level(id), None);
    }
}
