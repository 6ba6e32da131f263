//! Notices a size, a mass or an origin that no prop has, which comes of how its file was exported.

use sdf_core::{Family, Vec3};

use crate::{Bake, Baked};

/// In metres: a thimble. Anything shorter was probably scaled down twice.
const SHORTEST: f32 = 0.02;
/// An origin is astray if it is this share of the prop's diagonal outside its box.
const ASTRAY: f32 = 0.1;
/// The units that files are modelled in when it is not metres, with the metres in each.
const SMALLER_UNITS: [(&str, f32); 3] = [("centimetres", 0.01), ("millimetres", 0.001), ("inches", 0.0254)];

/// The most that a prop of some kind comes to.
struct Largest {
    /// Along its longest side.
    metres: f32,
    kg: f32,
}

impl Largest {
    fn of(baked: &Baked, family: Option<Family>) -> Self {
        use Family::{Ceramic, GlassVessel, WoodenBarrel, WoodenCoffin, WoodenCrate, WoodenFurniture};
        match family {
            // A cathedral.
            _ if baked.profile.structure => Self { metres: 150.0, kg: 1.0e8 },
            // What people carry about, at the size that stylised games give it.
            Some(Ceramic | GlassVessel | WoodenBarrel | WoodenCoffin | WoodenCrate | WoodenFurniture) => {
                Self { metres: 8.0, kg: 2.0e4 }
            }
            // A ship, or a standing stone.
            _ => Self { metres: 30.0, kg: 3.0e5 },
        }
    }
}

/// A warning that names the likely cause and its cure, if the prop is far too large, heavy or small.
pub(crate) fn doubt_about_unit(baked: &Baked, bake: &Bake) -> Option<String> {
    let (length, kg) = (baked.asset.intact.bounds()?.size().max(), baked.asset.mass.kg());
    let (largest, scale) = (Largest::of(baked, bake.preset.family()), bake.choices.source_scale);
    // Three figures are plenty, and hide the rounding of the products.
    let short = |number: f32| format!("{number:.2e}").parse::<f64>().unwrap_or_default();
    let cure = |factor: f32| {
        format!("`--source-scale {}` makes it {} m", short(scale * factor), short(length * factor))
    };
    let advice = if length > largest.metres || kg > largest.kg {
        let likely = SMALLER_UNITS
            .into_iter()
            .filter(|(_, factor)| (SHORTEST..=largest.metres).contains(&(length * factor)));
        let mut cures = Vec::from_iter(
            likely.map(|(unit, factor)| format!("if the file is in {unit}, {}", cure(factor))),
        );
        cures.truncate(2);
        if cures.is_empty() {
            "set `--source-scale` to the metres in one of the file's units".into()
        } else {
            cures.join("; ")
        }
    } else if length < SHORTEST {
        format!("if metres were taken for centimetres, {}", cure(100.0))
    } else {
        return None;
    };
    Some(format!("it is {} m long and weighs {} kg, which is unlikely; {advice}", short(length), short(kg)))
}

/// A note that the prop is heavier than such a thing is, as one that was modelled large and chunky comes out.
pub(crate) fn doubt_about_mass(baked: &Baked, bake: &Bake) -> Option<String> {
    // In kg: about what two people can carry, or less where one should.
    let most = match bake.preset.family()? {
        Family::GlassVessel | Family::Soft => 15.0,
        Family::Ceramic | Family::Organic => 40.0,
        Family::WoodenFurniture => 80.0,
        Family::WoodenCrate | Family::WoodenBarrel | Family::WoodenCoffin => 150.0,
        Family::Generic | Family::Metal => 500.0,
        _ => return None,
    };
    let (kg, choices) = (baked.asset.mass.kg(), &bake.choices);
    let is_chosen = choices.mass.is_some() || choices.density != bake.preset.choices().density;
    (kg > most && !is_chosen && !baked.profile.structure)
        .then(|| format!("{kg:.0} kg is heavy for such a prop, since it is modelled large or thick; `--mass KG` sets what it weighs"))
}

/// A note that the prop's origin is well outside it, so that it will not be where it is placed.
pub(crate) fn doubt_about_pivot(baked: &Baked) -> Option<String> {
    let bounds = baked.asset.intact.bounds()?;
    let gap = Vec3::zeros().sup(&bounds.min).inf(&bounds.max).norm();
    (gap > ASTRAY * bounds.size().norm()).then(|| {
        format!("its origin is {gap:.2} m outside it, so it will stand that far from where it is placed; `--pivot base` puts the origin under it")
    })
}
