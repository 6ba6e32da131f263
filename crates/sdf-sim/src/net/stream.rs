//! A reliable stream of messages, cut into segments that may be lost, repeated or out of order.

use std::collections::VecDeque;
use std::ops::Range;

use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rangemap::RangeSet;
use serde::{Deserialize, Serialize};

use crate::collections::encode;

/// No byte is sent that lies this far past the first one that has not been acknowledged.
const WINDOW: u64 = 1 << 20;
/// The most runs of bytes past a gap that an acknowledgement names. Later ones are sent again for nothing.
const MAX_RUNS: usize = 12;
/// Spare room repeats a segment once it is this many seconds old, so that one burst of loss seldom takes both.
const COPY_DELAY: f64 = 0.03;
/// The most bytes in a message, before or after it is compressed.
pub(super) const MAX_MESSAGE: usize = 1 << 30;

/// A message grows to at most this many bytes as it is inflated, and this many more for each of its own. So a forged
/// one cannot ask for far more memory than it took to send.
const INFLATION: [usize; 2] = [1 << 18, 32];

pub(super) fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut message = compress_to_vec(bytes, CompressionLevel::DefaultLevel as u8);
    // What follows the end of the compressed data is not read.
    let least = bytes.len().saturating_sub(INFLATION[0]).div_ceil(INFLATION[1]);
    message.resize(message.len().max(least), 0);
    message
}

pub(super) fn inflate(message: &[u8]) -> Option<Vec<u8>> {
    let most = message.len().saturating_mul(INFLATION[1]).saturating_add(INFLATION[0]);
    decompress_to_vec_with_limit(message, most.min(MAX_MESSAGE)).ok()
}

#[derive(Serialize, Deserialize)]
pub(super) struct Segment {
    /// In the stream.
    offset: u64,
    pub(super) bytes: Vec<u8>,
}

impl Segment {
    /// The most that its offset and its length take.
    pub(super) const OVERHEAD: usize = 9;

    fn range(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(self.bytes.len() as u64)
    }
}

/// Which bytes have arrived.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ack {
    /// All before this.
    unbroken: u64,
    /// After that, by turns, how many have not and how many have.
    runs: Vec<[u32; 2]>,
}

impl Ack {
    fn ranges(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        let later = self.runs.iter().scan(self.unbroken, |end, &[gap, length]| {
            let start = end.saturating_add(gap.into());
            *end = start.saturating_add(length.into());
            Some(start..*end)
        });
        std::iter::once(0..self.unbroken).chain(later)
    }
}

#[derive(Clone, Default)]
pub(super) struct Outgoing {
    /// From the first that has not been acknowledged, which is at `start` in the stream.
    bytes: VecDeque<u8>,
    start: u64,
    /// The first byte that has never been sent.
    sent: u64,
    /// The segments that have been sent and not acknowledged, in order.
    flying: VecDeque<Flight>,
}

#[derive(Clone)]
struct Flight {
    range: Range<u64>,
    /// In seconds.
    sent_at: f64,
    is_copied: bool,
}

impl Outgoing {
    pub(super) fn push(&mut self, message: &[u8]) {
        self.bytes.extend(encode(&message));
    }

    /// How many bytes have been pushed.
    pub(super) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// How many have been acknowledged, with none missing among them.
    pub(super) fn acknowledged(&self) -> u64 {
        self.start
    }

    /// Whether it names only bytes that have been sent.
    pub(super) fn allows(&self, ack: &Ack) -> bool {
        ack.runs.len() <= MAX_RUNS && ack.ranges().all(|range| range.end <= self.sent)
    }

    pub(super) fn acknowledge(&mut self, ack: &Ack) {
        for Range { start, end } in ack.ranges() {
            self.flying.retain(|flight| flight.range.start < start || end < flight.range.end);
        }
        let start = self.flying.front().map_or(self.sent, |flight| flight.range.start);
        self.bytes.drain(..(start - self.start) as usize);
        self.start = start;
        if self.bytes.is_empty() {
            // A large state would else keep its memory for as long as the connection lasts.
            self.bytes = VecDeque::new();
        }
    }

    /// Up to `room` bytes: of what has gone unacknowledged for `timeout` seconds, or else of what has never been sent.
    pub(super) fn next(&mut self, room: usize, now: f64, timeout: f64) -> Option<Segment> {
        if let Some(lost) = self.flying.iter().position(|flight| now - flight.sent_at >= timeout) {
            let flight = self.cut(lost, room);
            (flight.sent_at, flight.is_copied) = (now, false);
            let range = flight.range.clone();
            return Some(self.segment(range));
        }
        let range = self.sent..self.end().min(self.sent + room as u64).min(self.start + WINDOW);
        if range.is_empty() {
            return None;
        }
        self.sent = range.end;
        self.flying.push_back(Flight { range: range.clone(), sent_at: now, is_copied: false });
        Some(self.segment(range))
    }

    /// Up to `room` bytes that may not be lost at all. If they are, this saves the wait of a round trip.
    pub(super) fn copy(&mut self, room: usize, now: f64) -> Option<Segment> {
        let first =
            self.flying.iter().position(|flight| !flight.is_copied && now - flight.sent_at >= COPY_DELAY)?;
        let flight = self.cut(first, room);
        flight.is_copied = true;
        let range = flight.range.clone();
        Some(self.segment(range))
    }

    /// Makes two of the flight at `place` if it has more than `room` bytes, and returns the first.
    fn cut(&mut self, place: usize, room: usize) -> &mut Flight {
        let Range { start, end } = self.flying[place].range;
        let middle = start + room as u64;
        if middle < end {
            self.flying.insert(place + 1, Flight { range: middle..end, ..self.flying[place] });
            self.flying[place].range.end = middle;
        }
        &mut self.flying[place]
    }

    fn segment(&self, Range { start, end }: Range<u64>) -> Segment {
        let bytes = self.bytes.range((start - self.start) as usize..(end - self.start) as usize);
        Segment { offset: start, bytes: bytes.copied().collect() }
    }
}

#[derive(Clone, Default)]
pub(super) struct Incoming {
    /// From the start of the first message that has not been taken, which is at `start` in the stream. Gaps are zeros.
    bytes: Vec<u8>,
    start: u64,
    arrived: RangeSet<u64>,
}

impl Incoming {
    /// How many bytes have arrived, with none missing among them.
    pub(super) fn unbroken(&self) -> u64 {
        self.arrived.get(&0).map_or(0, |range| range.end)
    }

    /// Whether a sender could have sent it, if no message has more than `longest` bytes.
    pub(super) fn allows(&self, segment: &Segment, longest: usize) -> bool {
        segment.range().end <= (self.unbroken() + WINDOW).min(self.start + longest as u64 + WINDOW)
    }

    pub(super) fn accept(&mut self, segment: &Segment) {
        let Range { start, end } = segment.range();
        let first = start.max(self.unbroken());
        if first < end {
            let [from, to] = [first, end].map(|offset| (offset - self.start) as usize);
            self.bytes.resize(self.bytes.len().max(to), 0);
            self.bytes[from..to].copy_from_slice(&segment.bytes[(first - start) as usize..]);
            self.arrived.insert(first..end);
        }
    }

    pub(super) fn ack(&self) -> Ack {
        let unbroken = self.unbroken();
        let later = self.arrived.iter().filter(|range| range.start > 0).take(MAX_RUNS);
        let runs = later.scan(unbroken, |end, range| {
            let gap = range.start - std::mem::replace(end, range.end);
            Some([gap as u32, (range.end - range.start) as u32])
        });
        Ack { unbroken, runs: runs.collect() }
    }

    /// The messages that have arrived whole.
    pub(super) fn take_messages(&mut self) -> Vec<Vec<u8>> {
        let whole = (self.unbroken() - self.start) as usize;
        let (mut messages, mut rest) = (Vec::new(), &self.bytes[..whole]);
        while let Ok((message, after)) = postcard::take_from_bytes::<&[u8]>(rest) {
            messages.push(message.to_vec());
            rest = after;
        }
        let taken = whole - rest.len();
        if taken > 0 {
            self.bytes = self.bytes.split_off(taken);
            self.start += taken as u64;
        }
        messages
    }
}

#[cfg(test)]
mod tests {
    use sdf_core::{Purpose, Random};

    use super::*;

    #[test]
    fn what_compresses_too_well_is_padded_and_is_refused_without_that() {
        let zeros = vec![0; 4 << 20];
        let message = deflate(&zeros);
        assert!(inflate(&message) == Some(zeros) && inflate(&message[..message.len() / 2]).is_none());
    }

    #[test]
    fn messages_arrive_once_and_in_order_whatever_happens_to_segments_and_acks() {
        let mut random = Random::new(1, Purpose::Pattern, [0, 0]);
        let messages = Vec::from_iter((0..200).map(|number| vec![number as u8; random.index(900)]));
        let (mut outgoing, mut incoming) = (Outgoing::default(), Incoming::default());
        messages.iter().for_each(|message| outgoing.push(message));
        let (mut segments, mut acks, mut taken) = (Vec::new(), Vec::new(), Vec::new());
        for step in 0..5000 {
            let (now, room) = (f64::from(step) / 60.0, 1 + random.index(300));
            segments.extend(outgoing.next(room, now, 0.3).into_iter().chain(outgoing.copy(room, now)));
            while segments.len() > 8 {
                let segment = segments.swap_remove(random.index(segments.len()));
                assert!(segment.bytes.len() <= 300 && incoming.allows(&segment, 1000));
                if random.index(2) == 0 {
                    incoming.accept(&segment);
                }
            }
            taken.extend(incoming.take_messages());
            acks.push(incoming.ack());
            if acks.len() > 8 {
                let ack = acks.swap_remove(random.index(acks.len()));
                assert!(outgoing.allows(&ack));
                outgoing.acknowledge(&ack);
            }
        }
        assert_eq!(taken, messages);
        assert!(outgoing.acknowledged() == outgoing.end() && incoming.bytes.is_empty());
    }
}
