//! A server's end of one connection.

use std::collections::BTreeMap;

use sdf_core::{Result, check};

use super::endpoint::{BEHIND, Endpoint};
use super::packet::{Down, MAX_VIEWERS, Packet, Up, Wish, refusal};
use super::sampler::Sampler;
use super::samples::Samples;
use super::stream::Outgoing;
use super::welcome::Welcome;
use crate::api::{ConnectionDef, ConnectionInfo, ConnectionState, Object, Settings};
use crate::cosmetic::Viewers;
use crate::state::Gameplay;

/// A client is given up on, and sent the state anew, once the entries that wait for it would take this many seconds.
const MAX_BACKLOG: u64 = 10;
/// Or once they take this many bytes, whatever its budget is and they are.
const MAX_BACKLOG_BYTES: u64 = 64 << 20;
/// The least and the most seconds that must pass between two welcomes. Each costs a look at the whole world, so the wait
/// doubles for a client that keeps needing them.
const WELCOME_INTERVAL: [f64; 2] = [1.0, 16.0];
/// A client's stream holds one message, of at most this many bytes: a digest for each level shape and group of props.
const MAX_OFFER: usize = 10 << 20;
/// A server that stays on one tick for this many seconds is paused.
const PAUSE: f64 = 0.5;
/// When both want more than a packet has, poses get one part in this many. They are of no use until the entries arrive.
const POSES_SHARE: usize = 4;

#[derive(Clone)]
pub(crate) struct Feed {
    endpoint: Endpoint,
    bytes_per_second: u64,
    /// The digests of what the client has placed, once they have arrived.
    offer: Option<Vec<u64>>,
    /// 0 until the first welcome.
    epoch: u32,
    /// The bytes that this epoch's welcome takes at the start of the stream, and when it was made.
    welcome_length: u64,
    welcomed_at: Option<f64>,
    /// In seconds.
    welcome_interval: f64,
    /// How many of the bytes that wait are level shapes.
    shape_bytes: u64,
    /// Whether the stream has all entries since its welcome.
    is_whole: bool,
    wish: Wish,
    sampler: Sampler,
    /// The tick of the last packets, and the times of the first and the last that were taken on it.
    last_tick: (u64, [f64; 2]),
}

impl Feed {
    pub(crate) fn new(def: ConnectionDef, settings: &Settings) -> Self {
        Self {
            endpoint: Endpoint::new(def, settings),
            bytes_per_second: def.bytes_per_second.into(),
            offer: None,
            epoch: 0,
            welcome_length: 0,
            welcomed_at: None,
            welcome_interval: WELCOME_INTERVAL[0],
            shape_bytes: 0,
            is_whole: false,
            wish: Wish::Nothing,
            sampler: Sampler::default(),
            last_tick: (0, [0.0; 2]),
        }
    }

    /// Adds a batch of entries to the stream, unless the client is so far behind that it is better off with a welcome.
    pub(super) fn push(&mut self, message: &[u8]) {
        let waiting = self.entries_waiting();
        self.shape_bytes = self.shape_bytes.min(waiting);
        // A welcome would hold those shapes too. As much again may pile up behind anything large.
        let most = (MAX_BACKLOG * self.bytes_per_second).max(self.welcome_length) + 2 * self.shape_bytes;
        self.is_whole &= waiting <= most.min(MAX_BACKLOG_BYTES);
        if self.is_whole {
            self.endpoint.outgoing.push(message);
        }
    }

    /// The same for the one entry that adds a level shape.
    pub(super) fn push_shape(&mut self, message: &[u8]) {
        self.push(message);
        self.shape_bytes += message.len() as u64;
    }

    /// Whether the client has placed the level shape that has this digest.
    pub(super) fn has_placed(&self, digest: u64) -> bool {
        self.offer.as_ref().is_some_and(|offer| offer.contains(&digest))
    }

    /// In bytes.
    fn entries_waiting(&self) -> u64 {
        self.endpoint.outgoing.end() - self.endpoint.outgoing.acknowledged().max(self.welcome_length)
    }

    fn has_welcome_arrived(&self) -> bool {
        self.endpoint.outgoing.acknowledged() >= self.welcome_length
    }

    pub(super) fn is_paused_at(&self, tick: u64) -> bool {
        let (last_tick, [first, last]) = self.last_tick;
        last_tick == tick && last - first >= PAUSE
    }

    pub(crate) fn receive(&mut self, bytes: &[u8]) -> Result<()> {
        let packet: Packet<Up> = self.endpoint.open(bytes)?;
        let Endpoint { outgoing, incoming, .. } = &mut self.endpoint;
        let (is_of_this_epoch, Up { wish, viewers }) = (packet.epoch == self.epoch, &packet.body);
        let is_valid = packet.epoch <= self.epoch
            && (!is_of_this_epoch || outgoing.allows(&packet.ack))
            && packet.segments.iter().all(|segment| incoming.allows(segment, MAX_OFFER))
            && viewers.len() <= MAX_VIEWERS
            && viewers.iter().all(|place| check::vector("viewers", place).is_ok());
        if !is_valid {
            return Err(refusal());
        }
        if is_of_this_epoch {
            outgoing.acknowledge(&packet.ack);
        }
        for segment in &packet.segments {
            incoming.accept(segment);
        }
        if let Some(message) = incoming.take_messages().first() {
            self.offer.get_or_insert_with(|| {
                message.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
            });
        }
        if self.endpoint.hear(&packet) {
            self.sampler.viewers = Viewers(viewers.clone());
            self.wish = if is_of_this_epoch { *wish } else { Wish::Nothing };
        }
        Ok(())
    }

    /// All entries up to now must have been pushed. Each `moving` object has the moment when it set off.
    pub(super) fn take_packets(
        &mut self,
        now: f64,
        gameplay: &Gameplay,
        moving: &BTreeMap<Object, u64>,
    ) -> Vec<Vec<u8>> {
        let now = self.endpoint.read_clock(now);
        self.welcome_if_due(now, gameplay);
        let (tick, length) = (gameplay.tick(), self.is_whole.then(|| self.endpoint.outgoing.end()));
        let (last_tick, [first, _]) = self.last_tick;
        self.last_tick = (tick, [if last_tick == tick { first } else { now }, now]);
        let can_use_poses = self.is_whole && self.has_welcome_arrived();
        let mut candidates =
            if can_use_poses { self.sampler.candidates(gameplay, moving) } else { Vec::new() };

        let mut packets = Vec::new();
        while let Some((mut packet, mut room)) =
            self.endpoint.begin(self.epoch, Down { tick, length, samples: Samples::default() })
        {
            let for_poses = (candidates.len() * Samples::USUAL_BYTES).min(room / POSES_SHARE);
            room -= self.endpoint.add_segments(&mut packet, room - for_poses);
            let (samples, bytes) = self.sampler.take(&mut candidates, room, tick);
            packet.body.samples = samples;
            self.endpoint.add_copies(&mut packet, room - bytes);
            // The first goes even if it is empty, since it tells the time and what has been heard.
            if bytes == 0 && packet.segments.is_empty() && !packets.is_empty() {
                break;
            }
            packets.push(self.endpoint.finish(&packet));
        }
        packets
    }

    /// A welcome that is on its way is given up only if the client asks, or a slow client would never get any.
    fn welcome_if_due(&mut self, now: f64, gameplay: &Gameplay) {
        let is_needed = self.wish != Wish::Nothing || (!self.is_whole && self.has_welcome_arrived());
        let is_time = self.welcomed_at.is_none_or(|then| now - then >= self.welcome_interval);
        let Some(offer) = self.offer.as_mut().filter(|_| is_needed && is_time && self.endpoint.is_heard())
        else {
            return;
        };
        if self.wish == Wish::WholeWelcome {
            offer.clear();
        }
        self.endpoint.outgoing = Outgoing::default();
        self.endpoint.outgoing.push(&Welcome::encode(gameplay, offer));
        self.epoch += 1;
        let [least, most] = WELCOME_INTERVAL;
        let is_soon = self.welcomed_at.is_some_and(|then| now - then < 2.0 * most);
        self.welcome_interval = if is_soon { (2.0 * self.welcome_interval).min(most) } else { least };
        (self.welcome_length, self.welcomed_at) = (self.endpoint.outgoing.end(), Some(now));
        (self.is_whole, self.wish) = (true, Wish::Nothing);
    }

    pub(crate) fn info(&self) -> ConnectionInfo {
        let mut info = ConnectionInfo { restarts: self.epoch.saturating_sub(1), ..self.endpoint.info() };
        let backlog_seconds = self.entries_waiting() as f32 / self.bytes_per_second as f32;
        if self.epoch == 0 || (self.epoch == 1 && !self.has_welcome_arrived()) {
            info.state = ConnectionState::Joining;
        } else if !self.is_whole || !self.has_welcome_arrived() || backlog_seconds - info.round_trip > BEHIND
        {
            info.state = ConnectionState::Behind;
        }
        info
    }
}
