//! The parts of a world that follow gameplay's changes, and never affect them.

use crate::cosmetic::{Debris, Effects};
use crate::net::{Audience, Server};
use crate::state::{Change, Gameplay, Journal, Observer, Outbox};

#[derive(Clone)]
pub(super) struct Observers {
    pub(super) effects: Effects,
    pub(super) debris: Debris,
    /// If the world's authority is `server`.
    pub(super) server: Option<Server>,
}

impl Observer for Observers {
    fn before(&mut self, change: &Change, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.effects.before_change(change, gameplay, outbox);
        if let Some(server) = &mut self.server {
            server.before_change(change, gameplay);
        }
    }

    fn after(&mut self, change: Change, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.effects.after_change(&change, gameplay, outbox);
        if let Some(server) = &mut self.server {
            server.after_change(&change, gameplay);
        }
        self.debris.note(change);
    }
}

impl Audience for Observers {
    fn present(&mut self, gameplay: &Gameplay, journal: &mut Journal) {
        self.debris.present_changes(gameplay, journal);
    }

    fn start_over(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.debris.start_over(gameplay, outbox);
        self.effects.start_over(gameplay, outbox);
    }
}
