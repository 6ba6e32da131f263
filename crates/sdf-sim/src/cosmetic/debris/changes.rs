//! What debris does about gameplay's changes.

use sdf_core::{LevelId, PropId};
use sdf_physics::Surface;
use tracing::info_span;

use super::store::{Debris, LevelTiles};
use crate::api::{DebrisMode, Object};
use crate::state::change::{Broke, Crumbled, Despawned, LevelAdded, LevelRemoved, Loaded, Reset, Swept};
use crate::state::{Change, Gameplay, Journal, Outbox, StaticShape};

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
                self.refresh_proxy(object, gameplay, outbox);
            }
        }
        let mut inbox = std::mem::take(&mut self.inbox);
        for change in inbox.drain(..) {
            match change {
                Change::Broke(Broke { prop, plan }) | Change::Crumbled(Crumbled { prop, plan }) => {
                    self.present(prop, &plan, gameplay, outbox);
                }
                Change::Reset(Reset { prop }) | Change::Loaded(Loaded { prop, resets: true, .. }) => {
                    self.clear(prop, gameplay.props()[prop].life.wrapping_sub(1), outbox);
                }
                Change::Despawned(Despawned { prop, unloaded }) => {
                    self.remove_prop(prop, unloaded && in_step, outbox)
                }
                Change::Swept(Swept { probe, hit }) if in_step => self.disturb(&probe, &hit, outbox),
                Change::LevelAdded(LevelAdded { level, .. }) if in_step => self.add_level(level, gameplay),
                Change::LevelRemoved(LevelRemoved { level, unloaded }) if in_step => {
                    self.remove_level(level, unloaded, outbox)
                }
                _ => {}
            }
        }
        // It goes back for the sake of its capacity.
        self.inbox = inbox;
        self.keep_to_budgets(outbox);
    }

    fn remove_prop(&mut self, prop: PropId, unloaded: bool, outbox: &mut Outbox) {
        self.clear(prop, u32::MAX, outbox);
        let own = Vec::from_iter(self.proxies.keys().copied().filter(|object| object.prop() == Some(prop)));
        if unloaded {
            self.freeze_what_lies_on(&Vec::from_iter(own.iter().map(|object| self.proxies[object])), outbox);
        }
        for object in own {
            self.drop_proxy(object);
        }
    }

    pub(super) fn add_level(&mut self, id: LevelId, gameplay: &Gameplay) {
        if self.settings.debris != DebrisMode::Simulated {
            return;
        }
        let StaticShape { def_digest, shape, pose, layers, .. } = &gameplay.level()[id];
        // No friction of its own, so that each piece's profile decides.
        let tiles = LevelTiles {
            def_digest: *def_digest,
            in_space: self.space.add_static(Object::Level(id), shape, pose, Surface::default(), *layers),
            in_bare_level: self.bare_level.add_static(id, shape, pose, Surface::default(), *layers),
        };
        if let Some(replaced) = self.level.insert(id, tiles) {
            self.remove_tiles(replaced);
        }
    }

    pub(super) fn remove_level(&mut self, id: LevelId, unloaded: bool, outbox: &mut Outbox) {
        let tiles = self.level.remove(&id).unwrap_or_default();
        if unloaded {
            self.freeze_what_lies_on(&tiles.in_space, outbox);
        } else {
            self.thaw_what_rests_on(Object::Level(id), outbox);
        }
        self.remove_tiles(tiles);
    }

    fn remove_tiles(&mut self, tiles: LevelTiles) {
        for tile in tiles.in_space {
            self.space.remove(tile);
        }
        for tile in tiles.in_bare_level {
            self.bare_level.remove(tile);
        }
    }
}
