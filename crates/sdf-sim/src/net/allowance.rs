//! How many bytes one end may send now.

use std::collections::VecDeque;

use crate::api::ConnectionDef;

/// In seconds. The little more keeps rounding from letting two bursts into one second.
const SECOND: f64 = 1.001;

/// A packet waits until there are this many bytes for it, or a small budget would go on headers alone.
pub(super) const WORTH_SENDING: usize = 200;
/// Credit that is not spent is kept for up to this many seconds. A burst makes a silence as long a second later.
const SAVINGS: f64 = 0.05;

#[derive(Clone)]
pub(super) struct Allowance {
    def: ConnectionDef,
    /// It grows evenly, so that the bytes of a second are spread over it.
    credit: f64,
    /// When each packet of the last second was sent, and its length.
    recent: VecDeque<(f64, usize)>,
    /// Their sum.
    recent_bytes: usize,
}

impl Allowance {
    pub(super) fn new(def: ConnectionDef) -> Self {
        Self { def, credit: savings(def), recent: VecDeque::new(), recent_bytes: 0 }
    }

    /// `elapsed` seconds have passed, and it is `now`.
    pub(super) fn pass_time(&mut self, elapsed: f64, now: f64) {
        self.credit = self.credit.min(savings(self.def)) + elapsed * f64::from(self.def.bytes_per_second);
        while let Some((_, bytes)) = self.recent.pop_front_if(|(sent_at, _)| now - *sent_at > SECOND) {
            self.recent_bytes -= bytes;
        }
    }

    /// The most bytes that the next packet may have.
    pub(super) fn room(&self) -> usize {
        let of_this_second = self.def.bytes_per_second as usize - self.recent_bytes;
        of_this_second.min(self.credit as usize).min(self.def.packet_bytes as usize)
    }

    pub(super) fn spend(&mut self, bytes: usize, now: f64) {
        debug_assert!(bytes <= self.room(), "a packet is filled only as far as there is room");
        self.credit -= bytes as f64;
        self.recent.push_back((now, bytes));
        self.recent_bytes += bytes;
    }
}

/// The most credit that is kept, in bytes.
fn savings(def: ConnectionDef) -> f64 {
    (SAVINGS * f64::from(def.bytes_per_second)).max(WORTH_SENDING as f64)
}
