//! A client's end of its connection.

use sdf_core::{AssetId, ConnectionId, Result, Vec3};

use super::endpoint::{BEHIND, Endpoint};
use super::entry::Stage;
use super::packet::{Down, MAX_VIEWERS, Packet, Up, Wish, refusal};
use super::playback::Playback;
use super::stream::{Incoming, MAX_MESSAGE};
use super::welcome::Welcome;
use crate::api::{ConnectionDef, ConnectionInfo, ConnectionState, MAX_TICK};
use crate::state::{Gameplay, Placement};

#[derive(Clone)]
pub(crate) struct Receiver {
    pub(crate) id: ConnectionId,
    endpoint: Endpoint,
    placement: Placement,
    epoch: u32,
    /// Unless it is nothing, this epoch's stream is of no more use.
    wish: Wish,
    /// This epoch's, from when it has arrived until it is taken in.
    welcome: Option<Box<Welcome>>,
    /// From when that has arrived.
    playback: Option<Playback>,
    /// Whether any welcome has been taken in.
    has_joined: bool,
    /// The latest of the server's ticks that it has heard of.
    newest: u64,
}

impl Receiver {
    pub(crate) fn new(id: ConnectionId, def: ConnectionDef, gameplay: &Gameplay) -> Self {
        let (mut endpoint, placement) = (Endpoint::new(def, gameplay.settings()), Placement::new(gameplay));
        endpoint.outgoing.push(&Vec::from_iter(placement.digests().flat_map(u64::to_le_bytes)));
        Self {
            id,
            endpoint,
            placement,
            epoch: 0,
            wish: Wish::Nothing,
            welcome: None,
            playback: None,
            has_joined: false,
            newest: 0,
        }
    }

    /// Keeps what a packet holds for the steps to come.
    pub(crate) fn receive(&mut self, bytes: &[u8]) -> Result<()> {
        let packet: Packet<Down> = self.endpoint.open(bytes)?;
        let Down { tick, length, samples } = &packet.body;
        let samples = samples.read().ok_or_else(refusal)?;
        let fresh = Incoming::default();
        let incoming = if packet.epoch > self.epoch { &fresh } else { &self.endpoint.incoming };
        let is_valid = *tick < MAX_TICK
            && samples.iter().all(|sample| (1..=*tick).contains(&sample.age))
            && self.endpoint.outgoing.allows(&packet.ack)
            && (packet.epoch < self.epoch
                || packet.segments.iter().all(|segment| incoming.allows(segment, MAX_MESSAGE)));
        if !is_valid {
            return Err(refusal());
        }

        self.endpoint.hear(&packet);
        self.endpoint.outgoing.acknowledge(&packet.ack);
        self.newest = self.newest.max(*tick);
        if packet.epoch > self.epoch {
            (self.epoch, self.endpoint.incoming, self.wish) = (packet.epoch, fresh, Wish::Nothing);
            (self.welcome, self.playback) = (None, None);
        }
        if packet.epoch < self.epoch || self.wish != Wish::Nothing {
            return Ok(());
        }
        for segment in &packet.segments {
            self.endpoint.incoming.accept(segment);
        }
        for message in self.endpoint.incoming.take_messages() {
            if let Err(wish) = self.read(&message) {
                self.give_up(wish);
                break;
            }
        }
        if let Some(playback) = &mut self.playback {
            playback.note_packet(*tick, *length, self.endpoint.incoming.unbroken(), samples);
        }
        Ok(())
    }

    /// An epoch's first message is its welcome, and the others are batches of entries.
    fn read(&mut self, message: &[u8]) -> std::result::Result<(), Wish> {
        if let Some(playback) = &mut self.playback {
            return playback.queue(message).ok_or(Wish::Welcome);
        }
        let welcome = Welcome::decode(message, Some(&self.placement)).ok_or(Wish::WholeWelcome)?;
        self.playback = Some(Playback::new(welcome.tick()));
        self.welcome = Some(Box::new(welcome));
        Ok(())
    }

    fn give_up(&mut self, wish: Wish) {
        (self.wish, self.welcome, self.playback) = (wish, None, None);
    }

    pub(crate) fn take_packets(&mut self, now: f64, viewers: &[Vec3]) -> Vec<Vec<u8>> {
        self.endpoint.read_clock(now);
        let (mut packets, viewers) = (Vec::new(), &viewers[..viewers.len().min(MAX_VIEWERS)]);
        while let Some((mut packet, mut room)) =
            self.endpoint.begin(self.epoch, Up { wish: self.wish, viewers: viewers.to_vec() })
        {
            room -= self.endpoint.add_segments(&mut packet, room);
            self.endpoint.add_copies(&mut packet, room);
            if packet.segments.is_empty() && !packets.is_empty() {
                break;
            }
            packets.push(self.endpoint.finish(&packet));
        }
        packets
    }

    /// Plays one tick's worth of what has arrived.
    pub(crate) fn step(&mut self, stage: &mut Stage) {
        if self.welcome.is_some() && self.missing_asset(stage.gameplay).is_some() {
            return;
        }
        if let Some(welcome) = self.welcome.take() {
            if !welcome.take_in(Some(&self.placement), stage) {
                return self.give_up(Wish::WholeWelcome);
            }
            self.has_joined = true;
        }
        if let Some(playback) = &mut self.playback
            && !playback.step(&self.placement, stage)
        {
            self.give_up(Wish::Welcome);
        }
    }

    fn missing_asset(&self, gameplay: &Gameplay) -> Option<AssetId> {
        let is_missing = |asset: &AssetId| gameplay.catalog().get(*asset).is_err();
        match &self.welcome {
            Some(welcome) => welcome.assets.iter().copied().find(is_missing),
            None => self.playback.as_ref()?.missing_asset(gameplay),
        }
    }

    pub(crate) fn info(&self, gameplay: &Gameplay) -> ConnectionInfo {
        let mut info = self.endpoint.info();
        info.restarts = self.epoch.saturating_sub(1);
        info.missing_asset = self.missing_asset(gameplay);
        if !self.has_joined {
            info.state = ConnectionState::Joining;
            return info;
        }
        info.lag = self.newest.saturating_sub(gameplay.tick()) as f32 * gameplay.settings().step();
        if self.playback.is_none() || info.lag > BEHIND {
            info.state = ConnectionState::Behind;
        }
        info
    }
}
