//! The arguments of `sdf bake`, and the bake that they ask for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sdf_author::{
    Bake, Disk, IntactCollision, Length, PartKind, Pattern, PieceCollision, Pivot, Preset, UpAxis,
};
use sdf_core::{Code, Error, PhysicsMode, Result};
use serde::Serialize;
use serde_json::json;

use crate::console::named;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "A LENGTH is in metres, or a share of the prop's diagonal such as 1.5%."
)]
pub struct Arguments {
    /// glTF, GLB, OBJ or STL files. Several get a sub-folder each
    #[arg(required = true, value_name = "MESH")]
    meshes: Vec<PathBuf>,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A preset that `sdf preset` lists, or the path of a preset file
    #[arg(long, value_name = "NAME")]
    preset: String,
    /// Draw the prop whole and exploded
    #[arg(long, value_name = "OUT.png")]
    pub(super) png: Option<PathBuf>,
    /// Print one JSON document instead of the summary
    #[arg(long)]
    pub(super) json: bool,
    /// Set any bake choice that `sdf preset NAME` shows, such as noise_octaves=3
    #[arg(long, value_name = "FIELD=VALUE")]
    choice: Vec<String>,
    /// Read a node or material as the outside of a lump (* for all)
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    solid: Vec<String>,
    /// Read a node or material as a thin wall (* for all)
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    shell: Vec<String>,
    /// Refuse to bake a simulated prop that has no usable UCX_ hulls
    #[arg(long, help_heading = "Physics")]
    no_generate_collision: bool,
    #[command(flatten)]
    choices: ChoiceFlags,
}

/// Each is named as the choice that it sets.
#[derive(clap::Args, Serialize)]
struct ChoiceFlags {
    /// Bake only the node of this name, with its children
    #[arg(long, value_name = "NAME", help_heading = "Source")]
    node: Option<String>,
    /// Metres per unit of the source: 0.01 for centimetres
    #[arg(long, alias = "scale", value_name = "FACTOR", value_parser = finite, help_heading = "Source")]
    source_scale: Option<f32>,
    /// Which way is up in the source: y or z
    #[arg(long, alias = "up", value_name = "AXIS", value_parser = named::<UpAxis>, help_heading = "Source")]
    up_axis: Option<UpAxis>,
    /// Where the prop's origin is: source or base
    #[arg(long, value_parser = named::<Pivot>, help_heading = "Source")]
    pivot: Option<Pivot>,
    /// Hollow a lump to this wall; 0 keeps it solid
    #[arg(long, value_name = "LENGTH", help_heading = "Source")]
    hollow: Option<Length>,
    /// uniform, clustered, impact, radial, slices, bricks, grain, planks, staves, boards or precut
    #[arg(long, value_parser = named::<Pattern>, help_heading = "Pieces")]
    pattern: Option<Pattern>,
    /// How many pieces to aim for
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Pieces")]
    pieces: Option<u32>,
    /// Picks among the ways to place the cuts
    #[arg(long, value_name = "N", help_heading = "Pieces")]
    seed: Option<u64>,
    /// The gap between pieces
    #[arg(long, value_name = "LENGTH", help_heading = "Pieces")]
    grout: Option<Length>,
    /// How far cut faces stray from flat
    #[arg(long, value_name = "LENGTH", help_heading = "Pieces")]
    noise: Option<Length>,
    /// Cuts across each strip of wood; -1 for the pattern's own rule
    #[arg(long, value_name = "N", help_heading = "Pieces")]
    length_cuts: Option<i32>,
    /// How many pieces each large piece can break into
    #[arg(long, value_name = "N", help_heading = "Pieces")]
    second_level_pieces: Option<u32>,
    /// The look of inner faces: '#rrggbb', or a PNG or JPEG file
    #[arg(long, value_name = "COLOUR|FILE", help_heading = "Pieces")]
    interior: Option<String>,
    /// simulated, static or keep_existing
    #[arg(long, value_name = "MODE", value_parser = named::<PhysicsMode>, help_heading = "Physics")]
    physics: Option<PhysicsMode>,
    /// In kg/m³
    #[arg(long, value_parser = finite, help_heading = "Physics")]
    density: Option<f32>,
    /// What the intact prop collides as: hull, hulls or mesh
    #[arg(long, value_name = "SHAPE", value_parser = named::<IntactCollision>, help_heading = "Physics")]
    collision: Option<IntactCollision>,
    /// What a piece collides as: box, hull or hulls
    #[arg(long, value_name = "SHAPE", value_parser = named::<PieceCollision>, help_heading = "Physics")]
    piece_collision: Option<PieceCollision>,
}

fn finite(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a finite number")
}

impl Arguments {
    pub(super) fn bake(&self) -> Result<Bake> {
        let mut bake = Bake::new(Preset::named(&self.preset, &Disk)?);
        let mut overrides = json!(self.choices).as_object().cloned().unwrap_or_default();
        overrides.retain(|_, value| !value.is_null());
        for choice in &self.choice {
            let (field, text) = choice
                .split_once('=')
                .ok_or_else(|| Error::value("--choice", format!("expected FIELD=VALUE, found `{choice}`")))?;
            overrides.insert(field.into(), serde_json::from_str(text).unwrap_or_else(|_| text.into()));
        }
        bake.choices = bake.choices.with_overrides(&overrides.into(), Path::new(""))?;
        bake.choices.generate_collision &= !self.no_generate_collision;
        bake.choices.parts.extend(self.solid.iter().map(|name| (name.clone(), PartKind::Solid)));
        bake.choices.parts.extend(self.shell.iter().map(|name| (name.clone(), PartKind::Shell)));
        Ok(bake)
    }

    /// Each mesh with its folder.
    pub(super) fn jobs(&self) -> Result<Vec<(&Path, PathBuf)>> {
        if let [mesh] = &self.meshes[..] {
            return Ok(vec![(mesh, self.out.clone())]);
        }
        let mut owners = BTreeMap::new();
        let job = |mesh: &'_ PathBuf| {
            let stem = mesh.file_stem().unwrap_or_default();
            match owners.insert(stem.to_ascii_lowercase(), mesh.clone()) {
                None => Ok(self.out.join(stem)),
                Some(other) => Err(Error::new(
                    Code::Value,
                    format!("it would share a folder with {}; bake them apart", other.display()),
                )
                .in_file(mesh.display())),
            }
        };
        let folders = self.meshes.iter().map(job).collect::<Result<Vec<_>>>()?;
        Ok(self.meshes.iter().map(PathBuf::as_path).zip(folders).collect())
    }
}
