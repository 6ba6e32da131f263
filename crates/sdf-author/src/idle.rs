//! Finds the choices that were made and can have no effect.

use sdf_core::{DestructionMode, Profile};
use sdf_fracture::Pattern;

use crate::Bake;
use crate::fields::differences;
use crate::source::listed;

/// The choices that only a cut uses.
const OF_CUTS: &str =
    "seed grout noise noise_frequency noise_octaves noise_spacing split_islands length_cuts focus";
/// The same for a prop that the bake makes pieces of.
const OF_PIECES: &str = "pattern pieces fracture_density second_level_pieces min_piece_size piece_collision \
    collision_sample_spacing structure_piece_size max_triangles guess_parts";

/// A warning for each cause.
pub(crate) fn idle_choices(bake: &Bake, profile: &Profile) -> Vec<String> {
    let (choices, is_glass) = (&bake.choices, profile.destruction_mode == DestructionMode::Glass);
    let has_no_pieces = profile.destruction_mode != DestructionMode::GeometryCollection;
    let causes: [(bool, &[&str], &str); 10] = [
        (
            is_glass,
            &[OF_CUTS, OF_PIECES, "hollow max_wall parts runtime_cutting collision"],
            "flat glass cracks where it is hit",
        ),
        (has_no_pieces, &[OF_CUTS, OF_PIECES], "the profile's `destruction_mode` uses no pieces"),
        (!is_glass, &["glass"], "the preset is not one of flat glass"),
        (
            choices.pattern == Pattern::Precut,
            &[OF_CUTS, "pieces fracture_density hollow min_piece_size"],
            "`precut` makes no cuts",
        ),
        (choices.pattern == Pattern::Whole, &[OF_CUTS, "second_level_pieces"], "`whole` makes no cuts"),
        (
            !matches!(choices.pattern, Pattern::Impact | Pattern::Radial),
            &["focus"],
            "only `impact` and `radial` have one",
        ),
        (!choices.pattern.is_wood(), &["length_cuts"], "the pattern is not one of wood"),
        (choices.noise.metres(1.0) == 0.0, &["noise_frequency noise_octaves noise_spacing"], "`noise` is 0"),
        (!profile.structure, &["structure_piece_size"], "the prop is no structure"),
        (
            choices.mass.is_some() && choices.parts.is_empty() && !choices.guess_parts,
            &["density"],
            "`mass` decides it",
        ),
    ];
    // One that was turned off asks for nothing.
    let mut made = differences(bake.preset.choices(), choices);
    made.retain(|_, value| !value.is_null());
    let warning = |(_, lists, cause): (bool, &[&str], &str)| {
        let names =
            lists.iter().flat_map(|list| list.split(' ')).filter(|name| made.shift_remove(*name).is_some());
        let names = Vec::from_iter(names.map(|name| format!("`{name}`")));
        (!names.is_empty()).then(|| {
            format!("{} can have no effect, since {cause}", listed(names.iter().map(String::as_str)))
        })
    };
    causes.into_iter().filter(|(holds, ..)| *holds).filter_map(warning).collect()
}
