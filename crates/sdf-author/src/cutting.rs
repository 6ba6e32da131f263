//! The bake of anything but flat glass: repair, share among materials, hollow, choose collision, cut, simplify.

use sdf_core::{DestructionMode, Error, PhysicsMode, Profile, Result};
use sdf_fracture::{Asset, Mass, Pattern, Portion, Prepared, Solid, area_vector, map_each};

use crate::parts::{Assigned, Materials, Plan, Regions, Rules, Share, divide};
use crate::portions::{Surroundings, Treatment, weigh};
use crate::repair::{Repaired, Wishes, repair};
use crate::simplify::{self, TRIANGLES_PER_PIECE};
use crate::source::listed;
use crate::{Bake, Baked, Files, Material, PartKind, PartReport, RepairReport, Source, Step, collision};

/// Unless the user sets a number, the pieces have at most this many triangles, or this many times the source's.
const USUAL_TRIANGLES: usize = 5000;
const TRIANGLE_GROWTH: usize = 5;
/// That is for up to so many pieces. It grows with any more.
const USUAL_PIECES: usize = 64;
/// A pattern may give this many times the pieces that it was asked for.
const OVERSHOOT: u32 = 2;
/// A structure's pieces do not grow with it, so its inside is textured as that of a prop of this many metres.
const STRUCTURE_DIAGONAL: f32 = 4.0;

/// A preset's own count leaves the shards of a vessel this many times as wide as its wall is thick, on average.
const SHARD_WIDTH_IN_WALLS: f64 = 4.0;
/// A thick wall cuts that count by no more than this factor.
const MOST_THINNING: u32 = 3;

/// A part's share of the prop, with the names of any pieces that the artist cut.
type NamedShare = (Share, Vec<String>);

/// One bake in the making.
pub(crate) struct Cutting<'a> {
    pub(crate) bake: &'a Bake,
    pub(crate) source: &'a Source,
    pub(crate) regions: &'a Regions,
    pub(crate) files: &'a dyn Files,
    pub(crate) profile: Profile,
    pub(crate) warnings: Vec<String>,
}

/// A part that has some volume.
struct Cut {
    /// Its place in the plan.
    part: usize,
    /// The area that it has of each region.
    skin: Vec<f64>,
    /// The names of its members, where those are an artist's pieces.
    piece_names: Vec<String>,
}

impl Cutting<'_> {
    pub(crate) fn run(mut self, progress: &dyn Fn(Step)) -> Result<Baked> {
        let Self { bake, source, regions, files, .. } = self;
        let (choices, diagonal) = (&bake.choices, source.diagonal());
        let rules = Rules::new(bake, source, regions)?;
        let plan = rules.plan()?;
        self.warnings.extend(rules.overruled(&plan));
        let treatments =
            Result::<Vec<_>>::from_iter(plan.parts.iter().map(|part| Treatment::of(part, bake, files)))?;

        progress(Step::Repair);
        let (repaired, shares) = self.shares(&rules, &plan, &treatments)?;
        progress(Step::Hollow);
        let (mut cuts, mut portions) = (Vec::new(), Vec::new());
        for (part, (share, piece_names)) in shares.into_iter().enumerate() {
            if share.solid.volume() > 0.0 {
                portions.push(treatments[part].portion(share, diagonal, &mut self.warnings));
                cuts.push(Cut { part, skin: self.skin_of(part, &plan), piece_names });
            } else if plan.parts[part].rule.as_ref().is_some_and(|rule| *rule != PartKind::Discard)
                && plan.parts[part].reasons.is_empty()
            {
                let names = listed(plan.parts[part].names.iter().map(String::as_str));
                self.warnings.push(format!(
                    "the rule for {names} has no effect, since that could not be parted from the rest"
                ));
            }
        }
        choices.mass.map(|kg| weigh(&mut portions, kg)).transpose()?;

        progress(Step::Cut);
        let simulates = !self.profile.structure
            && (bake.will_simulate || self.profile.physics_mode == PhysicsMode::Simulated);
        let masses =
            Vec::from_iter(portions.iter().map(|portion| portion.solid.mass(portion.density.into())));
        let body = collision::Body {
            solid: &repaired.solid,
            centre: Mass::combined(masses.iter().copied()).centre().cast(),
        };
        let (collision, kind) = collision::choose(source, &body, choices, simulates, &mut self.warnings)?;
        self.share_pieces(&cuts, &treatments, &mut portions);
        let materials = self.materials(&cuts, &treatments, &mut portions)?;
        let hollowed = portions.iter().any(|portion| portion.is_hollow);
        let names = materials.iter().map(|material| material.name().to_owned()).collect();
        let prepared = Prepared {
            mesh: source.mesh.clone(),
            region_of: regions.of.clone(),
            materials: names,
            portions,
            collision,
        };
        let asset = self.cut_within_budget(prepared)?;

        let report = |(index, part): (usize, &Assigned)| {
            let place = cuts.iter().position(|cut| cut.part == index);
            let pieces = |place: usize| {
                asset.parts.get(place).map_or(asset.pieces.len() as u32, |part| part.piece_count)
            };
            (place.is_some() || part.rule == Some(PartKind::Discard)).then(|| PartReport {
                rule: treatments[index].material.clone(),
                names: part.names.iter().cloned().collect(),
                guess_reasons: part.reasons.iter().cloned().collect(),
                pieces: place.map_or(0, pieces),
                mass: place.map_or(0.0, |place| masses[place].kg()),
            })
        };
        let parts = plan.parts.iter().enumerate().filter_map(report).collect();
        for cut in cuts.iter().filter(|_| cuts.len() > 1) {
            treatments[cut.part].add_sounds(&mut self.profile);
        }
        Ok(Baked {
            asset,
            profile: self.profile,
            materials,
            generated_collision: kind.is_generated(),
            collision: kind,
            hollowed,
            repairs: repaired.report,
            regions: Vec::new(),
            parts,
            notes: Vec::new(),
            warnings: self.warnings,
            region_of: Vec::new(),
            piece_names: cuts.into_iter().flat_map(|cut| cut.piece_names).collect(),
        })
    }

    /// The repaired prop, and each part's share of it.
    fn shares(
        &mut self,
        rules: &Rules,
        plan: &Plan,
        treatments: &[Treatment],
    ) -> Result<(Repaired, Vec<NamedShare>)> {
        let (source, choices) = (self.source, &self.bake.choices);
        let is_kept =
            |&triangle: &u32| plan.parts[plan.of[triangle as usize] as usize].rule != Some(PartKind::Discard);
        let kept = Vec::from_iter((0..plan.of.len() as u32).filter(is_kept));
        if kept.is_empty() {
            return Err(Error::value("parts", "discard all of the prop; keep some of it"));
        }
        let kind_of = |triangle: u32| rules.at(triangle, true).map(|(_, kind)| kind.clone());
        let wall = choices.wall(source.diagonal()).filter(|_| choices.pattern != Pattern::Whole);
        let wishes = Wishes {
            kind_of: &kind_of,
            wall,
            parts: choices.pattern.follows_parts() || plan.parts.len() > 1,
        };
        let mut shares = vec![(Share::default(), Vec::new()); plan.parts.len()];
        if choices.pattern == Pattern::Precut {
            return precut(source, &kept, &wishes, plan, &mut shares).map(|repaired| (repaired, shares));
        }
        let repaired = repair(&source.mesh, &kept, &wishes)?;
        let first = plan.of[kept[0] as usize];
        let is_mixed = kept.iter().any(|&triangle| plan.of[triangle as usize] != first);
        let materials = Materials {
            of: &plan.of,
            breaks: treatments.iter().map(Treatment::breaks).collect(),
            is_stuffed: treatments.iter().map(Treatment::is_stuffed).collect(),
        };
        if let Some(divided) = is_mixed.then(|| divide(&repaired, &materials)).flatten() {
            return Ok((repaired, divided.into_iter().map(|share| (share, Vec::new())).collect()));
        }
        if is_mixed {
            self.warnings.push(
                "its parts could not be told from each other inside, so it is cut as one material".into(),
            );
        }
        shares[if is_mixed { 0 } else { first as usize }].0 =
            Share { solid: repaired.solid.clone(), members: repaired.parts.clone(), taken: Vec::new() };
        Ok((repaired, shares))
    }

    fn skin_of(&self, part: usize, plan: &Plan) -> Vec<f64> {
        let mut areas = vec![0.0; self.regions.all.len()];
        for ((corners, &region), &own) in self.source.mesh.faces().zip(&self.regions.of).zip(&plan.of) {
            if own as usize == part {
                areas[region as usize] += area_vector(&corners).norm();
            }
        }
        areas
    }

    /// The parts that break share the count by their skin. One that stays whole is a piece more.
    fn share_pieces(&mut self, cuts: &[Cut], treatments: &[Treatment], portions: &mut [Portion]) {
        let (choices, diagonal) = (&self.bake.choices, self.source.diagonal());
        let breaking = cuts.iter().filter(|cut| treatments[cut.part].breaks());
        let total: f64 = breaking.flat_map(|cut| &cut.skin).sum();
        let is_presets_count = choices.pieces == self.bake.preset.choices().pieces;
        let is_sized = self.profile.structure && is_presets_count;
        let levels = 1 + choices.second_level_pieces;
        let most = choices
            .max_triangles
            .map_or(u32::MAX, |budget| budget / (OVERSHOOT * TRIANGLES_PER_PIECE * levels));
        if most < choices.pieces / 2 {
            self.warnings
                .push("`max_triangles` leaves room for far fewer pieces than `pieces` asks for".into());
        }
        for (cut, portion) in cuts.iter().zip(portions) {
            let (treatment, recipe) = (&treatments[cut.part], &mut portion.recipe);
            let share = if cuts.len() == 1 { 1.0 } else { cut.skin.iter().sum::<f64>() / total };
            let shared = |count: u32| ((f64::from(count) * share).round() as u32).max(1);
            if !treatment.breaks() {
                recipe.pieces = if cut.part == 0 { recipe.pieces } else { 1 };
            } else if is_sized && treatment.choices.structure_piece_size.is_some() {
                *recipe = treatment.choices.sized_for(&portion.solid, diagonal).recipe(diagonal);
            } else {
                recipe.pieces = shared(recipe.pieces);
                if is_presets_count && treatment.gives_shards() {
                    let room = shards_in(&portion.solid) * recipe.pieces / shared(choices.pieces).max(1);
                    recipe.pieces = room.clamp(recipe.pieces.div_ceil(MOST_THINNING), recipe.pieces);
                }
            }
            recipe.pieces = recipe.pieces.min(shared(most));
            // Chips of a structure come of the hits that it takes, and would only weaken its bonds.
            if self.profile.structure && recipe.pattern == Pattern::Rubble {
                recipe.pattern = Pattern::Uniform;
            }
            if choices.pieces == 0 || self.profile.destruction_mode != DestructionMode::GeometryCollection {
                recipe.pieces = 0;
            }
        }
    }

    /// The source's, then the insides of each part, with the main part's last.
    fn materials(
        &self,
        cuts: &[Cut],
        treatments: &[Treatment],
        portions: &mut [Portion],
    ) -> Result<Vec<Material>> {
        let mut materials = self.source.materials.clone();
        if self.source.has_own_interior {
            portions.iter_mut().for_each(|portion| portion.inside.slot = materials.len() as u32 - 1);
            return Ok(materials);
        }
        let most = if self.profile.structure { STRUCTURE_DIAGONAL } else { f32::MAX };
        let prop = Surroundings {
            regions: self.regions,
            diagonal: self.source.diagonal().min(most),
            files: self.files,
        };
        for (index, (cut, portion)) in cuts.iter().zip(portions).enumerate().rev() {
            let treatment = &treatments[cut.part];
            let namesakes =
                cuts[..index].iter().filter(|other| treatments[other.part].material == treatment.material);
            let name = match (index, namesakes.count()) {
                (0, _) => "interior".into(),
                (_, 0) => format!("interior_{}", treatment.material),
                (_, earlier) => format!("interior_{}{}", treatment.material, earlier + 1),
            };
            treatment.add_insides(&name, &cut.skin, &prop, &mut materials, &mut portion.inside)?;
        }
        Ok(materials)
    }

    fn cut_within_budget(&mut self, mut prepared: Prepared) -> Result<Asset> {
        let (choices, mut asset) = (&self.bake.choices, prepared.fracture()?);
        let least_for = |asset: &Asset| asset.all_pieces().count() as u32 * TRIANGLES_PER_PIECE;
        if choices.max_triangles.is_some_and(|budget| budget < least_for(&asset)) {
            for Portion { recipe, .. } in &mut prepared.portions {
                (recipe.pieces, recipe.second_level_pieces) = (1, 0);
            }
            asset = prepared.fracture()?;
        }
        let (pieces, least) = (asset.all_pieces().count(), least_for(&asset));
        let budget = match choices.max_triangles {
            Some(budget) if budget < least => {
                let message = format!(
                    "is too few for {pieces} pieces, which need {least}; allow more, or make fewer parts"
                );
                return Err(Error::value("max_triangles", message));
            }
            Some(budget) => budget,
            // A structure's pieces are seen side by side and must fit. Rough cuts and an artist's own are as they were asked for.
            None if self.profile.structure
                || choices.noise.metres(1.0) > 0.0
                || choices.pattern == Pattern::Precut =>
            {
                return Ok(asset);
            }
            None => {
                let usual = USUAL_TRIANGLES.max(TRIANGLE_GROWTH * self.source.mesh.triangles.len());
                (usual * pieces.max(USUAL_PIECES) / USUAL_PIECES).try_into().unwrap_or(u32::MAX)
            }
        };
        simplify::within(asset, budget, self.source.diagonal(), &mut self.warnings)
    }
}

/// How many shards a wall has room for, if they are not to be lumps.
fn shards_in(solid: &Solid) -> u32 {
    // A wall has two sides.
    let face = solid.area() / 2.0;
    let width = SHARD_WIDTH_IN_WALLS * solid.volume() / face;
    (face / (width * width)).min(f64::from(u16::MAX)) as u32
}

/// Pieces that an artist has cut: each node is one, or each separate body if there is only one node.
fn precut(
    source: &Source,
    kept: &[u32],
    wishes: &Wishes,
    plan: &Plan,
    shares: &mut [NamedShare],
) -> Result<Repaired> {
    let mut nodes = vec![Vec::new(); source.nodes.len()];
    for &triangle in kept {
        nodes[source.node_of[triangle as usize] as usize].push(triangle);
    }
    nodes.retain(|triangles| !triangles.is_empty());
    let mut whole = Repaired { solid: Solid::default(), parts: Vec::new(), report: RepairReport::default() };
    for (triangles, repaired) in
        nodes.iter().zip(map_each(&nodes, |triangles| repair(&source.mesh, triangles, wishes)))
    {
        let Repaired { solid, parts, report } = repaired?;
        let (share, names) = &mut shares[plan.of[triangles[0] as usize] as usize];
        whole.solid.append(&solid);
        whole.report.add(&report);
        share.solid.append(&solid);
        if nodes.len() == 1 && !parts.is_empty() {
            share.members = parts;
        } else {
            share.members.push(solid);
            names.push(source.own_name(source.node_of[triangles[0] as usize] as usize).into());
        }
    }
    Ok(whole)
}
