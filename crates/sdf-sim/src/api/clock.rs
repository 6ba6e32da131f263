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
}

impl TickClock {
    /// A clock for a world with these settings.
    pub fn new(settings: &Settings) -> Self {
        Self { tick_rate: settings.tick_rate.into(), owed: 0.0 }
    }

    /// Takes in a frame of this many seconds, at most a quarter, and returns how often to step.
    pub fn advance(&mut self, seconds: f32) -> u32 {
        if seconds > 0.0 {
            self.owed += f64::from(seconds.min(MAX_FRAME)) * self.tick_rate;
        }
        let ticks = self.owed as u32;
        self.owed -= f64::from(ticks);
        ticks
    }

    /// How far the frame lies from the previous tick to the current one, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.owed as f32
    }
}
