//! Turns the time between frames into whole ticks.

use super::settings::Settings;

/// A longer frame counts as this many seconds, so that a hitch is not followed by a longer one spent catching up.
const MAX_FRAME: f32 = 0.25;

/// Says how many steps each frame owes. It is the host's: a world knows nothing of real time.
///
/// ```
/// let mut clock = sdf_sim::TickClock::new(&sdf_sim::Settings::default());
/// assert_eq!(clock.advance(0.025), 1);
/// assert!((clock.blend() - 0.5).abs() < 1.0e-4);
/// ```
#[derive(Clone, Debug)]
pub struct TickClock {
    tick_rate: f64,
    /// The part of a tick that is still owed.
    owed: f64,
    /// The same as the last frame began.
    owed_before: f64,
    /// The length of the last frame, in ticks.
    frame: f64,
}

impl TickClock {
    /// A clock for a world with these settings.
    pub fn new(settings: &Settings) -> Self {
        Self { tick_rate: settings.tick_rate.into(), owed: 0.0, owed_before: 0.0, frame: 0.0 }
    }

    /// Takes in a frame of this many seconds, at most a quarter, and returns how often to step.
    pub fn advance(&mut self, seconds: f32) -> u32 {
        self.frame = if seconds > 0.0 { f64::from(seconds.min(MAX_FRAME)) * self.tick_rate } else { 0.0 };
        self.owed_before = self.owed;
        self.owed += self.frame;
        let ticks = self.owed as u32;
        self.owed -= f64::from(ticks);
        ticks
    }

    /// How far through the last frame one of its ticks ends, from 0 to 1. They are counted from 0.
    ///
    /// A host that moves a body once a frame sends each tick the pose that is this far from the last frame's to this
    /// one's. The body then has the same speed at any frame rate.
    ///
    /// ```
    /// let mut clock = sdf_sim::TickClock::new(&sdf_sim::Settings::default());
    /// assert_eq!(clock.advance(1.0 / 24.0), 2);
    /// assert!((clock.progress(0) - 0.4).abs() < 1.0e-4 && (clock.progress(1) - 0.8).abs() < 1.0e-4);
    /// ```
    pub fn progress(&self, tick_in_frame: u32) -> f32 {
        // A frame of no length gives infinity, and so 1.
        ((f64::from(tick_in_frame) + 1.0 - self.owed_before) / self.frame).min(1.0) as f32
    }

    /// How far the frame lies from the previous tick to the current one, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.owed as f32
    }
}
