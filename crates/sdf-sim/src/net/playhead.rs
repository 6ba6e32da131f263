//! The moment of the server's game that a client shows.
//!
//! It never passes the tick up to which all entries have arrived, and trails that by enough to ride out late packets.
//! When entries come more slowly than they were made, the whole world slows down with them, and later catches up.

/// It trails by the longest recent wait for a later tick. It keeps this share of that in reserve, and slows down as
/// that is used up.
const RESERVE: f64 = 0.5;
/// In seconds. A longer wait is an outage, which no delay should be made to cover.
const LONGEST_WAIT: f64 = 0.4;
/// The longest wait is forgotten over about this many seconds.
const MEMORY: f64 = 3.0;
/// An error in its delay is made good over about this many seconds.
const EASING: f64 = 1.0;
/// Its pace is within these multiples of the true one, until it has nothing left to play.
const SLOWEST: f64 = 0.25;
const FASTEST: f64 = 1.2;
/// It skips ahead if it is this many seconds late.
const MAX_LATENESS: f64 = 2.5;

#[derive(Clone)]
pub(super) struct Playhead {
    /// In steps of the server's physics.
    pub(super) moment: f64,
    /// Where it last skipped to.
    pub(super) skipped_to: f64,
    limit: u64,
    /// In steps of the client: since the limit last rose, and the longest such wait of late.
    waited: f64,
    longest_wait: f64,
}

impl Playhead {
    pub(super) fn new(tick: u64) -> Self {
        Self { moment: tick as f64, skipped_to: tick as f64, limit: tick, waited: 0.0, longest_wait: 0.0 }
    }

    /// Moves on by one step of the client's, but not past `limit`. If all `is_quiet` up to there, a skip cannot be seen.
    pub(super) fn advance(&mut self, limit: u64, is_quiet: bool, tick_rate: f64) {
        self.waited += 1.0;
        self.longest_wait *= 1.0 - 1.0 / (MEMORY * tick_rate);
        if limit > self.limit {
            self.longest_wait = self.longest_wait.max(self.waited.min(LONGEST_WAIT * tick_rate));
            (self.limit, self.waited) = (limit, 0.0);
        }
        let (limit, reserve) = (self.limit as f64, (RESERVE * self.longest_wait).max(1.0));
        // The server has most likely gone on since it was last heard.
        let wanted = limit - reserve - (self.longest_wait - self.waited).max(0.0);
        let lateness = wanted - (self.moment + 1.0);
        if lateness > MAX_LATENESS * tick_rate {
            (self.moment, self.skipped_to) = (wanted, wanted);
        } else if is_quiet && lateness > reserve {
            self.moment = wanted - reserve + 1.0;
        } else {
            let pace = (1.0 + lateness / (EASING * tick_rate)).min((limit - self.moment) / reserve);
            self.moment = (self.moment + pace.clamp(SLOWEST, FASTEST)).min(limit);
        }
    }
}
