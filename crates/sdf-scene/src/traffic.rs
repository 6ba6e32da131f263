//! Plays a scene on a server, for one client over a bad network, and measures what that takes.

use sdf_core::{Purpose, Random, Result};
use sdf_sim::{Authority, ConnectionDef, ConnectionId, ConnectionState, DebrisMode, Event, World};

use crate::Scene;
use crate::report::Traffic;
use crate::run::RunOptions;

const ID: ConnectionId = ConnectionId(0);
/// Each way, in seconds.
const DELAY: [f64; 2] = [0.1, 0.2];
/// Both ends send on every second tick.
const TICKS_PER_SEND: u64 = 2;
/// The client has this many seconds to join, and as many to catch up at the end.
const PATIENCE: f64 = 120.0;

struct Network {
    server: World,
    client: World,
    /// The share of packets that are lost.
    loss: f64,
    random: Random,
    frame: u64,
    /// Each with the time at which it arrives, and whether it is for the client.
    flying: Vec<(f64, bool, Vec<u8>)>,
    /// When the server sent each packet, and its length.
    sent: Vec<(f64, usize)>,
    heard: Vec<Event>,
    worst_lag: f32,
}

impl Scene {
    /// Plays it for so many `ticks` to a client that loses this share of its packets.
    pub fn traffic(&self, ticks: u64, loss: f64) -> Result<Traffic> {
        let options = RunOptions { debris: Some(DebrisMode::Off), ..RunOptions::default() };
        let (server, assets) = self.empty_world(&options, Authority::Server)?;
        let (client, _) = self.empty_world(&options, Authority::Client)?;
        let (random, (flying, sent, heard)) =
            (Random::new(self.settings.seed, Purpose::Probe, [0, 0]), Default::default());
        let mut network =
            Network { server, client, loss, random, frame: 0, flying, sent, heard, worst_lag: 0.0 };

        // The client places the start for itself, and joins before play begins.
        let (placed, mut cues) =
            self.cues.split_at(self.cues.iter().take_while(|cue| cue.tick == 0 && cue.is_placement).count());
        self.play(&mut network.server, placed, &assets, &mut ())?;
        self.play(&mut network.client, placed, &assets, &mut ())?;
        network.server.connect(ID, ConnectionDef::new(0))?;
        network.client.connect(ID, ConnectionDef::new(0))?;
        network.wait_until(|network| {
            network.client.connection(ID).is_ok_and(|info| info.state == ConnectionState::Live)
        })?;
        network.heard.clear();
        network.server.drain_events().for_each(drop);

        let mut told = Vec::new();
        for tick in 0..ticks {
            let due;
            (due, cues) = cues.split_at(cues.partition_point(|cue| cue.tick == tick));
            self.play(&mut network.server, due, &assets, &mut ())?;
            network.server.step();
            told.extend(network.server.drain_events());
            network.frame()?;
        }
        let has_caught_up = network.wait_until(|network| network.client.hash() == network.server.hash())?;

        let Network { client, sent, heard, worst_lag, .. } = network;
        let restarts = client.connection(ID)?.restarts;
        let second_from = |first: usize| {
            sent[first..]
                .iter()
                .take_while(|packet| packet.0 < sent[first].0 + 1.0)
                .map(|packet| packet.1)
                .sum()
        };
        Ok(Traffic {
            agree: has_caught_up && (restarts > 0 || heard == told),
            bytes: sent.iter().map(|(_, length)| length).sum(),
            peak_bytes_per_second: (0..sent.len()).map(second_from).max().unwrap_or(0),
            worst_lag,
            restarts,
        })
    }
}

impl Network {
    fn now(&self) -> f64 {
        self.frame as f64 / f64::from(self.server.settings().tick_rate)
    }

    /// With the server paused. Returns whether it came to that in time.
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<bool> {
        let deadline = self.now() + PATIENCE;
        while !is_done(self) && self.now() < deadline {
            self.frame()?;
        }
        Ok(is_done(self))
    }

    /// Sends and delivers what is due, and steps the client.
    fn frame(&mut self) -> Result<()> {
        let now = self.now();
        if self.frame.is_multiple_of(TICKS_PER_SEND) {
            let (down, up) = (self.server.take_packets(ID, now)?, self.client.take_packets(ID, now)?);
            self.sent.extend(down.iter().map(|packet| (now, packet.len())));
            for (is_down, packets) in [(true, down), (false, up)] {
                for packet in packets {
                    if self.random.between(0.0, 1.0) >= self.loss {
                        self.flying.push((now + self.random.between(DELAY[0], DELAY[1]), is_down, packet));
                    }
                }
            }
        }
        for (_, is_down, packet) in self.flying.extract_if(.., |(due, ..)| *due <= now) {
            if is_down { &mut self.client } else { &mut self.server }.receive_packet(ID, &packet)?;
        }
        self.client.step();
        self.heard.extend(self.client.drain_events());
        self.worst_lag = self.worst_lag.max(self.client.connection(ID)?.lag);
        self.frame += 1;
        Ok(())
    }
}
