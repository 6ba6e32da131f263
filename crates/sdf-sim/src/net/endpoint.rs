//! What both ends of a connection do: number packets, time them, keep to a budget, and carry a stream each way.

use std::collections::VecDeque;

use sdf_core::Result;

use super::allowance::{Allowance, WORTH_SENDING};
use super::packet::{Body, Packet, Seal};
use super::stream::{Incoming, Outgoing, Segment};
use crate::api::{ConnectionDef, ConnectionInfo, ConnectionState, Settings};

/// A segment of fewer bytes is not worth its offset.
const SHORTEST_SEGMENT: usize = 16;
/// After a silence of this many seconds only headers are sent, until the other end is heard again.
const PATIENCE: f64 = 2.0;
/// An end is behind once it has heard nothing for this many seconds, or trails by as much.
pub(super) const BEHIND: f32 = 1.0;
/// The round trip that is assumed until one has been timed, in seconds.
const FIRST_GUESS: f64 = 0.3;
/// How much one timing moves the mean round trip and its spread.
const SMOOTHING: f64 = 0.125;
/// A segment is lost if its acknowledgement is later than the mean by this many spreads, and by this many seconds.
const SPREADS: f64 = 2.5;
const MIN_MARGIN: f64 = 0.02;
/// The most packets that wait to be timed: several seconds' worth.
const MAX_TIMED: usize = 512;

#[derive(Clone)]
pub(super) struct Endpoint {
    seal: Seal,
    allowance: Allowance,
    pub(super) outgoing: Outgoing,
    pub(super) incoming: Incoming,
    /// The host's clock at its last call, and this end's own, which never goes back. In seconds.
    host_time: Option<f64>,
    now: f64,
    /// The number of the last packet sent, and the highest received.
    number: u64,
    heard: u64,
    /// The highest number that the other end has received.
    answered: u64,
    /// When a new packet last came. It is `None` if that was since the clock was last read.
    heard_at: Option<f64>,
    /// The number of each packet that has not been answered, and when it was sent.
    timed: VecDeque<(u64, f64)>,
    /// The mean, and the mean distance from it.
    round_trip: Option<(f64, f64)>,
}

impl Endpoint {
    pub(super) fn new(def: ConnectionDef, settings: &Settings) -> Self {
        Self {
            seal: Seal::new(def.key, settings),
            allowance: Allowance::new(def),
            outgoing: Outgoing::default(),
            incoming: Incoming::default(),
            host_time: None,
            now: 0.0,
            number: 0,
            heard: 0,
            answered: 0,
            heard_at: Some(0.0),
            timed: VecDeque::new(),
            round_trip: None,
        }
    }

    pub(super) fn open<B: Body>(&self, bytes: &[u8]) -> Result<Packet<B>> {
        self.seal.open(bytes)
    }

    /// Notes that a packet has been accepted. Returns whether it is the latest so far.
    pub(super) fn hear<B>(&mut self, packet: &Packet<B>) -> bool {
        let is_latest = packet.number > self.heard;
        if is_latest {
            (self.heard, self.answered, self.heard_at) = (packet.number, packet.heard, None);
        }
        is_latest
    }

    /// Call it before packets are made. It returns this end's own time.
    pub(super) fn read_clock(&mut self, host_time: f64) -> f64 {
        // A day is as good as any longer gap, and keeps the sum exact enough.
        const DAY: f64 = 86_400.0;
        let elapsed =
            self.host_time.replace(host_time).map_or(0.0, |before| (host_time - before).clamp(0.0, DAY));
        self.now += elapsed;
        self.allowance.pass_time(elapsed, self.now);
        self.heard_at.get_or_insert(self.now);
        while let Some((number, sent_at)) = self.timed.pop_front_if(|(number, _)| *number <= self.answered) {
            if number == self.answered {
                let timing = (self.now - sent_at).min(PATIENCE);
                let (mean, spread) = self.round_trip.unwrap_or((timing, timing / 4.0));
                let error = timing - mean;
                self.round_trip =
                    Some((mean + SMOOTHING * error, spread + SMOOTHING * (error.abs() - spread)));
            }
        }
        self.now
    }

    fn silence(&self) -> f64 {
        self.heard_at.map_or(0.0, |heard_at| self.now - heard_at)
    }

    /// Whether the other end seems to be there.
    pub(super) fn is_heard(&self) -> bool {
        self.silence() < PATIENCE
    }

    /// A packet with no segments yet, and the bytes that it may still take. `None` if the budget is spent.
    pub(super) fn begin<B: Body>(&self, epoch: u32, body: B) -> Option<(Packet<B>, usize)> {
        let (number, heard, ack) = (self.number + 1, self.heard, self.incoming.ack());
        let packet = Packet { number, heard, epoch, ack, segments: Vec::new(), body };
        let room = self.allowance.room();
        // Two bytes are kept for the count of the segments to grow by.
        let left = room.checked_sub(Seal::length_of(&packet) + 2).filter(|_| room >= WORTH_SENDING)?;
        Some((packet, if self.is_heard() { left } else { 0 }))
    }

    /// Adds what is lost or new of the stream, in at most `room` bytes. Returns how many it took.
    pub(super) fn add_segments<B>(&mut self, packet: &mut Packet<B>, room: usize) -> usize {
        let (mean, spread) = self.round_trip.unwrap_or((FIRST_GUESS, FIRST_GUESS / 4.0));
        let timeout = mean + (SPREADS * spread).max(MIN_MARGIN);
        fill(packet, room, |room| self.outgoing.next(room, self.now, timeout))
    }

    /// Spends `room` that nothing else needs on second copies.
    pub(super) fn add_copies<B>(&mut self, packet: &mut Packet<B>, room: usize) {
        fill(packet, room, |room| self.outgoing.copy(room, self.now));
    }

    pub(super) fn finish<B: Body>(&mut self, packet: &Packet<B>) -> Vec<u8> {
        let bytes = self.seal.close(packet);
        self.allowance.spend(bytes.len(), self.now);
        self.number = packet.number;
        if self.timed.len() == MAX_TIMED {
            self.timed.pop_front();
        }
        self.timed.push_back((packet.number, self.now));
        bytes
    }

    /// As far as an end that has joined and keeps up would tell it.
    pub(super) fn info(&self) -> ConnectionInfo {
        let silence = self.silence() as f32;
        ConnectionInfo {
            state: if silence > BEHIND { ConnectionState::Behind } else { ConnectionState::Live },
            round_trip: self.round_trip.map_or(0.0, |(mean, _)| mean as f32),
            silence,
            lag: 0.0,
            backlog_bytes: u32::try_from(self.outgoing.end() - self.outgoing.acknowledged())
                .unwrap_or(u32::MAX),
            restarts: 0,
            missing_asset: None,
        }
    }
}

fn fill<B>(packet: &mut Packet<B>, room: usize, mut next: impl FnMut(usize) -> Option<Segment>) -> usize {
    let mut left = room;
    while left >= Segment::OVERHEAD + SHORTEST_SEGMENT
        && let Some(segment) = next(left - Segment::OVERHEAD)
    {
        left -= Segment::OVERHEAD + segment.bytes.len();
        packet.segments.push(segment);
    }
    room - left
}
