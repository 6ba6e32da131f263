//! From a prepared solid to an asset: cut, find bonds, merge crumbs, then finish each piece.

use sdf_core::{Code, Error, Purpose, Random, Result, Vec3, check};

use crate::bonds::{Seams, find_seams};
use crate::carve::Carver;
use crate::fit::piece_hulls;
use crate::mass::DENSITIES;
use crate::merge::merge_crumbs;
use crate::noise::Bend;
use crate::parallel::map_each;
use crate::render_mesh::{Looks, render_mesh};
use crate::{Asset, AssetData, Bond, Pattern, Piece, Point, Prepared, Recipe, Solid, pattern, wood};

/// The default smallest piece, as a share of the prop's diagonal.
const MIN_PIECE_SIZE: f64 = 0.02;
/// That default holds for up to this many pieces. For more it shrinks as the pieces of a shell do.
const USUAL_COUNT: f64 = 24.0;
/// Faces that we cut are in contact when they are this near, as a share of the prop's diagonal.
const CUT_GAP: f64 = 1.0e-6;
/// The same for faces that an artist modelled, which seldom meet exactly.
const MODELLED_GAP: f64 = 2.0e-3;
/// Faces are also in contact across this many times the grout, which leaves room for a rough cut's slope.
const GROUT_REACH: f64 = 1.5;
/// The smallest piece of the second level, as a share of its parent's diagonal.
const MIN_CHILD_SIZE: f64 = 0.1;

impl Prepared {
    /// Cuts the prop. The same inputs give the same bytes.
    pub fn fracture(&self, recipe: &Recipe) -> Result<Asset> {
        recipe.check()?;
        check::within("density", self.density, DENSITIES)?;
        let (solids, seams) = if recipe.pieces == 0 { Default::default() } else { self.first_level(recipe)? };
        let mut pieces = self.finish(&solids, recipe)?;
        let mut second_level = Vec::new();
        for (piece, children) in pieces.iter_mut().zip(self.second_level(&solids, recipe)?) {
            if children.len() > 1 {
                let first = (solids.len() + second_level.len()) as u32;
                piece.children = first..first + children.len() as u32;
                second_level.extend(self.finish(&children, recipe)?);
            }
        }
        Asset::new(AssetData {
            materials: self.materials.clone(),
            intact: self.mesh.clone(),
            collision: self.collision.clone(),
            mass: self.solid.mass(self.density.into()),
            pieces,
            bonds: bonds(&seams),
            second_level,
            panes: Vec::new(),
            solid: recipe.keep_solid.then(|| self.solid.clone()),
        })
    }

    fn first_level(&self, recipe: &Recipe) -> Result<(Vec<Solid>, Seams)> {
        let extent = self.solid.extent();
        let count = recipe.pieces as usize;
        let bend = self.bend(recipe, count)?;
        let carver =
            Carver { grout: recipe.grout.into(), bend: bend.as_ref(), split_islands: recipe.split_islands };
        let mut random = Random::new(recipe.seed, Purpose::Pattern, [0, 0]);
        let gap = |share: f64| share * extent.diagonal() + GROUT_REACH * carver.grout;
        if recipe.pattern == Pattern::Precut {
            return Ok((self.parts.clone(), find_seams(&self.parts, gap(MODELLED_GAP), true)));
        }
        let modelled = recipe.pattern.follows_parts();
        let (pieces, max_count) = if modelled {
            // The count of planks follows the prop, and merging them down to the very number would undo its joints.
            (wood::cut(self, recipe, carver, &mut random)?, count + count / 2)
        } else {
            let focus = recipe.focus.map_or(extent.centre(), |focus| focus.cast());
            let cells = pattern::cells(recipe.pattern, &self.solid, count, &focus, &mut random);
            // Two bricks as one would spoil the courses.
            let max_count = if recipe.pattern == Pattern::Bricks { cells.len() } else { count };
            (carver.carve(&self.solid, &cells)?, max_count)
        };
        if pieces.is_empty() {
            return Err(Error::value("grout", "leaves nothing of the prop; use less"));
        }
        let seams = find_seams(&pieces, gap(if modelled { MODELLED_GAP } else { CUT_GAP }), modelled);
        let min_size = recipe.min_piece_size.map_or(
            MIN_PIECE_SIZE * extent.diagonal() * (USUAL_COUNT / count as f64).sqrt().min(1.0),
            f64::from,
        );
        // Where wood is parted, a thin piece is a shaving.
        let thin_wall = if modelled { 0.0 } else { pattern::THIN_WALL * extent.diagonal() };
        Ok(merge_crumbs(pieces, &seams, min_size, max_count, thin_wall))
    }

    /// For each piece, what it breaks into. Those under half the mean volume stay whole.
    fn second_level(&self, solids: &[Solid], recipe: &Recipe) -> Result<Vec<Vec<Solid>>> {
        let count = recipe.second_level_pieces as usize;
        if count < 2 {
            return Ok(Vec::new());
        }
        let bend = self.bend(recipe, solids.len())?;
        let carver = Carver { grout: recipe.grout.into(), bend: bend.as_ref(), split_islands: true };
        let min_volume = solids.iter().map(Solid::volume).sum::<f64>() / solids.len() as f64 / 2.0;
        let split = |&(index, solid): &(u64, &Solid)| {
            if solid.volume() < min_volume {
                return Ok(Vec::new());
            }
            // Each piece has its own stream, so the threads may take them in any order.
            let mut random = Random::new(recipe.seed, Purpose::Pattern, [1, index]);
            let extent = solid.extent();
            let children = carver.carve(
                solid,
                &pattern::cells(Pattern::Uniform, solid, count, &extent.centre(), &mut random),
            )?;
            let seams =
                find_seams(&children, CUT_GAP * extent.diagonal() + GROUT_REACH * carver.grout, false);
            Ok(merge_crumbs(children, &seams, MIN_CHILD_SIZE * extent.diagonal(), count, 0.0).0)
        };
        map_each(&Vec::from_iter((0..).zip(solids)), split).into_iter().collect()
    }

    fn bend(&self, recipe: &Recipe, count: usize) -> Result<Option<Bend>> {
        if recipe.noise.amplitude == 0.0 {
            return Ok(None);
        }
        // A lump's pieces are as wide as their volume says, and a shell's as their area does.
        let area = self.solid.area();
        let piece_size =
            libm::cbrt(self.solid.volume() / count as f64).max((area / 2.0 / count as f64).sqrt());
        Bend::new(&recipe.noise, piece_size, recipe.seed)
    }

    /// Gives each solid its mass, its hulls and its render mesh.
    fn finish(&self, solids: &[Solid], recipe: &Recipe) -> Result<Vec<Piece>> {
        let looks =
            Looks { source: &self.mesh, interior_slot: self.materials.len().saturating_sub(1) as u32 };
        let finish = |solid: &Solid| {
            let mass = solid.mass(self.density.into());
            let centre: Point = mass.centre().cast();
            let hulls =
                piece_hulls(solid, &centre, recipe.piece_collision, recipe.collision_sample_spacing.into());
            if hulls.is_empty() {
                return Err(Error::new(Code::Mesh, "a piece is too thin to collide; ask for fewer pieces"));
            }
            Ok(Piece { mesh: render_mesh(solid, &looks, &centre), hulls, mass, children: 0..0 })
        };
        map_each(solids, finish).into_iter().collect()
    }
}

impl Asset {
    /// The same prop cut anew into about `pieces`, smallest round `point`, in metres in the asset's own space.
    ///
    /// It is pure, so any thread may call it, and peers that pass the same arguments get the same asset.
    /// The asset must have been baked with `runtime_cutting`.
    pub fn cut_around(&self, point: Vec3, pieces: u32, seed: u64) -> Result<Self> {
        let unprepared =
            || Error::new(Code::WrongState, "this asset cannot be cut; bake it with `runtime_cutting`");
        let solid = self.solid.clone().ok_or_else(unprepared)?;
        let prepared = Prepared {
            mesh: self.intact.clone(),
            materials: self.materials.clone(),
            density: (f64::from(self.mass.kg()) / solid.volume()) as f32,
            solid,
            parts: Vec::new(),
            hollow: None,
            collision: self.collision.clone(),
        };
        prepared.fracture(&Recipe {
            pattern: Pattern::Impact,
            focus: Some(point),
            pieces,
            seed,
            ..Recipe::default()
        })
    }
}

fn bonds(seams: &Seams) -> Vec<Bond> {
    let bonds = seams.iter().map(|(&pieces, seam)| Bond {
        pieces,
        area: seam.area as f32,
        centre: (seam.moment / seam.area).cast(),
        normal: seam.normal.try_normalize(0.0).unwrap_or_else(Point::y).cast(),
    });
    bonds.collect()
}
