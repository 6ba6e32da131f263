//! Runs one bake, in memory.

use sdf_core::{Code, DestructionMode, Error, Result};
use sdf_fracture::Pattern;

use crate::cutting::Cutting;
use crate::parts::{Region, Regions, Rules};
use crate::{Bake, Baked, Choices, Files, RegionReport, Source, Step, glazing, idle, plausible};

impl Bake {
    /// Refuses names that the source does not have, as a run would.
    pub(crate) fn check_names(&self, source: &Source) -> Result<()> {
        let Choices { parts, glass, .. } = &self.choices;
        if parts.is_empty() && glass.is_empty() {
            return Ok(());
        }
        let regions = Regions::of(source);
        source.check_names("glass", glass, &regions.names())?;
        Rules::new(self, source, &regions).map(drop)
    }

    /// Bakes the source. `files` is asked only for interior textures, and for the preset files of parts.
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
        self.choices.check()?;
        if source.mesh.triangles.is_empty() {
            return Err(Error::new(Code::Mesh, "the source has no triangles"));
        }
        // Pieces that have been through another program come back with the inside that they were given.
        let keeps_interior = self.choices.pattern == Pattern::Precut
            && self.choices.interior == self.preset.choices().interior;
        let reordered = keeps_interior.then(|| source.with_interior_last()).flatten();
        let source = reordered.as_ref().unwrap_or(source);
        let (profile, regions) = (self.profile(Some(source.diagonal()))?, Regions::of(source));
        let warnings =
            [source.warnings.clone(), profile.warnings(), idle::idle_choices(self, &profile)].concat();
        let cutting = Cutting { bake: self, source, regions: &regions, files, profile, warnings };
        let mut baked = if cutting.profile.destruction_mode == DestructionMode::Glass {
            glazing::glaze(cutting)
        } else {
            cutting.run(progress)
        }?;
        baked.notes.splice(..0, source.notes.iter().cloned());
        if source.is_from_file {
            match plausible::doubt_about_unit(&baked, self) {
                Some(doubt) => baked.warnings.push(doubt),
                None => baked.notes.extend(plausible::doubt_about_mass(&baked, self)),
            }
            baked.notes.extend(plausible::doubt_about_pivot(&baked));
        }
        baked.regions = reports(source, &regions);
        baked.region_of = regions.of;
        Ok(baked)
    }
}

fn reports(source: &Source, regions: &Regions) -> Vec<RegionReport> {
    let total = regions.area();
    let report = |(index, region): (usize, &Region)| {
        let [red, green, blue]: [u8; 3] =
            region.swatch.colour().map(|part| (part * 255.0).round() as u8).into();
        RegionReport {
            name: Regions::name(index),
            material: source.materials[region.slot as usize].name().into(),
            colour: format!("#{red:02x}{green:02x}{blue:02x}"),
            share: (region.swatch.area / total) as f32,
        }
    };
    regions.all.iter().enumerate().map(report).collect()
}
