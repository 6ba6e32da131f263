//! The choices that `sdf bake` and `sdf modify` share.

use sdf_author::{Changes, IntactCollision, Length, Pattern, PieceCollision, Pivot, UpAxis, fields_of};
use sdf_core::PhysicsMode;
use serde::Serialize;
use serde_json::Value;

use crate::values::{assignment, finite, length, named, rule, whole, whole_within};

pub const LENGTHS: &str = "A LENGTH is in metres, or a share of the prop's diagonal such as 1.5%.";

#[derive(clap::Args)]
pub struct ChoiceArguments {
    /// Set a value of the profile, such as max_health=50 or glass_settings.kind=tempered
    #[arg(long, value_name = "FIELD=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    /// Set any bake choice that `sdf preset NAME` shows, such as noise_octaves=3
    #[arg(long, value_name = "FIELD=VALUE", value_parser = assignment)]
    choice: Vec<(String, Value)>,
    /// How a node, material or region breaks: as a preset does, or whole, discard, solid or shell (* for all)
    #[arg(long, value_name = "NAME=RULE", value_parser = rule, help_heading = "Source")]
    part: Vec<(String, String)>,
    /// Read a node or material as the outside of a lump (* for all)
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    solid: Vec<String>,
    /// Read a node or material as a thin wall (* for all)
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    shell: Vec<String>,
    /// A node, material or region that is a window's pane [default: found by name and look]
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    glass: Vec<String>,
    /// Refuse to bake a simulated prop that has no usable UCX_ hulls
    #[arg(long, help_heading = "Physics")]
    no_generate_collision: bool,
    /// Give a simulated prop a hull if it has none; this is the default for a new setup
    #[arg(long, conflicts_with = "no_generate_collision", help_heading = "Physics")]
    generate_collision: bool,
    #[command(flatten)]
    flags: ChoiceFlags,
}

/// Each is named as the choice that it sets.
#[derive(clap::Args, Serialize)]
struct ChoiceFlags {
    /// Bake only the node of this name, with its children
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    node: Option<String>,
    /// Metres per unit of the source: 0.01 for centimetres
    #[arg(long, value_name = "FACTOR", value_parser = finite, help_heading = "Source")]
    source_scale: Option<f32>,
    /// Which way is up in the source: y or z
    #[arg(long, value_name = "AXIS", value_parser = named::<UpAxis>, help_heading = "Source")]
    up_axis: Option<UpAxis>,
    /// Where the prop's origin is: source, base or node
    #[arg(long, value_parser = named::<Pivot>, help_heading = "Source")]
    pivot: Option<Pivot>,
    /// Hollow a lump to this wall; 0 keeps it solid
    #[arg(long, value_name = "LENGTH", value_parser = length, help_heading = "Source")]
    hollow: Option<Length>,
    /// Where the cuts go: uniform, clustered, impact, radial, slices, bricks, grain, planks, staves, boards, rubble, whole or precut
    #[arg(long, value_parser = named::<Pattern>, help_heading = "Pieces")]
    pattern: Option<Pattern>,
    /// How many pieces to aim for
    #[arg(long, value_name = "N", value_parser = whole_within::<1, { u32::MAX }>, help_heading = "Pieces")]
    pieces: Option<u32>,
    /// The most triangles in all the pieces [default: 5000, or five times the source's]
    #[arg(long, value_name = "N", value_parser = whole::<u32>, help_heading = "Pieces")]
    max_triangles: Option<u32>,
    /// Picks among the ways to place the cuts
    #[arg(long, value_name = "N", value_parser = whole::<u64>, help_heading = "Pieces")]
    seed: Option<u64>,
    /// The gap between pieces
    #[arg(long, value_name = "LENGTH", value_parser = length, help_heading = "Pieces")]
    grout: Option<Length>,
    /// How far cut faces stray from flat
    #[arg(long, value_name = "LENGTH", value_parser = length, help_heading = "Pieces")]
    noise: Option<Length>,
    /// Cuts across each strip of wood; -1 for the pattern's own rule
    #[arg(long, value_name = "N", value_parser = whole::<i32>, help_heading = "Pieces")]
    length_cuts: Option<i32>,
    /// How many pieces each large piece can break into
    #[arg(long, value_name = "N", value_parser = whole::<u32>, help_heading = "Pieces")]
    second_level_pieces: Option<u32>,
    /// The look of inner faces: '#rrggbb', or a PNG or JPEG file
    #[arg(long, value_name = "COLOUR|FILE", help_heading = "Pieces")]
    interior: Option<String>,
    /// Keep textures in this folder, once for all the setups that name it, and not in each fragments.glb
    #[arg(long, value_name = "DIR", help_heading = "Pieces")]
    shared_textures: Option<String>,
    /// What moves the intact prop: simulated, static or keep_existing
    #[arg(long, value_name = "MODE", value_parser = named::<PhysicsMode>, help_heading = "Physics")]
    physics: Option<PhysicsMode>,
    /// The density of the material
    #[arg(long, value_name = "KG/M³", value_parser = finite, help_heading = "Physics")]
    density: Option<f32>,
    /// What the prop weighs, whatever its size
    #[arg(long, value_name = "KG", value_parser = finite, help_heading = "Physics")]
    mass: Option<f32>,
    /// What the intact prop collides as: auto, hull, hulls or mesh
    #[arg(long, value_name = "SHAPE", value_parser = named::<IntactCollision>, help_heading = "Physics")]
    collision: Option<IntactCollision>,
    /// What a piece collides as: box, hull or hulls
    #[arg(long, value_name = "SHAPE", value_parser = named::<PieceCollision>, help_heading = "Physics")]
    piece_collision: Option<PieceCollision>,
}

impl ChoiceArguments {
    pub fn added_to(&self, changes: Changes) -> Changes {
        let mut choices =
            Vec::from_iter(fields_of(&self.flags).into_iter().filter(|(_, value)| !value.is_null()));
        choices.extend(self.choice.iter().cloned());
        for (kind, names) in [("solid", &self.solid), ("shell", &self.shell)] {
            choices.extend(names.iter().map(|name| (format!("parts.{name}"), kind.into())));
        }
        choices.extend(self.part.iter().map(|(name, rule)| (format!("parts.{name}"), rule.as_str().into())));
        if !self.glass.is_empty() {
            choices.push(("glass".into(), self.glass.clone().into()));
        }
        if self.generate_collision || self.no_generate_collision {
            choices.push(("generate_collision".into(), self.generate_collision.into()));
        }
        let changes =
            choices.into_iter().fold(changes, |changes, (field, value)| changes.choice(&field, value));
        self.set.iter().fold(changes, |changes, (field, value)| changes.set(field, value.clone()))
    }
}
