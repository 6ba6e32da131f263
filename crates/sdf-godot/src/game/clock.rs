//! Godot slows time by shortening its physics frames, and a world's ticks are all of one length.

/// The most ticks in one of Godot's frames. Time that goes faster than that is dropped.
const MOST_TICKS: f64 = 8.0;

#[derive(Default)]
pub struct Clock {
    /// The part of a tick that has passed, and has not been simulated.
    owed: f64,
    /// The length of the last frame, in ticks.
    frame: f64,
}

impl Clock {
    /// The number of ticks to simulate in a frame that is this many long. At the usual speed that is exactly 1.
    pub fn advance(&mut self, frame: f64) -> u32 {
        self.frame = if frame.is_finite() { frame.clamp(0.0, MOST_TICKS) } else { 0.0 };
        let due = self.owed + self.frame;
        self.owed = if self.frame >= 1.0 && self.frame.fract() == 0.0 { 0.0 } else { due.fract() };
        due as u32
    }

    /// How far through the last tick things are shown, when Godot is `fraction` of the way through its frame.
    pub fn share(&self, fraction: f32) -> f32 {
        if self.frame >= 1.0 {
            fraction
        } else {
            (self.owed + self.frame * f64::from(fraction)).min(1.0) as f32
        }
    }
}
