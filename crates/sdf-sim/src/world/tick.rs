//! The order of a tick.

use tracing::info_span;

use super::facade::World;
use super::observers::Observers;
use crate::net::Stage;
use crate::rules;

impl World {
    /// Advances one fixed tick. A client plays what its connection has brought, if it has one, and moves debris.
    ///
    /// It and its phases are `tracing` spans, as is each command.
    pub fn step(&mut self) {
        let _span = info_span!("step").entered();
        self.journal.outbox.keep_short(self.gameplay.tick(), self.gameplay.settings());
        if self.client.is_some() {
            return self.step_client();
        }
        if self.gameplay.is_at_rest() && self.observers.debris.is_at_rest() {
            self.journal.moved.clear();
        } else {
            self.simulate();
        }
        self.gameplay.end_tick();
        if let Some(server) = &mut self.observers.server {
            server.end_tick(&self.gameplay);
        }
        self.observers.debris.end_tick(self.gameplay.tick());
        self.observers.effects.end_tick();
        if let Some(recorder) = &mut self.recorder {
            recorder.tick(&self.gameplay);
        }
    }

    fn simulate(&mut self) {
        // After a rollback, debris takes in how the ticks that it sat out came out.
        if !self.observers.debris.is_ahead_of(&self.gameplay) {
            self.observers.effects.catch_up(&self.gameplay, &mut self.journal.outbox);
        }
        self.observers.debris.catch_up(&self.gameplay, &mut self.journal.outbox);

        // What breaks without the solver breaks first, so that the solver does not stop a body against it.
        rules::burn_fuses(&mut self.context());
        info_span!("structures").in_scope(|| rules::bear_loads(&mut self.context()));
        info_span!("sweeps").in_scope(|| rules::strike_what_is_in_the_way(&mut self.context()));
        self.present_changes();

        // Gameplay moves before debris, which it pushes.
        let Self { gameplay, journal, observers: Observers { effects, debris, server }, workers, .. } = self;
        let consequences =
            info_span!("gameplay_physics").in_scope(|| gameplay.step_physics(journal, workers));
        if let Some(server) = server {
            server.note_step(journal.moved.iter().map(|(object, _)| *object), gameplay);
        }
        if !debris.is_ahead_of(gameplay) {
            debris.step(gameplay, journal, effects, workers);
        }

        // Landings come last, so that their pieces start from where the step left the prop.
        for consequence in consequences {
            info_span!("landings").in_scope(|| rules::act_on(&mut self.context(), consequence));
            self.present_changes();
        }
    }

    fn step_client(&mut self) {
        if let Self { gameplay, journal, observers, receiver: Some(receiver), .. } = self {
            receiver.step(&mut Stage { gameplay, journal, audience: observers });
        }
        let Self { gameplay, journal, observers: Observers { effects, debris, .. }, workers, .. } = self;
        journal.keep_first_moves();
        debris.step(gameplay, journal, effects, workers);
        journal.moved.clear();
        debris.end_tick(debris.tick() + 1);
        effects.end_tick();
    }
}
