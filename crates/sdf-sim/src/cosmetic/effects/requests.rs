//! Which changes ask for a sound, an effect or a decal, and the budgets of those requests.

use std::collections::BTreeMap;

use sdf_core::{AudioRequest, Cue, Hit, PropId, Purpose, Request, VfxRequest};

use super::decals::Decals;
use super::glass::{DoubtfulGlass, announce_crack, announce_glass};
use super::occasion::Occasion;
use crate::api::{CosmeticKind, EventKind, RequestStatistics, Statistics};
use crate::state::change::{Broke, Crumbled, Despawned, HitTaken, Loaded, Lost, Notice, Noticed, Reset};
use crate::state::{Change, Gameplay, Outbox};

#[derive(Clone, Default)]
pub(crate) struct Effects {
    /// By channel.
    statistics: [RequestStatistics; 2],
    pub(crate) last_audio: Option<AudioRequest>,
    pub(crate) last_vfx: Option<VfxRequest>,
    /// By channel, the first tick at which a prop's debris may be heard or seen to strike again.
    quiet_until: BTreeMap<PropId, [u64; 2]>,
    custom_requests: u32,
    decals: Decals,
    doubtful_glass: DoubtfulGlass,
}

#[derive(Clone, Copy)]
pub(crate) enum Channel {
    Audio,
    Vfx,
}

pub(crate) const CHANNELS: [Channel; 2] = [Channel::Audio, Channel::Vfx];

impl Effects {
    /// A load resets a prop on its way to the saved state, so its decals go before the host hears of the load.
    pub(crate) fn before_change(&mut self, change: &Change, gameplay: &Gameplay, outbox: &mut Outbox) {
        if let Change::Loaded(Loaded { prop, resets: true, .. }) = change {
            self.forget(*prop, gameplay, outbox);
        }
    }

    /// Takes in a change that gameplay has just applied.
    pub(crate) fn after_change(&mut self, change: &Change, gameplay: &Gameplay, outbox: &mut Outbox) {
        match change {
            Change::HitTaken(HitTaken { prop, hit, fatal, .. }) => {
                let occasion = Occasion::of_hit(gameplay, *prop, hit);
                let cues = gameplay.props()[*prop].prototype.rules.impact_cues(hit);
                for (channel, cue) in CHANNELS.into_iter().zip(cues) {
                    self.request(channel, cue, occasion, gameplay, outbox);
                }
                if !fatal {
                    self.decals.add(occasion, gameplay, outbox);
                }
            }
            Change::Noticed(Noticed { prop, notice: notice @ Notice::Rejected(reason, hit) })
                if reason.has_landed()
                    && gameplay.props()[*prop].prototype.profile().enable_rejected_hit_effects =>
            {
                // Counted down from the top, so as to share no id with a valid hit.
                let rejections =
                    gameplay.props()[*prop].events_sent(EventKind::from(notice.clone()).number());
                let occasion = Occasion { ordinal: !rejections, ..Occasion::of_hit(gameplay, *prop, hit) };
                for channel in CHANNELS {
                    self.request(channel, Cue::LightImpact, occasion, gameplay, outbox);
                }
            }
            // A structure's end has been heard already, in the crumbling that led to it.
            Change::Broke(Broke { prop, .. }) if gameplay.props()[*prop].prototype.is_structure() => {}
            // Chips off a surface are no break, and their hit has been heard.
            Change::Crumbled(Crumbled { plan, .. })
                if plan.chips.iter().any(|chips| !chips.replace_piece) => {}
            Change::Broke(Broke { prop, plan, .. }) | Change::Crumbled(Crumbled { prop, plan }) => {
                self.decals.clear(*prop, gameplay.tick(), outbox);
                if let Some(crack) = &plan.crack {
                    announce_crack(*prop, crack, gameplay, outbox);
                }
                let occasion = Occasion::of_hit(gameplay, *prop, &plan.hit);
                for channel in CHANNELS {
                    self.request(channel, Cue::Break, occasion, gameplay, outbox);
                }
            }
            Change::Loaded(Loaded { prop, state: Some(_), .. }) => announce_glass(*prop, gameplay, outbox),
            Change::Lost(Lost { prop })
            | Change::Reset(Reset { prop })
            | Change::Despawned(Despawned { prop, .. }) => {
                self.forget(*prop, gameplay, outbox);
            }
            _ => {}
        }
    }

    fn forget(&mut self, prop: PropId, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.decals.clear(prop, gameplay.tick(), outbox);
        self.quiet_until.remove(&prop);
    }

    /// For a world that has joined others: its decals go, and the host hears of the glass that is cracked.
    pub(crate) fn start_over(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.decals.clear_all(gameplay.tick(), outbox);
        self.quiet_until.clear();
        for (id, _) in gameplay.props().iter() {
            announce_glass(id, gameplay, outbox);
        }
    }

    /// Call it when `restored` takes the place of `abandoned`.
    pub(crate) fn rewind(&mut self, abandoned: &Gameplay, restored: &Gameplay) {
        self.decals.rewind(restored);
        self.doubtful_glass.rewind(abandoned, restored);
    }

    /// Call it once the ticks that a rollback took back have been simulated again.
    pub(crate) fn catch_up(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.decals.catch_up(gameplay.tick(), outbox);
        self.doubtful_glass.catch_up(gameplay, outbox);
    }

    /// Requests a piece's impact, and starts its prop's cooldown.
    pub(crate) fn debris_impact(
        &mut self,
        channel: Channel,
        occasion: Occasion,
        debris_tick: u64,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        let until = &mut self.quiet_until.entry(occasion.prop).or_default()[channel as usize];
        let cooldown = match channel {
            Channel::Audio => occasion.profile.debris_impact_cooldown,
            Channel::Vfx => occasion.profile.debris_impact_vfx_cooldown,
        };
        *until = debris_tick + gameplay.settings().ticks_lasting(cooldown);
        self.request(channel, Cue::DebrisImpact, occasion, gameplay, outbox);
    }

    /// Whether a prop's debris is within its cooldown.
    pub(crate) fn is_quiet(&self, prop: PropId, channel: Channel, debris_tick: u64) -> bool {
        self.quiet_until.get(&prop).is_some_and(|until| debris_tick < until[channel as usize])
    }

    pub(crate) fn custom(&mut self, prop: PropId, hit: &Hit, gameplay: &Gameplay, outbox: &mut Outbox) {
        let occasion = Occasion { ordinal: self.custom_requests, ..Occasion::of_hit(gameplay, prop, hit) };
        self.custom_requests = self.custom_requests.wrapping_add(1);
        self.request(Channel::Vfx, Cue::Custom, occasion, gameplay, outbox);
    }

    fn request(
        &mut self,
        channel: Channel,
        cue: Cue,
        occasion: Occasion,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        let (profile, budgets) = (occasion.profile, &gameplay.settings().budgets);
        let request =
            |purpose| Request::new(cue, occasion.prop, occasion.hit, occasion.seed(gameplay, purpose, cue));
        let statistics = &mut self.statistics[channel as usize];
        let kind = match channel {
            Channel::Audio if profile.enable_audio_requests => {
                let mut audio = AudioRequest::new(request(Purpose::Audio), profile, occasion.material);
                charge(&mut audio.request, statistics, budgets.built_in_audio_per_tick);
                CosmeticKind::Audio(self.last_audio.insert(audio).clone())
            }
            Channel::Vfx if profile.enable_vfx_requests => {
                let mut vfx = VfxRequest::new(request(Purpose::Vfx), profile);
                charge(&mut vfx.request, statistics, budgets.built_in_vfx_per_tick);
                CosmeticKind::Vfx(self.last_vfx.insert(vfx).clone())
            }
            _ => return,
        };
        outbox.post_cosmetic(gameplay.tick(), (occasion.prop, occasion.life), occasion.ordinal, kind);
    }

    pub(crate) fn keep_to_budgets(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.decals.keep_to_budget(gameplay, outbox);
    }

    pub(crate) fn end_tick(&mut self) {
        for statistics in &mut self.statistics {
            statistics.built_in_attempts_this_tick = 0;
        }
    }

    /// All but those of debris.
    pub(crate) fn statistics(&self) -> Statistics {
        let [audio, vfx] = self.statistics;
        Statistics { audio, vfx, decals: self.decals.statistics(), ..Statistics::default() }
    }

    pub(crate) fn reset_statistics(&mut self) {
        for statistics in &mut self.statistics {
            let built_in_attempts_this_tick = statistics.built_in_attempts_this_tick;
            *statistics = RequestStatistics { built_in_attempts_this_tick, ..RequestStatistics::default() };
        }
        self.decals.reset_statistics();
    }
}

/// Counts the request, and marks it for playback if it has something to play and the budget has room.
fn charge(request: &mut Request, statistics: &mut RequestStatistics, budget: u32) {
    let playable = request.built_in_requested && request.selected_variation_index >= 0;
    request.built_in_attempted = playable && statistics.built_in_attempts_this_tick < budget;
    request.built_in_suppressed = playable && !request.built_in_attempted;
    statistics.requests += 1;
    statistics.built_in_attempts += u64::from(request.built_in_attempted);
    statistics.built_in_attempts_this_tick += u32::from(request.built_in_attempted);
    statistics.built_in_suppressed += u64::from(request.built_in_suppressed);
}
