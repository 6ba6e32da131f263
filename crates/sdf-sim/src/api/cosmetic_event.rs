//! Cosmetic events: debris, sounds, effects and marks. Peers may differ in them.

use std::sync::Arc;

use sdf_core::{AssetId, AudioRequest, DecalRequest, EventId, PieceId, Pose, Vec3, VfxRequest};
use sdf_fracture::Piece;
use serde::Serialize;

use super::convention::{Conversion, Convert};
use super::event::Event;

/// Something to show or play. Gameplay must never depend on it.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CosmeticEvent {
    /// The tick of the command or step that caused it.
    pub tick: u64,
    /// What happened.
    #[serde(flatten)]
    pub kind: CosmeticKind,
    /// Its name, which includes the prop. A piece that settles or thaws again does so under the same name.
    #[serde(flatten)]
    pub id: EventId,
}

/// An event of either stream.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AnyEvent {
    /// The same on every peer.
    Gameplay(Event),
    /// This peer's own.
    Cosmetic(CosmeticEvent),
}

/// The kinds of cosmetic event.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum CosmeticKind {
    /// Glass cracked, and this shard is new. It comes before any event that spawns the shard.
    #[non_exhaustive]
    ShardMade {
        /// Which one.
        piece: PieceId,
        /// Its mesh, hulls and mass, laid out as a baked piece's are.
        #[serde(skip)]
        geometry: Arc<Piece>,
        /// Whether it stays in the frame. Draw it at its centre of mass in the prop's space.
        standing: bool,
    },
    /// The cracks in the glass that a pane has left. They replace its earlier ones.
    #[non_exhaustive]
    Cracks {
        /// The pane's index in the asset.
        pane: u32,
        /// In the middle of the glass, in the asset's space.
        lines: Vec<[Vec3; 2]>,
    },
    /// A piece came loose. Draw its mesh at `pose` and `scale`.
    #[non_exhaustive]
    PieceSpawned {
        /// Which one.
        piece: PieceId,
        /// Where its mesh and hulls are.
        source: PieceSource,
        /// The pose of its centre of mass.
        pose: Pose,
        /// Of its mesh and hulls.
        scale: Vec3,
        /// In m/s.
        velocity: Vec3,
        /// In rad/s.
        #[doc(alias = "angular_velocity")]
        spin: Vec3,
        /// In kg.
        mass: f32,
    },
    /// A piece came to rest and was frozen.
    #[non_exhaustive]
    PieceSettled {
        /// Which one.
        piece: PieceId,
    },
    /// A frozen piece moves again, because what held it went or something disturbed it.
    #[non_exhaustive]
    PieceThawed {
        /// Which one.
        piece: PieceId,
    },
    /// A piece is about to go. Shrink its mesh evenly to nothing, after which it is removed.
    #[non_exhaustive]
    PieceShrinking {
        /// Which one.
        piece: PieceId,
        /// How long that takes.
        seconds: f32,
    },
    /// A piece is gone.
    #[non_exhaustive]
    PieceRemoved {
        /// Which one.
        piece: PieceId,
        /// Why.
        reason: Removal,
    },
    /// A break shows no pieces, because this tick's budget of presentations was used up.
    PresentationSuppressed,
    /// A sound is due.
    Audio(AudioRequest),
    /// A visual effect is due.
    Vfx(VfxRequest),
    /// A hit left a mark.
    Decal(DecalRequest),
    /// A mark is gone.
    #[non_exhaustive]
    DecalRemoved {
        /// The id of the event that made it.
        decal: EventId,
        /// Why.
        reason: Removal,
    },
}

impl CosmeticKind {
    /// The piece whose coming, resting or going this is.
    pub fn piece(&self) -> Option<PieceId> {
        match self {
            Self::PieceSpawned { piece, .. }
            | Self::PieceSettled { piece }
            | Self::PieceThawed { piece }
            | Self::PieceShrinking { piece, .. }
            | Self::PieceRemoved { piece, .. } => Some(*piece),
            _ => None,
        }
    }

    /// A number for the kind that never changes between versions, and that no gameplay event has.
    pub fn number(&self) -> u8 {
        match self {
            Self::PieceSpawned { .. } => 64,
            Self::PieceSettled { .. } => 65,
            Self::PieceThawed { .. } => 66,
            Self::PieceRemoved { .. } => 67,
            Self::PresentationSuppressed => 68,
            Self::Decal(_) => 69,
            Self::DecalRemoved { .. } => 70,
            Self::ShardMade { .. } => 71,
            Self::Cracks { .. } => 72,
            Self::PieceShrinking { .. } => 73,
            Self::Audio(audio) => 128 + audio.request.event as u8,
            Self::Vfx(vfx) => 144 + vfx.request.event as u8,
        }
    }
}

/// Where a piece's mesh and hulls are to be found. Fetch them once for each asset.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PieceSource {
    /// One of an asset's pieces.
    Baked {
        /// The asset.
        asset: AssetId,
        /// The piece's index in it.
        index: u32,
    },
    /// A mesh of the host's, centred on its origin. It collides as a box of the entry's size.
    Scatter {
        /// The asset whose profile names it.
        asset: AssetId,
        /// Its index in that profile's `debris`.
        entry: u32,
    },
    /// A shard of glass, whose geometry came with [`CosmeticKind::ShardMade`].
    Shard(PieceId),
}

/// Why a piece or a mark was removed.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Removal {
    /// Its profile removes debris after the lifetime.
    Lifetime,
    /// A budget, or its prop's limit of marks, was full.
    Evicted,
    /// It left the world.
    Lost,
    /// It broke into its second-level pieces, which are spawned next.
    Split,
    /// Its prop was reset or despawned, or the prop that it marked broke.
    Cleared,
    /// A rollback took its break or its hit back.
    Undone,
}

impl Convert for AnyEvent {
    fn convert_by(&mut self, by: Conversion) {
        match self {
            Self::Gameplay(event) => event.convert_by(by),
            Self::Cosmetic(event) => event.convert_by(by),
        }
    }
}

/// A shard's shared `geometry` is left as it is, like an asset's: convert its mesh and hulls when fetching them.
impl Convert for CosmeticEvent {
    fn convert_by(&mut self, by: Conversion) {
        match &mut self.kind {
            CosmeticKind::Cracks { lines, .. } => by.vectors(lines.as_flattened_mut()),
            CosmeticKind::PieceSpawned { pose, scale, velocity, spin, .. } => {
                pose.convert_by(by);
                (*scale, *velocity, *spin) = (by.scale(*scale), by.vector(*velocity), by.spin(*spin));
            }
            CosmeticKind::Audio(audio) => audio.convert_by(by),
            CosmeticKind::Vfx(vfx) => vfx.convert_by(by),
            CosmeticKind::Decal(decal) => decal.convert_by(by),
            CosmeticKind::ShardMade { .. }
            | CosmeticKind::PieceSettled { .. }
            | CosmeticKind::PieceThawed { .. }
            | CosmeticKind::PieceShrinking { .. }
            | CosmeticKind::PieceRemoved { .. }
            | CosmeticKind::PresentationSuppressed
            | CosmeticKind::DecalRemoved { .. } => {}
        }
    }
}
