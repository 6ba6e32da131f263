//! The choices that decide how a solid is cut. Lengths are in metres.

use sdf_core::{Result, Vec3, check};
use serde::{Deserialize, Serialize};

/// The most pieces that one asset can be asked for.
const MAX_PIECES: u32 = 16_384;

/// Where the cuts go.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// Voronoi cells of about one size.
    #[default]
    Uniform,
    /// Patches of small cells among large ones.
    Clustered,
    /// Cells that are smallest at the focus.
    Impact,
    /// Spokes and rings round the focus, through the prop's thinnest direction.
    Radial,
    /// Slabs across the prop's length.
    Slices,
    /// Level courses of blocks, each offset by half a block.
    Bricks,
    /// Long splinters along each part's own axis.
    Grain,
    /// The planks of a box.
    Planks,
    /// The staves, lids and hoops of a barrel.
    Staves,
    /// The legs and boards of furniture.
    Boards,
    /// No cuts: each part is a piece already.
    Precut,
    /// Every size from boulders down to chips.
    Rubble,
    /// No cuts: it comes apart only where it was modelled apart, and what touches stays together if `pieces` is 1.
    Whole,
}

impl Pattern {
    /// Whether it first takes the prop apart as it was modelled.
    pub fn follows_parts(self) -> bool {
        self.is_wood() || matches!(self, Self::Precut | Self::Whole)
    }

    /// Whether it is one of the four that break along the grain.
    #[doc(hidden)]
    pub fn is_wood(self) -> bool {
        matches!(self, Self::Grain | Self::Planks | Self::Staves | Self::Boards)
    }
}

/// What a piece collides as.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PieceCollision {
    /// A box along its own axes.
    Box,
    /// One convex hull.
    Hull,
    /// One hull where that fits, and several for curved or branching pieces.
    #[default]
    Hulls,
}

/// Roughness of the cut faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// The farthest that a face strays from its plane; 0 for flat faces.
    pub amplitude: f32,
    /// Bumps per metre in the coarsest layer; to suit the pieces if absent.
    pub frequency: Option<f32>,
    /// Layers of noise, each twice as fine and half as strong.
    pub octaves: u32,
    /// The distance between the points that are displaced; to suit the pieces if absent.
    pub spacing: Option<f32>,
}

/// How to cut.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// Where the cuts go.
    pub pattern: Pattern,
    /// How many pieces to aim for; 0 for none.
    pub pieces: u32,
    /// How many pieces each large piece can break into; 0 for no second level.
    pub second_level_pieces: u32,
    /// Picks among the ways to place the cuts.
    pub seed: u64,
    /// The middle of the impact and radial patterns, in the prop's space; the prop's middle if absent.
    pub focus: Option<Vec3>,
    /// How often each strip of wood is cut across; the pattern's own rule if absent.
    pub length_cuts: Option<u32>,
    /// The gap left between pieces.
    pub grout: f32,
    /// Roughness of the cut faces.
    pub noise: Noise,
    /// A piece with a shorter diagonal joins a neighbour; 2% of the prop's diagonal if absent.
    pub min_piece_size: Option<f32>,
    /// Whether bits of one cell that do not touch become separate pieces.
    pub split_islands: bool,
    /// What a piece collides as.
    pub piece_collision: PieceCollision,
    /// The least distance between the corners of a piece's hull; 0 for no limit.
    pub collision_sample_spacing: f32,
    /// Whether the asset keeps the solid, so that it can be cut again during play.
    pub keep_solid: bool,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            pattern: Pattern::Uniform,
            pieces: 24,
            second_level_pieces: 0,
            seed: 0,
            focus: None,
            length_cuts: None,
            grout: 0.0,
            noise: Noise { amplitude: 0.0, frequency: None, octaves: 2, spacing: None },
            min_piece_size: None,
            split_islands: true,
            piece_collision: PieceCollision::Hulls,
            collision_sample_spacing: 0.0,
            keep_solid: false,
        }
    }
}

impl Recipe {
    /// Refuses numbers out of range.
    pub fn check(&self) -> Result<()> {
        check::within("pieces", self.pieces, 0..=MAX_PIECES)?;
        check::within("second_level_pieces", self.second_level_pieces, 0..=32)?;
        check::within("length_cuts", self.length_cuts.unwrap_or(0), 0..=32)?;
        check::within("noise_octaves", self.noise.octaves, 1..=6)?;
        if let Some(focus) = &self.focus {
            check::vector("focus", focus)?;
        }
        let amounts = [
            ("grout", Some(self.grout)),
            ("noise", Some(self.noise.amplitude)),
            ("noise_frequency", self.noise.frequency),
            ("noise_spacing", self.noise.spacing),
            ("min_piece_size", self.min_piece_size),
            ("collision_sample_spacing", Some(self.collision_sample_spacing)),
        ];
        for (place, amount) in amounts {
            if let Some(amount) = amount {
                check::amount(place, amount)?;
            }
        }
        Ok(())
    }
}
