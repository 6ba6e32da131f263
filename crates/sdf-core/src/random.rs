//! Seeded randomness. Each use has its own ChaCha stream, so one feature never shifts another's draws.

use nalgebra::Vector3;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// What a stream is drawn for. The numbers are part of every hash: add to them, never renumber.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Where a bake puts its cuts.
    Pattern = 1,
    /// How a piece flies off.
    Launch = 2,
    /// Where repair tests what is inside a mesh.
    Probe = 3,
    /// A weighted choice from its own seed.
    Choice = 4,
    /// The seeds of sounds.
    Audio = 5,
    /// The seeds of visual effects.
    Vfx = 6,
    /// The seeds of decals.
    Decal = 7,
    /// The seed of loot.
    Loot = 8,
    /// What swap and scatter throws, and where.
    Scatter = 9,
    /// Where glass cracks.
    Crack = 10,
    /// How a chunk splits when it lands.
    Landing = 11,
}

/// One stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream for one `purpose` under a `seed`. `subject` tells its users apart: a prop and its life.
    pub fn new(seed: u64, purpose: Purpose, subject: [u64; 2]) -> Self {
        let mut key = [0; 32];
        for (bytes, word) in key.chunks_exact_mut(8).zip([seed, purpose as u64, subject[0], subject[1]]) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    /// An independent stream for the numbered item, whatever has been drawn from this one.
    #[must_use]
    pub fn for_item(&self, item: u64) -> Self {
        let mut stream = ChaCha8Rng::from_seed(self.0.get_seed());
        stream.set_stream(item.wrapping_add(1));
        Self(stream)
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f64 {
        // The top 53 bits, which are as many as an `f64` holds exactly.
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in [`low`, `high`).
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform among `0..count`; 0 if `count` is 0.
    pub fn index(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// Uniform from `low` to `high`, in single precision.
    pub fn amount(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.into(), high.into()) as f32
    }

    /// Uniform among `low..=high`.
    pub fn count(&mut self, low: u32, high: u32) -> u32 {
        debug_assert!(low <= high, "a checked profile has its bounds in order");
        low + self.index((high - low + 1) as usize) as u32
    }

    /// A seed for a weighted choice, small enough for any language to hold exactly.
    pub fn seed(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Uniform inside the unit circle.
    pub fn in_disc(&mut self) -> [f64; 2] {
        loop {
            let [x, y] = [(); 2].map(|()| self.between(-1.0, 1.0));
            if x * x + y * y <= 1.0 {
                return [x, y];
            }
        }
    }

    /// Uniform inside the unit ball.
    pub fn in_ball(&mut self) -> Vector3<f64> {
        loop {
            let point = Vector3::from([(); 3].map(|()| self.between(-1.0, 1.0)));
            if point.norm_squared() <= 1.0 {
                return point;
            }
        }
    }
}
