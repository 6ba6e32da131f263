//! From a prepared solid to an asset: cut, find bonds, merge crumbs, then finish each piece.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Purpose, Random, Result, Vec3, check};

use crate::bonds::{Seams, find_seams};
use crate::boolean::touching_groups;
use crate::carve::Carver;
use crate::fit::piece_hulls;
use crate::mass::DENSITIES;
use crate::merge::merge_crumbs;
use crate::noise::Bend;
use crate::parallel::map_each;
use crate::render_mesh::{Looks, render_mesh};
use crate::{
    Asset, AssetData, Bond, Inside, Mass, Part, Pattern, Piece, Point, Portion, Prepared, Recipe, Solid,
    area_vector, pattern, wood,
};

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
    ///
    /// # Panics
    /// If it has no portion.
    pub fn fracture(&self) -> Result<Asset> {
        let (mut solids, mut seams, mut parts) = (Vec::new(), Seams::new(), Vec::new());
        for portion in &self.portions {
            portion.recipe.check()?;
            check::within("density", portion.density, DENSITIES)?;
            let is_bound = self.portions.iter().any(|other| other.binds(portion));
            let (own, own_seams) = if portion.recipe.pieces == 0 {
                Default::default()
            } else {
                portion.first_level(is_bound)?
            };
            let first_piece = solids.len() as u32;
            seams.extend(
                own_seams.into_iter().map(|(pair, seam)| (pair.map(|piece| first_piece + piece), seam)),
            );
            parts.push(Part {
                material: portion.material.clone(),
                first_piece,
                piece_count: own.len() as u32,
            });
            solids.extend(own);
        }
        let (mut pieces, mut second_level) = (Vec::new(), Vec::new());
        for (portion, part) in self.portions.iter().zip(&parts) {
            let own = &solids[part.first_piece as usize..][..part.piece_count as usize];
            let mut finished = self.finish(portion, own)?;
            for (piece, children) in finished.iter_mut().zip(portion.second_level(own)?) {
                if children.len() > 1 {
                    let first = (solids.len() + second_level.len()) as u32;
                    piece.children = first..first + children.len() as u32;
                    second_level.extend(self.finish(portion, &children)?);
                }
            }
            pieces.extend(finished);
        }
        let main = &self.portions[0];
        let mass_of = |portion: &Portion| portion.solid.mass(portion.density.into());
        let mass = if let [only] = &self.portions[..] {
            parts.clear();
            mass_of(only)
        } else {
            // Pieces of different materials meet where those were modelled against each other.
            let gap = MODELLED_GAP * self.mesh.bounds().map_or(0.0, |bounds| bounds.size().norm().into());
            let part_of = |piece: u32| parts.partition_point(|part| part.first_piece <= piece);
            seams.extend(
                find_seams(&solids, gap, true).into_iter().filter(|([a, b], _)| part_of(*a) != part_of(*b)),
            );
            Mass::combined(Vec::from_iter(self.portions.iter().map(mass_of)).into_iter())
        };
        Asset::new(AssetData {
            materials: self.materials.clone(),
            intact: self.mesh.clone(),
            collision: self.collision.clone(),
            mass,
            pieces,
            bonds: bonds(&seams),
            second_level,
            panes: Vec::new(),
            solid: main.recipe.keep_solid.then(|| main.solid.clone()),
            parts,
        })
    }

    /// Gives each solid its mass, its hulls and its render mesh.
    fn finish(&self, portion: &Portion, solids: &[Solid]) -> Result<Vec<Piece>> {
        let Portion { recipe, inside, .. } = portion;
        let finish = |solid: &Solid| {
            let mass = solid.mass(portion.density.into());
            let centre: Point = mass.centre().cast();
            let hulls = piece_hulls(
                solid,
                &centre,
                recipe.piece_collision,
                recipe.collision_sample_spacing.into(),
                recipe.pattern == Pattern::Whole,
            );
            if hulls.is_empty() {
                return Err(Error::new(Code::Mesh, "a piece is too thin to collide; ask for fewer pieces"));
            }
            let looks = Looks {
                source: &self.mesh,
                interior_slot: self.interior_slot(solid, inside),
                grain: inside.has_grain.then(|| mass.axes()[0]),
                has_tangents: inside.has_tangents || !self.mesh.tangents.is_empty(),
            };
            Ok(Piece { mesh: render_mesh(solid, &looks, &centre), hulls, mass, children: 0..0 })
        };
        map_each(solids, finish).into_iter().collect()
    }

    /// The one that goes with most of the piece's skin.
    fn interior_slot(&self, piece: &Solid, inside: &Inside) -> u32 {
        let mut areas = BTreeMap::new();
        for (corners, origin) in
            piece.faces().zip(&piece.origins).filter(|_| !inside.slots_by_region.is_empty())
        {
            if let Some(region) = origin.skin().map(|triangle| self.region_of[triangle as usize]) {
                let own = inside.slots_by_region.iter().find(|(listed, _)| *listed == region);
                *areas.entry(own.map_or(inside.slot, |(_, slot)| *slot)).or_insert(0.0) +=
                    area_vector(&corners).norm();
            }
        }
        areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(inside.slot, |(slot, _)| slot)
    }
}

impl Portion {
    /// Whether it stays whole and reaches round the other, as hoops do.
    fn binds(&self, other: &Self) -> bool {
        self.recipe.pattern == Pattern::Whole
            && 2.0 * self.solid.extent().diagonal() > other.solid.extent().diagonal()
    }

    fn first_level(&self, is_bound: bool) -> Result<(Vec<Solid>, Seams)> {
        let recipe = &self.recipe;
        let extent = self.solid.extent();
        let count = recipe.pieces as usize;
        let bend = self.bend(recipe, count)?;
        let carver =
            Carver { grout: recipe.grout.into(), bend: bend.as_ref(), split_islands: recipe.split_islands };
        let mut random = Random::new(recipe.seed, Purpose::Pattern, [0, 0]);
        let gap = |share: f64| share * extent.diagonal() + GROUT_REACH * carver.grout;
        if recipe.pattern == Pattern::Precut {
            return Ok((self.members.clone(), find_seams(&self.members, gap(MODELLED_GAP), true)));
        }
        let modelled = recipe.pattern.follows_parts();
        let (pieces, max_count) = if recipe.pattern == Pattern::Whole {
            let pieces = self.uncut(gap(MODELLED_GAP));
            let max_count = if count == 1 { pieces.len() } else { count };
            (pieces, max_count)
        } else if modelled {
            // The count of planks follows the prop, and merging them down to the very number would undo its joints.
            (wood::cut(self, is_bound, carver, &mut random)?, count + count / 2)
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
        let (pieces, seams) = merge_crumbs(pieces, &seams, min_size, max_count, thin_wall);
        if recipe.pattern != Pattern::Rubble {
            return Ok((pieces, seams));
        }
        let pieces = pattern::chip(pieces, count, min_size, carver, &mut random)?;
        let seams = find_seams(&pieces, gap(CUT_GAP), false);
        Ok((pieces, seams))
    }

    /// Its members; or if one piece is asked for, a piece for each group of bodies that lie in among each other.
    fn uncut(&self, gap: f64) -> Vec<Solid> {
        if self.recipe.pieces > 1 {
            return wood::separate_members(self).unwrap_or_else(|| self.solid.islands());
        }
        let islands = self.solid.islands();
        // Boxes that only touch are those of neighbours, such as the straps of a chest and of its lid.
        let inner = |island: &Solid| island.extent().grown(-gap.min(island.extent().size().min() / 2.0));
        let join = |group: Vec<u32>| {
            let mut piece = Solid::default();
            group.into_iter().for_each(|island| piece.append(&islands[island as usize]));
            piece
        };
        touching_groups(&Vec::from_iter(islands.iter().map(inner))).into_iter().map(join).collect()
    }

    /// For each piece, what it breaks into. Those under half the mean volume stay whole.
    fn second_level(&self, solids: &[Solid]) -> Result<Vec<Vec<Solid>>> {
        let recipe = &self.recipe;
        let count = recipe.second_level_pieces as usize;
        if count < 2 || recipe.pattern == Pattern::Whole {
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
        let portion = Portion {
            material: String::new(),
            density: (f64::from(self.mass.kg()) / solid.volume()) as f32,
            solid,
            members: Vec::new(),
            taken: Vec::new(),
            is_hollow: false,
            recipe: Recipe {
                pattern: Pattern::Impact,
                focus: Some(point),
                pieces,
                seed,
                ..Recipe::default()
            },
            inside: Inside {
                slot: self.materials.len().saturating_sub(1) as u32,
                has_tangents: self.pieces.iter().any(|piece| !piece.mesh.tangents.is_empty()),
                ..Inside::default()
            },
        };
        let prepared = Prepared {
            mesh: self.intact.clone(),
            region_of: Vec::new(),
            materials: self.materials.clone(),
            portions: vec![portion],
            collision: self.collision.clone(),
        };
        prepared.fracture()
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
