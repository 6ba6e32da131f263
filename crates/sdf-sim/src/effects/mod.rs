//! Sounds, visual effects and marks. Like debris they follow gameplay's changes, and never affect them.

mod decals;

use std::collections::BTreeMap;

use sdf_core::{AudioRequest, Cue, Hit, PieceId, Profile, PropId, Purpose, Random, Request, VfxRequest};

use crate::gameplay::{Change, Crack, Gameplay};
use crate::outbox::Outbox;
use crate::{CosmeticKind, DebrisMode, RequestStatistics, Statistics};

#[derive(Clone, Default)]
pub(crate) struct Effects {
    /// By channel.
    statistics: [RequestStatistics; 2],
    pub(crate) last_audio: Option<AudioRequest>,
    pub(crate) last_vfx: Option<VfxRequest>,
    /// By channel, the first tick at which a prop's debris may be heard or seen to strike again.
    quiet_until: BTreeMap<PropId, [u64; 2]>,
    custom_requests: u32,
    decals: decals::Decals,
}

#[derive(Clone, Copy)]
pub(crate) enum Channel {
    Audio,
    Vfx,
}

pub(crate) const CHANNELS: [Channel; 2] = [Channel::Audio, Channel::Vfx];

/// What a request is about.
#[derive(Clone, Copy)]
pub(crate) struct Occasion<'a> {
    pub(crate) prop: PropId,
    pub(crate) life: u32,
    /// Tells the occasions of one cue in one life apart, the same way whenever the tick is simulated.
    pub(crate) ordinal: u32,
    pub(crate) profile: &'a Profile,
    pub(crate) hit: &'a Hit,
}

impl<'a> Occasion<'a> {
    /// The prop's latest.
    fn of_hit(gameplay: &'a Gameplay, id: PropId, hit: &'a Hit) -> Self {
        let prop = &gameplay.props[id];
        Self {
            prop: id,
            life: prop.life,
            ordinal: prop.occasions.wrapping_sub(1),
            profile: prop.form.rules.profile(),
            hit,
        }
    }

    fn seed(&self, gameplay: &Gameplay, purpose: Purpose, cue: Cue) -> u32 {
        let random = Random::new(gameplay.settings.seed, purpose, [self.prop.0, self.life.into()]);
        random.for_item((cue as u64) << 32 | u64::from(self.ordinal)).seed()
    }
}

impl Effects {
    /// Takes in a change that gameplay has just applied.
    pub(crate) fn observe(&mut self, change: &Change, gameplay: &Gameplay, outbox: &mut Outbox) {
        match change {
            Change::Struck { prop, hit, fatal, .. } => {
                let occasion = Occasion::of_hit(gameplay, *prop, hit);
                for (channel, cue) in
                    CHANNELS.into_iter().zip(gameplay.props[*prop].form.rules.impact_cues(hit))
                {
                    self.request(channel, cue, occasion, gameplay, outbox);
                }
                if !fatal {
                    self.decals.mark(occasion, gameplay, outbox);
                }
            }
            Change::Broke(prop, _) if gameplay.structures.get(*prop).is_some() => {}
            Change::Broke(prop, plan) | Change::Crumbled(prop, plan) => {
                self.decals.clear(*prop, gameplay.tick, outbox);
                plan.crack.iter().for_each(|crack| announce_shards(*prop, crack, gameplay, outbox));
                for channel in CHANNELS {
                    self.request(
                        channel,
                        Cue::Break,
                        Occasion::of_hit(gameplay, *prop, &plan.hit),
                        gameplay,
                        outbox,
                    );
                }
            }
            Change::Loaded { prop, state: Some(_), .. } => announce_glass(*prop, gameplay, outbox),
            Change::Lost(prop) | Change::Reset(prop) | Change::Despawned { prop, .. } => {
                self.decals.clear(*prop, gameplay.tick, outbox);
                self.quiet_until.remove(prop);
            }
            _ => {}
        }
    }

    /// For a world that has joined others: its marks go, and the host hears of the glass that is cracked.
    pub(crate) fn start_over(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.decals.clear_all(gameplay.tick, outbox);
        self.quiet_until.clear();
        gameplay.props.range(..).for_each(|(id, _)| announce_glass(id, gameplay, outbox));
    }

    /// Requests a piece's impact, unless its prop's cooldown forbids it. Returns whether it did.
    pub(crate) fn debris_impact(
        &mut self,
        channel: Channel,
        occasion: Occasion,
        debris_tick: u64,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) -> bool {
        let until = &mut self.quiet_until.entry(occasion.prop).or_default()[channel as usize];
        if debris_tick < *until {
            return false;
        }
        let cooldown = [occasion.profile.debris_impact_cooldown, occasion.profile.debris_impact_vfx_cooldown]
            [channel as usize];
        *until = debris_tick + gameplay.settings.ticks_lasting(cooldown);
        self.request(channel, Cue::DebrisImpact, occasion, gameplay, outbox);
        true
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
        let (profile, budgets) = (occasion.profile, &gameplay.settings.budgets);
        let request =
            |purpose| Request::new(cue, occasion.prop, occasion.hit, occasion.seed(gameplay, purpose, cue));
        let statistics = &mut self.statistics[channel as usize];
        let kind = match channel {
            Channel::Audio if profile.enable_audio_requests => {
                let mut audio = AudioRequest::new(request(Purpose::Audio), profile);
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
        outbox.post_cosmetic(gameplay.tick, (occasion.prop, occasion.life), occasion.ordinal, kind);
    }

    pub(crate) fn keep_to_budgets(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        self.decals.keep_to_budget(gameplay, outbox);
    }

    pub(crate) fn end_tick(&mut self) {
        self.statistics.iter_mut().for_each(|statistics| statistics.built_in_attempts_this_tick = 0);
    }

    /// All but those of debris.
    pub(crate) fn statistics(&self) -> Statistics {
        let [audio, vfx] = self.statistics;
        Statistics { audio, vfx, decals: self.decals.statistics(), ..Statistics::default() }
    }

    pub(crate) fn reset_statistics(&mut self) {
        for statistics in &mut self.statistics {
            (statistics.requests, statistics.built_in_attempts, statistics.built_in_suppressed) = (0, 0, 0);
        }
        self.decals.reset_statistics();
    }
}

fn announce_glass(id: PropId, gameplay: &Gameplay, outbox: &mut Outbox) {
    gameplay.props[id].cracks().iter().for_each(|crack| announce_shards(id, crack, gameplay, outbox));
}

/// Hands the host the meshes that it will draw, and the cracks between them.
fn announce_shards(id: PropId, crack: &Crack, gameplay: &Gameplay, outbox: &mut Outbox) {
    let prop = &gameplay.props[id];
    let mut post = |ordinal, kind| outbox.post_cosmetic(gameplay.tick, (id, prop.life), ordinal, kind);
    for shard in crack.shards.iter().filter(|shard| shard.index >= crack.first_new) {
        let standing = prop.shard(shard.index).is_some();
        if (standing || gameplay.settings.debris != DebrisMode::Off)
            && let Some(built) = shard.built(&prop.form)
        {
            let piece = PieceId { prop: id, life: prop.life, index: shard.index };
            post(shard.index, CosmeticKind::ShardMade { piece, geometry: built.piece.clone(), standing });
        }
    }
    post(
        crack.shards.last().map_or(0, |shard| shard.index),
        CosmeticKind::Cracks { pane: crack.pane, lines: crack.lines.clone() },
    );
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
