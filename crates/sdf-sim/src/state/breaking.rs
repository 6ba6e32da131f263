//! How something comes apart, as the rules have decided it. Debris and effects need nothing more to show it.

use std::sync::Arc;

use sdf_core::vectors::unit;
use sdf_core::{AssetId, Hit, Pose, Vec3};
use sdf_fracture::Flat;
use serde::{Deserialize, Serialize};

use crate::api::Blast;
use crate::prototype::Shard;

/// A blast throws a thing of this mass at half the speed of the lightest, in kg.
const HALF_SPEED_MASS: f32 = 10.0;
/// The upward part added to a blast's direction, so that things arc and do not just rub along the floor.
const BLAST_LIFT: f32 = 0.35;

/// The push of a blast.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Wave {
    pub(crate) blast: Blast,
    /// What it gives the lightest things at full strength, in m/s.
    pub(crate) speed: f32,
}

impl Wave {
    /// The velocity that it gives `kg` whose centre is `at`, where it has this share of its strength.
    ///
    /// The push follows a thing's area and its inertia its volume, so light things fly farthest.
    pub(crate) fn velocity(&self, at: &Vec3, kg: f32, strength: f32, up: &Vec3) -> Vec3 {
        let heading = unit(unit(at - self.blast.centre) + up * BLAST_LIFT);
        heading * (self.speed * strength / (1.0 + (kg / HALF_SPEED_MASS).sqrt()))
    }

    /// Its strength at a point, which is 0 beyond its radius.
    pub(crate) fn strength_at(&self, at: &Vec3) -> f32 {
        self.blast.strength((at - self.blast.centre).norm()).max(0.0)
    }
}

/// A prop, or more of what stood of it, comes apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Break {
    /// With its point and direction filled in.
    pub(crate) hit: Hit,
    /// The place on the prop that is nearest to that point, in the world.
    pub(crate) point: Vec3,
    /// Pieces within this many metres of the point are launched. Without it they all only drop.
    pub(crate) launch_radius: Option<f32>,
    /// The speed at which the prop itself struck a surface, in m/s; 0 unless it landed or crashed.
    pub(crate) landing_speed: f32,
    /// The blast that broke it, if that throws its pieces.
    pub(crate) wave: Option<Wave>,
    /// The pose, centre of mass and motion of what came apart. Loose pieces keep that motion.
    pub(crate) pose: Pose,
    pub(crate) centre: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    /// The asset to take the pieces from, if not the prop's own.
    pub(crate) into: Option<AssetId>,
    /// Whether a hit knocked the pieces out of a structure that stands round them.
    pub(crate) knocked_out: bool,
    /// Whether the profile's `debris` is thrown.
    pub(crate) scatters: bool,
    /// Piece indices, in order.
    pub(crate) loose: Vec<u32>,
    pub(crate) standing: Vec<u32>,
    #[serde(skip)]
    pub(crate) crack: Option<Crack>,
    pub(crate) chips: Vec<Chips>,
}

/// Small copies of a baked piece. They are debris that is finer than the asset was baked.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Chips {
    pub(crate) piece: u32,
    /// The index of the first among the prop's pieces.
    pub(crate) first: u32,
    pub(crate) count: u32,
    /// As a share of the piece's.
    pub(crate) size: f32,
    /// Whether the piece has burst into them. If not, they are off its surface at the break's point.
    pub(crate) replace_piece: bool,
}

impl Chips {
    /// Their indices start far above those of baked pieces and shards.
    pub(crate) const FIRST: u32 = 1 << 24;
    /// The most of one piece.
    pub(crate) const MOST: u32 = 6;
    /// The indices of those off surfaces follow those of all pieces that could burst, and come round after so many hits.
    const SPALLS: u32 = 1 << 24;

    /// What a piece bursts into.
    pub(crate) fn burst(piece: u32) -> Self {
        Self {
            piece,
            first: Self::FIRST + piece * Self::MOST,
            count: Self::MOST,
            size: 0.5,
            replace_piece: true,
        }
    }

    /// What a prop's hit of this number knocks off a piece.
    pub(crate) fn spall(piece: u32, occasion: u32, size: f32) -> Self {
        let first = 2 * Self::FIRST + occasion % Self::SPALLS * Self::MOST;
        Self { piece, first, count: 2, size, replace_piece: false }
    }
}

/// With the hit and the glass as it was, this is all that a crack follows from. A client is sent no more.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum CrackCause {
    Struck {
        /// In the pane's plane, in true metres.
        at: Flat,
        /// How many occasions the prop had had, which seeds the pattern.
        occasion: u32,
    },
    /// Its frame has gone, and all its shards fall.
    Dropped,
}

/// What a hit made of one pane.
#[derive(Clone, Debug)]
pub(crate) struct Crack {
    pub(crate) pane: u32,
    pub(crate) cause: CrackCause,
    /// The pane's shards that are new or come loose, by index. Those from `first_new` on are new.
    pub(crate) shards: Vec<Arc<Shard>>,
    pub(crate) first_new: u32,
    pub(crate) next_crack: u32,
    /// The cracks in what stands, in the asset's space.
    pub(crate) lines: Vec<[Vec3; 2]>,
}

impl Crack {
    pub(crate) fn new_shards(&self) -> impl Iterator<Item = &Arc<Shard>> {
        self.shards.iter().filter(|shard| shard.index >= self.first_new)
    }
}
