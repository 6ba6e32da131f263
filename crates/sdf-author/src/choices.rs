//! Every choice that a bake is made with.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use sdf_core::{Code, Error, PhysicsMode, Result, Vec3, check, json};
use sdf_fracture::{Noise, Pattern, PieceCollision, Recipe, Solid};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Length, PartKind, built_in, local_path};

/// The most that `pieces` times `second_level_pieces` may be.
const MAX_SECOND_LEVEL_PIECES: u64 = 65_536;
/// Fewer pieces leave nothing to crack, and more would take minutes to bake.
const SIZED_PIECES: RangeInclusive<u32> = 8..=2048;
/// The noise on a structure's pieces is at most this share of their size. A preset gives it for a few large ones.
const NOISE_SHARE: f32 = 0.05;

/// In kg/m³: from a thousandth of air's to over four times any metal's.
pub(crate) const DENSITIES: RangeInclusive<f32> = 1.0e-3..=1.0e5;

/// Which way is up in the source file.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UpAxis {
    /// As in glTF.
    Y,
    /// As in most CAD and 3D-printing files.
    Z,
}

/// Where the prop's origin is.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pivot {
    /// At the source file's origin.
    Source,
    /// In the middle of the bottom of its box.
    Base,
    /// At the origin of the chosen node. If it has none, or that is away from the prop, as for `base`.
    Node,
}

/// Scales the number of pieces.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FractureDensity {
    /// Half as many.
    Low,
    /// As many as `pieces` says.
    Medium,
    /// Twice as many.
    High,
}

/// What the intact prop collides as, where the source has no usable hulls of its own.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IntactCollision {
    /// One 26-DOP if it simulates, and its triangles if not.
    Hull,
    /// Hulls that follow its shape, even if it does not simulate or has a narrow mouth. None is made round.
    Hulls,
    /// Its triangles, even if it has hulls. If it must simulate it gets a 26-DOP all the same.
    Mesh,
    /// The simplest that fits if it simulates: a 26-DOP, round hulls, or hulls that follow its shape. Else its triangles.
    Auto,
}

/// The marks on inner faces.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InteriorTexture {
    /// One flat colour.
    None,
    /// Fibres that run along each piece.
    Grain,
    /// Fine specks.
    Clay,
    /// Specks and blotches, with a normal map of ridges.
    Stone,
}

/// How to bake. A preset's `bake` section, a scene's and the manifest's `choices` all have these fields.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[doc(alias = "bake options")]
pub struct Choices {
    /// Bakes only the node or object of this name, with its children.
    pub node: Option<String>,
    /// Metres per unit of the source.
    pub source_scale: f32,
    /// Which way is up in the source.
    pub up_axis: UpAxis,
    /// Where the prop's origin is.
    pub pivot: Pivot,
    /// A rule for each of these nodes, materials or regions: a preset, `whole`, `discard`, `solid` or `shell`. `*` names all.
    pub parts: BTreeMap<String, PartKind>,
    /// Whether parts without a rule may be taken for another material, by their names, looks and shapes.
    pub guess_parts: bool,
    /// The nodes, materials and regions that are a window's panes; found by name and look if empty.
    pub glass: Vec<String>,
    /// The wall left when a lump is hollowed, and given to `shell` parts; 0 keeps a solid solid.
    pub hollow: Length,
    /// The most that `hollow` comes to on a large prop, in metres. Giving `hollow` turns it off.
    pub max_wall: Option<f32>,
    /// The density of the material, in kg/m³.
    pub density: f32,
    /// What the prop weighs, in kg. The densities of all its parts are scaled to that.
    pub mass: Option<f32>,
    /// The look of inner faces: `#rrggbb`, `#rrggbbaa`, or a PNG or JPEG file that repeats every metre.
    pub interior: String,
    /// How far the colour of inner faces goes from `interior` towards that of the skin, from 0 to 1. Giving `interior` makes it 0.
    #[cfg_attr(feature = "schema", schemars(range(min = 0, max = 1)))]
    pub skin_tint: f32,
    /// The marks on inner faces. Giving `interior` turns them off.
    pub interior_texture: InteriorTexture,
    /// A folder where a setup keeps its textures, once for all the setups that name it. If absent, they are embedded.
    pub shared_textures: Option<String>,
    /// Where the cuts go.
    pub pattern: Pattern,
    /// How many pieces to aim for, up to 16,384.
    pub pieces: u32,
    /// About how wide the pieces of a structure are, which then decides their number. Giving `pieces` turns it off.
    pub structure_piece_size: Option<Length>,
    /// Scales the number of pieces.
    pub fracture_density: FractureDensity,
    /// How many pieces each large piece can break into, up to 32; 0 for no second level.
    pub second_level_pieces: u32,
    /// The most triangles in all the pieces; if absent, 5,000 or five times the source's.
    #[cfg_attr(feature = "schema", schemars(range(min = 12)))]
    pub max_triangles: Option<u32>,
    /// Picks among the ways to place the cuts.
    pub seed: u64,
    /// The middle of the impact and radial patterns, in metres in the prop's space; the prop's middle if absent.
    pub focus: Option<Vec3>,
    /// How often each strip of wood is cut across, up to 32; -1 for the pattern's own rule.
    pub length_cuts: i32,
    /// The gap left between pieces.
    pub grout: Length,
    /// The farthest that a cut face strays from its plane.
    pub noise: Length,
    /// Bumps per metre; to suit the pieces if absent.
    pub noise_frequency: Option<f32>,
    /// Layers of noise, from 1 to 6.
    pub noise_octaves: u32,
    /// The distance between displaced points; to suit the pieces if absent.
    pub noise_spacing: Option<Length>,
    /// A piece with a shorter diagonal joins a neighbour; at most 2% if absent.
    pub min_piece_size: Option<Length>,
    /// Whether bits of one cell that do not touch become separate pieces.
    pub split_islands: bool,
    /// What a piece collides as.
    pub piece_collision: PieceCollision,
    /// The least distance between the corners of a piece's hull.
    pub collision_sample_spacing: Length,
    /// Whether the asset keeps its solid, so that it can be cut round an impact during play.
    pub runtime_cutting: bool,
    /// Whether the profile lets any hit at all break the prop, whatever the preset.
    pub fragile: bool,
    /// The profile's physics mode; the preset's if absent.
    pub physics: Option<PhysicsMode>,
    /// What the intact prop collides as.
    pub collision: IntactCollision,
    /// Whether a prop that must simulate may be given hulls.
    pub generate_collision: bool,
}

impl Default for Choices {
    fn default() -> Self {
        let recipe = Recipe::default();
        Self {
            node: None,
            source_scale: 1.0,
            up_axis: UpAxis::Y,
            pivot: Pivot::Source,
            parts: BTreeMap::new(),
            guess_parts: false,
            glass: Vec::new(),
            hollow: Length::ZERO,
            max_wall: None,
            density: 1000.0,
            mass: None,
            interior: "#a8a49c".into(),
            skin_tint: 0.0,
            interior_texture: InteriorTexture::None,
            shared_textures: None,
            pattern: recipe.pattern,
            pieces: recipe.pieces,
            structure_piece_size: None,
            fracture_density: FractureDensity::Medium,
            second_level_pieces: 0,
            max_triangles: None,
            seed: 0,
            focus: None,
            length_cuts: -1,
            grout: Length::ZERO,
            noise: Length::ZERO,
            noise_frequency: None,
            noise_octaves: recipe.noise.octaves,
            noise_spacing: None,
            min_piece_size: None,
            split_islands: true,
            piece_collision: recipe.piece_collision,
            collision_sample_spacing: Length::ZERO,
            runtime_cutting: false,
            fragile: false,
            physics: None,
            collision: IntactCollision::Auto,
            generate_collision: true,
        }
    }
}

impl Choices {
    /// These choices with those in `overrides`, a JSON object, replaced. Paths in it are relative to `file`.
    pub fn with_overrides(&self, overrides: &Value, file: &Path) -> Result<Self> {
        let mut choices: Self = json::overlay(self, overrides)?;
        if choices.interior != self.interior && !choices.interior.starts_with('#') {
            let path = local_path(file, &choices.interior).map_err(|error| error.at("interior"))?;
            choices.interior = path.to_string_lossy().into_owned();
        }
        if let Some(folder) = choices.shared_textures.as_mut().filter(|_| gives(overrides, "shared_textures"))
        {
            let path = local_path(file, folder).map_err(|error| error.at("shared_textures"))?;
            *folder = path.to_string_lossy().into_owned();
        }
        for (name, kind) in &mut choices.parts {
            if let (true, PartKind::Preset(preset)) = (self.parts.get(name) != Some(kind), kind)
                && built_in::is_path(preset)
            {
                let path = local_path(file, preset).map_err(|error| error.at(name).at("parts"))?;
                *preset = Path::new(".").join(path).to_string_lossy().into_owned();
            }
        }
        // What a preset does to suit a value of its own gives way to one that is spelt out.
        let replaces = |field, adjustment| gives(overrides, field) && !gives(overrides, adjustment);
        if replaces("pieces", "structure_piece_size") {
            choices.structure_piece_size = None;
        }
        if replaces("hollow", "max_wall") {
            choices.max_wall = None;
        }
        if replaces("interior", "skin_tint") {
            choices.skin_tint = 0.0;
        }
        if replaces("interior", "interior_texture") {
            choices.interior_texture = InteriorTexture::None;
        }
        choices.check()?;
        Ok(choices)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::within("source_scale", self.source_scale, 1.0e-6..=1.0e6)?;
        check::within("density", self.density, DENSITIES)?;
        check::within("skin_tint", self.skin_tint, 0.0..=1.0)?;
        self.mass.map(|kg| check::within("mass", kg, 1.0e-6..=1.0e12)).transpose()?;
        self.max_wall.map(|wall| check::within("max_wall", wall, 1.0e-5..=1.0e3)).transpose()?;
        self.max_triangles.map(|most| check::within("max_triangles", most, 12..=u32::MAX)).transpose()?;
        for (name, kind) in &self.parts {
            if let PartKind::Preset(preset) = kind
                && !built_in::is_path(preset)
            {
                built_in::find(preset).map_err(|error| {
                    let error = error.recast(Code::Value, |cause| {
                        format!("{cause} (a rule is a preset, `whole`, `discard`, `solid` or `shell`)")
                    });
                    error.at(name).at("parts")
                })?;
            }
        }
        check::within("length_cuts", self.length_cuts, -1..=32)?;
        check::amount("hollow", self.hollow.metres(1.0))?;
        if let Some(size) = self.structure_piece_size {
            check::within("structure_piece_size", size.metres(1.0), 1.0e-3..=1.0e3)?;
        }
        if self.interior.is_empty() {
            return Err(
                Error::new(Code::Value, "must be a colour such as #d9b99b, or an image file").at("interior")
            );
        }
        let recipe = self.recipe(1.0);
        Recipe { pieces: self.pieces, ..recipe.clone() }.check()?;
        recipe.check().map_err(|error| {
            Error::value("pieces", format!("doubled by `fracture_density`, it {}", error.message()))
        })?;
        let total = u64::from(recipe.pieces) * u64::from(self.second_level_pieces);
        if total > MAX_SECOND_LEVEL_PIECES {
            let message = format!("times `pieces` is {total}, and the limit is {MAX_SECOND_LEVEL_PIECES}");
            return Err(Error::value("second_level_pieces", message));
        }
        Ok(())
    }

    /// What hollowing leaves of a prop with this diagonal, in metres. `None` if it is not hollowed.
    pub(crate) fn wall(&self, diagonal: f32) -> Option<f64> {
        Some(self.hollow.metres(diagonal).min(self.max_wall.unwrap_or(f32::MAX)).into())
            .filter(|&wall| wall > 0.0)
    }

    /// These choices for a structure that is `solid`, with as many pieces as its size calls for.
    pub(crate) fn sized_for(&self, solid: &Solid, diagonal: f32) -> Self {
        let Some(size) = self.structure_piece_size.map(|size| size.metres(diagonal)) else {
            return self.clone();
        };
        let side = f64::from(size);
        // What is thinner than a piece is tiled with them, and has two sides.
        let count = (solid.volume() / (side * side * side)).max(solid.area() / 2.0 / (side * side));
        let noise = self.noise.metres(diagonal).min(NOISE_SHARE * size);
        Self {
            pieces: (count.round() as u32).clamp(*SIZED_PIECES.start(), *SIZED_PIECES.end()),
            noise: Length::Metres(noise),
            ..self.clone()
        }
    }

    /// The cutting choices, for a prop of this diagonal in metres.
    pub(crate) fn recipe(&self, diagonal: f32) -> Recipe {
        let metres = |length: Length| length.metres(diagonal);
        Recipe {
            pattern: self.pattern,
            pieces: match self.fracture_density {
                FractureDensity::Low => self.pieces.div_ceil(2),
                FractureDensity::Medium => self.pieces,
                FractureDensity::High => self.pieces.saturating_mul(2),
            },
            second_level_pieces: self.second_level_pieces,
            seed: self.seed,
            focus: self.focus,
            length_cuts: self.length_cuts.try_into().ok(),
            grout: metres(self.grout),
            noise: Noise {
                amplitude: metres(self.noise),
                frequency: self.noise_frequency,
                octaves: self.noise_octaves,
                spacing: self.noise_spacing.map(metres),
            },
            min_piece_size: self.min_piece_size.map(metres),
            split_islands: self.split_islands,
            piece_collision: self.piece_collision,
            collision_sample_spacing: metres(self.collision_sample_spacing),
            keep_solid: self.runtime_cutting,
        }
    }
}

/// Whether a JSON object has this field, however it is spelt.
pub(crate) fn gives(overrides: &Value, field: &str) -> bool {
    overrides.as_object().is_some_and(|fields| fields.keys().any(|key| json::same_name(key, field)))
}
