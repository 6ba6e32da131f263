//! Gives each part of a prop its own way of breaking: its pattern, its wall, its density and its inside.

use sdf_core::{DestructionMode, Error, Profile, Result, WeightedSound};
use sdf_fracture::{Inside, Pattern, Portion, Solid};

use crate::choices::DENSITIES;
use crate::parts::{Assigned, Regions, Share, Swatch};
use crate::{Bake, Choices, Files, InteriorTexture, Material, PartKind, Preset, hollow};

/// A region with this share of its part's skin, and a colour of its own, gets an inside of its own.
const OWN_INSIDE_SHARE: f64 = 0.12;
/// It needs none where the tint is no more than this, since wood is alike inside whatever its paint.
const OWN_INSIDE_TINT: f32 = 0.5;
/// The most insides that one part has. Each is a draw call.
const MAX_INSIDES: usize = 3;
/// A member with this share of a wooden part's volume is its body, and is hollowed alone.
const BODY_SHARE: f64 = 0.6;
/// What is lighter than this many kg/m³ is stuffing, and no skin over something else.
const STUFFING_DENSITY: f32 = 300.0;

/// How one part breaks.
pub(crate) struct Treatment {
    /// What its pieces' sounds know it as.
    pub(crate) material: String,
    pub(crate) choices: Choices,
    /// Whether its wall was asked for, and is not only its preset's.
    insists: bool,
    /// Whether it is of something that is never cut, even if an artist has.
    is_plating: bool,
    /// What its preset has for pieces that strike something.
    pub(crate) sounds: Vec<WeightedSound>,
}

impl Treatment {
    pub(crate) fn of(part: &Assigned, bake: &Bake, files: &dyn Files) -> Result<Self> {
        let main = &bake.choices;
        let (material, own, sounds) = match &part.rule {
            Some(PartKind::Preset(name)) => {
                let mut preset = Preset::named(name, files).map_err(|error| error.at("parts"))?;
                let (material, profile) = (material_name(&preset), preset.profile(None)?);
                // A part is cut beforehand, and so cannot crack where it is hit.
                if profile.destruction_mode == DestructionMode::Glass {
                    preset = Preset::named("glass_vessel", files)?;
                }
                (material, preset.choices().clone(), profile.debris_impact_sounds)
            }
            Some(rule) => {
                let plain = Choices { density: main.density, skin_tint: 1.0, ..Choices::default() };
                (
                    rule.as_str().into(),
                    Choices {
                        pattern: Pattern::Whole,
                        hollow: main.hollow,
                        max_wall: main.max_wall,
                        ..plain
                    },
                    Vec::new(),
                )
            }
            None => {
                let (material, insists) =
                    (material_name(&bake.preset), main.hollow != bake.preset.choices().hollow);
                return Ok(Self {
                    material,
                    choices: main.clone(),
                    insists,
                    is_plating: main.pattern == Pattern::Whole,
                    sounds: Vec::new(),
                });
            }
        };
        let is_plating = own.pattern == Pattern::Whole;
        // What is about the material comes from its preset, and what is about the bake as a whole from the prop's.
        let choices = Choices {
            pattern: if main.pattern == Pattern::Precut { main.pattern } else { own.pattern },
            hollow: own.hollow,
            max_wall: own.max_wall,
            density: own.density,
            interior: own.interior,
            interior_texture: own.interior_texture,
            skin_tint: own.skin_tint,
            length_cuts: own.length_cuts,
            grout: own.grout,
            noise: own.noise,
            noise_frequency: own.noise_frequency,
            noise_octaves: own.noise_octaves,
            noise_spacing: own.noise_spacing,
            ..main.clone()
        };
        Ok(Self { material, choices, insists: false, is_plating, sounds })
    }

    pub(crate) fn breaks(&self) -> bool {
        self.choices.pattern != Pattern::Whole
    }

    /// Whether it is a brittle thing with walls, as pottery is.
    pub(crate) fn gives_shards(&self) -> bool {
        self.choices.pattern == Pattern::Clustered && self.choices.wall(1.0).is_some()
    }

    pub(crate) fn is_stuffed(&self) -> bool {
        self.choices.density < STUFFING_DENSITY
    }

    /// Hollows the share, for a prop of this diagonal in metres. Its recipe is that of the whole prop so far.
    pub(crate) fn portion(&self, share: Share, diagonal: f32, warnings: &mut Vec<String>) -> Portion {
        let (Share { mut solid, members, mut taken }, choices) = (share, &self.choices);
        let (wall, mut density) = (choices.wall(diagonal), choices.density);
        let mut is_hollow = false;
        if let (Some(wall), true) = (wall, self.is_plating) {
            // Nobody sees into what never breaks, so it is enough that it weighs what a shell would.
            density *= (wall * solid.area() / solid.volume()).min(1.0) as f32;
        } else if let Some(wall) = wall {
            // Under a hoop or a batten the wall is thicker, and a hollow that followed that would hole the boards.
            let is_body =
                |member: &&Solid| choices.pattern.is_wood() && member.volume() > BODY_SHARE * solid.volume();
            let lump = members.iter().find(is_body).unwrap_or(&solid);
            // A hollow that cannot be subtracted leaves the part solid.
            let hollow = hollow::hollow(lump, wall, choices.pattern, self.insists);
            if let Some((vessel, hollow)) = hollow.and_then(|hollow| Some((solid.minus(&hollow)?, hollow))) {
                (solid, is_hollow) = (vessel, true);
                taken.push(hollow);
            } else if self.insists {
                warnings.push("it was not hollowed: little of it lies deeper than that wall".into());
            }
        }
        let inside = Inside {
            has_grain: choices.interior_texture == InteriorTexture::Grain,
            has_tangents: choices.interior_texture.has_normal_map(),
            ..Inside::default()
        };
        Portion {
            material: self.material.clone(),
            solid,
            members,
            taken,
            is_hollow,
            density,
            recipe: choices.recipe(diagonal),
            inside,
        }
    }

    /// Adds the materials of the part's inner faces, the commonest last, and tells `inside` their slots.
    ///
    /// `skin` is the area that the part has of each region.
    pub(crate) fn add_insides(
        &self,
        name: &str,
        skin: &[f64],
        prop: &Surroundings,
        materials: &mut Vec<Material>,
        inside: &mut Inside,
    ) -> Result<()> {
        let mut order = Vec::from_iter((0..skin.len()).filter(|&region| skin[region] > 0.0));
        order.sort_by(|&a, &b| skin[b].total_cmp(&skin[a]));
        let swatch = |region: usize| &prop.regions.all[region].swatch;
        let (least, mut founders) =
            (OWN_INSIDE_SHARE * skin.iter().sum::<f64>(), Vec::from_iter(order.first().copied()));
        for &region in
            order.iter().filter(|&&region| self.choices.skin_tint > OWN_INSIDE_TINT && skin[region] > least)
        {
            if founders.len() < MAX_INSIDES
                && founders.iter().all(|&other| swatch(other).distance(swatch(region)) > Swatch::ALIKE)
            {
                founders.push(region);
            }
        }
        founders.reverse();
        let first = materials.len() as u32;
        for rank in 0..founders.len().max(1) {
            let later = founders.len().saturating_sub(rank + 1);
            let name = if later == 0 { name.to_owned() } else { format!("{name}_{}", later + 1) };
            let colour = founders.get(rank).map(|&region| swatch(region).colour().cast()).unwrap_or_default();
            materials.push(Material::interior(&name, &self.choices, colour, prop.diagonal, prop.files)?);
        }
        inside.slot = materials.len() as u32 - 1;
        for &region in order.iter().filter(|_| founders.len() > 1) {
            let distance = |&rank: &usize| swatch(founders[rank]).distance(swatch(region));
            let nearest = (0..founders.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            inside.slots_by_region.push((region as u32, first + nearest as u32));
        }
        Ok(())
    }

    /// Gives the profile this part's sounds, unless it has some for the material already.
    pub(crate) fn add_sounds(&self, profile: &mut Profile) {
        let sounds = &mut profile.debris_impact_sounds;
        if !sounds.iter().any(|entry| entry.material.as_ref() == Some(&self.material)) {
            for mut entry in self.sounds.iter().filter(|entry| entry.material.is_none()).cloned() {
                entry.material = Some(self.material.clone());
                sounds.push(entry);
            }
        }
    }
}

/// What the insides of all of a prop's parts are made from.
pub(crate) struct Surroundings<'a> {
    pub(crate) regions: &'a Regions,
    /// In metres.
    pub(crate) diagonal: f32,
    pub(crate) files: &'a dyn Files,
}

/// A built-in preset's name, or a file's stem.
fn material_name(preset: &Preset) -> String {
    let name = preset.name().rsplit(['/', '\\']).next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()
}

/// Scales the densities so that the portions together weigh `kg`.
pub(crate) fn weigh(portions: &mut [Portion], kg: f32) -> Result<()> {
    let now: f64 = portions.iter().map(|portion| portion.solid.volume() * f64::from(portion.density)).sum();
    for portion in portions {
        portion.density = (f64::from(portion.density) * f64::from(kg) / now) as f32;
        if !DENSITIES.contains(&portion.density) {
            let message = format!(
                "would take a density of {} kg/m³, which nothing has; check `source_scale`",
                portion.density
            );
            return Err(Error::value("mass", message));
        }
    }
    Ok(())
}
