//! Guesses which of a prop's regions are of another material than its preset's, from the surest sign to the least.

use sdf_core::Family;
use sdf_fracture::{Extent, Mesh, area_vector};

use super::regions::{Region, Regions, linked};
use super::swatch::Shade;
use super::words::Substance;
use crate::{Material, PartKind, Source};

/// A fitting has a diagonal under this share of the prop's.
const FITTING_SIZE: f64 = 0.15;
/// One under this share is a nail or a screw, which is not worth a piece.
const SPECK_SIZE: f64 = 0.025;
/// A region of such has less than this share of the skin.
const MAX_SPECK_SHARE: f64 = 0.01;
/// A stopper or a lid has less than this share of the skin.
const MAX_LID_SHARE: f64 = 0.35;
/// It stands above all the rest by this share of the prop's height.
const LID_RISE: f64 = 0.02;
/// A bar or a board is this many times as long as it is thick.
const SLENDER: f64 = 4.0;

/// What a region is taken for, and why, in words that follow "since".
pub(super) struct Guess {
    pub(super) substance: Substance,
    pub(super) reason: String,
}

impl Substance {
    pub(crate) fn of(family: Family) -> Option<Self> {
        use Family::*;
        Some(match family {
            Wood | WoodenCrate | WoodenBarrel | WoodenFurniture | WoodenCoffin => Self::Wood,
            Stone => Self::Stone,
            Ceramic => Self::Ceramic,
            Glass | GlassVessel | GlassWindow => Self::Glass,
            Metal => Self::Metal,
            Soft => Self::Soft,
            Organic => Self::Organic,
            _ => return None,
        })
    }

    pub(crate) fn rule(self) -> PartKind {
        PartKind::from(match self {
            Self::Wood => "wood",
            Self::Stone => "stone",
            Self::Ceramic => "ceramic",
            Self::Glass => "glass_vessel",
            Self::Metal => "metal",
            Self::Soft => "soft",
            Self::Organic => "organic",
            Self::Tough => "whole",
            Self::Fleeting => "discard",
        })
    }
}

impl Shade {
    pub(crate) fn is_brown(self) -> bool {
        (5.0..50.0).contains(&self.hue) && self.saturation > 0.18
    }

    /// The grey of iron, which is never near white.
    fn is_grey(self) -> bool {
        self.saturation < if (170.0..260.0).contains(&self.hue) { 0.26 } else { 0.14 } && self.value < 0.78
    }
}

impl Material {
    /// Whether light passes through it, and it is not only cut out.
    pub(crate) fn is_clear(&self) -> bool {
        self.definition["alphaMode"] == "BLEND"
            || self.definition["extensions"].get("KHR_materials_transmission").is_some()
    }
}

/// The prop that the regions are of.
struct Prop<'a> {
    source: &'a Source,
    regions: &'a Regions,
    family: Family,
    main: Option<Substance>,
    extent: Extent,
    /// For each triangle, the number of triangles in the connected surface that it is in.
    surface_sizes: Vec<usize>,
}

/// For each region; `None` for those of the preset's own material.
pub(super) fn guesses(source: &Source, regions: &Regions, family: Family) -> Vec<Option<Guess>> {
    let mut surface_sizes = vec![0; regions.of.len()];
    for surface in linked(&source.mesh, &Vec::from_iter(0..regions.of.len() as u32), |_, _| ()) {
        surface.iter().for_each(|&triangle| surface_sizes[triangle as usize] = surface.len());
    }
    let extent = Extent::of(Vec::from_iter(source.mesh.faces()).as_flattened());
    let prop = Prop { source, regions, family, main: Substance::of(family), extent, surface_sizes };
    let mut found = Vec::from_iter(regions.all.iter().map(|region| prop.stated(region)));
    let shows_glass = found.iter().flatten().any(|guess| guess.substance == Substance::Glass);
    let body = prop.body(&found);
    for (index, (region, guess)) in regions.all.iter().zip(&mut found).enumerate() {
        if guess.is_none() && prop.main == Some(Substance::Glass) && shows_glass && index != body {
            *guess = Some(Guess { substance: Substance::Tough, reason: "only the rest is glass".into() });
        } else if guess.is_none() && index != body {
            *guess = prop.by_look(region, &regions.all[body]);
        }
        // The user has said what the prop is made of, so something must be.
        guess.take_if(|guess| index == body || Some(guess.substance) == prop.main);
    }
    found
}

/// For each triangle, whether it is of a speck: a bit of its region that is too small to come off by itself.
pub(super) fn specks(source: &Source, regions: &Regions) -> Vec<bool> {
    let (mesh, mut is_speck) = (&source.mesh, vec![false; regions.of.len()]);
    let limit = SPECK_SIZE * f64::from(source.diagonal());
    let is_scant = Vec::from_iter(
        regions.all.iter().map(|region| region.swatch.area < MAX_SPECK_SHARE * regions.area()),
    );
    for patch in linked(mesh, &Vec::from_iter(0..regions.of.len() as u32), |triangle, _| regions.of[triangle])
    {
        let corners = Vec::from_iter(patch.iter().flat_map(|&triangle| mesh.corners(triangle as usize)));
        // A chain is all specks, and is a part none the less.
        let is_small =
            Extent::of(&corners).diagonal() < limit && is_scant[regions.of[patch[0] as usize] as usize];
        patch.iter().for_each(|&triangle| is_speck[triangle as usize] = is_small);
    }
    is_speck
}

impl Prop<'_> {
    /// What its name or its material says that it is.
    fn stated(&self, region: &Region) -> Option<Guess> {
        let guess = |substance, reason: &str| Some(Guess { substance, reason: reason.into() });
        let material = &self.source.materials[region.slot as usize];
        let is_container =
            matches!(self.family, Family::WoodenBarrel | Family::WoodenCrate | Family::WoodenCoffin);
        match &region.named {
            // Packs with few materials use their grey one for hoops and nails.
            Some((Substance::Stone, _)) if is_container => {
                guess(Substance::Metal, "it is the grey of a wooden container")
            }
            Some((substance, word)) => guess(*substance, &format!("its name has `{word}`")),
            None if material.is_clear() => guess(Substance::Glass, "it is transparent"),
            None if material.definition["alphaMode"] == "MASK" && self.source.materials.len() > 1 => {
                guess(Substance::Soft, "it is cut out, as leaves and cloth are")
            }
            None if region.swatch.metalness() > 0.6 => guess(Substance::Metal, "it is metallic"),
            None => None,
        }
    }

    /// The region that is surely of the preset's material.
    fn body(&self, stated: &[Option<Guess>]) -> usize {
        let is_stated = |index: usize, wanted: Option<Substance>| {
            stated[index].as_ref().map(|guess| guess.substance) == wanted
        };
        let breaks = |guess: &Guess| guess.substance.breaks();
        let looks_wooden = |region: &Region| {
            region.swatch.shade().is_brown() && region.swatch.area > 0.15 * self.regions.area()
        };
        let tests: [&dyn Fn(usize) -> bool; 4] = [
            &|index| self.main.is_some() && is_stated(index, self.main),
            &|index| {
                is_stated(index, None)
                    && self.main == Some(Substance::Wood)
                    && looks_wooden(&self.regions.all[index])
            },
            &|index| is_stated(index, None),
            &|index| stated[index].as_ref().is_some_and(breaks),
        ];
        tests.iter().find_map(|test| (0..stated.len()).find(|&index| test(index))).unwrap_or(0)
    }

    /// What its colour and shape say, beside those of the body.
    fn by_look(&self, region: &Region, body: &Region) -> Option<Guess> {
        let guess = |substance, reason: &str| Some(Guess { substance, reason: reason.into() });
        let (own, usual, share) =
            (region.swatch.shade(), body.swatch.shade(), region.swatch.area / self.regions.area());
        let is_plain = region.swatch.is_plain() && body.swatch.is_plain();
        // In a photograph, grey may be paint or weather.
        let is_stark = own.saturation < 0.12 && usual.saturation > 0.35 && share < 0.35;
        let patches = self.patches(region);
        let mostly = |test: &dyn Fn(&Patch) -> bool| {
            patches.iter().filter(|patch| test(patch)).map(|patch| patch.area).sum::<f64>()
                > 0.7 * region.swatch.area
        };
        let are_bars = mostly(&|patch| patch.is_apart && patch.is_slender());
        match self.main {
            Some(Substance::Wood) if usual.is_brown() && own.is_grey() && (is_plain || is_stark) => {
                guess(Substance::Metal, "it is grey beside wood")
            }
            Some(Substance::Stone)
                if is_plain && are_bars && own.is_brown() && own.saturation > 0.4 && !usual.is_brown() =>
            {
                guess(Substance::Wood, "it is brown boards in stone")
            }
            Some(Substance::Stone)
                if is_plain && are_bars && own.is_grey() && own.value < 0.6 * usual.value =>
            {
                guess(Substance::Metal, "it is dark bars in stone")
            }
            Some(Substance::Glass | Substance::Ceramic | Substance::Organic)
                if is_plain && share < MAX_LID_SHARE && self.is_on_top(region) =>
            {
                guess(Substance::Tough, "it is a stopper, a lid or a stalk")
            }
            // Small stones in a wall are stone, whatever their colour.
            Some(Substance::Stone) => None,
            _ if mostly(&|patch| {
                patch.is_apart && patch.extent.diagonal() < FITTING_SIZE * self.extent.diagonal()
            }) =>
            {
                guess(Substance::Tough, "it is small fittings")
            }
            _ => None,
        }
    }

    fn is_on_top(&self, region: &Region) -> bool {
        let (mesh, own) = (&self.source.mesh, self.regions.of[region.triangles[0] as usize]);
        let heights = |is_own: bool| {
            let faces = mesh.faces().zip(&self.regions.of).filter(move |(_, of)| (**of == own) == is_own);
            faces
                .flat_map(|(corners, _)| corners)
                .map(|corner| (corner.y - self.extent.min.y) / self.extent.size().y)
        };
        heights(false).all(|height| height < 1.0 - LID_RISE) && heights(true).all(|height| height > 0.5)
    }

    fn patches(&self, region: &Region) -> Vec<Patch> {
        let mesh: &Mesh = &self.source.mesh;
        let patch = |triangles: Vec<u32>| {
            let corners = |&triangle: &u32| mesh.corners(triangle as usize);
            let faces = Vec::from_iter(triangles.iter().map(corners));
            Patch {
                area: faces.iter().map(|corners| area_vector(corners).norm()).sum(),
                extent: Extent::of(faces.as_flattened()),
                is_apart: self.surface_sizes[triangles[0] as usize] == triangles.len(),
            }
        };
        linked(mesh, &region.triangles, |_, _| ()).into_iter().map(patch).collect()
    }
}

/// A connected bit of a region.
struct Patch {
    area: f64,
    extent: Extent,
    /// Whether it was modelled apart from every other region.
    is_apart: bool,
}

impl Patch {
    fn is_slender(&self) -> bool {
        self.extent.size().max() > SLENDER * self.extent.size().min()
    }
}
