//! One bake, in memory: repair, hollow, choose collision, cut.

use sdf_core::{Code, DestructionMode, Error, PhysicsMode, Power, Profile, Result};
use sdf_fracture::{Asset, Pattern, Prepared, Solid, map_each};

use crate::repair::{Repaired, Wishes, repair};
use crate::{
    Choices, CollisionKind, Files, Material, PartKind, Preset, RepairReport, Source, collision, hollow,
    plausible,
};

/// A bake that is ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bake {
    /// Where the profile comes from. [`Preset::with_profile`] changes its values.
    pub preset: Preset,
    /// How to import and cut. They start as the preset's, and are checked when the bake runs.
    pub choices: Choices,
    /// Whether props will simulate even if the profile does not say so, and so need hulls.
    pub will_simulate: bool,
}

/// The long steps of a bake, in order, for a progress bar. Some bakes leave some out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Reading a setup's source.
    Read,
    /// Making a solid of the triangles.
    Repair,
    /// Taking out the inside.
    Hollow,
    /// Cutting pieces and fitting their hulls.
    Cut,
    /// Writing a setup's files.
    Write,
}

/// What a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The geometry that a world needs.
    pub asset: Asset,
    /// The rules to go with it.
    pub profile: Profile,
    /// What each of the asset's material slots looks like.
    pub materials: Vec<Material>,
    /// Whether the intact prop's hulls were generated.
    pub generated_collision: bool,
    /// What the intact prop collides as.
    pub collision: CollisionKind,
    /// Whether the inside was taken out.
    pub hollowed: bool,
    /// What repair changed.
    pub repairs: RepairReport,
    /// Which of the source's nodes were taken for what, a sentence each.
    pub notes: Vec<String>,
    /// What was left out or looks doubtful, a sentence each.
    pub warnings: Vec<String>,
}

impl Bake {
    /// A bake with the preset's own choices.
    pub fn new(preset: Preset) -> Self {
        Self { choices: preset.choices().clone(), preset, will_simulate: false }
    }

    /// The profile that a prop gets whose box has this diagonal, in metres. See [`Preset::profile`].
    pub fn profile(&self, diagonal: Option<f32>) -> Result<Profile> {
        let mut profile = self.preset.profile(diagonal)?;
        profile.physics_mode = self.choices.physics.unwrap_or(profile.physics_mode);
        if self.choices.fragile {
            profile.minimum_destruction_power = Power::VeryLight;
            profile.destroy_on_single_valid_hit = Some(true);
        }
        Ok(profile)
    }

    /// Bakes the source. `files` is asked only for an interior texture.
    pub fn run(&self, source: &Source, files: &dyn Files) -> Result<Baked> {
        self.run_with_progress(source, files, &|_| {})
    }

    /// [`Bake::run`], calling `progress` as each step begins.
    pub fn run_with_progress(
        &self,
        source: &Source,
        files: &dyn Files,
        progress: &dyn Fn(Step),
    ) -> Result<Baked> {
        let mut baked = self.cut(source, files, progress)?;
        if source.is_from_file {
            baked.warnings.extend(plausible::doubt_about_unit(&baked, self));
        }
        Ok(baked)
    }

    fn cut(&self, source: &Source, files: &dyn Files, progress: &dyn Fn(Step)) -> Result<Baked> {
        let choices = &self.choices;
        choices.check()?;
        if source.mesh.triangles.is_empty() {
            return Err(Error::new(Code::Mesh, "the source has no triangles"));
        }
        let mut profile = self.profile(Some(source.diagonal()))?;
        let materials = [&source.materials[..], &[Material::interior(&choices.interior, files)?]].concat();
        let mut warnings = [source.warnings.clone(), profile.warnings()].concat();
        if profile.destruction_mode == DestructionMode::Glass {
            let framed = self.preset.family() == Some(sdf_core::Family::GlassWindow);
            let (asset, repairs) = crate::glazing::glaze(source, choices, framed, &materials)?;
            if framed || asset.pieces.len() > 1 {
                profile.physics_mode = PhysicsMode::Static;
            }
            return Ok(Baked {
                asset,
                profile,
                materials,
                generated_collision: false,
                collision: CollisionKind::Hulls,
                hollowed: false,
                repairs,
                notes: source.notes.clone(),
                warnings,
            });
        }
        let wall = Some(f64::from(choices.hollow.metres(source.diagonal()))).filter(|&wall| wall > 0.0);

        progress(Step::Repair);
        let Repaired { solid, parts, report } = self.repair(source, wall)?;
        progress(Step::Hollow);
        // A preset's wall is for lumps. One that was asked for applies to anything thick enough.
        let insists = choices.hollow != self.preset.choices().hollow;
        let mut hollow = wall.and_then(|wall| hollow::hollow(&solid, wall, choices.pattern, insists));
        // A hollow that cannot be subtracted leaves the prop solid.
        let vessel = hollow.as_ref().and_then(|hollow| solid.minus(hollow));
        if vessel.is_none() {
            hollow = None;
        }
        if wall.is_some() && hollow.is_none() && insists {
            warnings.push("it was not hollowed: little of it lies deeper than that wall".into());
        }

        progress(Step::Cut);
        let simulates =
            !profile.structure && (self.will_simulate || profile.physics_mode == PhysicsMode::Simulated);
        let centre = vessel.as_ref().unwrap_or(&solid).mass(1.0).centre().cast();
        let body = collision::Body { solid: &solid, centre };
        let (collision, kind) = collision::choose(source, &body, choices, simulates, &mut warnings)?;
        let mut recipe = if profile.structure && choices.pieces == self.preset.choices().pieces {
            choices.sized_for(vessel.as_ref().unwrap_or(&solid), source.diagonal()).recipe(source.diagonal())
        } else {
            choices.recipe(source.diagonal())
        };
        if !matches!(profile.destruction_mode, DestructionMode::GeometryCollection | DestructionMode::Glass) {
            recipe.pieces = 0;
        }
        let names = materials.iter().map(|material| material.name().to_owned()).collect();
        let hollowed = hollow.is_some();
        let prepared = Prepared {
            mesh: source.mesh.clone(),
            materials: names,
            solid: vessel.unwrap_or(solid),
            parts,
            hollow,
            collision,
            density: choices.density,
        };
        Ok(Baked {
            asset: prepared.fracture(&recipe)?,
            profile,
            materials,
            generated_collision: kind.is_generated(),
            collision: kind,
            hollowed,
            repairs: report,
            notes: source.notes.clone(),
            warnings,
        })
    }

    fn repair(&self, source: &Source, wall: Option<f64>) -> Result<Repaired> {
        let overrides = &self.choices.parts;
        source.check_names("parts", overrides.keys().filter(|name| *name != "*"))?;
        let kind_of = |triangle: u32| -> Option<PartKind> {
            let nodes = source.nodes_at(triangle).iter().rev().map(String::as_str);
            let material = source.material_at(triangle).name();
            nodes.chain([material, "*"]).find_map(|name| overrides.get(name).copied())
        };
        let wishes = Wishes { kind_of: &kind_of, wall, parts: self.choices.pattern.follows_parts() };
        if self.choices.pattern == Pattern::Precut {
            return repair_each_node(source, &wishes);
        }
        repair(&source.mesh, &Vec::from_iter(0..source.mesh.triangles.len() as u32), &wishes)
    }
}

/// Pieces that an artist has cut: each node is one, or each separate body if there is only one node.
fn repair_each_node(source: &Source, wishes: &Wishes) -> Result<Repaired> {
    let mut nodes = vec![Vec::new(); source.nodes.len()];
    for (triangle, &node) in (0..).zip(&source.node_of) {
        nodes[node as usize].push(triangle);
    }
    nodes.retain(|triangles| !triangles.is_empty());
    let mut whole = Repaired { solid: Solid::default(), parts: Vec::new(), report: RepairReport::default() };
    for repaired in map_each(&nodes, |triangles| repair(&source.mesh, triangles, wishes)) {
        let Repaired { solid, parts, report } = repaired?;
        whole.solid.append(&solid);
        whole.parts.extend(if nodes.len() == 1 && !parts.is_empty() { parts } else { vec![solid] });
        whole.report.add(&report);
    }
    Ok(whole)
}
